#include "endpoint.h"

#include "keys.h"

#include <czmq.h>
#include <sys/file.h>
#include <sys/un.h>

enum {
    SCHEME_LENGTH = sizeof "ipc://" - 1,
    MAX_IPC_PATH = sizeof((struct sockaddr_un){0}.sun_path) - 1,
    MAX_NAME = 40,
    LOCK_TRIES = 100 // a millisecond apart
};

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool make_private_folder(const char *folder, dt_error_t *error) {
    struct stat status;
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) || lstat(folder, &status) != 0)
        return dt_fail(error, "cannot make the folder %s: %s; name an endpoint", folder,
                       strerror(errno));
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IRWXG | S_IRWXO)))
        return dt_fail(error,
                       "%s is not a folder that only you can enter; remove it, or name an endpoint",
                       folder);
    return true;
}

static bool choose_default(dt_endpoint_t *endpoint, const char *game, dt_error_t *error) {
    char name[MAX_NAME + 1];
    (void)snprintf(name, sizeof name, "%s", game);
    for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/'))
        *slash = '-';

    char folder[MAX_IPC_PATH + 1];
    const char *runtime = setting("XDG_RUNTIME_DIR");
    if (runtime && *runtime == '/' && access(runtime, W_OK | X_OK) == 0 &&
        strlen(runtime) + strlen("/doubletake/.sock") + strlen(name) <= MAX_IPC_PATH)
        (void)snprintf(folder, sizeof folder, "%s/doubletake", runtime);
    else
        (void)snprintf(folder, sizeof folder, "/tmp/doubletake-%lu", (unsigned long)geteuid());
    (void)snprintf(endpoint->url, sizeof endpoint->url, "ipc://%s/%s.sock", folder, name);
    return make_private_folder(folder, error);
}

static bool cannot_bind(const dt_endpoint_t *endpoint, int cause, dt_error_t *error) {
    if (cause == EADDRINUSE)
        return dt_fail(error, "%s is in use; stop the program that holds it, or name another",
                       endpoint->url);
    return dt_fail(error, "cannot listen on %s: %s; name another endpoint", endpoint->url,
                   zmq_strerror(cause));
}

static int new_unix_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

// Whether the file is a socket that nobody listens on, as a killed game leaves behind.
static bool is_stale(const struct sockaddr_un *address) {
    int probe = new_unix_socket();
    if (probe < 0)
        return false;
    bool refused = connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
                   errno == ECONNREFUSED;
    close(probe);
    return refused;
}

// Two games that start at once could each judge the other's socket stale, between its bind and
// its listen. Returns a descriptor to close afterwards, or -1. A lock that stays taken belongs to
// some other program, and is not worth waiting for.
static int lock_folder_of(const char *path) {
    char folder[MAX_IPC_PATH + 2];
    const char *slash = strrchr(path, '/');
    (void)snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 0; lock >= 0 && tries < LOCK_TRIES; tries++) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        zclock_sleep(1);
    }
    return lock;
}

static bool listen_at(dt_endpoint_t *endpoint, int listener, const struct sockaddr_un *address,
                      dt_error_t *error) {
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) == 0) {
        if (!S_ISSOCK(status.st_mode))
            return dt_fail(error, "%s exists and is not a socket; name another endpoint", path);
        if (is_stale(address))
            unlink(path);
    }
    // The file that bind makes takes the descriptor's mode.
    fchmod(listener, S_IRUSR | S_IWUSR);
    if (bind(listener, (const struct sockaddr *)address, sizeof *address) != 0 ||
        lstat(path, &status) != 0)
        return cannot_bind(endpoint, errno, error);
    endpoint->file = realpath(path, NULL);
    endpoint->device = status.st_dev;
    endpoint->inode = status.st_ino;
    return listen(listener, SOMAXCONN) == 0 || cannot_bind(endpoint, errno, error);
}

// Left to itself, ZeroMQ deletes whatever is at the path. So it gets a socket already listening.
static bool bind_ipc(dt_endpoint_t *endpoint, void *socket, dt_error_t *error) {
    const char *path = endpoint->url + SCHEME_LENGTH;
    if (!*path || *path == '@' || *path == '*')
        return dt_fail(error, "%s names no file; write ipc://PATH", endpoint->url);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, strlen(path));
    int listener = new_unix_socket();
    if (listener < 0)
        return cannot_bind(endpoint, errno, error);

    int lock = lock_folder_of(path);
    bool listening = listen_at(endpoint, listener, &address, error);
    if (lock >= 0)
        close(lock);
    if (listening) {
        zsock_set_use_fd(socket, listener);
        if (zmq_bind(socket, endpoint->url) == 0)
            return true;
        cannot_bind(endpoint, errno, error);
    }
    close(listener);
    return false;
}

static bool is_loopback(const char *host) {
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcmp(host, "[::1]") == 0;
}

static bool bind_tcp(dt_endpoint_t *endpoint, void *socket, bool allow_network, dt_error_t *error) {
    const char *start = endpoint->url + SCHEME_LENGTH;
    const char *colon = strrchr(start, ':');
    uint64_t port = 0; // any free one
    if (!colon || colon == start ||
        (strcmp(colon, ":*") != 0 &&
         !dt_parse_decimal(colon + 1, strlen(colon + 1), UINT16_MAX, &port)))
        return dt_fail(error, "%s lacks an address or a valid port; write tcp://127.0.0.1:5555",
                       endpoint->url);

    char given[sizeof endpoint->url];
    (void)snprintf(given, sizeof given, "%.*s", (int)(colon - start), start);
    const char *host = strcmp(given, "localhost") == 0 ? "127.0.0.1" : given;
    if (!allow_network && !is_loopback(host))
        return dt_fail(error,
                       "%s would let other machines control the game and write files as you; "
                       "use a loopback address such as 127.0.0.1, or allow the network explicitly",
                       endpoint->url);

    char url[sizeof given + sizeof "tcp://:65535"];
    (void)snprintf(url, sizeof url, "tcp://%s:%u", host, (uint16_t)port);
    zsock_set_ipv6(socket, *host == '[');
    if (zmq_bind(socket, url) != 0)
        return cannot_bind(endpoint, errno, error);
    size_t size = sizeof endpoint->url;
    zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, endpoint->url, &size);
    return true;
}

bool dt_endpoint_bind(dt_endpoint_t *endpoint, void *socket, const dt_server_desc_t *desc,
                      dt_error_t *error) {
    const char *url = desc->endpoint ? desc->endpoint : setting("DOUBLETAKE_ENDPOINT");
    if (!url)
        return choose_default(endpoint, desc->name, error) && bind_ipc(endpoint, socket, error);

    bool ipc = strncmp(url, "ipc://", SCHEME_LENGTH) == 0;
    if (!ipc && strncmp(url, "tcp://", SCHEME_LENGTH) != 0)
        return dt_fail(error, "'%.200s' is not an endpoint; write ipc://PATH or tcp://ADDRESS:PORT",
                       url);
    size_t length = strlen(url + SCHEME_LENGTH);
    if (length > MAX_IPC_PATH)
        return dt_fail(error,
                       "%.200s is too long: %zu bytes follow the scheme, and the limit is %d; "
                       "use a shorter or a relative path",
                       url, length, MAX_IPC_PATH);
    (void)snprintf(endpoint->url, sizeof endpoint->url, "%s", url);
    return ipc ? bind_ipc(endpoint, socket, error)
               : bind_tcp(endpoint, socket, desc->allow_network, error);
}

void dt_endpoint_release(dt_endpoint_t *endpoint) {
    struct stat status;
    if (endpoint->file && lstat(endpoint->file, &status) == 0 &&
        status.st_dev == endpoint->device && status.st_ino == endpoint->inode)
        unlink(endpoint->file);
    free(endpoint->file);
    endpoint->file = NULL;
}
