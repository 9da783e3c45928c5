// The input is what a game writes to its terminal. It must leave a picture with the cursor in it.
#include "../../../remote/host/display/terminal/emulator.h"
#include "../../../remote/host/process/transcript.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const options_t options = {.width = 20, .height = 6};
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "we");
    print_plainly((const char *)data, size, nowhere);

    emulator_t *emulator = emulator_new(&options);
    emulator_write(emulator, (const char *)data, size / 2); // a step may end in mid-sequence
    emulator_picture(emulator);
    emulator_write(emulator, (const char *)data + size / 2, size - size / 2);
    picture_t picture = emulator_picture(emulator);
    if (picture.cursor_x < 0 || picture.cursor_x >= picture.width || picture.cursor_y < 0 ||
        picture.cursor_y >= picture.height)
        abort();
    free(emulator);
    return 0;
}
