// Joins a session to a ZeroMQ socket.
//
// The socket lives in a context of our own rather than czmq's, and czmq is used on it bare.
// Starting czmq's would take over SIGINT and SIGTERM, reseed random(), and add an exit handler
// that sleeps and prints; it would also be shared with a game that uses czmq itself.
#include "endpoint.h"
#include "session.h"
#include "step.h"

#include <czmq.h>

enum {
    LINGER_MS = 500,    // for the last reply, and only while a client is connected
    STOP_POLL_MS = 100, // in case the signal lands just before the wait begins
    // A request over 16 MiB gets an error reply. One over this drops the connection unread.
    MAX_FRAME_BYTES = 1 << 30
};

// Programs allocate these, so their sizes are fixed for as long as the soname is.
#define FIXED_SIZE(type, with_64_bits, with_32_bits)                                               \
    _Static_assert(sizeof(type) == (sizeof(void *) == 8 ? (with_64_bits) : (with_32_bits)),        \
                   "take a new field of " #type " out of `reserved`")
FIXED_SIZE(dt_key_t, 72, 48);
FIXED_SIZE(dt_screen_t, 96, 52);
FIXED_SIZE(dt_mark_t, 40, 24);
FIXED_SIZE(dt_server_desc_t, 312, 156);
FIXED_SIZE(dt_verifier_desc_t, 96, 48);
FIXED_SIZE(dt_tick_t, 88, 52);
_Static_assert(sizeof(dt_change_t) == 16, "programs step through arrays of these");

struct dt_server {
    dt_session_t session;
    dt_endpoint_t endpoint;
    void *context, *socket;
    pid_t owner;
    bool owes_reply;
};

static bool open_socket(dt_server_t *server, dt_error_t *error) {
    // ZeroMQ draws from rand() as it makes a socket, which would desync a game that uses it too.
    int32_t scratch[8];
    char *game_state = initstate(1, (char *)scratch, sizeof scratch);
    server->context = zmq_ctx_new();
    server->socket = server->context ? zmq_socket(server->context, ZMQ_REP) : NULL;
    setstate(game_state);
    if (!server->socket)
        return dt_fail(error, "cannot make a socket: %s", zmq_strerror(errno));

    zsock_set_linger(server->socket, LINGER_MS);
    zsock_set_maxmsgsize(server->socket, MAX_FRAME_BYTES);
    if (server->session.desc.stop)
        zsock_set_rcvtimeo(server->socket, STOP_POLL_MS);
    return dt_endpoint_bind(&server->endpoint, server->socket, &server->session.desc, error);
}

dt_server_t *dt_server_new(const dt_server_desc_t *desc, dt_error_t *error) {
    dt_server_t *server = calloc(1, sizeof *server);
    if (!server) {
        dt_fail(error, "out of memory");
        return NULL;
    }
    server->owner = getpid();
    if (dt_session_open(&server->session, desc, error) && open_socket(server, error))
        return server;
    dt_server_destroy(server);
    return NULL;
}

void dt_server_offer_features(dt_server_t *server, const dt_feature_source_t *source) {
    server->session.features = *source;
}

const char *dt_server_endpoint(const dt_server_t *server) {
    return server ? server->endpoint.url : "";
}

static bool send_reply(dt_server_t *server) {
    if (!server->owes_reply)
        return true;
    const dt_buffer_t *reply = &server->session.reply;
    if (reply->failed)
        dt_session_refuse(&server->session, "out of memory");
    server->owes_reply = false;
    while (zmq_send(server->socket, reply->bytes, reply->size, 0) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

// Sets errno on failure.
static bool receive_request(dt_server_t *server) {
    zframe_t *frame = zframe_recv(server->socket);
    if (!frame)
        return false;
    if (zframe_more(frame)) {
        while (zsock_rcvmore(server->socket))
            if (zmq_recv(server->socket, NULL, 0, 0) < 0 && errno != EINTR)
                break;
        dt_session_refuse(&server->session, "the request has several frames; send one");
    } else {
        dt_session_handle(&server->session, (const char *)zframe_data(frame), zframe_size(frame));
    }
    zframe_destroy(&frame);
    server->owes_reply = true;
    return true;
}

// Fills in whichever of `key` and `tick` is given.
static dt_event_t serve(dt_server_t *server, dt_key_t *key, dt_tick_t *tick) {
    dt_session_t *session = &server->session;
    session->shown_is_outdated = false;
    while (!session->desc.stop || !*session->desc.stop) {
        if (tick ? dt_session_next_tick(session, tick) : dt_session_next_key(session, key))
            return tick ? DT_TICK : DT_KEY;
        if (!send_reply(server))
            break;
        if (session->shown && session->shown_is_outdated)
            return DT_AGAIN;
        if (receive_request(server) || errno == EAGAIN)
            continue;
        if (errno != EINTR)
            break;
        if (!session->desc.stop || !*session->desc.stop)
            return DT_AGAIN;
    }
    return DT_STOP;
}

dt_event_t dt_wait_key(dt_server_t *server, const dt_screen_t *screen, dt_key_t *key) {
    if (!server)
        return DT_OFF;
    server->session.shown = screen;
    dt_event_t event = serve(server, key, NULL);
    server->session.shown = NULL;
    return (dt_event_t)dt_begin_step((int)event);
}

dt_event_t dt_wait_tick(dt_server_t *server, const dt_screen_t *screen, dt_tick_t *tick) {
    if (!server)
        return DT_OFF;
    server->session.shown = screen;
    dt_event_t event = server->session.desc.players ? serve(server, NULL, tick) : DT_STOP;
    server->session.shown = NULL;
    return (dt_event_t)dt_begin_step((int)event);
}

void dt_last_screen(dt_server_t *server, const dt_screen_t *screen) {
    if (!server || !server->owes_reply)
        return;
    server->session.shown = screen;
    dt_session_stop_play(&server->session);
    server->session.shown = NULL;
    send_reply(server);
}

void dt_server_destroy(dt_server_t *server) {
    // After a fork, the socket, its file and the lanes' recordings are still the parent's.
    if (!server || server->owner != getpid())
        return;
    // The reply comes last: whoever reads it may go straight on to the lanes' recordings.
    dt_session_t *session = &server->session;
    server->owes_reply &= session->desc.draw != NULL;
    if (server->owes_reply)
        dt_session_stop_play(session);
    dt_session_close_lanes(session);
    dt_endpoint_release(&server->endpoint);
    send_reply(server);
    dt_session_close(session);

    if (server->socket)
        zmq_close(server->socket);
    while (server->context && zmq_ctx_term(server->context) != 0 && errno == EINTR)
        continue;
    free(server);
}
