#include "ui/camera.h"

camera_t camera_at(point_t centre) {
    return (camera_t){.from = centre, .to = centre};
}

bool camera_moving(const camera_t *camera) {
    return camera->elapsed_ms < camera->duration_ms;
}

point_t camera_centre(const camera_t *camera) {
    if (!camera_moving(camera)) {
        return camera->to;
    }
    int64_t progress = 1000 * camera->elapsed_ms / camera->duration_ms;
    int64_t eased = progress * (2000 - progress) / 1000;
    point_t way = point_sub(camera->to, camera->from);
    return point_add(camera->from,
                     (point_t){(int32_t)(way.x * eased / 1000), (int32_t)(way.y * eased / 1000)});
}

static camera_t recentre(point_t from, point_t player) {
    return (camera_t){.from = from, .to = player, .duration_ms = CAMERA_RECENTRE_MS};
}

// The centre nearest to `centre` that leaves `margin` cells between `cell` and both edges.
static int32_t keep_inside(int32_t centre, int32_t cell, int32_t side, int32_t margin) {
    int32_t place = cell - centre + side / 2;
    return centre + place - int_clamp(place, margin, side - 1 - margin);
}

static point_t keep_in_window(point_t centre, point_t cell, grid_size_t window, int32_t margin) {
    return (point_t){keep_inside(centre.x, cell.x, window.width, margin),
                     keep_inside(centre.y, cell.y, window.height, margin)};
}

void camera_follow(camera_t *camera, const sim_t *sim, grid_size_t window) {
    point_t player = sim->player.at;
    point_t now = camera_centre(camera);
    point_t visible = keep_in_window(now, player, window, 1);
    point_t roomy = keep_in_window(camera->to, player, window, sim_sight_radius(sim));
    if (camera->showing || !point_equal(visible, now) || !point_equal(roomy, camera->to)) {
        *camera = recentre(visible, player);
    }
}

void camera_show(camera_t *camera, point_t cell) {
    *camera = (camera_t){
        .from = camera_centre(camera), .to = cell, .duration_ms = CAMERA_SHOW_MS, .showing = true};
}

void camera_advance(camera_t *camera, int ms, point_t player) {
    int elapsed = camera->elapsed_ms + ms;
    if (camera->showing && elapsed >= camera->duration_ms) {
        elapsed -= camera->duration_ms;
        *camera = recentre(camera->to, player);
    }
    camera->elapsed_ms = int_min(elapsed, camera->duration_ms);
}
