#include "shared_memory.h"

#include "../base/real.h"
#include "../state/settings.h"
#include "stage.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

stage_t *stage(void) {
    static stage_t *shared;
    if (shared)
        return shared;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr packet = {.msg_control = control, .msg_controllen = sizeof control};
    if (recvmsg(settings()->channel, &packet, MSG_DONTWAIT) < 0)
        _exit(0); // another of the game's processes has taken it, and is the one being played
    int memory = 0;
    memcpy(&memory, CMSG_DATA((struct cmsghdr *)control), sizeof memory);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    real_close(memory);
    return shared;
}
