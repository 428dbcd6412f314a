/* How `ferry tune` judges candidates. The clock is a table, and the faults are planted. */
#include "support/support.h"

#include "cli/bench/contest.h"
#include "device/choices.h"
#include "device/device.h"

#define SETTING "panel_bytes"

static bench_contest contest;
/* By candidate. */
static double seconds[FY_MAX_CANDIDATES];
static double noise;
static enum {
    SOUND,
    WRONG,
    WRONG_AT_ODD_SIZES,
    FAILING
} faults[FY_MAX_CANDIDATES];
static int64_t longest_timed;

static fy_tuning_setting setting_named(const char *name) {
    fy_tuning_setting setting = {sizeof setting};
    size_t index = 0;
    do
        assert_ok(fy_tuning_info(test_device(), index++, &setting));
    while (strcmp(setting.name, name) != 0);
    return setting;
}

static size_t present_candidate(void) {
    fy_tuning_setting setting = setting_named(SETTING);
    size_t index = 0;
    while (setting.candidates[index] != setting.value)
        index++;
    return index;
}

static double table_clock(bench_trial *trial) {
    longest_timed = trial->job.shape.values[0];
    return seconds[present_candidate()] * test_random_real(1 - noise, 1 + noise);
}

static fy_tensor *doubled(bench_job *job) {
    int fault = faults[present_candidate()];
    if (fault == FAILING)
        return fy_reshape(job->in[0], FY_DIMS(7, 11, 13));
    bool errs = fault == WRONG || (fault == WRONG_AT_ODD_SIZES && fy_size(job->in[0]) % 2 == 1);
    return fy_mul(job->in[0], fy_float(errs ? 2.01 : 2));
}

static double plain_doubled(const bench_host *host, int64_t i) {
    return 2 * host->in[0][i];
}

static const bench_row row = {"twice", "",          FY_F32,         {1 << 19},
                              {64},    .inputs = 1, .run = doubled, .expected = plain_doubled};

static void begin(double spread) {
    contest = (bench_contest){test_device(), setting_named(SETTING), true, table_clock};
    assert_true(contest.setting.candidate_count >= 4);
    noise = spread;
    memset(faults, 0, sizeof faults);
}

/* The first is the usual value's time, which the later candidates have too. */
static size_t winner_after(double usual, double first, double second) {
    for (size_t i = 0; i < FY_MAX_CANDIDATES; i++)
        seconds[i] = i == 1 ? first : i == 2 ? second : usual;
    assert_ok(bench_contest_add(&contest, &row));
    assert_int_equal(present_candidate(), 0);
    return bench_contest_winner(&contest);
}

static void the_fastest_clear_winner_wins(void **state) {
    begin(0.02);
    assert_int_equal(winner_after(1, 0.8, 0.5), 2);
    assert_at_most(fabs(bench_contest_speed(&contest, 2) - 2), 0.1);
}

static void a_small_or_noisy_gain_keeps_the_usual_value(void **state) {
    begin(0);
    assert_int_equal(winner_after(1, 0.98, 1.5), 0);
    int changes = 0;
    for (int i = 0; i < 100; i++) {
        begin(0.5);
        changes += winner_after(1, 1, 1) != 0;
    }
    assert_at_most(changes, 4);
}

static void a_loss_in_one_row_outweighs_any_gain_in_another(void **state) {
    begin(0.01);
    assert_int_equal(winner_after(1, 0.2, 0.7), 1);
    assert_int_equal(winner_after(1, 1.2, 1), 2);
}

static void a_wrong_candidate_never_wins(void **state) {
    for (int fault = WRONG; fault <= FAILING; fault++) {
        begin(0.01);
        faults[1] = fault;
        assert_int_equal(winner_after(1, 0.1, 0.7), 2);
        assert_contains(contest.entrants[1].fault, "twice",
                        fault == FAILING ? "reshape" : "should be");
    }
}

static void a_wrong_usual_value_fails_the_contest(void **state) {
    begin(0);
    faults[0] = WRONG;
    assert_refused(bench_contest_add(&contest, &row), FY_ERR_ARGUMENT, "twice", "should be");
}

static void sizes_grow_until_a_call_can_be_timed(void **state) {
    begin(0);
    contest.small = false;
    winner_after(1, 1, 1);
    assert_int_equal(longest_timed, 1 << 16);
    winner_after(1e-4, 1e-4, 1e-4);
    assert_int_equal(longest_timed, row.shape[0]);
}

static void every_setting_names_rows_that_exist(void **state) {
    fy_device device = {0};
    for (int shape = 0; shape < 2; shape++) {
        device.capabilities.gpu_shaped = shape;
        for (size_t i = 0; fyi_setting_at(&device, i); i++) {
            const char *names =
                fyi_setting_describe(&device, fyi_setting_at(&device, i)).benchmarks;
            assert_non_null(bench_next_row(&names));
            while (bench_next_row(&names))
                continue;
            assert_string_equal(names, "");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_fastest_clear_winner_wins),
        TEST(a_small_or_noisy_gain_keeps_the_usual_value),
        TEST(a_loss_in_one_row_outweighs_any_gain_in_another),
        TEST(a_wrong_candidate_never_wins),
        TEST(a_wrong_usual_value_fails_the_contest),
        TEST(sizes_grow_until_a_call_can_be_timed),
        TEST(every_setting_names_rows_that_exist),
    };
    return RUN_TESTS(tests);
}
