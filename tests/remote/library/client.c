// A user's program, in the part of C that is also C++: it shows the last letter pressed.
#include <doubletake.h>

#include <stdio.h>

static char letter = ' ';

static void list_fields(void *game, dt_fields_t *fields) {
    (void)game;
    dt_int(fields, "letter", letter);
}

int main(void) {
    static dt_server_desc_t desc;
    desc.fields = list_fields;
    desc.trace = true;
    dt_error_t error;
    dt_server_t *server = dt_server_new(&desc, &error);
    puts(server ? dt_server_endpoint(server) : error.message);
    (void)fflush(stdout);

    static dt_screen_t screen;
    screen.width = screen.height = 1;
    screen.chars = &letter;
    dt_key_t key;
    while (dt_wait_key(server, &screen, &key) == DT_KEY)
        letter = (char)DT_TRACE(key.character);
    dt_server_destroy(server);
    return 0;
}
