#include "restart.h"

#include "clock_speed.h"
#include "entropy.h"
#include "stack.h"
#include "unseeded.h"

void restart_variations(void) {
    restart_entropy();
    restart_unseeded();
    restart_clock_speed();
    request_stack_fill();
}
