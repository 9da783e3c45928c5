// A game that carries out one errand for each key, and prints what came of it. Its arguments name
// the errands, in the order of the keys a, b, c and so on: `time`, or `write=/a/file`.
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <pwd.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// NOLINTBEGIN(misc-unused-parameters): all errands have one signature
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void outcome(bool done) {
    printf("%s", done ? "done" : strerror(errno));
}

// ---- Time, chance and identity -----------------------------------------------------------------

static void tell_time(const char *unused) {
    printf("%lld", (long long)time(NULL));
}

static void take_nap(const char *seconds) {
    outcome(sleep((unsigned)strtoul(seconds, NULL, 10)) == 0);
}

static void spin_on_clock(const char *unused) {
    for (time_t start = time(NULL); time(NULL) < start + 5;)
        continue;
    outcome(true);
}

static void tell_pid(const char *unused) {
    printf("%d", getpid());
}

static void tell_user(const char *unused) {
    printf("%s %s", getlogin(), getpwuid(getuid())->pw_name);
}

static void tell_entropy(const char *unused) {
    unsigned values[3] = {0};
    FILE *stream = fopen("/dev/urandom", "r");
    int device = open("/dev/urandom", O_RDONLY);
    if (getrandom(&values[0], sizeof *values, 0) > 0 &&
        fread(&values[1], sizeof *values, 1, stream) && read(device, &values[2], sizeof *values))
        printf("%u %u %u", values[0], values[1], values[2]);
    fclose(stream);
    close(device);
}

static void count_up(const char *unused) {
    static int count;
    printf("%d", ++count);
}

// ---- Files -------------------------------------------------------------------------------------

static const char *resolve(const char *path) {
    static char whole[4096];
    snprintf(whole, sizeof whole, "%s%s", *path == '~' ? getenv("HOME") : "",
             path + (*path == '~'));
    return whole;
}

static void append(const char *path) {
    FILE *file = fopen(resolve(path), "a");
    outcome(file && fputs("+", file) >= 0 && fclose(file) == 0);
}

static void show(const char *path) {
    char line[64] = "";
    FILE *file = fopen(resolve(path), "r");
    printf("%s", file && fgets(line, sizeof line, file) ? line : "nothing");
    if (file)
        fclose(file);
}

static void delete_file(const char *path) {
    outcome(unlink(resolve(path)) == 0);
}

static void change_mode(const char *path) {
    outcome(chmod(path, 0) == 0);
}

static void read_on(const char *path) {
    static int file;
    char byte = '?';
    file = file ? file : open(path, O_RDONLY);
    if (read(file, &byte, 1) == 1)
        putchar(byte);
}

static void add_note(const char *text) {
    static FILE *notes;
    char all[64] = "";
    notes = notes ? notes : tmpfile();
    dprintf(fileno(notes), "%s", text);
    if (pread(fileno(notes), all, sizeof all - 1, 0) > 0)
        printf("%s", all);
}

// ---- Other programs, and the network -----------------------------------------------------------

static void run_system(const char *command) {
    printf("%s", system(command) == 0 ? "done" : "refused");
}

static void run_spawn(const char *command) {
    pid_t child = 0;
    char *words[] = {"sh", "-c", (char *)command, NULL};
    errno = posix_spawn(&child, "/bin/sh", NULL, NULL, words, environ);
    outcome(errno == 0 && waitpid(child, NULL, 0) == child);
}

static void run_exec(const char *command) {
    outcome(execl("/bin/sh", "sh", "-c", command, NULL) == 0);
}

static void run_fork(const char *unused) {
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    outcome(child > 0);
}

static void send_signal(const char *pid) {
    outcome(kill((pid_t)strtol(pid, NULL, 10), SIGTERM) == 0);
}

static void reach(int type, const struct sockaddr *address, socklen_t size) {
    int line = socket(address->sa_family, type, 0);
    outcome(line >= 0 && connect(line, address, size) == 0 && write(line, "hello", 5) == 5);
}

static void reach_loopback(int type, const char *port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtoul(port, NULL, 10)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    reach(type, (struct sockaddr *)&address, sizeof address);
}

static void reach_tcp(const char *port) {
    reach_loopback(SOCK_STREAM, port);
}

static void reach_udp(const char *port) {
    reach_loopback(SOCK_DGRAM, port);
}

static void reach_unix(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    reach(SOCK_STREAM, (struct sockaddr *)&address, sizeof address);
}

// ---- The terminal, and ends --------------------------------------------------------------------

static void print(const char *text) {
    printf("%s", text);
}

static void set_lines(bool lines) {
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag = lines ? modes.c_lflag | ICANON : modes.c_lflag & ~(tcflag_t)ICANON;
    modes.c_lflag &= ~(tcflag_t)ECHO;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

static void read_line(const char *prompt) {
    char line[64] = "";
    printf("%s", prompt);
    fflush(stdout);
    set_lines(true);
    for (char *at = fgets(line, sizeof line, stdin); at && *at != '\n'; at++)
        printf(*at > ' ' ? "%c" : "<%d>", *at);
    set_lines(false);
}

static void ask_cursor(const char *unused) {
    printf("\033[3;5H\033[6n\033[H");
    fflush(stdout);
    for (int byte; (byte = getchar()) != 'R';)
        putchar(byte > ' ' ? byte : '^');
}

static void *idle(void *unused) {
    pause();
    return NULL;
}

static void start_thread(const char *unused) {
    pthread_t thread;
    outcome(pthread_create(&thread, NULL, idle, NULL) == 0);
}

static void exit_quietly(int signal) {
    _exit(0);
}

static void crash(const char *hushed) {
    if (*hushed)
        signal(SIGSEGV, exit_quietly);
    puts("last words");
    raise(SIGSEGV);
}

static void overflow(const char *size) {
    volatile char *block = malloc(1);
    block[strtoul(size, NULL, 10)] = 1;
    free((void *)block);
}

static void hang(const char *unused) {
    for (;;)
        continue;
}

static void quit(const char *status) {
    exit((int)strtol(status, NULL, 10));
}

// NOLINTEND(misc-unused-parameters)

static const struct {
    const char *name;
    void (*run)(const char *argument);
} errands[] = {
    {"time", tell_time},     {"sleep", take_nap},     {"spin", spin_on_clock},
    {"pid", tell_pid},       {"user", tell_user},     {"entropy", tell_entropy},
    {"count", count_up},     {"write", append},       {"show", show},
    {"delete", delete_file}, {"chmod", change_mode},  {"read-on", read_on},
    {"system", run_system},  {"spawn", run_spawn},    {"exec", run_exec},
    {"fork", run_fork},      {"signal", send_signal}, {"tcp", reach_tcp},
    {"udp", reach_udp},      {"unix", reach_unix},    {"print", print},
    {"line", read_line},     {"cursor", ask_cursor},  {"thread", start_thread},
    {"crash", crash},        {"overflow", overflow},  {"hang", hang},
    {"exit", quit},          {"note", add_note},
};

static void run_errand(const char *word) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < sizeof errands / sizeof *errands; i++)
        if (strlen(errands[i].name) == length && strncmp(errands[i].name, word, length) == 0)
            errands[i].run(word + length + (word[length] == '='));
}

int main(int argc, char **argv) {
    set_lines(false);
    for (int key; (key = getchar()) != EOF; fflush(stdout)) {
        printf("\033[0m\033[H\033[J");
        if (key >= 'a' && key - 'a' + 1 < argc)
            run_errand(argv[key - 'a' + 1]);
    }
}
