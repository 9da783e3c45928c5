#include "ways.h"

#include <dirent.h>
#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <fts.h>
#include <ftw.h>
#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

// ---- Ties --------------------------------------------------------------------------------------

static int by_tens(const void *a, const void *b) {
    return *(const int *)a / 10 - *(const int *)b / 10;
}

static int by_tens_r(const void *a, const void *b, void *unused) {
    (void)unused;
    return by_tens(a, b);
}

static int by_value(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static unsigned sorted(int (*compare)(const void *, const void *)) {
    int sacks[] = {31, 12, 35, 17, 14, 38, 11};
    if (compare)
        qsort(sacks, 7, sizeof *sacks, compare);
    else
        qsort_r(sacks, 7, sizeof *sacks, by_tens_r, NULL);
    return (unsigned)(sacks[0] * 100 + sacks[6]);
}

static unsigned by_qsort(void) {
    return sorted(by_tens);
}

static unsigned by_qsort_r(void) {
    return sorted(NULL);
}

static unsigned by_total_order(void) {
    return sorted(by_value);
}

// ---- Listings ----------------------------------------------------------------------------------

static unsigned names;

static void note_name(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    names = *name == '.' ? names : names * 31 + (unsigned)strlen(name) + (unsigned char)*name;
}

static unsigned by_readdir(void) {
    DIR *folder = opendir(granary);
    names = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        note_name(entry->d_name);
    closedir(folder);
    return names;
}

static unsigned by_readdir64(void) {
    DIR *folder = opendir(granary);
    names = 0;
    for (const struct dirent64 *entry; (entry = readdir64(folder));)
        note_name(entry->d_name);
    closedir(folder);
    return names;
}

static unsigned scanned(int (*compare)(const struct dirent **, const struct dirent **)) {
    struct dirent **entries = NULL;
    int count = scandir(granary, &entries, NULL, compare);
    names = 0;
    for (int i = 0; i < count; i++) {
        note_name(entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return names;
}

static unsigned by_scandir(void) {
    return scanned(NULL);
}

static unsigned by_sorted_scandir(void) {
    return scanned(alphasort);
}

static unsigned globbed(int flags) {
    char pattern[4096];
    glob_t found = {0};
    snprintf(pattern, sizeof pattern, "%s/*", granary);
    glob(pattern, flags, NULL, &found);
    names = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        note_name(found.gl_pathv[i]);
    globfree(&found);
    return names;
}

static unsigned by_glob(void) {
    return globbed(GLOB_NOSORT);
}

static unsigned by_sorted_glob(void) {
    return globbed(0);
}

static int note_node(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    note_name(path);
    return 0;
}

static unsigned by_nftw(void) {
    names = 0;
    nftw(granary, note_node, 8, FTW_PHYS);
    return names;
}

static unsigned by_fts(void) {
    FTS *walker = fts_open((char *[]){(char *)granary, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    names = 0;
    for (const FTSENT *entry; (entry = fts_read(walker));)
        note_name(entry->fts_name);
    fts_close(walker);
    return names;
}

// ---- Entropy -----------------------------------------------------------------------------------

static unsigned by_getpid(void) {
    return (unsigned)getpid() % 2;
}

static unsigned by_getrandom(void) {
    unsigned number = 0;
    return getrandom(&number, sizeof number, 0) > 0 ? number : 0;
}

static unsigned by_getentropy(void) {
    unsigned number = 0;
    return getentropy(&number, sizeof number) == 0 ? number : 0;
}

static unsigned by_syscall(void) {
    unsigned number = 0;
    return syscall(SYS_getrandom, &number, sizeof number, 0) > 0 ? number : 0;
}

static unsigned by_urandom(void) {
    unsigned number = 0;
    int device = open("/dev/urandom", O_RDONLY);
    ssize_t size = read(device, &number, sizeof number);
    close(device);
    return size > 0 ? number : 0;
}

static unsigned by_urandom_stream(void) {
    FILE *device = fopen("/dev/urandom", "r");
    int byte = fgetc(device);
    fclose(device);
    return (unsigned)byte;
}

static unsigned by_arc4random(void) {
    return arc4random_uniform(1000);
}

static unsigned by_rand(void) {
    return (unsigned)rand();
}

static unsigned by_random(void) {
    return (unsigned)random();
}

static unsigned by_drand48(void) {
    return (unsigned)(drand48() * 1000);
}

static unsigned by_seeded_rand(void) {
    srand(grain);
    srand48(grain);
    return by_rand() + by_drand48();
}

// ---- Floating point ----------------------------------------------------------------------------

static unsigned by_rounding(void) {
    volatile float third = (float)(grain % 1000) / 3;
    return (unsigned)(lrintf(third) * 7 + lrintf(third + 0.4F));
}

static unsigned by_denormal(void) {
    volatile float least = FLT_MIN;
    least /= 4;
    return least > 0;
}

static unsigned by_own_modes(void) {
    fesetenv(FE_DFL_ENV);
    return by_rounding() + by_denormal();
}

// ---- Threads -----------------------------------------------------------------------------------

static unsigned by_sysconf(void) {
    return (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
}

static unsigned by_get_nprocs(void) {
    return (unsigned)get_nprocs();
}

static unsigned by_affinity(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 0;
}

static atomic_uint stone;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t bell = PTHREAD_COND_INITIALIZER;
static sem_t asked, done;
static bool is_asked;

static void *turn_stone(void *by) {
    pthread_mutex_lock(&lock);
    stone = stone * 10 + (unsigned)(size_t)by;
    pthread_mutex_unlock(&lock);
    return NULL;
}

static unsigned by_pthread(void) {
    pthread_t hand;
    stone = 0;
    pthread_create(&hand, NULL, turn_stone, (void *)1);
    turn_stone((void *)2);
    pthread_join(hand, NULL);
    return stone;
}

static unsigned by_two_workers(void) {
    pthread_t hands[2];
    stone = 0;
    pthread_create(&hands[0], NULL, turn_stone, (void *)1);
    pthread_create(&hands[1], NULL, turn_stone, (void *)2);
    pthread_join(hands[0], NULL);
    pthread_join(hands[1], NULL);
    return stone;
}

static unsigned by_late_look(void) {
    pthread_t hand;
    stone = 0;
    pthread_create(&hand, NULL, turn_stone, (void *)1);
    unsigned seen = stone;
    pthread_join(hand, NULL);
    return seen;
}

static int turn_stone_c11(void *by) {
    return turn_stone(by) != NULL;
}

static unsigned by_c11_thread(void) {
    thrd_t hand;
    stone = 0;
    thrd_create(&hand, turn_stone_c11, (void *)1);
    turn_stone((void *)2);
    thrd_join(hand, NULL);
    return stone;
}

static void *serve_bell(void *unused) {
    for (;;) {
        pthread_mutex_lock(&lock);
        while (!is_asked)
            pthread_cond_wait(&bell, &lock);
        is_asked = false;
        pthread_mutex_unlock(&lock);
        turn_stone((void *)1);
        sem_post(&done);
    }
    return unused;
}

static void *serve_semaphore(void *unused) {
    while (sem_wait(&asked) == 0) {
        turn_stone((void *)1);
        sem_post(&done);
    }
    return unused;
}

static unsigned pooled(void *(*serve)(void *)) {
    static pthread_t hand;
    if (!hand) {
        sem_init(&asked, 0, 0);
        sem_init(&done, 0, 0);
        pthread_create(&hand, NULL, serve, NULL);
    }
    stone = 0;
    pthread_mutex_lock(&lock);
    is_asked = true;
    pthread_cond_signal(&bell);
    pthread_mutex_unlock(&lock);
    sem_post(&asked);
    turn_stone((void *)2);
    sem_wait(&done);
    return stone;
}

static unsigned by_condition(void) {
    return pooled(serve_bell);
}

static unsigned by_semaphore(void) {
    return pooled(serve_semaphore);
}

// A worker pinned to each core, and a main thread that spins until they have all added their part.
static void *add_part(void *core) {
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET(*(int *)core, &own);
    if (pthread_setaffinity_np(pthread_self(), sizeof own, &own) != 0)
        abort();
    stone++;
    return NULL;
}

static unsigned by_every_core(void) {
    static int cores[CPU_SETSIZE];
    cpu_set_t allowed;
    unsigned count = 0;
    sched_getaffinity(0, sizeof allowed, &allowed);
    stone = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        pthread_t hand;
        cores[core] = core;
        if (CPU_ISSET(core, &allowed) && pthread_create(&hand, NULL, add_part, &cores[core]) == 0)
            count += pthread_detach(hand) == 0;
    }
    while (stone < count)
        sched_yield();
    return stone / count;
}

// ---- The stack ---------------------------------------------------------------------------------

static __attribute__((noinline)) unsigned sum_of(const volatile unsigned *parts, int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++)
        sum += parts[i]; // NOLINT(clang-analyzer-core.uninitialized.Assign)
    return sum;
}

static __attribute__((noinline)) unsigned summed(int count) {
    volatile unsigned parts[256];
    parts[0] = grain;
    parts[1] = 7;
    return sum_of(parts, count);
}

static unsigned by_unset_slot(void) {
    return summed(3);
}

static unsigned by_set_slots(void) {
    return summed(2);
}

// ---- Clocks ------------------------------------------------------------------------------------

static long microseconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static long monotonic(void) {
    return microseconds_on(CLOCK_MONOTONIC);
}

static long of_day(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec * 1000000 + now.tv_usec;
}

static long by_c11(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static long used(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec;
}

// A search that gives up when its time is over.
static unsigned searched(long (*now)(void), long budget, unsigned most) {
    unsigned depth = 0;
    for (long start = now(); depth < most && now() - start < budget;)
        depth++;
    return depth;
}

static unsigned by_short_budget(void) {
    return searched(monotonic, 100, -1U);
}

static unsigned by_ample_budget(void) {
    return searched(of_day, 50000, 60);
}

static unsigned by_clock(void) {
    return searched(clock, 2000, 60);
}

static unsigned by_timespec_get(void) {
    return searched(by_c11, 20000, 60);
}

static unsigned by_getrusage(void) {
    return searched(used, 20000, 60);
}

static unsigned by_patient_wait(void) {
    for (long end = monotonic() + 200; monotonic() < end;)
        usleep(50);
    long end = of_day() + 100;
    sem_t never;
    sem_init(&never, 0, 0);
    return sem_timedwait(&never, &(struct timespec){end / 1000000, end % 1000000 * 1000}) < 0;
}

static unsigned by_hour(void) {
    return localtime(&(time_t){time(NULL)})->tm_hour < 4;
}

// ---- Settings ----------------------------------------------------------------------------------

int setting_at_home(int change) {
    char path[4096];
    snprintf(path, sizeof path, "%s/.mill", getenv("HOME"));
    FILE *file = fopen(path, "a");
    fprintf(file, "%.*s", change, "+");
    int value = (int)ftell(file);
    fclose(file);
    return value;
}

static unsigned by_setting_at_home(void) {
    return (unsigned)setting_at_home(0);
}

static unsigned by_recorded_setting(void) {
    return (unsigned)setting;
}

const way_t ways[] = {
    {"qsort", "order", by_qsort},
    {"qsort_r", "order", by_qsort_r},
    {"total-order", NULL, by_total_order},
    {"readdir", "order", by_readdir},
    {"readdir64", "order", by_readdir64},
    {"scandir", "order", by_scandir},
    {"glob", "order", by_glob},
    {"nftw", "order", by_nftw},
    {"fts", "order", by_fts},
    {"sorted-scandir", NULL, by_sorted_scandir},
    {"sorted-glob", NULL, by_sorted_glob},
    {"getpid", "entropy", by_getpid},
    {"getrandom", "entropy", by_getrandom},
    {"getentropy", "entropy", by_getentropy},
    {"syscall", "entropy", by_syscall},
    {"urandom", "entropy", by_urandom},
    {"urandom-stream", "entropy", by_urandom_stream},
    {"arc4random", "entropy", by_arc4random},
    {"rand", "entropy", by_rand},
    {"random", "entropy", by_random},
    {"drand48", "entropy", by_drand48},
    {"seeded-rand", NULL, by_seeded_rand},
    {"rounding", "float", by_rounding},
    {"denormal", "float", by_denormal},
    {"own-modes", NULL, by_own_modes},
    {"sysconf", "threads", by_sysconf},
    {"get_nprocs", "threads", by_get_nprocs},
    {"affinity", "threads", by_affinity},
    {"pthread", "threads", by_pthread},
    {"two-workers", "threads", by_two_workers},
    {"late-look", "threads", by_late_look},
    {"c11-thread", "threads", by_c11_thread},
    {"condition", "threads", by_condition},
    {"semaphore", "threads", by_semaphore},
    {"every-core", NULL, by_every_core},
    {"unset-slot", "heap", by_unset_slot},
    {"set-slots", NULL, by_set_slots},
    {"short-budget", "timing", by_short_budget},
    {"ample-budget", "timing", by_ample_budget},
    {"clock", "timing", by_clock},
    {"timespec_get", "timing", by_timespec_get},
    {"getrusage", "timing", by_getrusage},
    {"patient-wait", NULL, by_patient_wait},
    {"hour", "environment", by_hour},
    {"setting-at-home", "environment", by_setting_at_home},
    {"recorded-setting", NULL, by_recorded_setting},
    {0},
};
