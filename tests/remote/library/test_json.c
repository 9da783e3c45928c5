// What the library writes for a game's screens and fields.
#include "fields.h"
#include "screen.h"
#include "unit.h"

#include <math.h>
#include <stdlib.h>

static void assert_written(dt_buffer_t *out, const char *expected) {
    assert_string_equal(dt_buffer_text(out), expected);
    dt_buffer_free(out);
}

static void assert_screen(dt_screen_t screen, const char *expected) {
    dt_buffer_t out = {0};
    dt_put_screen(&out, &screen, DT_AS_COLOURED);
    assert_written(&out, expected);
}

TEST(bytes_are_latin_1_and_controls_are_spaces) {
    const char rows[2][4] = {"\"\\\xB7", "\n\x7F"};
    assert_screen(
        (dt_screen_t){.width = 3, .height = 2, .chars = rows[0], .pitch = 4},
        "{\"width\":3,\"height\":2,\"cells\":[\"\\\"\",\"\\\\\",\"·\",\" \",\" \",\" \"]}");
}

TEST(glyphs_of_any_length_are_utf_8_and_impossible_ones_are_replaced) {
    const uint32_t glyphs[] = {0x2588, 0x1F409, 0xD800, 0x110000};
    const uint32_t colours[] = {1, 2, 3, 0xFF000004};
    assert_screen((dt_screen_t){.width = 4, .height = 1, .glyphs = glyphs, .bg = colours},
                  "{\"width\":4,\"height\":1,\"cells\":[\"█\",\"🐉\",\"\uFFFD\",\"\uFFFD\"],"
                  "\"bg\":[1,2,3,4]}");
}

TEST(text_is_cut_and_padded) {
    assert_screen((dt_screen_t){.width = 2, .height = 3, .text = "≈é@\n\xC3"},
                  "{\"width\":2,\"height\":3,\"cells\":[\"≈\",\"é\",\"Ã\",\" \",\" \",\" \"]}");
    assert_screen((dt_screen_t){.width = -1, .height = 3},
                  "{\"width\":0,\"height\":0,\"cells\":[]}");
}

static void every_kind(void *game, dt_fields_t *fields) {
    (void)game;
    dt_uint(fields, "rng", UINT64_MAX);
    dt_list(fields, "things");
    dt_int(fields, "ignored", INT64_MIN);
    dt_group(fields, NULL);
    dt_real(fields, "half", -0.5);
    dt_real(fields, "far", INFINITY);
    dt_text(fields, "name", "a\"\t");
    dt_text(fields, "none", NULL);
    dt_bytes(fields, "map", "\x01\xAB", 2);
    dt_end(fields);
    dt_end(fields);
    dt_player(fields, 3, -1);
    dt_turn(fields, 8);
    dt_step(fields, 9);
}

TEST(a_dump_holds_every_value_exactly) {
    dt_buffer_t out = {0};
    assert_true(dt_put_dump(&out, every_kind, NULL, NULL));
    assert_written(&out, "{\"rng\":\"18446744073709551615\",\"things\":[\"-9223372036854775808\","
                         "{\"half\":-0.5,\"far\":\"inf\",\"name\":\"a\\\"\\u0009\",\"none\":null,"
                         "\"map\":\"01ab\"}]}");
}

// Users' replay files hold these digests, so they must never change.
TEST(digests_are_frozen) {
    char *line = dt_checkpoint(every_kind, NULL);
    assert_string_equal(line, "{\"step\":9,\"turn\":8,\"player\":[3,-1],\"digest\":"
                              "{\"rng\":\"66a171a9b7a87eb3\",\"things\":\"f8536600b4e285ca\"}}");
    free(line);
}

// The game is a string: brackets open and close levels, and any other character is a field.
static void spelt_out(void *game, dt_fields_t *fields) {
    for (const char *c = game; *c; c++) {
        if (*c == '[')
            dt_list(fields, "list");
        else if (*c == '{')
            dt_group(fields, "group");
        else if (*c == ']' || *c == '}')
            dt_end(fields);
        else
            dt_int(fields, *c == '_' ? NULL : "number", *c - '0');
    }
}

TEST(order_length_and_nesting_all_change_the_digest) {
    char *states[] = {"[]",     "[0]",      "[00]",     "[1]",    "[12]",  "[21]",
                      "[[12]]", "[[1][2]]", "[[12][]]", "[{1}2]", "[[1]2]"};
    enum {
        COUNT = sizeof states / sizeof *states
    };
    char *lines[COUNT];
    for (int i = 0; i < COUNT; i++) {
        lines[i] = dt_checkpoint(spelt_out, states[i]);
        for (int j = 0; j < i; j++)
            assert_string_not_equal(lines[i], lines[j]);
    }
    for (int i = 0; i < COUNT; i++)
        free(lines[i]);
}

TEST(mistakes_in_the_fields_are_named) {
    char deep[66] = "";
    memset(deep, '[', sizeof deep - 1);
    char *mistakes[][2] = {{"{", "lacks its dt_end"},
                           {"{}}", "no group or list open"},
                           {"12", "number is named twice"},
                           {"{_}", "has no name"},
                           {deep, "64 deep"}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        dt_buffer_t out = {0};
        dt_error_t error;
        assert_false(dt_put_dump(&out, spelt_out, mistakes[i][0], &error));
        assert_non_null(strstr(error.message, mistakes[i][1]));
        assert_null(dt_checkpoint(spelt_out, mistakes[i][0]));
        dt_buffer_free(&out);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_are_latin_1_and_controls_are_spaces),
        cmocka_unit_test(glyphs_of_any_length_are_utf_8_and_impossible_ones_are_replaced),
        cmocka_unit_test(text_is_cut_and_padded),
        cmocka_unit_test(a_dump_holds_every_value_exactly),
        cmocka_unit_test(digests_are_frozen),
        cmocka_unit_test(order_length_and_nesting_all_change_the_digest),
        cmocka_unit_test(mistakes_in_the_fields_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
