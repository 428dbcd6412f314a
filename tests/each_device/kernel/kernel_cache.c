/* The cache on disk, through runs of this program that each use a few kernels and report what the
 * log told them. They are user kernels, so "cpu" compiles too. */
#include "platform/folder.h"
#include "support/support.h"

typedef struct tally {
    int compiled;
    int loaded;
    int warnings;
} tally;

static void count_message(fy_log_level level, const char *message, void *context) {
    tally *seen = context;
    seen->warnings += level == FY_LOG_WARNING;
    seen->compiled += strstr(message, ": compiled ") != NULL;
    seen->loaded += strstr(message, ": loaded ") != NULL;
}

/* The child: for each digit, a kernel named k that multiplies by it. */
static int multiply_by_each(const char *digits) {
    tally seen = {0};
    fy_set_log_callback(FY_LOG_INFO, count_message, &seen);
    for (; *digits; digits++) {
        char body[32];
        snprintf(body, sizeof body, "x[i] *= %c;", *digits);
        fy_kernel *kernel = fy_elementwise_kernel("int *x", body, "k", NULL);
        int32_t value = 2;
        fy_tensor *x = fy_from_host(test_device(), FY_I32, FY_DIMS(1), &value);
        fy_kernel_run(kernel, FY_LIST(x));
        fy_read(x, &value, sizeof value);
        fy_free(x);
        fy_kernel_free(kernel);
        if (fy_error_code() != FY_OK || value != 2 * (*digits - '0')) {
            fprintf(stderr, "got %d; %s\n", (int)value, fy_error_message());
            return 1;
        }
    }
    printf("compiled %d, loaded %d, warned %d", seen.compiled, seen.loaded, seen.warnings);
    return 0;
}

static const char *folder;

static const char *const *settings_with(const char *extra) {
    const char **settings = test_memory(4 * sizeof *settings);
    settings[0] = test_text("FERRY_CACHE_DIR=%s", folder);
    bool switches = extra && strncmp(extra, "FERRY_CACHE=", 12) == 0;
    settings[1] = switches ? extra : "FERRY_CACHE";
    settings[2] = switches ? NULL : extra;
    return settings;
}

static const char *output_of(test_process process) {
    if (process.status != 0)
        FAIL("the child ended with %d: %s", process.status, process.errors);
    return process.output;
}

static const char *run(const char *digits, const char *setting) {
    return output_of(test_run(WORDS(test_program(), digits), settings_with(setting)));
}

static const char *command(const char *argument) {
    return output_of(
        test_run(WORDS(FERRY_BUILD_DIR "/ferry", "cache", argument), settings_with(NULL)));
}

typedef struct contents {
    int count;
    uint64_t bytes;
    const char *last;
} contents;

static fy_status note_file(const fyi_folder_entry *file, void *context) {
    contents *found = context;
    *found = (contents){found->count + 1, found->bytes + file->bytes,
                        test_text("%s/%s", folder, file->name)};
    return FY_OK;
}

static contents in_folder(void) {
    contents found = {0};
    assert_ok(fyi_folder_list(folder, note_file, &found));
    return found;
}

static void a_second_run_compiles_nothing(void **state) {
    folder = test_path("\xc3\xa9 \xe6\xbc\xa2/nested");
    assert_string_equal(run("3", NULL), "compiled 1, loaded 0, warned 0");
    assert_string_equal(run("3", NULL), "compiled 0, loaded 1, warned 0");
    assert_string_equal(run("353", NULL), "compiled 1, loaded 1, warned 0");
    assert_string_equal(run("53", NULL), "compiled 0, loaded 2, warned 0");
    assert_string_equal(run("37", "FERRY_CACHE=0"), "compiled 2, loaded 0, warned 0");
    assert_int_equal(in_folder().count, 2);
}

static void damage_costs_one_compilation(void **state) {
    folder = test_path("damaged");
    run("3", NULL);
    const char *path = in_folder().last;
    size_t bytes;
    char *whole = test_read_file(path, &bytes);
    const size_t lengths[] = {0, 20, bytes - 1, bytes + 1};
    for (size_t k = 0; k < COUNT_OF(lengths); k++) {
        test_write_file(path, whole, lengths[k]);
        assert_string_equal(run("3", NULL), "compiled 1, loaded 0, warned 1");
    }
    /* The version, the driver's description, and the binary. */
    const size_t places[] = {8, 60, bytes - 9};
    for (size_t k = 0; k < COUNT_OF(places); k++) {
        whole[places[k]] ^= 4;
        test_write_file(path, whole, bytes);
        whole[places[k]] ^= 4;
        assert_string_equal(run("3", NULL), "compiled 1, loaded 0, warned 1");
    }
    assert_string_equal(run("3", NULL), "compiled 0, loaded 1, warned 0");
}

static void another_kernels_file_is_not_run(void **state) {
    folder = test_path("three");
    run("3", NULL);
    size_t bytes;
    const char *three = test_read_file(in_folder().last, &bytes);
    folder = test_path("five");
    run("5", NULL);
    test_write_file(in_folder().last, three, bytes);
    assert_string_equal(run("5", NULL), "compiled 1, loaded 0, warned 1");
}

static void a_folder_that_cannot_be_written_costs_a_compilation(void **state) {
    test_write_file(test_path("file"), "", 0);
    folder = test_path("file/cache");
    assert_string_equal(run("3", NULL), "compiled 1, loaded 0, warned 1");
}

static void eight_processes_share_a_cold_cache(void **state) {
    folder = test_path("contended");
    test_process children[8];
    for (size_t k = 0; k < COUNT_OF(children); k++)
        children[k] = test_start(WORDS(test_program(), k % 2 ? "35" : "53"), settings_with(NULL));
    for (size_t k = 0; k < COUNT_OF(children); k++)
        test_finish(&children[k]);
    for (size_t k = 0; k < COUNT_OF(children); k++)
        output_of(children[k]);
    assert_int_equal(in_folder().count, 2);
    assert_string_equal(run("35", NULL), "compiled 0, loaded 2, warned 0");
}

static void the_kernel_unused_for_longest_makes_room(void **state) {
    folder = test_path("bounded");
    run("35", NULL);
    uint64_t limit = in_folder().bytes * 5 / 4;
    const char *setting = test_text("FERRY_CACHE_LIMIT=%d", (int)limit);
    assert_string_equal(run("37", setting), "compiled 1, loaded 1, warned 0");
    assert_at_most(in_folder().bytes, limit);
    assert_string_equal(run("37", setting), "compiled 0, loaded 2, warned 0");
    assert_int_equal(in_folder().count, 2);
}

static void the_command_shows_and_clears(void **state) {
    folder = test_path("shown");
    assert_contains(command(NULL), folder, "Kernels: 0", "256.0 MiB");
    run("3", NULL);
    test_write_file(test_text("%s/notes.fykernel", folder), "mine", 4);
    assert_contains(command("show"), "Kernels: 1");
    assert_contains(command("clear"), "Removed: 1");
    assert_int_equal(in_folder().count, 1);
    assert_contains(in_folder().last, "notes");
    const char *ferry = FERRY_BUILD_DIR "/ferry";
    assert_int_equal(test_run(WORDS(ferry, "cache", "wipe"), settings_with(NULL)).status, 2);
    assert_contains(test_run(WORDS(ferry, "cache"), settings_with("FERRY_CACHE_LIMIT=lots")).errors,
                    "FERRY_CACHE_LIMIT", "lots");
}

static void built_in_kernels_are_kept_too(void **state) {
    if (!test_is_child()) {
        folder = test_path("built-in");
        assert_contains(test_rerun(__func__, settings_with(NULL)).output,
                        test_on_cpu() ? "compiled 0" : "loaded 0");
        assert_contains(test_rerun(__func__, settings_with(NULL)).output, "compiled 0");
        return;
    }
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(4));
    fy_tensor *prepared = fy_sub(fy_mul(x, x), x);
    assert_ok(fy_prepare(FY_LIST(prepared)));
    assert_values(prepared, 0, 0, 2, 6);
    assert_all(fy_random_integers(fy_generator_global(), test_device(), FY_I32, FY_DIMS(4), 7, 8),
               7);
    fy_counters total = test_counters(test_device());
    assert_true(test_on_cpu() || total.compilations + total.cache_loads >= 2);
    printf("compiled %d, loaded %d\n", (int)total.compilations, (int)total.cache_loads);
}

static void prepare_and_run(void) {
    fy_tensor *x = tensor_counting(FY_I32, FY_DIMS(4));
    fy_tensor *y = fy_sub(fy_mul(x, x), x);
    fy_counters before = test_counters(test_device());
    assert_ok(fy_prepare(FY_LIST(y, x, fy_int(1))));
    fy_counters rise = test_counters_since(test_device(), before);
    assert_int_equal(rise.compilations + rise.cache_loads, !test_on_cpu());
    assert_int_equal(rise.launches + rise.allocations, 0);
    assert_false(fy_is_ready(y));

    before = test_counters(test_device());
    fy_tensor *other = VECTOR(FY_I32, 4, 5, 6, 7);
    assert_values(fy_sub(fy_mul(other, other), other), 12, 20, 30, 42);
    assert_values(y, 0, 0, 2, 6);
    rise = test_counters_since(test_device(), before);
    assert_int_equal(rise.compilations + rise.cache_loads, 0);
}

static void preparing_covers_each_pass_of_a_pending_reduction(void **state) {
    test_set_compile_mode(FY_COMPILE_ALWAYS);
    fy_tensor *x = fy_full(test_device(), FY_F32, FY_DIMS(3, 3000), fy_int(2));
    assert_ok(fy_eval(1, &x));
    fy_tensor *sums = fy_sum(fy_square(x), FY_DIMS(1), false);
    fy_counters before = test_counters(test_device());
    assert_ok(fy_prepare(1, &sums));
    assert_true(fy_is_pending(sums) && fy_generated_source(sums, NULL, 0) > 0);
    assert_int_equal(test_counters_since(test_device(), before).launches, 0);
    before = test_counters(test_device());
    assert_values(sums, 12000, 12000, 12000);
    fy_counters rise = test_counters_since(test_device(), before);
    assert_int_equal(rise.compilations + rise.cache_loads, 0);
}

static void preparing_compiles_and_runs_nothing(void **state) {
    FOR_EACH_WAY (way) {
        assert_ok(fy_release_caches(test_device()));
        prepare_and_run();
    }
    assert_refused(fy_prepare(1, NULL), FY_ERR_ARGUMENT, "NULL");
}

int main(int argc, char **argv) {
    if (argc > 1)
        return multiply_by_each(argv[1]);
    const struct CMUnitTest tests[] = {
        TEST(a_second_run_compiles_nothing),
        TEST(damage_costs_one_compilation),
        TEST(another_kernels_file_is_not_run),
        TEST(a_folder_that_cannot_be_written_costs_a_compilation),
        TEST(eight_processes_share_a_cold_cache),
        TEST(the_kernel_unused_for_longest_makes_room),
        TEST(the_command_shows_and_clears),
        TEST(built_in_kernels_are_kept_too),
        TEST(preparing_compiles_and_runs_nothing),
        TEST(preparing_covers_each_pass_of_a_pending_reduction),
    };
    return RUN_TESTS(tests);
}
