// Times requests from their bytes to their reply's, with the toy game and without a socket.
#include "session.h"
#include "toy.h"

#include <time.h>

enum {
    SCRIPTS = 48,
    BATCHES = 20,
    REQUESTS = 500
};

static void exchange(dt_session_t *session, const char *request) {
    dt_key_t key;
    dt_session_handle(session, request, strlen(request));
    while (dt_session_next_key(session, &key))
        toy_press(&key);
    if (strncmp(session->reply.bytes, "{\"error\"", strlen("{\"error\"")) == 0)
        abort();
}

// Processor time for one request, in the quickest batch.
static double microseconds(dt_session_t *session, const char *request) {
    clock_t best = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        clock_t start = clock();
        for (int i = 0; i < REQUESTS; i++)
            exchange(session, request);
        clock_t spent = clock() - start;
        best = batch == 0 || spent < best ? spent : best;
    }
    return (double)best * 1e6 / CLOCKS_PER_SEC / REQUESTS;
}

int main(void) {
    static const char *const keys[] = {"Up", "NumPad7", "Right", "NumPad3"};
    static toy_t toy;
    dt_server_desc_t desc = toy_start(&toy);
    dt_session_t session;
    if (!dt_session_open(&session, &desc, NULL))
        return 1;

    dt_buffer_t play = {0};
    dt_put(&play, "{\"op\":\"play\",\"view\":1,\"marks\":true,\"keys\":[");
    for (int lane = 0; lane < SCRIPTS; lane++) {
        char reset[64];
        (void)snprintf(reset, sizeof reset, "{\"op\":\"reset\",\"seed\":\"1\",\"lane\":%d}", lane);
        exchange(&session, reset);
        dt_put_comma(&play);
        dt_put_string(&play, keys[lane % 4]);
    }
    dt_put(&play, "]}");
    exchange(&session, "{\"op\":\"window\",\"width\":63,\"height\":43}");

    double laned = microseconds(&session, dt_buffer_text(&play)) / SCRIPTS;
    double plain = microseconds(&session, "{\"code\":\"Up\"}");
    printf("one of %d one-key scripts, with view and marks  %6.2f us\n", SCRIPTS, laned);
    printf("a plain key, with a 63x43 non-ASCII screen      %6.2f us (%.0f times)\n", plain,
           plain / laned);
    dt_buffer_free(&play);
    dt_session_close(&session);
    return 0;
}
