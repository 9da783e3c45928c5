// The shim's only constructor, so that the order of start-up is written down in one place.
//
// Other libraries' constructors may call hooks before this has run, so every hook must work without
// it.
#include "interpreters/lua_state.h"
#include "libc/read.h"
#include "libc/write.h"
#include "sched/faults.h"
#include "sched/stops.h"
#include "state/settings.h"
#include "state/side_process.h"
#include "state/virtual_time.h"
#include "toolkits/openssl.h"
#include "vary/calendar.h"
#include "vary/float_modes.h"
#include "vary/sites.h"
#include "vary/stack.h"
#include "vary/variation.h"

__attribute__((constructor)) static void start(void) {
    set_calendar();
    vary_float_modes();
    if (hosted()) {
        recognise_side_program();
        hook_stdio_output();
        replace_openssl_generator();
        arrange_to_catch_lua();
    }
    if (hosted() || setting_of(VARY_BYTES) != UNVARIED)
        hook_stdio_input();
    watch_faults();
    // Only now, so that the bisection sees none of the calls that the steps above make.
    read_site_settings();
    fill_main_stack();
    arrange_stops();
    become_timekeeper();
}
