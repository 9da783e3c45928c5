// How many cores the machine has.
#include "../base/macros.h"
#include "../base/next.h"
#include "../vary/variation.h"

#include <pthread.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static int cores(const void *site) { // 0 for the real number
    return (int)max64(0, min64(variation(VARY_CORES, site), CPU_SETSIZE));
}

EXPORT long sysconf(int name) {
    bool counts = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
    return counts && cores(CALLER) ? cores(CALLER) : NEXT(sysconf)(name);
}

EXPORT int get_nprocs(void) {
    return cores(CALLER) ? cores(CALLER) : NEXT(get_nprocs)();
}

EXPORT int get_nprocs_conf(void) {
    return cores(CALLER) ? cores(CALLER) : NEXT(get_nprocs_conf)();
}

EXPORT int sched_getcpu(void) {
    return cores(CALLER) ? 0 : NEXT(sched_getcpu)();
}

static int allow_all(int count, size_t size, cpu_set_t *set) {
    CPU_ZERO_S(size, set);
    for (int core = 0; core < count; core++)
        CPU_SET_S(core, size, set);
    return 0;
}

EXPORT int sched_getaffinity(pid_t pid, size_t cpusetsize, cpu_set_t *cpuset) {
    return cores(CALLER) ? allow_all(cores(CALLER), cpusetsize, cpuset)
                         : NEXT(sched_getaffinity)(pid, cpusetsize, cpuset);
}

EXPORT int pthread_getaffinity_np(pthread_t th, size_t cpusetsize, cpu_set_t *cpuset) {
    return cores(CALLER) ? allow_all(cores(CALLER), cpusetsize, cpuset)
                         : NEXT(pthread_getaffinity_np)(th, cpusetsize, cpuset);
}

// ---- The kernel would refuse a thread the core that we made up ---------------------------------

EXPORT int sched_setaffinity(pid_t pid, size_t cpusetsize, const cpu_set_t *cpuset) {
    return cores(CALLER) ? 0 : NEXT(sched_setaffinity)(pid, cpusetsize, cpuset);
}

EXPORT int pthread_setaffinity_np(pthread_t th, size_t cpusetsize, const cpu_set_t *cpuset) {
    return cores(CALLER) ? 0 : NEXT(pthread_setaffinity_np)(th, cpusetsize, cpuset);
}

EXPORT int pthread_attr_setaffinity_np(pthread_attr_t *attr, size_t cpusetsize,
                                       const cpu_set_t *cpuset) {
    return cores(CALLER) ? 0 : NEXT(pthread_attr_setaffinity_np)(attr, cpusetsize, cpuset);
}
