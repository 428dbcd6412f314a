/* Where a device's tuning comes from, and that it changes no result that it must not. */
#include "support/support.h"

#include "device/device.h"

#define TINY_CACHE (INT64_C(32) << 10)
#define HUGE_CACHE (INT64_C(64) << 20)
#define MOST_RESULTS 16

static fyi_tuning filled_from(fyi_tuning answers) {
    return fyi_tuning_complete(test_device(), answers);
}

static void absurd_answers_count_as_none(void **state) {
    fyi_tuning unanswered = filled_from((fyi_tuning){0});
    fyi_tuning absurd = filled_from((fyi_tuning){.vector_bytes = 48,
                                                 .subgroup_width = -1,
                                                 .first_cache_bytes = 1,
                                                 .second_cache_bytes = INT64_MAX,
                                                 .last_cache_bytes = INT64_MIN,
                                                 .group_size = 100});
    assert_memory_equal(&absurd, &unanswered, sizeof absurd);
    assert_true(unanswered.panel_bytes > 0 && unanswered.fence_steps > 0);
}

static void tiles_follow_the_caches_within_their_ranges(void **state) {
    fyi_tuning tuning = filled_from((fyi_tuning){.first_cache_bytes = 48 << 10,
                                                 .second_cache_bytes = 64 << 20,
                                                 .last_cache_bytes = 8 << 20});
    assert_int_equal(tuning.block_bytes, 4096);
    assert_int_equal(tuning.patch_bytes, 512 << 10);
    assert_int_equal(tuning.cached_bytes, 5 << 20);
    assert_int_equal(filled_from((fyi_tuning){.cached_bytes = 99999}).cached_bytes, 99999);
}

static void gpus_are_told_apart_by_their_names(void **state) {
    const struct {
        fyi_identity identity;
        int64_t subgroup_width;
        int64_t group_size;
    } cards[] = {
        {{"AMD Instinct MI300X", .architecture = "gfx942", .family = FYI_FAMILY_AMD}, 64, 256},
        {{"AMD Radeon RX 580 (radeonsi, polaris10)", .family = FYI_FAMILY_AMD}, 64, 256},
        {{"AMD Radeon RX 7600", .architecture = "gfx1102", .family = FYI_FAMILY_AMD}, 32, 256},
        {{"QUALCOMM Adreno(TM) 740"}, 64, 128},
        {{"Mali-G610 r0p0"}, 16, 64},
        {{"PowerVR B-Series BXE-4-32"}, 32, 128},
    };
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        fy_device card = {.identity = cards[i].identity,
                          .capabilities = {.gpu_shaped = true, .max_group_size = 1024}};
        card.identity.is_gpu = true;
        fyi_tuning tuning = fyi_tuning_complete(&card, (fyi_tuning){0});
        assert_int_equal(tuning.subgroup_width, cards[i].subgroup_width);
        assert_int_equal(tuning.group_size, cards[i].group_size);
    }
}

static void a_processor_has_the_caches_that_the_system_names(void **state) {
    fyi_caches caches = fyi_processor_caches();
    if (!test_device()->identity.is_cpu || caches.first == 0)
        SKIP("the caches of a processor, which the device is not or the system does not name");
    assert_true(caches.first < caches.second && caches.second <= caches.last);
    assert_int_equal(test_device()->tuning.first_cache_bytes, caches.first);
    assert_int_equal(test_device()->tuning.last_cache_bytes, caches.last);
}

static fy_tensor *reals(fy_dims shape) {
    return tensor_random(FY_F32, shape, -1, 1);
}

/* Those that no tuning may change. Whole numbers make a sum exact in any order. */
static void list_exact_results(const fy_tensor **results) {
    fy_tensor *grid = reals(FY_DIMS(300, 1100));
    fy_tensor *line = fy_reshape(grid, FY_DIMS(-1));
    *results++ = fy_sum(grid, FY_DIMS(0), false);
    *results++ = fy_sum(grid, FY_DIMS(1), false);
    *results++ = fy_add(fy_transpose(grid), fy_reshape(line, FY_DIMS(1100, 300)));
    if (!test_exhaustive())
        return;
    *results++ = fy_mean(grid, FY_DIMS(1), false);
    *results++ = fy_sort(fy_view(line, ":100000"), 0, false);
    fy_tensor *whole = fy_floor(fy_mul(grid, fy_float(8)));
    *results++ = fy_cumulative_sum(whole, 1, false);
    *results++ = fy_matmul(whole, fy_select(whole, 0, 0));
}

/* Those that round as the groups are cut, but not as the caches are. */
static void list_rounded_results(const fy_tensor **results) {
    fy_tensor *grid = reals(FY_DIMS(300, 1100));
    fy_tensor *reversed = fy_flip(grid, FY_DIMS(1)); /* which no library takes */
    *results++ = fy_matmul(reversed, reals(FY_DIMS(1100, 700)));
    *results++ = fy_matmul(reversed, reals(FY_DIMS(1100, 37)));
    *results++ = fy_conv2d(reals(FY_DIMS(2, 30, 40, 45)), reals(FY_DIMS(9, 30, 3, 3)), NULL);
    *results++ = fy_softmax(fy_reshape(grid, FY_DIMS(-1, 30)), 1);
    *results++ = fy_fft(fy_view(fy_reshape(grid, FY_DIMS(-1)), ":8192"), 8192, 0, 0);
}

static const char *digests_of(void (*list)(const fy_tensor **results)) {
    const fy_tensor *results[MOST_RESULTS] = {0};
    test_seed(1);
    list(results);
    assert_int_equal(fy_error_code(), FY_OK);
    const char *digests = "digests";
    for (const fy_tensor **result = results; *result; result++)
        digests = test_text("%s %016llx", digests, (unsigned long long)digest_of(*result));
    return digests;
}

static void assert_unchanged_by(void (*list)(const fy_tensor **results), int64_t cache_bytes,
                                int64_t group_size) {
    const char *usual = digests_of(list);
    fyi_tuning real = test_device()->tuning;
    test_retune(test_device(), cache_bytes, group_size);
    fyi_tuning altered = test_device()->tuning;
    const char *found = digests_of(list);
    test_device()->tuning = real;
    assert_int_equal(altered.last_cache_bytes, cache_bytes);
    assert_string_equal(found, usual);
}

static void caches_change_no_result(void **state) {
    test_needs_speed();
    if (test_device()->capabilities.gpu_shaped)
        SKIP("other sizes of cache, which only the CPU shape reads");
    assert_unchanged_by(list_exact_results, TINY_CACHE, 0);
    assert_unchanged_by(list_exact_results, HUGE_CACHE, 0);
    if (!test_exhaustive())
        return;
    assert_unchanged_by(list_rounded_results, TINY_CACHE, 0);
    assert_unchanged_by(list_rounded_results, HUGE_CACHE, 0);
}

static void groups_change_no_sum_and_no_exact_result(void **state) {
    test_needs_speed();
    if (!test_device()->capabilities.gpu_shaped)
        SKIP("other sizes of group, which only the GPU shape reads");
    assert_unchanged_by(list_exact_results, TINY_CACHE, 64);
    if (test_full())
        assert_unchanged_by(list_exact_results, TINY_CACHE, 1);
}

/* The recording is made with the usual values. */
static void candidates_change_no_sum_and_no_exact_result(void **state) {
    test_needs_speed();
    if (!test_exhaustive())
        SKIP("every candidate's kernels, which FERRY_TEST_FULL=1 compiles");
    fy_device *device = test_device();
    const char *usual = digests_of(list_exact_results);
    fy_tensor *x = reals(FY_DIMS(300, 1100));
    fy_recording *recording = fy_scope_adopt(fy_record_begin(device));
    fy_tensor *sums = fy_sum(fy_add(fy_mul(x, x), fy_abs(x)), FY_DIMS(1), false);
    assert_ok(fy_record_end(recording));
    assert_ok(fy_replay(recording, 1));
    uint64_t replayed = digest_of(sums);
    for (size_t i = 0; i < fy_tuning_count(device); i++) {
        fy_tuning_setting setting = {sizeof setting};
        assert_ok(fy_tuning_info(device, i, &setting));
        for (size_t k = 1; k < setting.candidate_count; k++) {
            fy_scope scope = fy_scope_begin();
            assert_ok(fy_tuning_set(device, setting.name, setting.candidates[k]));
            const char *found = digests_of(list_exact_results);
            assert_ok(fy_replay(recording, 1));
            assert_ok(fy_tuning_set(device, setting.name, 0));
            assert_string_equal(found, usual);
            assert_int_equal(digest_of(sums), replayed);
            fy_scope_end(scope, NULL);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(absurd_answers_count_as_none),
        TEST(tiles_follow_the_caches_within_their_ranges),
        TEST(gpus_are_told_apart_by_their_names),
        TEST(a_processor_has_the_caches_that_the_system_names),
        TEST(caches_change_no_result),
        TEST(groups_change_no_sum_and_no_exact_result),
        TEST(candidates_change_no_sum_and_no_exact_result),
    };
    return RUN_TESTS(tests);
}
