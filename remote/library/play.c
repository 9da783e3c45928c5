// Requests that press keys or run ticks: all words are checked first, then handed to the game one
// by one.
#include "keys.h"
#include "ops.h"
#include "pixels.h"

enum {
    DEFAULT_FRAME_MS = 16,
    MAX_WORDS = 4000000 // with their checkpoints, they must fit in one reply
};

static void prepare(dt_play_t *play, int first_lane) {
    dt_buffer_clear(&play->words);
    dt_buffer_clear(&play->views);
    dt_buffer_clear(&play->screens);
    dt_buffer_clear(&play->checkpoints);
    dt_buffer_clear(&play->frames);
    dt_buffer_clear(&play->marks);
    dt_buffer_clear(&play->features);
    play->next_word = play->looks = 0;
    play->first_lane = first_lane;
    play->script = play->pressed = play->ticks_run = 0;
    play->radius = -1;
    play->plain = play->key_in_game = false;
    play->wants_marks = play->wants_screens = play->watches = false;
}

static void add_word(dt_play_t *play, dt_word_t word) {
    dt_put_bytes(&play->words, &word, sizeof word);
}

static size_t word_count(const dt_play_t *play) {
    return play->words.size / sizeof(dt_word_t);
}

static const dt_word_t *word_at(const dt_play_t *play, size_t index) {
    return (const dt_word_t *)play->words.bytes + index;
}

// In a game with players, a key is held for one tick, and then let go.
static void add_key(dt_session_t *session, dt_word_t key) {
    dt_play_t *play = &session->play;
    if (!session->desc.players) {
        add_word(play, key);
        return;
    }
    const uint16_t held[] = {key.ctrl ? DT_KEY_CTRL : 0, key.alt ? DT_KEY_ALT : 0,
                             key.shift ? DT_KEY_SHIFT : 0, key.code};
    for (int down = 1; down >= 0; down--) {
        for (size_t i = 0; i < sizeof held / sizeof *held; i++)
            if (held[i])
                add_word(play, (dt_word_t){.kind = DT_WORD_CHANGE, .code = held[i], .value = down});
        int ticks = down || !key.timed ? 1 : key.frames;
        add_word(play, (dt_word_t){.kind = DT_WORD_TICKS, .ticks = ticks, .ms = key.ms});
    }
}

static bool start(dt_play_t *play, dt_error_t *error) {
    play->running = !play->words.failed;
    return play->running || dt_fail(error, "out of memory");
}

bool dt_op_key(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    const char *name = NULL;
    bool alt = false;
    bool ctrl = false;
    bool shift = false;
    int frames = 1;
    int ms = DEFAULT_FRAME_MS;
    if (!dt_get_text(request, "code", &name, error) || !dt_get_bool(request, "alt", &alt, error) ||
        !dt_get_bool(request, "ctrl", &ctrl, error) ||
        !dt_get_bool(request, "shift", &shift, error) ||
        !dt_get_int(request, "frames", 0, DT_MAX_FRAMES, &frames, error) ||
        !dt_get_int(request, "ms", 0, DT_MAX_FRAME_MS, &ms, error))
        return false;
    if (!name)
        return dt_fail(error, "the request needs a 'code', such as \"Up\", or an 'op'");
    dt_word_t press = {
        .code = dt_key_code(name, strlen(name)), .alt = alt, .ctrl = ctrl, .shift = shift};
    if (!press.code)
        return dt_fail(error, "unknown key '%.60s'; the codes are %s", name, DT_KEY_NAMES);
    if (cJSON_HasObjectItem(request, "frames") || cJSON_HasObjectItem(request, "ms")) {
        if (!dt_check_capability(session, DT_CAN_TIMING, error))
            return false;
        press.timed = true;
        press.frames = frames;
        press.ms = ms;
    }
    prepare(&session->play, lane);
    session->play.plain = true;
    add_key(session, press);
    return start(&session->play, error);
}

static bool parse_word(const dt_session_t *session, const char *text, size_t length,
                       dt_word_t *word, dt_error_t *error) {
    if (length == 1 && *text == '!' && session->features.report) {
        *word = (dt_word_t){.kind = DT_WORD_FEATURES};
        return true;
    }
    bool parsed = dt_is_tick_word(text, length) ? dt_parse_tick_word(text, length, word, error)
                                                : dt_parse_press(text, length, word, error);
    if (!parsed)
        return false;
    bool needs_ticks = word->kind == DT_WORD_CHANGE || word->kind == DT_WORD_TICKS;
    if ((needs_ticks && !dt_check_capability(session, DT_CAN_TICKS, error)) ||
        (word->timed && !dt_check_capability(session, DT_CAN_TIMING, error)) ||
        (word->takes_checkpoint && !dt_check_capability(session, DT_CAN_CHECKPOINT, error)) ||
        (word->takes_frame && !dt_check_capability(session, DT_CAN_PIXELS, error)))
        return false;
    return !needs_ticks || word->player < session->desc.players ||
           dt_fail(error, "there is no player %d; the last is %d", word->player,
                   session->desc.players - 1);
}

// An empty script may go to a closed lane, so that one request can skip over it.
static bool add_script(dt_session_t *session, const char *text, int lane, dt_error_t *error) {
    dt_play_t *play = &session->play;
    if (lane >= session->desc.lanes)
        return dt_fail(error, "there are more scripts than lanes; the last lane is %d", lane - 1);
    while (*text) {
        if (*text == ' ') {
            text++;
            continue;
        }
        size_t length = strcspn(text, " ");
        dt_word_t word;
        if (!dt_check_lane_open(session, lane, error) ||
            !parse_word(session, text, length, &word, error))
            return false;
        if (word.kind == DT_WORD_TICKS)
            play->looks += (size_t)word.ticks * (word.takes_checkpoint + word.takes_frame);
        if (word_count(play) + play->looks >= MAX_WORDS)
            return dt_fail(error, "the scripts have more than %d words; split them", MAX_WORDS);
        if (word.kind == DT_WORD_KEY)
            add_key(session, word);
        else
            add_word(play, word);
        text += length;
    }
    add_word(play, (dt_word_t){.kind = DT_WORD_END});
    return true;
}

bool dt_op_play(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    static const char bad_keys[] = "'keys' must be a list of scripts, such as [\"Up Left\"]";
    dt_play_t *play = &session->play;
    prepare(play, lane);
    if (!dt_get_int(request, "view", 0, DT_MAX_RADIUS, &play->radius, error) ||
        !dt_get_bool(request, "marks", &play->wants_marks, error) ||
        !dt_get_bool(request, "screens", &play->wants_screens, error) ||
        !dt_get_bool(request, "watch", &play->watches, error) ||
        (play->wants_screens && !dt_check_capability(session, DT_CAN_SCREEN, error)) ||
        (play->radius >= 0 && !dt_check_capability(session, DT_CAN_VIEW, error)) ||
        (play->wants_marks && !dt_check_capability(session, DT_CAN_MARKS, error)))
        return false;
    const cJSON *scripts = cJSON_GetObjectItemCaseSensitive(request, "keys");
    if (!cJSON_IsArray(scripts))
        return dt_fail(error, "%s", bad_keys);
    for (const cJSON *script = scripts->child; script; script = script->next) {
        if (!cJSON_IsString(script))
            return dt_fail(error, "%s", bad_keys);
        if (!add_script(session, script->valuestring, lane++, error))
            return false;
    }
    return start(play, error);
}

// A game that rolls back has one lane.
static bool roll_back(dt_session_t *session, bool restores, dt_error_t *error) {
    session->shown_is_outdated = true;
    return dt_rollback_end(&session->rollback, &session->desc, &session->lanes[0].controls,
                           restores, error);
}

bool dt_op_rollback(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    const cJSON *script = cJSON_GetObjectItemCaseSensitive(request, "keys");
    const char *keys = script ? cJSON_GetStringValue(script) : "";
    bool restores = true;
    if (!keys)
        return dt_fail(error, "'keys' must be a script, such as \"Up Left\"");
    prepare(&session->play, lane);
    if (!dt_get_bool(request, "restore", &restores, error) ||
        !add_script(session, keys, lane, error))
        return false;
    if (!restores && *keys)
        return dt_fail(error, "'keys' must be undone; leave out either them or 'restore'");
    dt_enter_lane(session, lane);
    return dt_rollback_begin(&session->rollback, &session->desc, &session->lanes[0].controls,
                             error) &&
           (restores || roll_back(session, false, error)) && start(&session->play, error);
}

static int current_lane(const dt_play_t *play) {
    return play->first_lane + play->script;
}

// Opens an entry of a list in the reply: [script,
static void begin_entry(dt_buffer_t *list, const dt_play_t *play) {
    dt_put_comma(list);
    dt_put(list, "[");
    dt_put_int(list, play->script);
    dt_put(list, ",");
}

static void note_marks(dt_session_t *session) {
    dt_play_t *play = &session->play;
    dt_lane_t *lane = &session->lanes[current_lane(play)];
    int values[DT_MAX_MARKS];
    size_t size = (size_t)session->desc.mark_count * sizeof *values;
    dt_read_lane_marks(session, current_lane(play), values);
    if (lane->marks_reported && memcmp(lane->marks, values, size) == 0)
        return;
    memcpy(lane->marks, values, size);
    lane->marks_reported = true;
    begin_entry(&play->marks, play);
    dt_put_int(&play->marks, play->pressed);
    dt_put(&play->marks, ",");
    dt_put_marks(&play->marks, session, values);
    dt_put(&play->marks, "]");
}

static void take_checkpoint(dt_session_t *session) {
    dt_play_t *play = &session->play;
    dt_error_t error;
    begin_entry(&play->checkpoints, play);
    if (!dt_put_lane_checkpoint(&play->checkpoints, session, current_lane(play), &error))
        dt_session_refuse(session, error.message);
    dt_put(&play->checkpoints, "]");
}

static void note_sight(dt_session_t *session) {
    dt_play_t *play = &session->play;
    if (play->radius >= 0) {
        dt_put_comma(&play->views);
        dt_put_lane_view(&play->views, session, current_lane(play), play->radius);
    }
    if (play->wants_screens) {
        begin_entry(&play->screens, play);
        dt_put_lane_screen(&play->screens, session, current_lane(play), DT_AS_TEXT);
        dt_put(&play->screens, "]");
    }
}

static void note_no_sight(dt_play_t *play) {
    if (play->radius >= 0) {
        dt_put_comma(&play->views);
        dt_put(&play->views, "\"\"");
    }
}

static void watch(dt_session_t *session) {
    dt_play_t *play = &session->play;
    size_t views = play->views.size;
    size_t screens = play->screens.size;
    note_sight(session);
    play->views.size = views;
    play->screens.size = screens;
}

static void end_script(dt_session_t *session) {
    dt_play_t *play = &session->play;
    if (play->next_word && word_at(play, play->next_word - 1)->kind != DT_WORD_END)
        note_sight(session);
    else
        note_no_sight(play);
    play->script++;
    play->pressed = 0;
}

static void look(dt_session_t *session, const dt_word_t *word) {
    dt_play_t *play = &session->play;
    if (word->takes_frame) {
        dt_screen_t screen = dt_lane_screen(session, current_lane(play));
        begin_entry(&play->frames, play);
        dt_put_frame_hash(&play->frames, &screen);
        dt_put(&play->frames, "]");
    }
    if (word->takes_checkpoint)
        take_checkpoint(session);
}

static void report_features(dt_session_t *session) {
    dt_play_t *play = &session->play;
    dt_put_comma(&play->features);
    if (session->features.report(session->features.self, !play->pressed, &play->features))
        return;
    while (word_at(play, play->next_word + 1)->kind != DT_WORD_END)
        play->next_word++;
}

static dt_controls_t *current_controls(dt_session_t *session) {
    return &session->lanes[current_lane(&session->play)].controls;
}

static void note_outcome(dt_session_t *session) {
    dt_play_t *play = &session->play;
    if (play->wants_marks)
        note_marks(session);
    if (play->watches && word_at(play, play->next_word)->kind != DT_WORD_END)
        watch(session);
    if (play->ticks_run) {
        dt_controls_forget_changes(current_controls(session));
        look(session, word_at(play, play->next_word));
    }
}

// Does all that comes before the next key or tick, and returns its word; NULL if there is none.
static const dt_word_t *advance(dt_session_t *session) {
    dt_play_t *play = &session->play;
    if (play->key_in_game)
        note_outcome(session);
    play->key_in_game = false;
    for (; play->running && play->next_word < word_count(play); play->next_word++) {
        const dt_word_t *word = word_at(play, play->next_word);
        if (word->kind == DT_WORD_END)
            end_script(session);
        else if (word->kind == DT_WORD_LOOK)
            look(session, word);
        else if (word->kind == DT_WORD_FEATURES)
            report_features(session);
        else if (word->kind == DT_WORD_CHANGE) {
            if (!dt_controls_change(current_controls(session), word))
                dt_session_refuse(session, "out of memory");
        } else if (word->kind == DT_WORD_KEY || play->ticks_run < word->ticks)
            return word;
        play->ticks_run = 0;
    }
    return NULL;
}

static void put_list(dt_buffer_t *out, const char *name, const dt_buffer_t *entries) {
    dt_put_name(out, name);
    dt_put(out, "[");
    dt_put_buffer(out, entries);
    dt_put(out, "]");
}

static void write_reply(dt_session_t *session) {
    dt_play_t *play = &session->play;
    dt_buffer_t *out = &session->reply;
    play->running = false;
    if (play->plain) {
        dt_put_lane_screen(out, session, 0, DT_AS_CELLS);
        return;
    }
    dt_put(out, "{");
    if (play->radius >= 0)
        put_list(out, "views", &play->views);
    if (play->screens.size)
        put_list(out, "screens", &play->screens);
    if (play->checkpoints.size)
        put_list(out, "checkpoints", &play->checkpoints);
    if (play->frames.size)
        put_list(out, "frames", &play->frames);
    if (play->marks.size)
        put_list(out, "marks", &play->marks);
    if (play->features.size)
        put_list(out, "features", &play->features);
    if (play->next_word < word_count(play)) {
        dt_put_name(out, "stopped");
        dt_put(out, "[");
        dt_put_int(out, play->script);
        dt_put(out, ",");
        dt_put_int(out, play->pressed);
        dt_put(out, "]");
    }
    dt_put(out, "}");
}

// The next key or run of ticks, which the caller hands to the game. At the end, writes the reply.
static const dt_word_t *hand_over(dt_session_t *session) {
    dt_play_t *play = &session->play;
    const dt_word_t *word = play->running ? advance(session) : NULL;
    if (word) {
        play->pressed++;
        play->key_in_game = true;
        return word;
    }
    dt_error_t error;
    if (session->rollback.predicting && !roll_back(session, true, &error))
        dt_session_refuse(session, error.message);
    if (play->running)
        write_reply(session);
    return NULL;
}

bool dt_session_next_tick(dt_session_t *session, dt_tick_t *tick) {
    dt_play_t *play = &session->play;
    const dt_word_t *word = hand_over(session);
    if (!word)
        return false;
    play->ticks_run++;
    *tick = dt_controls_tick(current_controls(session));
    tick->ms = word->ms;
    tick->watched = word->takes_frame || play->ticks_run == word->ticks;
    tick->predicted = session->rollback.predicting;
    tick->again = dt_rollback_count_tick(&session->rollback);
    tick->lane = current_lane(play);
    tick->game = dt_enter_lane(session, tick->lane);
    return true;
}

bool dt_session_next_key(dt_session_t *session, dt_key_t *key) {
    if (session->desc.players) {
        for (dt_tick_t tick; dt_session_next_tick(session, &tick);)
            if (dt_key_from_tick(&tick, key))
                return true;
        return false;
    }
    const dt_word_t *press = hand_over(session);
    if (!press)
        return false;
    *key = dt_key_from_press(press);
    key->predicted = session->rollback.predicting;
    key->again = dt_rollback_count_tick(&session->rollback);
    key->lane = current_lane(&session->play);
    key->game = dt_enter_lane(session, key->lane);
    session->play.next_word++;
    return true;
}

void dt_session_stop_play(dt_session_t *session) {
    dt_play_t *play = &session->play;
    play->wants_screens = false; // a client that has to ask for one learns that the game is gone
    if (play->running)
        advance(session);
    if (!play->running)
        return;
    for (size_t i = play->next_word; i < word_count(play); i++)
        if (word_at(play, i)->kind == DT_WORD_END)
            note_no_sight(play);
    write_reply(session);
}
