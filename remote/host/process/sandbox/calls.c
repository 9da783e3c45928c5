#include "calls.h"

#include "../../../shim/channel.h"
#include "../../filter.h"
#include "network.h"
#include "refusals.h"
#include "writes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV // since Linux 5.19
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)
#endif

#define ADD(filter, ...)                                                                           \
    add(filter, (struct sock_filter[]){__VA_ARGS__},                                               \
        COUNT_OF(((struct sock_filter[]){__VA_ARGS__})))

enum {
    MAX_STATEMENTS = 256, // the longest filter has under half as many
    X32_CALL = 0x40000000,
    SOCKET_TYPE_BITS = 0xf,
    HANDOVER_FLAGS =
        MSG_NOSIGNAL | MSG_EOR | MSG_CONFIRM // mark the sendmsg that sends the listener
};

typedef struct {
    struct sock_filter statements[MAX_STATEMENTS];
    unsigned short count;
} filter_t;

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} descriptor_message_t;

static const sandbox_options_t *game_options;
static int trace = -1;
static pid_t program_process;
static path_t program_path;

// ---- The game's side ---------------------------------------------------------------------------

static void add(filter_t *filter, const struct sock_filter *statements, size_t count) {
    memcpy(&filter->statements[filter->count], statements, count * sizeof *statements);
    filter->count += count;
}

// The calls of other ABIs have other numbers. A ported game may have a 32-bit build.
static void begin_filter(filter_t *filter, const sandbox_options_t *options) {
    struct sock_filter other_abi = REFUSE(ENOSYS);
    if (options->ported)
        other_abi = (struct sock_filter)ALLOW;
    ADD(filter, LOAD(arch), IF_IS_NOT(FILTER_ARCH, 1), other_abi);
    ADD(filter, LOAD(nr), IF_HAS(X32_CALL, 1), other_abi);
    if (!options->allows_network)
        ADD(filter, IF_IS(SYS_io_uring_setup, 1), REFUSE(ENOSYS));
}

static filter_t asking_filter(const sandbox_options_t *options) {
    filter_t filter = {0};
    begin_filter(&filter, options);
    for (size_t i = 0; i < path_call_count && (!options->unconfined || options->trace); i++) {
        const path_call_t *call = &path_calls[i];
        if (call->flags == NO_ARGUMENT || options->trace)
            ADD(&filter, IF_IS(call->call, 1), ASK_SUPERVISOR);
        else
            ADD(&filter, IF_IS(call->call, 4), LOAD_ARGUMENT(call->flags),
                IF_HAS(call->write_bits, 1), ASK_SUPERVISOR, ALLOW);
    }
    if (!options->ported)
        ADD(&filter, IF_IS(SYS_execve, 1), ASK_SUPERVISOR, IF_IS(SYS_execveat, 1), ASK_SUPERVISOR);
    ADD(&filter, IF_IS(SYS_connect, 1), ASK_SUPERVISOR);
    if (!options->allows_network) {
        ADD(&filter, IF_IS(SYS_socket, 1), ASK_SUPERVISOR, IF_IS(SYS_listen, 1), ASK_SUPERVISOR);
        ADD(&filter, IF_IS(SYS_sendmmsg, 1), ASK_SUPERVISOR);
        // Without the length of an address, sendto is only send.
        ADD(&filter, IF_IS(SYS_sendto, 4), LOAD_ARGUMENT(5), IF_IS(0, 1), ALLOW, ASK_SUPERVISOR);
        ADD(&filter, IF_IS(SYS_sendmsg, 4), LOAD_ARGUMENT(2), IF_IS(HANDOVER_FLAGS, 1), ALLOW,
            ASK_SUPERVISOR);
    }
    ADD(&filter, ALLOW);
    return filter;
}

// For a system that cannot pass calls on, such as one that already does so for itself.
static filter_t refusing_filter(const sandbox_options_t *options) {
    filter_t filter = {0};
    begin_filter(&filter, options);
    if (!options->allows_network) {
        ADD(&filter, IF_IS(SYS_socket, 1), REFUSE(EACCES), IF_IS(SYS_connect, 1), REFUSE(EACCES));
        // One end of a pair for datagrams can send to any address.
        ADD(&filter, IF_IS(SYS_socketpair, 4), LOAD_ARGUMENT(1), KEEP_BITS(SOCKET_TYPE_BITS),
            IF_IS(SOCK_DGRAM, 1), REFUSE(EACCES));
    }
    ADD(&filter, ALLOW);
    return filter;
}

static int install(filter_t filter, unsigned flags) {
    struct sock_fprog program = {filter.count, filter.statements};
    flags |= SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

static void send_descriptor(int socket, int descriptor) {
    descriptor_message_t control = {.header = {.cmsg_len = CMSG_LEN(sizeof descriptor),
                                               .cmsg_level = SOL_SOCKET,
                                               .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    struct msghdr message = {.msg_iov = &(struct iovec){"", 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    must((int)sendmsg(socket, &message, HANDOVER_FLAGS), "reach the supervisor");
}

void watch_calls(const sandbox_options_t *options, int supervisor) {
    if (!FILTER_ARCH && !options->ported)
        give_up("games can be hosted on x86-64 and AArch64 only");
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up privileges");
    unsigned listening = SECCOMP_FILTER_FLAG_NEW_LISTENER;
    int listener =
        install(asking_filter(options), listening | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
    if (listener < 0)
        listener = install(asking_filter(options), listening);
    if (listener >= 0) {
        send_descriptor(supervisor, listener);
        close(listener);
    } else if (options->unconfined && !options->allows_programs) {
        give_up("this system cannot stop an unconfined game from running other programs: %s. If "
                "the game may, write allow = [\"programs\"] in the target file",
                strerror(errno));
    } else if (!options->ported && install(refusing_filter(options), 0) < 0) {
        give_up("cannot cut off the network: %s; the kernel needs seccomp", strerror(errno));
    }
    close(supervisor);
}

// ---- The supervisor's side ----------------------------------------------------------------------

int receive_listener(const sandbox_options_t *options, int game) {
    game_options = options;
    if (options->trace)
        trace = must(open(options->trace, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600),
                     "open the trace");
    char ignored = 0;
    descriptor_message_t control;
    struct msghdr message = {.msg_iov = &(struct iovec){&ignored, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    int listener = -1;
    if (recvmsg(game, &message, MSG_CMSG_CLOEXEC) > 0 && message.msg_controllen)
        memcpy(&listener, CMSG_DATA(&control.header), sizeof listener);
    close(game);
    return listener;
}

static bool is_in_play(pid_t process) {
    struct rlimit mark;
    return prlimit(process, PLAYER_MARK, NULL, &mark) < 0 || mark.rlim_cur != mark.rlim_max;
}

// Without namespaces, nothing would keep a command that a bot has typed from the user's files.
static answer_t answer_exec(const request_t *request) {
    if (!is_in_play((pid_t)request->pid))
        return (answer_t){0};
    path_t path;
    path_t program = {"a program"};
    if (request->data.nr == SYS_execve &&
        resolve_argument(request, AT_FDCWD, request->data.args[0], &path) &&
        !realpath(path.text, program.text))
        return (answer_t){.error = errno};
    if (game_options->unconfined && !game_options->allows_programs) {
        report_refusal("it did not let the game run %s in mid-play, since the game is unconfined. "
                       "To allow that, write allow = [\"programs\"] in the target file",
                       program.text);
        return (answer_t){.error = EPERM};
    }
    program_process = (pid_t)request->pid;
    program_path = program;
    return (answer_t){0};
}

static answer_t answer(const request_t *request) {
    switch (request->data.nr) {
    case SYS_execve:
    case SYS_execveat:
        return answer_exec(request);
    case SYS_socket:
    case SYS_listen:
    case SYS_connect:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_sendmmsg:
        return answer_network_call(game_options, request);
    default:
        if (game_options->unconfined)
            trace_use(request, trace);
        else
            prepare_write(game_options, request);
        return (answer_t){0};
    }
}

static void respond(int listener, const request_t *request, answer_t answer) {
    struct seccomp_notif_resp response = {.id = request->id, .error = -answer.error};
    if (answer.has_descriptor) {
        bool closes = fcntl(answer.descriptor, F_GETFD) & FD_CLOEXEC;
        struct seccomp_notif_addfd added = {.id = request->id,
                                            .srcfd = (__u32)answer.descriptor,
                                            .newfd_flags = closes ? O_CLOEXEC : 0};
        response.val = ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &added);
        response.error = response.val < 0 ? -errno : 0;
        close(answer.descriptor);
    } else if (!answer.error) {
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    }
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response); // fails if the caller has gone
}

void serve_call(struct pollfd *listener, atomic_bool *needs_end_of_step) {
    request_t request = {0};
    if (!(listener->revents & POLLIN)) {
        close(listener->fd);
        listener->fd = -1;
    } else if (ioctl(listener->fd, SECCOMP_IOCTL_NOTIF_RECV, &request) == 0) {
        answer_t given = answer(&request);
        if (needs_end_of_step && (has_refusal() || program_process))
            *needs_end_of_step = true;
        respond(listener->fd, &request, given);
    }
}

pid_t started_program(void) {
    return program_process;
}

void report_started_program(void) {
    report_refusal("the game was waiting for %s, which it had started. List the key that starts "
                   "it as 'never' under [keys], or raise reply_seconds under [limits]",
                   program_path.text);
}

void forget_started_program(void) {
    program_process = 0;
}
