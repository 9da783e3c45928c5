#include "controls.h"

static const struct {
    const char *name;
    uint16_t code;
} named_controls[] = {
    {"Ctrl", DT_KEY_CTRL},
    {"Alt", DT_KEY_ALT},
    {"Shift", DT_KEY_SHIFT},
    {"MouseLeft", DT_MOUSE_LEFT},
    {"MouseMiddle", DT_MOUSE_MIDDLE},
    {"MouseRight", DT_MOUSE_RIGHT},
    {"WheelUp", DT_WHEEL_UP},
    {"WheelDown", DT_WHEEL_DOWN},
    {"PadA", DT_PAD_A},
    {"PadB", DT_PAD_B},
    {"PadX", DT_PAD_X},
    {"PadY", DT_PAD_Y},
    {"PadBack", DT_PAD_BACK},
    {"PadGuide", DT_PAD_GUIDE},
    {"PadStart", DT_PAD_START},
    {"PadLeftStick", DT_PAD_LEFT_STICK},
    {"PadRightStick", DT_PAD_RIGHT_STICK},
    {"PadLeftShoulder", DT_PAD_LEFT_SHOULDER},
    {"PadRightShoulder", DT_PAD_RIGHT_SHOULDER},
    {"PadUp", DT_PAD_UP},
    {"PadDown", DT_PAD_DOWN},
    {"PadLeft", DT_PAD_LEFT},
    {"PadRight", DT_PAD_RIGHT},
    {"MouseX", DT_MOUSE_X},
    {"MouseY", DT_MOUSE_Y},
    {"PadLeftX", DT_PAD_LEFT_X},
    {"PadLeftY", DT_PAD_LEFT_Y},
    {"PadRightX", DT_PAD_RIGHT_X},
    {"PadRightY", DT_PAD_RIGHT_Y},
    {"PadLeftTrigger", DT_PAD_LEFT_TRIGGER},
    {"PadRightTrigger", DT_PAD_RIGHT_TRIGGER},
};

// 0 if there is no such control.
static uint16_t control_code(const char *name, const char *end) {
    size_t length = (size_t)(end - name);
    for (size_t i = 0; i < sizeof named_controls / sizeof *named_controls; i++)
        if (strncmp(named_controls[i].name, name, length) == 0 && !named_controls[i].name[length])
            return named_controls[i].code;
    return dt_key_code(name, length);
}

static bool parse_number(const char *digits, const char *end, uint64_t limit, int32_t *number) {
    uint64_t value;
    bool parsed = dt_parse_decimal(digits, (size_t)(end - digits), limit, &value);
    *number = (int32_t)(parsed ? value : 0);
    return parsed;
}

static bool parse_ticks(const char *at, const char *end, dt_word_t *word) {
    word->takes_frame = end[-1] == '#';
    end -= word->takes_frame;
    word->takes_checkpoint = end > at && end[-1] == '?';
    end -= word->takes_checkpoint;
    word->kind = at == end ? DT_WORD_LOOK : DT_WORD_TICKS;
    if (at == end)
        return true;
    const char *times = memchr(at, 'x', (size_t)(end - at));
    word->timed = times != NULL;
    return *at == '*' && parse_number(at + 1, times ? times : end, DT_MAX_FRAMES, &word->ticks) &&
           (!times || parse_number(times + 1, end, DT_MAX_FRAME_MS, &word->ms));
}

static bool parse_change(const char *at, const char *end, dt_word_t *word) {
    word->kind = DT_WORD_CHANGE;
    if (end - at > 2 && *at >= '0' && *at <= '9' && at[1] == ':') {
        word->player = (uint8_t)(*at - '0');
        at += 2;
    }
    if (*at == '+' || *at == '-') {
        word->value = *at == '+';
        word->code = control_code(at + 1, end);
        return word->code && word->code < DT_MOUSE_X;
    }
    const char *equals = memchr(at, '=', (size_t)(end - at));
    if (!equals)
        return false;
    word->code = control_code(at, equals);
    bool negative = equals + 1 < end && equals[1] == '-';
    bool parsed = parse_number(equals + 1 + negative, end, INT16_MAX + negative, &word->value);
    word->value *= negative ? -1 : 1;
    return parsed && word->code >= DT_MOUSE_X;
}

bool dt_is_tick_word(const char *text, size_t length) {
    bool starts_with_name = *text >= 'A' && *text <= 'Z';
    return starts_with_name ? length > sizeof "MouseX" && memchr(text, '=', length)
                            : strchr("*?#+-0123456789", *text) != NULL;
}

bool dt_parse_tick_word(const char *text, size_t length, dt_word_t *word, dt_error_t *error) {
    int quoted = length < DT_LONGEST_QUOTE ? (int)length : DT_LONGEST_QUOTE;
    *word = (dt_word_t){0};
    if (strchr("*?#", *text))
        return parse_ticks(text, text + length, word) ||
               dt_fail(error,
                       "unknown key or bad ticks '%.*s'; write *TICKS, then any of xMS, ? and # in "
                       "that order, with up to %d ticks of %d ms",
                       quoted, text, DT_MAX_FRAMES, DT_MAX_FRAME_MS);
    return parse_change(text, text + length, word) ||
           dt_fail(error,
                   "unknown key or control '%.*s'; after any player, as in 1:, write +BUTTON, "
                   "-BUTTON or AXIS=VALUE, such as +Left, -MouseLeft, +PadA or MouseX=40",
                   quoted, text);
}

static size_t count_of(const dt_buffer_t *list) {
    return list->size / sizeof(dt_change_t);
}

static dt_change_t *find_held(const dt_controls_t *controls, int player, int control) {
    dt_change_t *held = (dt_change_t *)controls->held.bytes;
    for (size_t i = 0; i < count_of(&controls->held); i++)
        if (held[i].player == player && held[i].control == control)
            return &held[i];
    return NULL;
}

static dt_key_t key_with_modifiers(const dt_controls_t *controls, int player, int code) {
    return dt_key_from_press(&(dt_word_t){.code = (uint16_t)code,
                                          .ctrl = find_held(controls, player, DT_KEY_CTRL),
                                          .alt = find_held(controls, player, DT_KEY_ALT),
                                          .shift = find_held(controls, player, DT_KEY_SHIFT)});
}

bool dt_controls_change(dt_controls_t *controls, const dt_word_t *word) {
    dt_change_t change = {.player = word->player, .control = word->code, .value = word->value};
    dt_change_t *held = find_held(controls, change.player, change.control);
    if (change.value == (held ? held->value : 0))
        return true;
    if (change.value && change.control < DT_KEY_CTRL)
        change.character = key_with_modifiers(controls, change.player, change.control).character;
    if (!held) {
        dt_put_bytes(&controls->held, &change, sizeof change);
    } else if (change.value) {
        *held = change;
    } else {
        controls->held.size -= sizeof *held;
        memmove(held, controls->held.bytes + controls->held.size, sizeof *held);
    }
    dt_put_bytes(&controls->changes, &change, sizeof change);
    return !controls->held.failed && !controls->changes.failed;
}

bool dt_controls_copy(dt_controls_t *to, const dt_controls_t *from) {
    dt_buffer_clear(&to->held);
    dt_buffer_clear(&to->changes);
    dt_put_buffer(&to->held, &from->held);
    dt_put_buffer(&to->changes, &from->changes);
    return !to->held.failed && !to->changes.failed;
}

void dt_controls_forget_changes(dt_controls_t *controls) {
    dt_buffer_clear(&controls->changes);
}

void dt_controls_free(dt_controls_t *controls) {
    dt_buffer_free(&controls->held);
    dt_buffer_free(&controls->changes);
}

dt_tick_t dt_controls_tick(const dt_controls_t *controls) {
    return (dt_tick_t){.changes = (const dt_change_t *)controls->changes.bytes,
                       .change_count = (int)count_of(&controls->changes),
                       .controls = controls};
}

bool dt_key_from_tick(const dt_tick_t *tick, dt_key_t *key) {
    for (int i = 0; i < tick->change_count; i++) {
        const dt_change_t *change = &tick->changes[i];
        if (change->player == 0 && change->character) {
            *key = key_with_modifiers(tick->controls, 0, change->control);
            key->predicted = tick->predicted;
            key->again = tick->again;
            key->lane = tick->lane;
            key->game = tick->game;
            return true;
        }
    }
    return false;
}

int dt_input(const dt_tick_t *tick, int player, int control) {
    const dt_change_t *held = find_held(tick->controls, player, control);
    return held ? held->value : 0;
}

bool dt_pressed(const dt_tick_t *tick, int player, int control) {
    for (int i = 0; i < tick->change_count; i++) {
        const dt_change_t *change = &tick->changes[i];
        if (change->player == player && change->control == control && change->value)
            return true;
    }
    return false;
}
