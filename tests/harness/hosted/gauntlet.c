// A game for the tests of coverage. Each key runs code that is hard on breakpoints in its own way.
// A line that ends in "// on K" runs if, and only if, the key K is pressed.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <termios.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>
#include <x86intrin.h>

#define APART __attribute__((noinline))

enum {
    THREADS = 8,
    SMALL_STACK = 16 << 10
};

volatile int score;
volatile short keys;
volatile float speed = 1;
volatile double distance;
int unnamed[8]; // no instruction has the address of an element

int bonus(int value); // in gauntlet_library.c

// Returns the four bytes in its midst, which also read as a conditional jump and two instructions.
int read_own_code(void);
__asm__(".text\n.type read_own_code, @function\nread_own_code: .cfi_startproc\n"
        "mov 1f(%rip), %eax\njmp 2f\n1: .byte 0x74, 0x01, 0x50, 0x58\n2: ret\n"
        ".cfi_endproc\n.size read_own_code, . - read_own_code");

static APART void walk(void) {
    speed *= 1.5F;     // on w
    distance += speed; // on w
}

static APART void never_called(void) {
    for (int i = 0; i < score; i++) { // on !
        unnamed[i % 8] += i;          // on !
        printf("%d\n", i);            // on !
    }
}

static void block_all(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

static void *race(void *barrier) {
    block_all();
    pthread_barrier_wait(barrier);
    __atomic_add_fetch(&score, 1, __ATOMIC_SEQ_CST); // on t
    return NULL;
}

static APART void run_threads(void) {
    pthread_t threads[THREADS];
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, race, &barrier);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void on_tiny_stack(void) {
    score += 3; // on s
}

// The coroutine has too little room for the kernel's signal frame, above a page that faults.
static void *run_coroutine(void *unused) {
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages, 4096, PROT_NONE);
    ucontext_t caller;
    ucontext_t coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = pages + 4096, .ss_size = 512};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, on_tiny_stack, 0);
    swapcontext(&caller, &coroutine);
    return unused;
}

static APART void run_small_thread(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    pthread_create(&thread, &attributes, run_coroutine, NULL);
    pthread_join(thread, NULL);
}

static void on_sigill(int signal) {
    score += signal; // on h
}

static void on_sigusr1(int signal) {
    score += 2 * signal; // on h
}

static APART void run_handlers(void) {
    struct sigaction action = {.sa_handler = on_sigill};
    sigfillset(&action.sa_mask);
    sigaction(SIGILL, &action, NULL);
    raise(SIGILL);
    signal(SIGILL, SIG_DFL);

    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, SIGUSR1);
    signal(SIGUSR1, on_sigusr1);
    block_all();
    raise(SIGUSR1);
    sigsuspend(&others);
}

static void on_timer(union sigval barrier) {
    score += 7; // on n
    pthread_barrier_wait(barrier.sival_ptr);
}

// glibc calls the function in a thread of its own, with every signal blocked.
static APART void run_notifier(void) {
    static pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_ptr = &barrier};
    event.sigev_notify_function = on_timer;
    timer_t timer;
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
    pthread_barrier_wait(&barrier);
}

static APART unsigned long long read_counter(void) {
    return __rdtsc();
}

static APART void show_addresses(void) {
    char *small = malloc(1);
    char *mapped = malloc(1 << 20);
    printf("%p %p %p\n", (void *)small, (void *)mapped, __builtin_frame_address(0)); // on m
    free(small);
    free(mapped);
}

static APART void obey(int key) {
    switch (key) {
    case 'a':
        score += 1; // on a
        break;
    case 'b':
        score = bonus(score); // on b
        break;
    case 'c':
        printf("%llu\n", read_counter()); // on c
        break;
    case 'd':
        printf("%x\n", read_own_code()); // on d
        break;
    case 'h':
        run_handlers();
        break;
    case 'i':
        __builtin_trap(); // on i
    case 'm':
        show_addresses();
        break;
    case 'n':
        run_notifier();
        break;
    case 's':
        run_small_thread();
        break;
    case 't':
        run_threads();
        break;
    case 'w':
        walk();
        break;
    case '!':
        never_called();
        break;
    default:
        break;
    }
}

int main(void) {
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    for (int key; (key = getchar()) != EOF;) {
        keys++;
        obey(key);
        printf("score %d\n", score);
    }
    return 0;
}
