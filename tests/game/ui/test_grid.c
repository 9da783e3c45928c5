// Where text is anchored, which only a window shows.
#include "rig.h"

#include "ui/palette.h"

enum {
    WIDTH = 20
};

static int open_line(void **state) {
    static cell_t cells[WIDTH];
    static grid_t line = {WIDTH, 1, cells};
    grid_clear(&line, (rect_t){0, 0, WIDTH, 1}, COLOUR_BLACK);
    *state = &line;
    return 0;
}

static void text_is_anchored_where_it_starts(void **state) {
    grid_t *line = *state;
    grid_write(line, 2, 0, "one", WIDTH, COLOUR_WHITE);
    grid_write(line, 6, 0, "two", WIDTH, COLOUR_WHITE);
    assert_int_equal(grid_at(line, 4, 0)->anchor, 2);
    assert_int_equal(grid_at(line, 8, 0)->anchor, 6);
}

static void text_that_a_panel_cuts_stays_off_the_panel(void **state) {
    grid_t *line = *state;
    grid_write(line, 0, 0, "from end to far end.", WIDTH, COLOUR_WHITE);
    grid_anchor(line, (rect_t){0, 0, WIDTH, 1}, WIDTH / 2);
    grid_clear(line, (rect_t){5, 0, 10, 1}, BACKGROUND_DIALOG);
    for (int x = 0; x < 5; x++) {
        assert_int_equal(grid_at(line, x, 0)->anchor, 5);
        assert_int_equal(grid_at(line, 15 + x, 0)->anchor, 15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(text_is_anchored_where_it_starts, open_line),
        cmocka_unit_test_setup(text_that_a_panel_cuts_stays_off_the_panel, open_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
