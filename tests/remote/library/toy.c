// Serves the toy game, and prints its endpoint once it listens. Q quits. The optional argument:
//   bare      only a screen, handed over, that counts the keys
//   own-loop  the same, with a reset
//   own-json  checkpoint text of its own, and a dump that fails
//   handler   catches SIGTERM, and exits 7 on it
#include "toy.h"

static volatile sig_atomic_t stop;
static int keys_counted;

static void on_signal(int number) {
    stop = number;
}

static bool reset_count(void *game, const dt_reset_t *reset, dt_error_t *error) {
    (void)game, (void)error;
    keys_counted = (int)(reset->seed % 10);
    return true;
}

static const char *own_checkpoint(void *game) {
    (void)game;
    return "{\"digest\":{\"all\":\"c0ffee00\"}}";
}

static const char *failing_dump(void *game) {
    (void)game;
    return NULL;
}

static void count_keys(dt_server_t *server) {
    for (;;) {
        char digit = (char)('0' + keys_counted % 10);
        dt_key_t key;
        dt_event_t event =
            dt_wait_key(server, &(dt_screen_t){.width = 1, .height = 1, .chars = &digit}, &key);
        if (event == DT_STOP || (event == DT_KEY && key.code == 'Q'))
            break;
        keys_counted += event == DT_KEY;
    }
    dt_last_screen(server, &(dt_screen_t){.width = 3, .height = 1, .text = "bye"});
}

static void play(dt_server_t *server) {
    dt_key_t key;
    dt_event_t event;
    while ((event = dt_wait_key(server, NULL, &key)) != DT_STOP) {
        if (event == DT_KEY && key.code == 'Q')
            break;
        if (event == DT_KEY)
            toy_press(&key);
    }
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    static toy_t toy;
    dt_server_desc_t desc = toy_start(&toy);
    if (strcmp(mode, "bare") == 0) {
        desc = (dt_server_desc_t){0};
    } else if (strcmp(mode, "own-loop") == 0) {
        desc = (dt_server_desc_t){.reset = reset_count};
    } else if (strcmp(mode, "own-json") == 0) {
        desc.checkpoint = own_checkpoint;
        desc.dump = failing_dump;
    } else if (strcmp(mode, "handler") == 0) {
        (void)signal(SIGTERM, on_signal);
        desc.stop = &stop;
    }

    dt_error_t error;
    dt_server_t *server = dt_server_new(&desc, &error);
    if (!server) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    puts(dt_server_endpoint(server));
    (void)fflush(stdout);
    if (desc.draw)
        play(server);
    else
        count_keys(server);
    dt_server_destroy(server);
    return stop ? 7 : 0;
}
