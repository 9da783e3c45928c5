// Each line of the input is a request to the toy game. Every reply must be a JSON object, and a
// refused request must have changed nothing.
#include "session.h"
#include "toy.h"

#include <cjson/cJSON.h>

enum {
    MOST_TICKS = 100
};

static void require(bool condition) {
    if (!condition)
        abort();
}

static void exchange(dt_session_t *session, const toy_t *toy, const uint8_t *line, size_t size) {
    // A copy of the exact size, so that reading past the request's end is caught.
    char *request = malloc(size ? size : 1);
    require(request != NULL);
    memcpy(request, line, size);
    toy_state_t before = toy->state;
    dt_window_t window = toy->window;
    dt_session_handle(session, request, size);
    free(request);

    int pressed = 0;
    dt_tick_t tick;
    while (session->desc.players && dt_session_next_tick(session, &tick))
        if (++pressed == MOST_TICKS)
            dt_session_stop_play(session);
    dt_key_t key;
    while (dt_session_next_key(session, &key)) {
        pressed++;
        toy_press(&key);
        if (key.code == 'Q') // as a game about to exit does
            dt_session_stop_play(session);
    }

    const char *text = dt_buffer_text(&session->reply);
    require(text && strlen(text) == session->reply.size);
    cJSON *reply = cJSON_ParseWithOpts(text, NULL, true);
    require(cJSON_IsObject(reply));
    if (cJSON_HasObjectItem(reply, "error"))
        require(!pressed && toy->state.step == before.step && toy->state.rng == before.rng &&
                memcmp(&toy->window, &window, sizeof window) == 0);
    cJSON_Delete(reply);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static toy_t toy;
    dt_server_desc_t desc = toy_start(&toy);
    desc.players = size % 2 ? 2 : 0; // for half of the inputs, it plays in real time
    dt_session_t session;
    require(dt_session_open(&session, &desc, NULL));
    for (size_t start = 0; start <= size;) {
        const uint8_t *end = start < size ? memchr(data + start, '\n', size - start) : NULL;
        size_t length = end ? (size_t)(end - data) - start : size - start;
        exchange(&session, &toy, data + start, length);
        start += length + 1;
    }
    dt_session_close(&session);
    return 0;
}
