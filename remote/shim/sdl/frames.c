#include "frames.h"

#include "../base/macros.h"
#include "drawing.h"
#include "library.h"
#include "loop.h"
#include "shared_memory.h"
#include "stage.h"
#include "window.h"

#include <SDL_opengl.h>
#include <stdint.h>

#define GL(function, type) ((type)SDL(GL_GetProcAddress)("gl" #function))

// No monitor has a mode that is as wide as its desktop and less high, so it stays as it is.
static SDL_Window *create_window(const char *title, int x, int y, int w, int h, Uint32 flags) {
    SDL_DisplayMode desktop;
    if (flags & SDL_WINDOW_FULLSCREEN && SDL(GetDesktopDisplayMode)(0, &desktop) == 0)
        h = w == desktop.w ? desktop.h : h;
    return SDL(CreateWindow)(title, x, y, w, h, flags);
}

static stage_t *stage_for(int width, int height) {
    stage()->width = (int)min64(width, STAGE_SIDE);
    stage()->height = (int)min64(height, STAGE_SIDE);
    return stage();
}

static void present_surface(const SDL_Surface *surface) {
    if (surface && !is_frame_skipped()) {
        stage_t *to = stage_for(surface->w, surface->h);
        SDL(ConvertPixels)
        (to->width, to->height, surface->format->format, surface->pixels, surface->pitch,
         SDL_PIXELFORMAT_RGB888, to->pixels, to->width * (int)sizeof *to->pixels);
    }
    finish_frame();
}

static int update_window_surface(SDL_Window *window) {
    present_surface(SDL(GetWindowSurface)(window));
    return 0;
}

static int update_window_surface_rects(SDL_Window *window, const SDL_Rect *rects, int count) {
    (void)rects, (void)count;
    return update_window_surface(window);
}

// The host's hint then picks the software renderer, which draws on the window's surface.
static SDL_Renderer *create_renderer(SDL_Window *window, int index, Uint32 flags) {
    (void)index;
    return SDL(CreateRenderer)(window, -1, flags & SDL_RENDERER_TARGETTEXTURE);
}

static void render_present(SDL_Renderer *renderer) {
    SDL(RenderPresent)(renderer);
    SDL_Window *window = game_window();
    if (window && SDL(GetRenderer)(window) == renderer) // any other draws off the screen
        update_window_surface(window);
}

static uint32_t rgb_of(uint32_t rgba_bytes) {
    return SDL_SwapBE32(rgba_bytes) >> 8;
}

// OpenGL gives the bottom row first.
static void turn_upright(stage_t *frame) {
    for (int y = 0; y < (frame->height + 1) / 2; y++) {
        uint32_t *top = &frame->pixels[y * frame->width];
        uint32_t *bottom = &frame->pixels[(frame->height - 1 - y) * frame->width];
        for (int x = 0; x < frame->width; x++) {
            uint32_t upper = rgb_of(bottom[x]);
            bottom[x] = rgb_of(top[x]);
            top[x] = upper;
        }
    }
}

static void gl_swap_window(SDL_Window *window) {
    int width = 0;
    int height = 0;
    GLint bound = 0;
    SDL(GL_GetDrawableSize)(window, &width, &height);
    stage_t *to = stage_for(width, height);
    PFNGLBINDFRAMEBUFFERPROC bind = GL(BindFramebuffer, PFNGLBINDFRAMEBUFFERPROC);
    GL(GetIntegerv, __typeof__(&glGetIntegerv))(GL_READ_FRAMEBUFFER_BINDING, &bound);
    bind(GL_READ_FRAMEBUFFER, 0);
    GL(ReadPixels, __typeof__(&glReadPixels))
    (0, 0, to->width, to->height, GL_RGBA, GL_UNSIGNED_BYTE, to->pixels);
    bind(GL_READ_FRAMEBUFFER, (GLuint)bound);
    turn_upright(to);
    SDL(GL_SwapWindow)(window);
    finish_frame();
}

hook_t frame_hooks[] = {HOOK(CreateWindow, create_window),
                        HOOK(UpdateWindowSurface, update_window_surface),
                        HOOK(UpdateWindowSurfaceRects, update_window_surface_rects),
                        HOOK(CreateRenderer, create_renderer),
                        HOOK(RenderPresent, render_present),
                        HOOK(GL_SwapWindow, gl_swap_window),
                        {0}};
