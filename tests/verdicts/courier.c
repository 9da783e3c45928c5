// A terminal game in which every second key of ASCII is a step. At its third it runs an errand.
// If the errand fails, the game aborts without a word, as one that ignores a NULL would crash.
//
//     courier ERRAND [ARGUMENT] [buggy]      a buggy one also aborts at its sixth step
#include <arpa/inet.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static bool show_scores(const char *path) {
    FILE *file = fopen(path, "a+");
    if (!file)
        return false;
    fseek(file, 0, SEEK_END);
    printf("%ld scores\n", ftell(file));
    return fputs("+", file) >= 0 && fclose(file) == 0;
}

// With no port, it calls a server of its own.
static bool call(const char *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    address.sin_port = htons((uint16_t)strtoul(port, NULL, 10));
    struct sockaddr *name = (struct sockaddr *)&address;
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    int client = socket(AF_INET, SOCK_STREAM, 0);
    bool is_served = *port || (bind(server, name, size) == 0 && listen(server, 1) == 0 &&
                               getsockname(server, name, &size) == 0);
    bool called = is_served && connect(client, name, size) == 0;
    close(client);
    close(server);
    return called;
}

static bool await_command(const char *command) {
    if (fork() == 0)
        _exit(system(command));
    for (int tenths = 0; tenths < 50; tenths++) {
        if (waitpid(-1, NULL, WNOHANG) > 0)
            return true;
        usleep(100000);
    }
    return false;
}

static bool borrow_memory(const char *megabytes) {
    void *volatile block = malloc(strtoul(megabytes, NULL, 10) << 20);
    bool got = block != NULL;
    free(block);
    return got;
}

static bool run_errand(const char *errand, const char *argument) {
    char home[4096];
    if (strcmp(errand, "scores") == 0)
        return show_scores(argument);
    if (strcmp(errand, "run") == 0)
        return system(argument) == 0;
    if (strcmp(errand, "try") == 0)
        return system(argument) != -1;
    if (strcmp(errand, "await") == 0)
        return await_command(argument);
    if (strcmp(errand, "call") == 0)
        return call(argument);
    if (strcmp(errand, "memory") == 0)
        return borrow_memory(argument);
    if (strcmp(errand, "home") == 0)
        return realpath(getenv("HOME"), home) && puts(home) >= 0;
    return strcmp(errand, "address") == 0 && printf("%p\n", (void *)home) > 0;
}

int main(int argc, char **argv) {
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    int steps = 0;
    for (int key = 0; key != EOF && argc > 1; key = getchar()) {
        steps += key % 2 == 0 && key != 0;
        printf("\033[H\033[2J%*s@\n", steps % 70, "");
        fflush(stdout);
        if (steps == 3 && key % 2 == 0 && !run_errand(argv[1], argc > 2 ? argv[2] : ""))
            abort();
        if (steps == 6 && argc > 3)
            abort();
        fflush(stdout);
    }
}
