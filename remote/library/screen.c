#include "screen.h"

// The address of a cell in one of the screen's arrays, whose elements take `size` bytes.
static const void *cell_at(const dt_screen_t *screen, const void *cells, size_t size, int x,
                           int y) {
    size_t pitch = (size_t)(screen->pitch ? screen->pitch : screen->width);
    size_t stride = screen->stride ? screen->stride : size;
    return (const char *)cells + ((size_t)y * pitch + (size_t)x) * stride;
}

static uint32_t word_at(const dt_screen_t *screen, const uint32_t *cells, int x, int y) {
    return *(const uint32_t *)cell_at(screen, cells, sizeof *cells, x, y);
}

// `line` is how far the screen's `text` has been read.
static uint32_t glyph_at(const dt_screen_t *screen, int x, int y, const char **line) {
    if (screen->glyphs)
        return word_at(screen, screen->glyphs, x, y);
    if (screen->chars)
        return *(const unsigned char *)cell_at(screen, screen->chars, 1, x, y);
    return **line && **line != '\n' ? dt_decode_glyph(line) : ' ';
}

// By value: the compiler then knows that writing the reply cannot change the screen.
static inline void put_cells(dt_buffer_t *out, dt_screen_t screen, const char *between) {
    size_t count = (size_t)screen.width * (size_t)screen.height;
    size_t gap = strlen(between);
    char *at = dt_buffer_reserve(out, count * (DT_GLYPH_BYTES + gap));
    if (!at || !count)
        return;
    const char *line = screen.text ? screen.text : "";
    for (int y = 0; y < screen.height; y++) {
        for (int x = 0; x < screen.width; x++) {
            at = dt_encode_glyph(at, glyph_at(&screen, x, y, &line));
            for (size_t i = 0; i < gap; i++)
                *at++ = between[i];
        }
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    out->size = (size_t)(at - gap - out->bytes);
}

static void put_colours(dt_buffer_t *out, const char *name, const dt_screen_t *screen,
                        const uint32_t *colours) {
    dt_put_name(out, name);
    dt_put(out, "[");
    for (int y = 0; y < screen->height; y++) {
        for (int x = 0; x < screen->width; x++) {
            dt_put_comma(out);
            dt_put_uint(out, word_at(screen, colours, x, y) & 0xFFFFFF);
        }
    }
    dt_put(out, "]");
}

void dt_put_screen(dt_buffer_t *out, const dt_screen_t *screen, dt_screen_form_t form) {
    static const dt_screen_t blank = {0};
    if (screen->width <= 0 || screen->height <= 0)
        screen = &blank;
    dt_put(out, "{\"width\":");
    dt_put_int(out, screen->width);
    dt_put(out, ",\"height\":");
    dt_put_int(out, screen->height);
    if (form == DT_AS_TEXT) {
        dt_put(out, ",\"cells\":\"");
        put_cells(out, *screen, "");
        dt_put(out, "\"");
    } else {
        dt_put(out, screen->width ? ",\"cells\":[\"" : ",\"cells\":[");
        put_cells(out, *screen, "\",\"");
        dt_put(out, screen->width ? "\"]" : "]");
    }
    if (form == DT_AS_COLOURED && screen->fg)
        put_colours(out, "fg", screen, screen->fg);
    if (form == DT_AS_COLOURED && screen->bg)
        put_colours(out, "bg", screen, screen->bg);
    dt_put(out, "}");
}
