// The library is a guest in the game's process, and leaves it as it was.
#include "toy.h"
#include "unit.h"

#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/doubletake-test-XXXXXX";
static char endpoint[64];
static const char *const socket_file = endpoint + sizeof "ipc://" - 1;

static dt_server_t *new_server(void) {
    dt_server_t *server = dt_server_new(&(dt_server_desc_t){.endpoint = endpoint}, NULL);
    assert_non_null(server);
    return server;
}

TEST(the_c_library_s_random_numbers_are_left_alone) {
    srandom(7);
    long first = random();
    long second = random();
    srandom(7);
    assert_int_equal(random(), first);
    dt_server_destroy(new_server());
    assert_int_equal(random(), second);
}

TEST(signals_are_left_alone) {
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
    dt_server_t *server = new_server();
    assert_true(signal(SIGINT, SIG_DFL) == SIG_DFL);
    assert_true(signal(SIGTERM, SIG_DFL) == SIG_DFL);
    dt_server_destroy(server);
}

TEST(a_forked_child_leaves_the_socket_to_its_parent) {
    dt_server_t *server = new_server();
    pid_t child = fork();
    if (child == 0) {
        dt_server_destroy(server);
        _exit(0);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(access(socket_file, F_OK), 0);
    dt_server_destroy(server);
    assert_int_equal(access(socket_file, F_OK), -1);
}

TEST(without_a_server_the_game_reads_its_keyboard) {
    dt_key_t key;
    assert_int_equal(dt_wait_key(NULL, NULL, &key), DT_OFF);
    dt_last_screen(NULL, NULL);
    dt_server_destroy(NULL);
}

TEST(half_a_capability_is_refused) {
    dt_error_t error;
    assert_null(dt_server_new(&(dt_server_desc_t){.endpoint = endpoint, .lanes = 2}, &error));
    assert_non_null(strstr(error.message, "open_lane"));
    dt_server_desc_t desc = {.endpoint = endpoint, .read_marks = toy_read_marks};
    assert_null(dt_server_new(&desc, &error));
    assert_non_null(strstr(error.message, "mark_count"));
    desc = (dt_server_desc_t){.endpoint = endpoint, .shared_snapshots = 2};
    assert_null(dt_server_new(&desc, &error));
    assert_non_null(strstr(error.message, "restore"));
    desc.snapshots = 2;
    assert_null(dt_server_new(&desc, &error));
    assert_non_null(strstr(error.message, "in place of snapshots"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_c_library_s_random_numbers_are_left_alone),
        cmocka_unit_test(signals_are_left_alone),
        cmocka_unit_test(a_forked_child_leaves_the_socket_to_its_parent),
        cmocka_unit_test(without_a_server_the_game_reads_its_keyboard),
        cmocka_unit_test(half_a_capability_is_refused),
    };
    if (!mkdtemp(folder))
        return 1;
    (void)snprintf(endpoint, sizeof endpoint, "ipc://%s/socket", folder);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failed;
}
