#include "pixels.h"

#include <czmq.h>

enum {
    COARSE_WIDTH = 32,
    COARSE_HEIGHT = 24,
    SAMPLES = 4, // each way, in a cell of the coarse picture
    HASH_LANES = 8
};

// The same screen with nothing left to a default.
static dt_screen_t spelled_out(const dt_screen_t *screen) {
    if (!screen->pixels || screen->width <= 0 || screen->height <= 0)
        return (dt_screen_t){0};
    dt_screen_t whole = *screen;
    whole.pitch = screen->pitch ? screen->pitch : screen->width;
    whole.stride = screen->stride ? screen->stride : sizeof *screen->pixels;
    return whole;
}

static inline uint32_t pixel_at(const dt_screen_t *screen, int x, int y) {
    size_t offset = ((size_t)y * (size_t)screen->pitch + (size_t)x) * screen->stride;
    return *(const uint32_t *)((const char *)screen->pixels + offset) & 0xFFFFFF;
}

void dt_put_pixels(dt_buffer_t *out, const dt_screen_t *screen) {
    dt_screen_t frame = spelled_out(screen);
    dt_buffer_t rgb = {0};
    for (int y = 0; y < frame.height; y++) {
        for (int x = 0; x < frame.width; x++) {
            uint32_t pixel = pixel_at(&frame, x, y);
            dt_put_bytes(&rgb, (uint8_t[]){pixel >> 16, pixel >> 8 & 0xFF, pixel & 0xFF}, 3);
        }
    }
    zarmour_t *base64 = zarmour_new();
    char *text = rgb.size ? zarmour_encode(base64, (const byte *)rgb.bytes, rgb.size) : NULL;
    dt_put(out, "{\"width\":");
    dt_put_int(out, frame.width);
    dt_put(out, ",\"height\":");
    dt_put_int(out, frame.height);
    dt_put(out, ",\"rgb\":\"");
    dt_put(out, text ? text : "");
    dt_put(out, "\"}");
    out->failed |= rgb.failed;
    free(text);
    zarmour_destroy(&base64);
    dt_buffer_free(&rgb);
}

// A bijection in each argument, so a change to one pixel always changes the hash.
static inline uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash << 29 | hash >> 35;
}

// Neighbouring pixels go to separate lanes, so that the processor need not wait for each product.
void dt_put_frame_hash(dt_buffer_t *out, const dt_screen_t *screen) {
    dt_screen_t frame = spelled_out(screen);
    uint64_t lanes[HASH_LANES] = {0};
    uint64_t hash = mix(mix(1, (uint64_t)frame.width), (uint64_t)frame.height);
    for (int y = 0; y < frame.height; y++) {
        int x = 0;
        for (; x + 2 * HASH_LANES <= frame.width; x += 2 * HASH_LANES)
#pragma GCC unroll 8
            for (int i = 0; i < HASH_LANES; i++)
                lanes[i] = mix(lanes[i] + 1, (uint64_t)pixel_at(&frame, x + 2 * i + 1, y) << 32 |
                                                 pixel_at(&frame, x + 2 * i, y));
        for (; x < frame.width; x++)
            hash = mix(hash, pixel_at(&frame, x, y));
    }
    for (int i = 0; i < HASH_LANES; i++)
        hash = mix(hash, lanes[i]);
    char text[sizeof "\"0123456789abcdef\""];
    (void)snprintf(text, sizeof text, "\"%016" PRIx64 "\"", hash);
    dt_put(out, text);
}

static uint32_t mean_colour(const dt_screen_t *frame, int column, int row) {
    uint32_t red_blue = 0;
    uint32_t green = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int x = (column * SAMPLES + i % SAMPLES) * frame->width / (COARSE_WIDTH * SAMPLES);
        int y = (row * SAMPLES + i / SAMPLES) * frame->height / (COARSE_HEIGHT * SAMPLES);
        uint32_t pixel = pixel_at(frame, x, y);
        red_blue += pixel & 0xFF00FF;
        green += pixel & 0xFF00;
    }
    return (red_blue / (SAMPLES * SAMPLES) & 0xFF00FF) | (green / (SAMPLES * SAMPLES) & 0xFF00);
}

static char shade_of(uint32_t colour) {
    static const char dark_to_light[] = " .:-=+*%";
    uint32_t brightness = (2 * (colour >> 16) + 5 * (colour >> 8 & 0xFF) + (colour & 0xFF)) / 8;
    return dark_to_light[brightness * (sizeof dark_to_light - 1) / 256];
}

void dt_put_coarse_screen(dt_buffer_t *out, const dt_screen_t *screen, dt_screen_form_t form) {
    dt_screen_t frame = spelled_out(screen);
    uint32_t colours[COARSE_HEIGHT * COARSE_WIDTH];
    char shades[COARSE_HEIGHT * COARSE_WIDTH];
    for (int i = 0; i < COARSE_HEIGHT * COARSE_WIDTH; i++) {
        colours[i] = frame.pixels ? mean_colour(&frame, i % COARSE_WIDTH, i / COARSE_WIDTH) : 0;
        shades[i] = shade_of(colours[i]);
    }
    dt_screen_t cells = {
        .width = COARSE_WIDTH, .height = COARSE_HEIGHT, .chars = shades, .bg = colours};
    dt_put_screen(out, &cells, form);
    out->size -= !out->failed; // reopens the object
    dt_put_name(out, "size");
    dt_put(out, "[");
    dt_put_int(out, frame.width);
    dt_put(out, ",");
    dt_put_int(out, frame.height);
    dt_put(out, "]");
    if (form != DT_AS_TEXT) {
        dt_put_name(out, "frame");
        dt_put_frame_hash(out, screen);
    }
    dt_put(out, "}");
}
