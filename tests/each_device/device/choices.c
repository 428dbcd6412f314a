/* ferry/tuning.h: choosing a setting, and the file that saves it. */
#include "support/support.h"

#include "base/hash.h"
#include "device/device.h"
#include "device/tuning_file.h"
#include "platform/platform.h"

static char warning[8192];

static void keep_warning(fy_log_level level, const char *message, void *context) {
    snprintf(warning, sizeof warning, "%s", message);
}

static fy_tuning_setting setting_at(size_t index) {
    fy_tuning_setting setting = {sizeof setting};
    assert_ok(fy_tuning_info(test_device(), index, &setting));
    return setting;
}

static const char *file_path(void) {
    char *path = test_memory(4200);
    assert_true(fy_tuning_path(test_device(), path, 4200) > 0);
    return path;
}

static fy_tuning_setting first_with_a_choice(size_t *index) {
    for (*index = 0; setting_at(*index).candidate_count < 2;)
        ++*index;
    return setting_at(*index);
}

static void every_candidate_can_be_set_and_taken_back(void **state) {
    if (!test_has_own_cache(__func__))
        return;
    assert_true(fy_tuning_count(test_device()) >= 4);
    for (size_t i = 0; i < fy_tuning_count(test_device()); i++) {
        fy_tuning_setting setting = setting_at(i);
        assert_int_equal(setting.candidates[0], setting.usual);
        for (size_t k = setting.candidate_count; k-- > 0;) {
            assert_ok(fy_tuning_set(test_device(), setting.name, setting.candidates[k]));
            assert_int_equal(setting_at(i).value, setting.candidates[k]);
            assert_ok(fy_tuning_set(test_device(), setting.name, 0));
            assert_int_equal(setting_at(i).value, setting.usual);
        }
    }
}

static void bad_arguments_are_refused(void **state) {
    fy_device *device = test_device();
    fy_tuning_setting setting = setting_at(0);
    assert_refused(fy_tuning_set(device, setting.name, 3), FY_ERR_ARGUMENT, "3 is no candidate");
    assert_refused(fy_tuning_save(device, setting.name, -1), FY_ERR_ARGUMENT, "no candidate");
    assert_refused(fy_tuning_set(device, "item_turns", 256), FY_ERR_ARGUMENT, "\"item_turns\"");
    assert_refused(fy_tuning_set(device, NULL, 0), FY_ERR_ARGUMENT, "no setting");
    assert_refused(fy_tuning_info(device, 99, &setting), FY_ERR_ARGUMENT, "none at 99");
    assert_refused(fy_tuning_info(device, 0, NULL), FY_ERR_ARGUMENT, "tuning_info");
    assert_refused(fy_tuning_forget(NULL), FY_ERR_ARGUMENT, "tuning_forget");
    fy_recording *recording = fy_record_begin(device);
    assert_refused(fy_tuning_set(device, setting.name, 0), FY_ERR_ARGUMENT, "recording");
    fy_recording_free(recording);
}

static void a_saved_value_holds_outside_deterministic_mode(void **state) {
    if (!test_has_own_cache(__func__))
        return;
    size_t index;
    fy_tuning_setting setting = first_with_a_choice(&index);
    int64_t other = setting.candidates[1];
    fy_set_deterministic(false);
    assert_ok(fy_tuning_save(test_device(), setting.name, other));
    assert_int_equal(setting_at(index).value, other);
    fy_set_deterministic(true);
    assert_int_equal(setting_at(index).value, setting.usual);
    assert_int_equal(setting_at(index).saved, other);
    fy_set_deterministic(false);
    assert_int_equal(setting_at(index).value, other);
    assert_ok(fy_tuning_set(test_device(), setting.name, setting.usual));
    assert_int_equal(setting_at(index).value, setting.usual);
    assert_ok(fy_tuning_set(test_device(), setting.name, 0));
    assert_ok(fy_cache_clear());
    assert_contains(test_read_file(file_path(), NULL), setting.name);
    assert_ok(fy_tuning_forget(test_device()));
    assert_int_equal(setting_at(index).value, setting.usual);
    assert_null(fopen(file_path(), "rb"));
}

static fy_status try_a_change(size_t index, void *outcome) {
    *(fy_status *)outcome = fy_tuning_set(fy_device_current(), "library_work", 0);
    fy_error_clear();
    return FY_OK;
}

static void *use_device(void *device) {
    fy_tensor *x = fy_zeros(device, FY_I32, FY_DIMS(4));
    fy_eval(1, &x);
    fy_free(x);
    return NULL;
}

static void share_with_a_thread(void) {
    fyi_thread thread;
    assert_true(fyi_thread_start(&thread, use_device, test_device()));
    fyi_thread_join(thread);
}

static void no_setting_changes_under_another_thread(void **state) {
    if (!test_has_own_cache(__func__))
        return;
    fy_device *device = test_device();
    fy_status outcome = FY_OK;
    assert_ok(fy_parallel_run(1, &device, try_a_change, &outcome));
    assert_int_equal(outcome, FY_ERR_ARGUMENT);
    assert_ok(fy_tuning_set(device, "library_work", FY_NO_LIBRARY_WORK));
    share_with_a_thread();
    assert_refused(fy_tuning_set(device, "library_work", 0), FY_ERR_ARGUMENT, "other threads");
    assert_refused(fy_tuning_save(device, "library_work", 0), FY_ERR_ARGUMENT, "other threads");
    assert_refused(fy_tuning_forget(device), FY_ERR_ARGUMENT, "other threads");
}

/* Of results that depend on the size of groups, or on whether a library multiplies. */
static const char *rounded_digests(const fy_tensor *x) {
    fy_tensor *results[] = {fy_matmul(fy_transpose(x), x), NULL, NULL, NULL};
    if (test_device()->capabilities.gpu_shaped) {
        fy_tensor *row = fy_reshape(x, FY_DIMS(-1));
        results[0] = fy_matmul(row, row);
        results[1] = fy_cumulative_sum(row, 0, false);
        if (test_full())
            assert_ok(fy_qr(fy_slice(x, 1, 0, 3, 1), false, &results[2], &results[3]));
    }
    const char *digests = "";
    for (size_t i = 0; i < COUNT_OF(results) && results[i]; i++)
        digests = test_text("%s %016llx", digests, (unsigned long long)digest_of(results[i]));
    return digests;
}

static void a_shared_device_keeps_its_tuning_and_follows_the_mode(void **state) {
    test_needs_speed();
    if (!test_has_own_cache(__func__))
        return;
    fy_device *device = test_device();
    fy_tensor *x = fy_sin(fy_arange(device, FY_F32, 0, 1100 * 200, 1));
    x = fy_reshape(x, FY_DIMS(1100, 200));
    fy_set_deterministic(true);
    const char *usual = rounded_digests(x);
    fy_set_deterministic(false);
    assert_ok(fy_tuning_save(device, "library_work", FY_NO_LIBRARY_WORK));
    if (device->capabilities.gpu_shaped)
        assert_ok(fy_tuning_save(device, "group_size", setting_at(0).candidates[1]));
    share_with_a_thread();
    fyi_tuning before = device->tuning;
    fy_set_deterministic(true);
    assert_memory_equal(&device->tuning, &before, sizeof before);
    assert_string_equal(rounded_digests(x), usual);
    fy_set_deterministic(false);
    if (device->choices.answers.group_size > 0)
        test_note_skip("rounding in groups of another size, which this driver does not allow");
    else if (device->capabilities.gpu_shaped)
        assert_string_not_equal(rounded_digests(x), usual);
}

static bool is_ignored(const char *text, size_t bytes) {
    static const fyi_tuning none;
    test_write_file(file_path(), text, bytes);
    warning[0] = '\0';
    fyi_tuning found = fyi_tuning_file_read(test_device());
    assert_int_equal(fy_error_code(), FY_OK);
    return memcmp(&found, &none, sizeof none) == 0 && strstr(warning, "ignoring");
}

/* With the checksum that it should have. */
static const char *edited(const char *text, const char *old, const char *replacement) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    char *body = test_text("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old));
    *strstr(body, "checksum") = '\0';
    return test_text("%schecksum: %016llx\n", body,
                     (unsigned long long)fyi_hash(body, strlen(body)));
}

static void a_damaged_stale_or_illegal_file_is_ignored(void **state) {
    if (!test_has_own_cache(__func__))
        return;
    size_t bytes;
    fy_tuning_setting setting = first_with_a_choice(&bytes);
    assert_ok(fy_tuning_save(test_device(), setting.name, setting.candidates[1]));
    fy_set_log_callback(FY_LOG_WARNING, keep_warning, NULL);
    char *text = test_read_file(file_path(), &bytes);
    for (size_t i = 0; i < bytes; i++) {
        char bit = (char)(1 << test_random_int(0, 7));
        assert_true(is_ignored(text, i));
        text[i] = (char)(text[i] ^ bit);
        assert_true(is_ignored(text, bytes));
        text[i] = (char)(text[i] ^ bit);
    }
    assert_true(is_ignored(text, bytes + 1));
    assert_true(is_ignored(test_memory(100000), 100000));
    const char *line = test_text("%s %lld\n", setting.name, (long long)setting.candidates[1]);
    const char *edits[][3] = {
        {"ferry: ", "ferry: 0", "version"},
        {"driver: ", "driver: 0", "driver"},
        {"shape: ", "shape: no", "driver"},
        {line, test_text("%s 3\n", setting.name), "no candidate"},
        {line, test_text("%s 99999999999999999999\n", setting.name), "no candidate"},
        {line, test_text("%slaunch_steps 65536\n", line), "damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const char *changed = edited(text, edits[i][0], edits[i][1]);
        assert_true(is_ignored(changed, strlen(changed)));
        assert_contains(warning, edits[i][2]);
    }
    assert_false(is_ignored(edited(text, line, line), bytes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_candidate_can_be_set_and_taken_back),
        TEST(bad_arguments_are_refused),
        TEST(a_saved_value_holds_outside_deterministic_mode),
        TEST(no_setting_changes_under_another_thread),
        TEST(a_shared_device_keeps_its_tuning_and_follows_the_mode),
        TEST(a_damaged_stale_or_illegal_file_is_ignored),
    };
    return RUN_TESTS(tests);
}
