#include "descendants.h"

#include "../support.h"
#include "program.h"

#include <dirent.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STALL_MS = 1000 // by judgement: time spent on the processor or the disk does not count
};

// 0 after the last.
static pid_t next_descendant(DIR *processes) {
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && pid != getpid() && getsid(pid) == getpid())
            return pid;
    }
    if (processes)
        closedir(processes);
    return 0;
}

// As ps shows it, or 0 if there is no such process.
static char state_of(pid_t pid) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    FILE *file = fopen(text, "re");
    const char *name_end = file && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    if (file)
        fclose(file);
    return name_end ? name_end[2] : '\0';
}

bool is_alive(pid_t pid) {
    char state = state_of(pid);
    return state && state != 'Z';
}

bool is_any_descendant_busy(void) {
    bool busy = false;
    DIR *processes = opendir("/proc");
    for (pid_t pid; (pid = next_descendant(processes));) {
        char state = state_of(pid);
        busy |= state == 'R' || state == 'D';
    }
    return busy;
}

static _Noreturn void give_up_on(pid_t pid) {
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", pid);
    g_autofree char *path = g_file_read_link(link, NULL);
    const char *program = path ? path : "the game";
    check_preloadable(link, program);
    give_up("%s waits, but not for a key that it reads through the C library. If a launcher resets "
            "LD_PRELOAD, name the game itself. A game that makes its own system calls, as Go "
            "programs do, needs porting (see docs/tutorial.md)",
            program);
}

void check_for_stall(void) {
    static int asleep_ms;
    bool all_asleep = true;
    pid_t youngest = 0;
    DIR *processes = opendir("/proc");
    for (pid_t pid; (pid = next_descendant(processes)); youngest = pid)
        all_asleep &= state_of(pid) == 'S';
    // A loop that polls is caught awake now and then.
    if (all_asleep)
        asleep_ms += STALL_CHECK_MS;
    else if (asleep_ms > 0)
        asleep_ms -= STALL_CHECK_MS;
    if (asleep_ms >= STALL_MS && youngest)
        give_up_on(youngest);
}

void kill_descendants(void) {
    for (bool found = true; found;) {
        found = false;
        DIR *processes = opendir("/proc");
        for (pid_t pid; (pid = next_descendant(processes));)
            found |= kill(pid, SIGKILL) == 0 && waitpid(pid, NULL, 0) == pid;
    }
}
