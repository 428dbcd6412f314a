/* Paths are UTF-8 on every system, whether they come from a call, a variable or an argument. */
#include "platform/folder.h"
#include "support/support.h"

/* Latin, Chinese, and a character beyond 16 bits: no Windows code page holds them all. */
#define NAME "\xc3\xa9 \xe6\xbc\xa2 \xf0\x9f\x9a\xa2"

static const char ferry[] = FERRY_BUILD_DIR "/ferry";

static fy_status check_name(const fyi_folder_entry *file, void *count) {
    assert_string_equal(file->name, NAME ".npy");
    ++*(int *)count;
    return FY_OK;
}

static void a_file_is_saved_replaced_and_loaded(void **state) {
    const char *path = test_path(NAME "/" NAME ".npy");
    assert_ok(fyi_folder_make(test_path(NAME)));
    assert_ok(fy_save(path, VECTOR(FY_I32, 1, 2)));
    assert_ok(fy_save(path, VECTOR(FY_I32, 3, 4, 5)));
    assert_memory_equal(test_read_file(path, NULL), "\x93NUMPY", 6);
    assert_values(fy_load(test_cpu(), path), 3, 4, 5);
    int count = 0;
    assert_ok(fyi_folder_list(test_path(NAME), check_name, &count));
    assert_int_equal(count, 1);
}

static void an_error_names_the_path(void **state) {
    assert_fails(fy_load(test_cpu(), test_path(NAME ".absent")), FY_ERR_IO, NAME ".absent");
    assert_refused(fy_save(test_path(NAME "-absent/x.npy"), fy_int(1)), FY_ERR_IO, NAME);
    assert_ok(fyi_folder_make(test_path(NAME ".npy")));
    assert_fails(fy_load(test_cpu(), test_path(NAME ".npy")), FY_ERR_IO, "directory");
    assert_refused(fy_save(test_path(NAME ".npy"), fy_int(1)), FY_ERR_IO, NAME ".npy");
}

static void a_variable_names_a_file(void **state) {
    if (test_is_child()) {
        assert_values(fy_add(VECTOR(FY_I32, 1), fy_int(1)), 2);
        return;
    }
    test_rerun(__func__, WORDS(test_text("FERRY_TRACE=%s", test_path(NAME ".json"))));
    assert_contains(test_read_file(test_path(NAME ".json"), NULL), "\"ph\"");
}

static void the_command_takes_and_prints_them(void **state) {
    if (!test_has_program(ferry))
        SKIP("the ferry command, which was not built");
    const char *path = test_path(NAME ".npz");
    fy_tensor *x = VECTOR(FY_I16, 7);
    assert_ok(fy_save_members(path, WORDS("\xe6\xbc\xa2"), 1, &x, NULL));
    assert_contains(test_run(WORDS(ferry, "info", path), NULL).output, "\xe6\xbc\xa2", "i16");
    const char *setting = test_text("FERRY_CACHE_DIR=%s", test_path(NAME "-cache"));
    assert_contains(test_run(WORDS(ferry, "cache"), WORDS(setting)).output, NAME "-cache");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_file_is_saved_replaced_and_loaded),
        TEST(an_error_names_the_path),
        TEST(a_variable_names_a_file),
        TEST(the_command_takes_and_prints_them),
    };
    return RUN_TESTS(tests);
}
