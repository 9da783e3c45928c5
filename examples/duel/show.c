#include "show.h"

#include <stdlib.h>

enum {
    FLOOR = 78,
    BEEP_MS = 150
};

static const uint32_t colours[PLAYERS] = {0xF2A541, 0x5BC0EB};

uint32_t pixels[HEIGHT][WIDTH];

// Either player sees their own gunner start on the left.
static void fill(int left, int top, int width, int height, uint32_t colour) {
    for (int y = top < 0 ? 0 : top; y < top + height && y < HEIGHT; y++)
        for (int x = left < 0 ? 0 : left; x < left + width && x < WIDTH; x++)
            pixels[y][seat ? WIDTH - 1 - x : x] = colour;
}

// Frames come between ticks, so a body is drawn where it is about to be.
static body_t ahead(body_t body, int ms) {
    body.x += body.dx * ms / TICK_MS;
    body.y += body.dy * ms / TICK_MS;
    return body;
}

static void draw_gunner(int p, int ahead_ms) {
    const gunner_t *gunner = &duel.gunners[p];
    body_t body = ahead(gunner->body, ahead_ms);
    body_t shot = ahead(gunner->shot, ahead_ms);
    int size = GUNNER_SIZE / UNIT;
    int top = FLOOR - size - body.y / UNIT;
    fill(body.x / UNIT, top, size, size, colours[p]);
    fill(body.x / UNIT + 2 + 5 * gunner->facing, top + 3, 4, 2, 0xE8E8E8);
    if (shot.dx)
        fill(shot.x / UNIT + 3, FLOOR - 5 - shot.y / UNIT, 2, 2, 0xFFFFFF);
    for (int i = 0; i < gunner->health; i++)
        fill(p ? WIDTH - 10 - 8 * i : 4 + 8 * i, 4, 6, 4, colours[p]);
    for (int i = 0; i < gunner->wins; i++)
        fill(p ? WIDTH - 6 - 4 * i : 4 + 4 * i, 11, 2, 2, 0xFFFFFF);
}

// A shot beeps, unless the last beep still sounds.
static int next_beep(int ms) {
    static int shots_heard;
    static int beep_left_ms;
    int shots = duel.gunners[0].shots_fired + duel.gunners[1].shots_fired;
    bool beeps = shots > shots_heard && beep_left_ms <= ms;
    shots_heard = shots;
    beep_left_ms = beeps ? BEEP_MS : beep_left_ms > ms ? beep_left_ms - ms : 0;
    return beeps ? 440 + rand() % 220 : 0;
}

int show_frame(int ms, int ahead_ms) {
    fill(0, 0, WIDTH, FLOOR, 0x1B1F3B);
    fill(0, FLOOR, WIDTH, HEIGHT - FLOOR, 0x53354A);
    for (int p = 0; p < PLAYERS; p++)
        draw_gunner(p, ahead_ms);
    return next_beep(ms);
}
