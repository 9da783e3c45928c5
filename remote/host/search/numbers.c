#include "numbers.h"

#include <math.h>

enum {
    MAX_NUMBERS = 20000, // later ones are not reported. docs/search.md promises it
    DIGITS = 7           // of a fraction. That is all that a float has
};

typedef struct {
    GQuark name;
    double value, reported; // NAN while it is absent
    bool is_named, is_muted;
} number_t;

struct numbers {
    GArray *all;       // number_t
    GArray *positions; // guint, by quark: one more than its index in `all`, or 0
};

numbers_t *numbers_new(void) {
    numbers_t *numbers = g_new0(numbers_t, 1);
    numbers->all = g_array_new(false, false, sizeof(number_t));
    numbers->positions = g_array_new(false, true, sizeof(guint));
    return numbers;
}

void numbers_set(void *self, GQuark name, double value) {
    numbers_t *numbers = self;
    if (!isfinite(value))
        return;
    if (name >= numbers->positions->len)
        g_array_set_size(numbers->positions, name + 1);
    guint *position = &g_array_index(numbers->positions, guint, name);
    if (!*position && numbers->all->len < MAX_NUMBERS) {
        number_t number = {.name = name, .reported = NAN};
        *position = g_array_append_val(numbers->all, number)->len;
    }
    if (*position)
        g_array_index(numbers->all, number_t, *position - 1).value = value;
}

static void put_value(dt_buffer_t *out, double value) {
    if (isnan(value))
        dt_put(out, "null");
    else if (fabs(value) < 0x1p53 && value == (double)(int64_t)value)
        dt_put_int(out, (int64_t)value);
    else
        dt_put_real(out, value, DIGITS);
}

void numbers_report(numbers_t *numbers, dt_buffer_t *out) {
    for (guint i = 0; i < numbers->all->len; i++) {
        number_t *number = &g_array_index(numbers->all, number_t, i);
        double value = number->value;
        number->value = NAN;
        bool is_same = value == number->reported || (isnan(value) && isnan(number->reported));
        if (is_same || number->is_muted)
            continue;
        dt_put(out, ",");
        if (number->is_named)
            dt_put_int(out, i);
        else
            dt_put_string(out, g_quark_to_string(number->name));
        dt_put(out, ",");
        put_value(out, value);
        number->is_named = true;
        number->reported = value;
    }
}

bool numbers_mute(numbers_t *numbers, unsigned index) {
    if (index >= numbers->all->len)
        return false;
    g_array_index(numbers->all, number_t, index).is_muted = true;
    return true;
}
