// A hosted game's user, who is always the same and has the private home.
#include "../base/macros.h"
#include "../base/next.h"
#include "../channel.h"
#include "../state/settings.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct passwd *player(void) {
    static struct passwd entry;
    char *home = getenv("HOME");
    entry = (struct passwd){.pw_name = PLAYER_NAME,
                            .pw_passwd = "x",
                            .pw_uid = getuid(),
                            .pw_gid = getgid(),
                            .pw_gecos = PLAYER_NAME,
                            .pw_dir = home ? home : "/",
                            .pw_shell = "/bin/sh"};
    return &entry;
}

EXPORT struct passwd *getpwuid(uid_t uid) {
    return hosted() && uid == getuid() ? player() : NEXT(getpwuid)(uid);
}

EXPORT struct passwd *getpwnam(const char *name) {
    return hosted() && strcmp(name, PLAYER_NAME) == 0 ? player() : NEXT(getpwnam)(name);
}

EXPORT int getpwuid_r(uid_t uid, struct passwd *restrict resultbuf, char *restrict buffer,
                      size_t buflen, struct passwd **restrict result) {
    if (!hosted() || uid != getuid())
        return NEXT(getpwuid_r)(uid, resultbuf, buffer, buflen, result);
    *resultbuf = *player();
    *result = resultbuf;
    return 0;
}

EXPORT int getpwnam_r(const char *restrict name, struct passwd *restrict resultbuf,
                      char *restrict buffer, size_t buflen, struct passwd **restrict result) {
    if (!hosted() || strcmp(name, PLAYER_NAME) != 0)
        return NEXT(getpwnam_r)(name, resultbuf, buffer, buflen, result);
    return getpwuid_r(getuid(), resultbuf, buffer, buflen, result);
}

EXPORT char *getlogin(void) {
    return hosted() ? PLAYER_NAME : NEXT(getlogin)();
}

EXPORT int getlogin_r(char *name, size_t name_len) {
    if (!hosted())
        return NEXT(getlogin_r)(name, name_len);
    return (size_t)snprintf(name, name_len, PLAYER_NAME) < name_len ? 0 : ERANGE;
}
