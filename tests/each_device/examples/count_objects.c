/* The count_objects example, run as a user would run it. */
#include "support/support.h"

#define PROGRAM FERRY_BUILD_DIR "/examples/count_objects"

enum {
    DISCS = 35,
    COLUMNS = 7,
    CELL = 96
};

static test_process run(const char *device, const char *output, const char *input) {
    if (!test_has_program(PROGRAM))
        SKIP("the examples that draw, which were not built");
    return test_run(WORDS(PROGRAM, device, output, input), NULL);
}

/* Each cell of the grid has one disc, whose centre is in its middle third. */
static void check_discs(test_process process) {
    if (process.status != 0)
        FAIL("count_objects ended with %d: %s", process.status, process.errors);
    assert_int_equal(strtol(process.output, NULL, 10), DISCS);
    bool is_taken[DISCS] = {false};
    const char *line = process.output;
    for (int i = 0; i < DISCS; i++) {
        int cell = 0;
        for (int axis = 0; axis < 2; axis++) {
            const char *word = axis == 0 ? "row" : "column";
            line = strstr(line, word);
            assert_non_null(line);
            double at = strtod(line + strlen(word), NULL);
            assert_at_most(fabs(fmod(at, CELL) - 47.5), 17);
            cell = cell * COLUMNS + (int)(at / CELL);
        }
        assert_true(cell < DISCS && !is_taken[cell]);
        is_taken[cell] = true;
    }
}

static void finds_its_discs_and_then_those_that_it_drew(void **state) {
    if (!test_exhaustive())
        SKIP("the count_objects example on a driver, without FERRY_TEST_FULL");
    test_needs_speed();
    const char *device = fy_device_name(test_device());
    check_discs(run(device, test_path("first.png"), NULL));
    check_discs(run(device, test_path("second.png"), test_path("first.png")));
    assert_memory_equal(test_read_file(test_path("second.png"), NULL), "\x89PNG", 4);
}

static void says_what_went_wrong(void **state) {
    test_write_file(test_path("text.png"), "no picture", 10);
    const test_process failures[] = {run("abacus", test_path("out.png"), NULL),
                                     run("cpu", test_path("out.png"), test_path("text.png")),
                                     run("cpu", test_path("absent/out.png"), NULL)};
    const char *const words[] = {"abacus", "cannot read", "cannot write"};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        assert_int_equal(failures[i].status, 1);
        assert_contains(failures[i].errors, words[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(finds_its_discs_and_then_those_that_it_drew),
                                       TEST(says_what_went_wrong)};
    return RUN_TESTS(tests);
}
