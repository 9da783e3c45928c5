#include "settle.h"

#include "../base/next.h"
#include "../base/tasks.h"
#include "thread_order.h"

#include <errno.h>
#include <unistd.h>

// Round figures, which bound the real time that something that spins can cost. With the kernel's
// timer slack, threads get about 0.15 s at each wait, and children about a second, once.
enum {
    THREAD_NAP_MICROSECONDS = 20,
    THREAD_TRIES = 2000,
    CHILD_NAP_MICROSECONDS = 200,
    CHILD_TRIES = 5000
};

int count_busy_threads(void) {
    int yielding = count_yielding_threads();
    return yielding + count_running_threads();
}

bool let_threads_settle(void) {
    // Twice in a row, since one that is not yet counted may wake one that was, and fall asleep.
    for (int tries = 0, calm = 0; calm < 2 && has_threads(); tries++) {
        if (tries == THREAD_TRIES)
            return false;
        calm = count_busy_threads() > 1 ? 0 : calm + 1;
        if (!calm)
            NEXT(usleep)(THREAD_NAP_MICROSECONDS);
    }
    return true;
}

void let_children_settle(void) {
    static bool spins; // a child has outlasted all tries, so none is waited for again
    int before = errno;
    if (!spins && has_children()) {
        // It always pauses once, since a child that waits for the supervisor looks asleep.
        int tries = 0;
        do {
            NEXT(usleep)(CHILD_NAP_MICROSECONDS);
            spins = ++tries == CHILD_TRIES;
        } while (!spins && has_running_descendant(gettid()));
    }
    errno = before;
}
