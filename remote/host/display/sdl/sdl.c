// The display of a game on SDL2.
//
// No window really opens. SDL draws in software, with its off-screen driver, and the shim's SDL
// layer stands between it and the game. That layer and this file share one block of memory, the
// stage (shim/sdl/stage.h). Before a tick we write the changed controls there, and the shim turns
// them into SDL's events. When the game presents a frame, the shim copies its pixels there.
#include "../../../shim/sdl/stage.h"
#include "../sketch.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

// Hashing a frame can cost as much as drawing it. On x86-64, both of its loops therefore use the
// widest vectors that this processor has. The hash is the same either way.
#if defined __x86_64__ && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

enum {
    COLOUR_BITS = 0xFFFFFF, // of a pixel. Its top byte holds whatever the game has left there
    BLOCK_PIXELS = 4096     // 16 KiB, so that a block stays in the first-level cache
};

_Static_assert((STAGE_SIDE * STAGE_SIDE) % BLOCK_PIXELS == 0, "hash_frame reads whole blocks");

typedef struct {
    game_t *game;
    const options_t *options;
    stage_t *stage;
    XXH3_state_t *hasher;
    bool has_hash; // of the present frame
    uint64_t hash;
} window_t;

// ---- Starting ----------------------------------------------------------------------------------

static stage_t *share_stage(game_t *game) {
    int memory = must(memfd_create("stage", MFD_CLOEXEC), "make shared memory");
    must(ftruncate(memory, sizeof(stage_t)), "make shared memory");
    stage_t *stage = mmap(NULL, sizeof *stage, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    must(stage == MAP_FAILED ? -1 : 0, "map shared memory");
    game_send_descriptor(game, memory);
    close(memory);
    return stage;
}

static void set_environment(void *self, const char *shim) {
    (void)self;
    static const char *const settings[][2] = {
        {ENV_TERMINAL, "0"}, // its keys do not come from there
        {"SDL_VIDEODRIVER", "offscreen"},
        {"SDL_RENDER_DRIVER", "software"},
        {"SDL_RENDER_VSYNC", "0"},
        {"SDL_FRAMEBUFFER_ACCELERATION", "0"},
        {"SDL_AUDIODRIVER", "dummy"},
        {"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1"},
        {"ALSOFT_DRIVERS", "null"},
        // OpenGL in software, with no threads.
        {"LIBGL_ALWAYS_SOFTWARE", "1"},
        {"LP_NUM_THREADS", "0"},
        {"MESA_SHADER_CACHE_DISABLE", "true"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], true);
    setenv("SDL_DYNAMIC_API", shim, true);
}

static void *open_window(game_t *game, const options_t *options, game_desc_t *desc) {
    window_t *window = allocate(sizeof *window);
    *window = (window_t){
        .game = game, .options = options, .stage = share_stage(game), .hasher = XXH3_createState()};
    if (!window->hasher)
        give_up("out of memory");
    desc->made_for = "SDL2";
    desc->shim = "libdoubletake-shim-sdl.so";
    desc->make_goal = "sdl-host";
    desc->set_environment = set_environment;
    return window;
}

static void close_window(void *self) {
    window_t *window = self;
    XXH3_freeState(window->hasher);
    munmap(window->stage, sizeof *window->stage);
    free(window);
}

// ---- Playing -----------------------------------------------------------------------------------

static void send_controls(void *self, const input_t *input) {
    stage_t *stage = ((window_t *)self)->stage;
    stage->is_unseen = input->is_unseen;
    stage->change_count = MIN(input->change_count, STAGE_CHANGES);
    for (int i = 0; i < stage->change_count; i++)
        stage->changes[i] = input->changes[i];
}

static void run_frame(void *self, int64_t span) {
    window_t *window = self;
    window->has_hash = false;
    game_run(window->game, span);
}

static bool can_resize(void *self) {
    return ((window_t *)self)->stage->resizable;
}

static void resize(void *self, int width, int height) {
    stage_t *stage = ((window_t *)self)->stage;
    stage->wanted_width = width;
    stage->wanted_height = height;
}

static void set_focus(void *self, dt_focus_t focus) {
    ((window_t *)self)->stage->focus = focus;
}

// ---- Looking -----------------------------------------------------------------------------------

static void black_out(uint32_t *pixels, int width, int height, rectangle_t mask) {
    int right = MIN(mask.x + mask.width, width);
    int bottom = MIN(mask.y + mask.height, height);
    for (int y = mask.y; y < bottom && mask.x < right; y++)
        memset(&pixels[y * width + mask.x], 0, (right - mask.x) * sizeof *pixels);
}

static void get_frame(void *self, dt_screen_t *screen) {
    const window_t *window = self;
    stage_t *stage = window->stage;
    // The game can overwrite the stage by mistake, so its numbers are not trusted.
    int width = stage->width;
    int height = stage->height;
    *screen = (dt_screen_t){.width = CLAMP(width, 0, STAGE_SIDE),
                            .height = CLAMP(height, 0, STAGE_SIDE),
                            .pixels = stage->pixels};
    for (int i = 0; i < window->options->mask_count; i++)
        black_out(stage->pixels, screen->width, screen->height, window->options->masks[i]);
}

// Always a whole block, because gcc -O2 vectorises only a loop of known length.
WIDEST_VECTORS static void copy_colours(uint32_t *restrict colours,
                                        const uint32_t *restrict pixels) {
    for (int i = 0; i < BLOCK_PIXELS; i++)
        colours[i] = pixels[i] & COLOUR_BITS;
}

static uint64_t hash_frame(void *self) {
    window_t *window = self;
    if (window->has_hash)
        return window->hash;
    dt_screen_t frame;
    get_frame(window, &frame);
    int count = frame.width * frame.height;
    XXH3_64bits_reset_withSeed(window->hasher, (uint64_t)frame.width);
    for (int start = 0; start < count; start += BLOCK_PIXELS) {
        _Alignas(64) uint32_t colours[BLOCK_PIXELS];
        copy_colours(colours, &frame.pixels[start]);
        XXH3_64bits_update(window->hasher, colours,
                           MIN(count - start, BLOCK_PIXELS) * sizeof *colours);
    }
    window->hash = XXH3_64bits_digest(window->hasher);
    window->has_hash = true;
    return window->hash;
}

static void list_frame(void *self, dt_fields_t *fields) {
    char text[sizeof "0123456789abcdef"];
    snprintf(text, sizeof text, "%016" PRIx64, hash_frame(self));
    dt_text(fields, "screen", text);
}

static void get_sketch(void *self, sketch_t *sketch) {
    dt_screen_t frame;
    get_frame(self, &frame);
    sketch_pixels(&frame, sketch);
}

// ---- Snapshots ---------------------------------------------------------------------------------
//
// All copies of the game share one stage, so its picture has to be put back. The part that is saved
// runs from `resizable` to the last pixel in use.

static GBytes *save(void *self) {
    dt_screen_t frame;
    get_frame(self, &frame);
    const char *start = (const char *)((window_t *)self)->stage + offsetof(stage_t, resizable);
    const char *end = (const char *)&frame.pixels[frame.width * frame.height];
    return g_bytes_new(start, (size_t)(end - start));
}

static void restore(void *self, GBytes *saved) {
    window_t *window = self;
    memcpy((char *)window->stage + offsetof(stage_t, resizable), g_bytes_get_data(saved, NULL),
           g_bytes_get_size(saved));
    window->has_hash = false;
}

static const display_ops_t sdl_display = {.name = "sdl",
                                          .stepping = &by_ticks,
                                          .has_pixels = true,
                                          .open = open_window,
                                          .close = close_window,
                                          .send_input = send_controls,
                                          .wait_for_input = run_frame,
                                          .frame = get_frame,
                                          .hash = hash_frame,
                                          .list = list_frame,
                                          .save = save,
                                          .restore = restore,
                                          .sketch = get_sketch,
                                          .can_resize = can_resize,
                                          .resize = resize,
                                          .set_focus = set_focus};
REGISTER_DISPLAY(sdl_display)
