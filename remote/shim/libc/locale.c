// The harness varies the locale and the time zone through glibc's own variables. These hooks only
// undo that for the calls that vary/sites.h excludes.
#include "../base/macros.h"
#include "../base/next.h"
#include "../vary/sites.h"

#include <locale.h>
#include <time.h>

EXPORT char *setlocale(int category, const char *locale) {
    return NEXT(setlocale)(category, locale && !*locale && is_site_excluded(CALLER) ? "C" : locale);
}

EXPORT struct tm *localtime(const time_t *timer) {
    return is_site_excluded(CALLER) ? gmtime(timer) : NEXT(localtime)(timer);
}

EXPORT struct tm *localtime_r(const time_t *restrict timer, struct tm *restrict tp) {
    return is_site_excluded(CALLER) ? gmtime_r(timer, tp) : NEXT(localtime_r)(timer, tp);
}
