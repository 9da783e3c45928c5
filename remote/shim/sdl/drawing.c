#include "drawing.h"

#include "shared_memory.h"
#include "stage.h"

// A game that draws only when something changes would never draw a skipped frame again. So frames
// are skipped only after this many ticks in a row have had one. Chosen by judgement.
enum {
    STEADY_FRAMES = 8
};

static int frames_in_a_row;
static bool reads_pixels; // its rules may then depend on what it has drawn

void note_tick(bool has_frame) {
    frames_in_a_row = has_frame ? SDL_min(frames_in_a_row + 1, STEADY_FRAMES) : 0;
}

bool is_frame_skipped(void) {
    return frames_in_a_row == STEADY_FRAMES && !reads_pixels && stage()->is_unseen;
}

static bool is_skipped(SDL_Renderer *renderer) {
    return is_frame_skipped() && !SDL(GetRenderTarget)(renderer) && SDL(RenderGetWindow)(renderer);
}

static int render_read_pixels(SDL_Renderer *renderer, const SDL_Rect *rect, Uint32 format,
                              void *pixels, int pitch) {
    reads_pixels = true;
    return SDL(RenderReadPixels)(renderer, rect, format, pixels, pitch);
}

// Points and lines cost little, so they are always drawn.

static int render_clear(SDL_Renderer *renderer) {
    return is_skipped(renderer) ? 0 : SDL(RenderClear)(renderer);
}

static int render_fill_rect(SDL_Renderer *renderer, const SDL_Rect *rect) {
    return is_skipped(renderer) ? 0 : SDL(RenderFillRect)(renderer, rect);
}

static int render_fill_rect_f(SDL_Renderer *renderer, const SDL_FRect *rect) {
    return is_skipped(renderer) ? 0 : SDL(RenderFillRectF)(renderer, rect);
}

static int render_fill_rects(SDL_Renderer *renderer, const SDL_Rect *rects, int count) {
    return is_skipped(renderer) ? 0 : SDL(RenderFillRects)(renderer, rects, count);
}

static int render_copy(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from,
                       const SDL_Rect *to) {
    return is_skipped(renderer) ? 0 : SDL(RenderCopy)(renderer, texture, from, to);
}

static int render_copy_f(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from,
                         const SDL_FRect *to) {
    return is_skipped(renderer) ? 0 : SDL(RenderCopyF)(renderer, texture, from, to);
}

static int render_copy_ex(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from,
                          const SDL_Rect *to, double angle, const SDL_Point *centre,
                          SDL_RendererFlip flip) {
    return is_skipped(renderer)
               ? 0
               : SDL(RenderCopyEx)(renderer, texture, from, to, angle, centre, flip);
}

static int render_copy_ex_f(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from,
                            const SDL_FRect *to, double angle, const SDL_FPoint *centre,
                            SDL_RendererFlip flip) {
    return is_skipped(renderer)
               ? 0
               : SDL(RenderCopyExF)(renderer, texture, from, to, angle, centre, flip);
}

static int render_geometry(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Vertex *vertices,
                           int count, const int *indexes, int index_count) {
    return is_skipped(renderer)
               ? 0
               : SDL(RenderGeometry)(renderer, texture, vertices, count, indexes, index_count);
}

hook_t drawing_hooks[] = {HOOK(RenderReadPixels, render_read_pixels),
                          HOOK(RenderClear, render_clear),
                          HOOK(RenderFillRect, render_fill_rect),
                          HOOK(RenderFillRectF, render_fill_rect_f),
                          HOOK(RenderFillRects, render_fill_rects),
                          HOOK(RenderCopy, render_copy),
                          HOOK(RenderCopyF, render_copy_f),
                          HOOK(RenderCopyEx, render_copy_ex),
                          HOOK(RenderCopyExF, render_copy_ex_f),
                          HOOK(RenderGeometry, render_geometry),
                          {0}};
