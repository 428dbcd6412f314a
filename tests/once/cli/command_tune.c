/* `ferry tune`. Which candidate wins is not asked here: tests/cli/contest.c has a clock for that.
 */
#include "support/support.h"

#ifndef _WIN32
#include <poll.h>
#include <signal.h>
#include <unistd.h>
#endif

static const char ferry[] = FERRY_BUILD_DIR "/ferry";

static test_process run(const char *const *command, const char *const *settings, int status) {
    if (!test_has_program(ferry))
        SKIP("the ferry command, which is not built");
    test_process process = test_run(command, settings);
    if (process.status != status)
        FAIL("it ended with %d:\n%s%s", process.status, process.output, process.errors);
    return process;
}

static const char *path_of(fy_device *device) {
    char *path = test_memory(4200);
    assert_true(fy_tuning_path(device, path, 4200) > 0);
    return path;
}

static const char *shown(const char *device, const char *const *settings) {
    return run(WORDS(ferry, "tune", "--show", device), settings, 0).output;
}

static void a_later_process_has_what_was_saved(void **state) {
    if (!test_has_own_cache(__func__))
        return;
    assert_contains(shown("pocl:0", NULL), "tuning       usual\n");
    assert_ok(fy_tuning_save(fy_device_get("pocl:0"), "library_work", FY_NO_LIBRARY_WORK));
    const char *chosen = test_text("library_work=%lld\n", (long long)FY_NO_LIBRARY_WORK);
    assert_contains(shown("pocl:0", NULL), chosen, path_of(fy_device_get("pocl:0")));
    assert_contains(shown("cpu", NULL), "tuning       usual\n");
    assert_contains(shown("pocl:0", WORDS("FERRY_KERNEL_SHAPE=gpu")), "tuning       usual\n");
    assert_contains(shown("pocl:0", WORDS("FERRY_DETERMINISTIC=1")), "usual, deterministic\n");
    run(WORDS(ferry, "cache", "clear"), NULL, 0);
    run(WORDS(ferry, "tune", "--forget", "pocl:0", "panel_bytes"), NULL, 0);
    assert_contains(shown("pocl:0", NULL), chosen);
    run(WORDS(ferry, "tune", "--forget", "pocl:0"), NULL, 0);
    assert_contains(shown("pocl:0", NULL), "tuning       usual\n");
    test_write_file(path_of(test_cpu()), "panel_bytes 1\n", 14);
    assert_contains(run(WORDS(ferry, "tune", "--show", "cpu"), NULL, 0).errors, "ignoring");
}

static void tuning_one_setting_saves_and_keeps_the_others(void **state) {
    if (!test_has_own_cache(__func__))
        return;
    assert_ok(fy_tuning_save(test_cpu(), "library_work", FY_NO_LIBRARY_WORK));
    const char *output = run(WORDS(ferry, "tune", "cpu", "panel_bytes"), NULL, 0).output;
    assert_contains(output, "[ 1/ 1] panel_bytes", "times as fast", path_of(test_cpu()));
    assert_null(strchr(output, '\r'));
    assert_contains(shown("cpu", NULL), "library_work=");
}

static void a_small_run_saves_nothing(void **state) {
    if (!test_has_own_cache(__func__))
        return;
    assert_contains(run(WORDS(ferry, "tune", "--small", "cpu"), NULL, 0).output, "library_work: ");
    assert_null(fopen(path_of(test_cpu()), "rb"));
}

static void a_folder_that_cannot_be_written_fails_at_once(void **state) {
    test_write_file(test_path("file"), "", 0);
    const char *folder = test_text("FERRY_CACHE_DIR=%s", test_path("file/cache"));
    test_process process = run(WORDS(ferry, "tune", "cpu"), WORDS(folder), 1);
    assert_contains(process.errors, "tuning_save", ".fytuning", "folder");
    assert_string_equal(process.output, "");
}

#ifndef _WIN32
static bool has_begun(const char *output) {
    return access(output, R_OK) == 0 && strstr(test_read_file(output, NULL), "[ 1/");
}

static void an_interrupted_run_loses_nothing(void **state) {
    if (!test_has_own_cache(__func__) || !test_has_program(ferry))
        return;
    assert_ok(fy_tuning_save(test_cpu(), "library_work", FY_NO_LIBRARY_WORK));
    /* A shell's background job ignores the signal, and would pass that on. */
    signal(SIGINT, SIG_DFL);
    test_process process = test_start(WORDS(ferry, "tune", "cpu"), NULL);
    /* The setting that was saved is the last of many. */
    for (int i = 0; i < 6000 && !has_begun(process.output); i++)
        poll(NULL, 0, 10);
    kill(process.id, SIGINT);
    test_finish(&process);
    assert_int_equal(process.status, 128 + SIGINT);
    assert_contains(shown("cpu", NULL), "library_work=");
}
#endif

static void refuses_bad_arguments(void **state) {
    assert_contains(run(WORDS(ferry, "tune", "--fast"), NULL, 2).errors, "\"--fast\"", "Usage");
    assert_contains(run(WORDS(ferry, "tune", "--show", "--forget"), NULL, 2).errors, "--forget\"");
    assert_contains(run(WORDS(ferry, "tune", "cpu", "speed"), NULL, 2).errors, "\"speed\"");
    assert_contains(run(WORDS(ferry, "tune", "pocl:99"), NULL, 1).errors, "pocl:99");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_later_process_has_what_was_saved),
        TEST(tuning_one_setting_saves_and_keeps_the_others),
        TEST(a_small_run_saves_nothing),
        TEST(a_folder_that_cannot_be_written_fails_at_once),
        POSIX_TEST(an_interrupted_run_loses_nothing),
        TEST(refuses_bad_arguments),
    };
    return RUN_TESTS(tests);
}
