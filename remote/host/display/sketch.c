#include "sketch.h"

// Chosen by judgement: a player's sprite fills enough of one block to change its mean colour.
enum {
    COLUMNS = 12,
    ROWS = 9,
    SAMPLES = 6,           // each way, in a block
    PART_BITS = 0xE0E0E0,  // of a block's mean colour
    SCENE_BITS = 0xC0C0C0, // likewise
    FNV_PRIME = 16777619
};

static uint32_t mean_colour(const dt_screen_t *frame, int column, int row) {
    uint32_t sums[3] = {0};
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int x = (column * SAMPLES + i % SAMPLES) * frame->width / (COLUMNS * SAMPLES);
        int y = (row * SAMPLES + i / SAMPLES) * frame->height / (ROWS * SAMPLES);
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += frame->pixels[y * frame->width + x] >> 8 * channel & 0xFF;
    }
    uint32_t colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour |= sums[channel] / (SAMPLES * SAMPLES) << 8 * channel;
    return colour;
}

void sketch_pixels(const dt_screen_t *frame, sketch_t *sketch) {
    sketch->detail = sketch->scene = sketch->prompt = 0;
    sketch->part_count = frame->width && frame->height ? COLUMNS * ROWS : 0;
    for (int i = 0; i < sketch->part_count; i++) {
        uint32_t colour = mean_colour(frame, i % COLUMNS, i / COLUMNS);
        sketch->parts[i] = colour & PART_BITS;
        sketch->detail = (sketch->detail ^ colour) * FNV_PRIME;
        sketch->scene = (sketch->scene ^ (colour & SCENE_BITS) >> 6) * FNV_PRIME;
    }
}
