#include "store/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "store/text.h"

#define LAST_REPLAY "replays/last.replay"

static char *state_path(const char *name, problem_t *problem) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    text_t path = {0};
    if (state && state[0] == '/') { // the XDG specification has relative paths ignored
        text_printf(&path, "%s/comedown/%s", state, name);
    } else if (home && home[0]) {
        text_printf(&path, "%s/.local/state/comedown/%s", home, name);
    } else {
        problem_set(problem, STATUS_UNREADABLE,
                    "There is no folder to keep games in. Set HOME or XDG_STATE_HOME.");
    }
    return path.bytes;
}

static char *refuse(char *path, problem_t *problem) {
    problem_set(problem, STATUS_UNREADABLE,
                "%s: cannot create it: %s. Set XDG_STATE_HOME to a folder that you can write to.",
                path, strerror(errno));
    free(path);
    return NULL;
}

// state_path, with the folders above it made.
static char *writable_path(const char *name, problem_t *problem) {
    char *path = state_path(name, problem);
    for (char *slash = path ? strchr(path + 1, '/') : NULL; slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST) {
            return refuse(path, problem);
        }
        *slash = '/';
    }
    return path;
}

// A game can be played without the link, so a failure here is not reported.
static void link_as_last(const char *replay) {
    problem_t ignored;
    char *link = state_path(LAST_REPLAY, &ignored);
    text_t temporary = {0};
    text_printf(&temporary, "%s.link", replay);
    if (link && symlink(strrchr(replay, '/') + 1, temporary.bytes) == 0 &&
        rename(temporary.bytes, link) != 0) {
        unlink(temporary.bytes);
    }
    free(temporary.bytes);
    free(link);
}

char *paths_new_replay(problem_t *problem) {
    char stamp[32];
    struct tm now;
    strftime(stamp, sizeof stamp, "%Y-%m-%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &now));
    for (int number = 1;; number++) {
        char name[80];
        snprintf(name, sizeof name, "replays/%s-%d.replay", stamp, number);
        char *path = writable_path(name, problem);
        if (!path) {
            return NULL;
        }
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            close(descriptor);
            link_as_last(path);
            return path;
        }
        if (errno != EEXIST) {
            return refuse(path, problem);
        }
        free(path);
    }
}

char *paths_last_replay(problem_t *problem) {
    char *path = state_path(LAST_REPLAY, problem);
    if (path && access(path, F_OK) != 0) {
        problem_set(problem, STATUS_UNREADABLE,
                    "%s: no game has been recorded yet. Play one first.", path);
        free(path);
        return NULL;
    }
    return path;
}

char *paths_default_save(problem_t *problem) {
    return writable_path("save.json", problem);
}
