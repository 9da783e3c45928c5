// The input is what a game writes to its terminal. It must leave a picture with the cursor in it.
#include "../../../remote/host/display.h"
#include "../../../remote/host/transcript.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const options_t options = {.width = 20, .height = 6};
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "we");
    print_plainly((const char *)data, size, nowhere);

    display_t *display = display_new(&options);
    display_write(display, (const char *)data, size / 2); // a step may end in mid-sequence
    display_picture(display);
    display_write(display, (const char *)data + size / 2, size - size / 2);
    picture_t picture = display_picture(display);
    if (picture.cursor_x < 0 || picture.cursor_x >= picture.width || picture.cursor_y < 0 ||
        picture.cursor_y >= picture.height)
        abort();
    free(display);
    return 0;
}
