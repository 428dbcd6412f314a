/* Random draws against Random123's known answers, and against a plain Philox that passes them. */
#include "support/support.h"

#include "device/device.h"

#include <pthread.h>

#define GLOBAL fy_generator_global()

/* From Random123's kat_vectors. */
static const struct {
    fy_generator_state state;
    uint32_t words[4];
} known[] = {
    {{.seed = 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {{.seed = UINT64_MAX, .stream = UINT64_MAX, .counter = UINT64_MAX},
     {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {{.seed = 0x299f31d0a4093822, .stream = 0x0370734413198a2e, .counter = 0x85a308d3243f6a88},
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
};

static const uint32_t multipliers[2] = {0xD2511F53, 0xCD9E8D57};

static uint32_t round_key(uint64_t seed, int half, uint32_t round) {
    return (uint32_t)(seed >> 32 * half) + round * (half ? 0xBB67AE85 : 0x9E3779B9);
}

static uint32_t word_at(fy_generator_state from, uint64_t index) {
    uint64_t counter = from.counter + index / 4;
    uint32_t x[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), (uint32_t)from.stream,
                     (uint32_t)(from.stream >> 32)};
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t first = (uint64_t)x[0] * multipliers[0];
        uint64_t second = (uint64_t)x[2] * multipliers[1];
        uint32_t next[4] = {
            (uint32_t)(second >> 32) ^ x[1] ^ round_key(from.seed, 0, round), (uint32_t)second,
            (uint32_t)(first >> 32) ^ x[3] ^ round_key(from.seed, 1, round), (uint32_t)first};
        memcpy(x, next, sizeof x);
    }
    return x[index % 4];
}

static uint64_t wide_word_at(fy_generator_state from, uint64_t index) {
    return word_at(from, 2 * index) + ((uint64_t)word_at(from, 2 * index + 1) << 32);
}

static uint32_t inverse_of_odd(uint32_t value) {
    uint32_t inverse = value;
    for (int i = 0; i < 5; i++)
        inverse *= 2 - value * inverse;
    return inverse;
}

/* The state whose first block is `word` four times, found by running the rounds backwards. */
static fy_generator_state state_that_gives(uint32_t word) {
    uint32_t x[4] = {word, word, word, word};
    for (uint32_t round = 10; round-- > 0;) {
        uint32_t first = x[3] * inverse_of_odd(multipliers[0]);
        uint32_t second = x[1] * inverse_of_odd(multipliers[1]);
        uint32_t earlier[4] = {
            first,
            x[0] ^ (uint32_t)((uint64_t)second * multipliers[1] >> 32) ^ round_key(0, 0, round),
            second,
            x[2] ^ (uint32_t)((uint64_t)first * multipliers[0] >> 32) ^ round_key(0, 1, round)};
        memcpy(x, earlier, sizeof x);
    }
    return (fy_generator_state){.counter = x[0] + ((uint64_t)x[1] << 32),
                                .stream = x[2] + ((uint64_t)x[3] << 32)};
}

static fy_generator_state restart_at(fy_generator_state wanted) {
    wanted.size = sizeof wanted;
    assert_ok(fy_generator_set_state(GLOBAL, &wanted));
    return wanted;
}

static fy_generator_state state_of(const fy_generator *generator) {
    fy_generator_state result = {.size = sizeof result};
    assert_ok(fy_generator_get_state(generator, &result));
    return result;
}

/* The counter's low word overflows within the draw. */
static fy_generator_state restart_anywhere(void) {
    return restart_at((fy_generator_state){.seed = test_random_bits(),
                                           .stream = test_random_bits(),
                                           .counter = (test_random_bits() << 32) - 21});
}

static fy_tensor *uniform(fy_dtype dtype, int64_t count) {
    return fy_random_uniform(GLOBAL, test_device(), dtype, FY_DIMS(count));
}

static fy_tensor *normal(fy_dtype dtype, int64_t count) {
    return fy_random_normal(GLOBAL, test_device(), dtype, FY_DIMS(count));
}

static fy_tensor *integers(fy_dtype dtype, int64_t count, int64_t low, int64_t high) {
    return fy_random_integers(GLOBAL, test_device(), dtype, FY_DIMS(count), low, high);
}

static fy_tensor *inclusive(fy_dtype dtype, int64_t count, fy_tensor *lowest, fy_tensor *highest) {
    return fy_random_integers_inclusive(GLOBAL, test_device(), dtype, FY_DIMS(count), lowest,
                                        highest);
}

static fy_dtype widest_float(void) {
    return test_has_type(FY_F64) ? FY_F64 : FY_F32;
}

static void gives_the_known_answers(void **state) {
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const uint32_t *words = known[i].words;
        for (uint64_t j = 0; j < 4; j++)
            assert_int_equal(word_at(known[i].state, j), words[j]);
        restart_at(known[i].state);
        assert_values(uniform(FY_F32, 4), (words[0] >> 8) * 0x1p-24, (words[1] >> 8) * 0x1p-24,
                      (words[2] >> 8) * 0x1p-24, (words[3] >> 8) * 0x1p-24);
        restart_at(known[i].state);
        assert_values(integers(FY_U32, 2, 0, INT64_C(1) << 32), words[1], words[3]);
    }
}

static void uniform_floats_are_the_leading_bits(void **state) {
    static const int64_t counts[] = {1, 3, 257, 70001};
    for (fy_dtype dtype = FY_F16; dtype <= widest_float(); dtype++) {
        double steps = 2 / type_epsilon(dtype);
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            fy_generator_state start = restart_anywhere();
            double *expected = test_memory((size_t)counts[c] * sizeof *expected);
            for (uint64_t i = 0; i < (uint64_t)counts[c]; i++)
                expected[i] = dtype == FY_F64 ? (double)(wide_word_at(start, i) >> 11) / steps
                                              : floor(word_at(start, i) * 0x1p-32 * steps) / steps;
            assert_close(uniform(dtype, counts[c]), (size_t)counts[c], expected, 0, 0);
        }
    }
}

static double fraction_at(fy_dtype dtype, fy_generator_state start, uint64_t index) {
    if (dtype == FY_F64)
        return ((double)(wide_word_at(start, index) >> 12) + 0.5) * 0x1p-52;
    return ((float)(word_at(start, index) >> 1) + 0.5f) * 0x1p-31;
}

static void normal_floats_follow_box_muller(void **state) {
    enum {
        COUNT = 4001
    };
    for (fy_dtype dtype = FY_F16; dtype <= widest_float(); dtype++) {
        fy_generator_state start = restart_anywhere();
        double *expected = test_memory(COUNT * sizeof *expected);
        for (uint64_t i = 0; i < COUNT; i++) {
            double radius = sqrt(-2 * log(fraction_at(dtype, start, i - i % 2)));
            double angle = (fraction_at(dtype, start, i | 1) - 0.5) * 2 * acos(-1);
            expected[i] = radius * (i % 2 ? sin(angle) : cos(angle));
        }
        double arithmetic = type_epsilon(dtype == FY_F64 ? FY_F64 : FY_F32);
        assert_close(normal(dtype, COUNT), COUNT, expected, type_epsilon(dtype), 16 * arithmetic);
    }
}

/* Each limit is five standard errors. */
static void normal_floats_have_the_right_moments(void **state) {
    enum {
        COUNT = 400000
    };
    fy_seed(test_random_bits());
    const double *x = values_of(normal(FY_F32, COUNT));
    double means[5] = {0};
    for (int i = 0; i < COUNT; i++) {
        double terms[5] = {x[i], x[i] * x[i] - 1, pow(x[i], 4) - 3, x[i] * x[(i + 1) % COUNT],
                           (fabs(x[i]) > 3) - 0.0026998};
        for (int j = 0; j < 5; j++)
            means[j] += terms[j] / COUNT;
    }
    static const double variances[5] = {1, 2, 96, 1, 0.0027};
    for (int j = 0; j < 5; j++)
        assert_at_most(fabs(means[j]), 5 * sqrt(variances[j] / COUNT));
}

static void extreme_bits_stay_in_range(void **state) {
    for (fy_dtype dtype = FY_F16; dtype <= widest_float(); dtype++) {
        for (int ones = 0; ones < 2; ones++) {
            fy_generator_state extreme = restart_at(state_that_gives(ones ? UINT32_MAX : 0));
            assert_all(uniform(dtype, 2), ones ? 1 - type_epsilon(dtype) / 2 : 0);
            restart_at(extreme);
            const double *pair = values_of(normal(dtype, 2));
            double radius = hypot(pair[0], pair[1]);
            assert_true(ones ? radius < 1e-7 : radius > 6.6 && radius < 8.6);
            restart_at(extreme);
            assert_all(integers(FY_I64, 2, -5, 5), ones ? 4 : -5);
            restart_at(extreme);
            assert_all(integers(FY_I64, 1, 0, INT64_C(1) << 40), ones ? 0x1p40 - 1 : 0);
        }
    }
}

static void counters_have_64_bits(void **state) {
    restart_at((fy_generator_state){.counter = 0});
    const void *low = bytes_of(uniform(FY_F32, 4));
    restart_at((fy_generator_state){.counter = UINT64_C(1) << 32});
    assert_memory_not_equal(low, bytes_of(uniform(FY_F32, 4)), 16);
}

/* floor(fraction * (span + 1)) for the fraction in `count` words, one bit at a time. */
static uint64_t scaled(fy_generator_state start, uint64_t index, uint64_t count, uint64_t span) {
    uint64_t result = 0;
    for (uint64_t bit = 0; bit < 32 * count; bit++) {
        bool set = word_at(start, index * count + bit / 32) >> bit % 32 & 1;
        result = set ? result / 2 + span / 2 + (result % 2 + span % 2 + 1) / 2 : result / 2;
    }
    return result;
}

static void check_integers(fy_dtype dtype, uint64_t lowest, uint64_t span) {
    enum {
        COUNT = 301
    };
    test_context("%s from %llx over %llx", fy_dtype_name(dtype), (unsigned long long)lowest,
                 (unsigned long long)span);
    fy_generator_state start = restart_anywhere();
    uint64_t highest = lowest + span;
    fy_tensor *x = type_is_signed(dtype)
                       ? inclusive(dtype, COUNT, fy_int((int64_t)lowest), fy_int((int64_t)highest))
                       : inclusive(dtype, COUNT, fy_uint(lowest), fy_uint(highest));
    const void *data = bytes_of(x);
    assert_type(x, dtype);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(load_integer(dtype, data, i),
                         lowest + scaled(start, i, span >> 32 ? 4 : 2, span));
}

static void integers_scale_a_long_fraction(void **state) {
    check_integers(FY_BOOL, 0, 1);
    for (fy_dtype dtype = FY_I8; dtype <= FY_U64; dtype++) {
        uint64_t whole = UINT64_MAX >> (64 - 8 * fy_dtype_size(dtype));
        uint64_t least = type_is_signed(dtype) ? ~(whole / 2) : 0;
        check_integers(dtype, least, whole);
        check_integers(dtype, least + whole, 0);
        check_integers(dtype, least + 3, 6);
        check_integers(dtype, least + 1, whole / 4 * 3);
    }
    check_integers(FY_U64, 7, UINT32_MAX);
    check_integers(FY_U64, 7, UINT64_C(1) << 32);
}

/* A remainder would favour the first third of these ranges, and a short fraction every third value.
 */
static void integers_show_no_bias(void **state) {
    enum {
        COUNT = 60000
    };
    for (int bits = 30; bits <= 62; bits += 32) {
        uint64_t third = UINT64_C(1) << bits;
        const uint64_t *x = bytes_of(inclusive(FY_U64, COUNT, fy_uint(0), fy_uint(3 * third - 1)));
        double early = 0;
        double multiples = 0;
        for (int i = 0; i < COUNT; i++) {
            early += x[i] < third;
            multiples += x[i] % 3 == 0;
        }
        assert_at_most(fabs(early / COUNT - 1.0 / 3), 0.01);
        assert_at_most(fabs(multiples / COUNT - 1.0 / 3), 0.01);
    }
}

static void seeds_and_states_repeat_draws(void **state) {
    assert_int_equal(fy_seed(42), 42);
    fy_tensor *whole = uniform(FY_F32, 24);
    fy_seed(42);
    assert_same_bits(fy_random_uniform(GLOBAL, test_second_device(), FY_F32, FY_DIMS(2, 3)),
                     fy_reshape(fy_slice(whole, 0, 0, 6, 1), FY_DIMS(2, 3)));
    assert_shape(uniform(FY_F32, 0), FY_DIMS(0));
    fy_generator_state saved = state_of(GLOBAL);
    assert_true(saved.seed == 42 && saved.stream == 0 && saved.counter == 2);
    assert_same_bits(uniform(FY_F32, 16), fy_slice(whole, 0, 8, 24, 1));

    fy_generator *own = fy_generator_new(42);
    assert_same_bits(fy_random_uniform(own, test_device(), FY_DEFAULT_TYPE, FY_DIMS(24)), whole);
    assert_ok(fy_generator_set_state(own, &saved));
    assert_same_bits(fy_random_uniform(own, test_device(), FY_F32, FY_DIMS(16)),
                     fy_slice(whole, 0, 8, 24, 1));
    assert_int_equal(state_of(GLOBAL).counter, 6);
    fy_generator_free(own);
    fy_generator_free(GLOBAL);

    uint64_t picked = fy_seed_from_entropy();
    fy_tensor *first = normal(FY_F32, 9);
    assert_int_not_equal(fy_seed_from_entropy(), picked);
    fy_seed(picked);
    assert_same_bits(normal(FY_F32, 9), first);
}

enum {
    THREADS = 4,
    DRAWS = 50
};

static void *draw_blocks(void *results) {
    for (int i = 0; i < DRAWS; i++)
        ((fy_tensor **)results)[i] = integers(FY_I64, 1, 0, INT64_MAX);
    return NULL;
}

static void threads_never_share_a_block(void **state) {
    fy_seed(1);
    fy_tensor *results[THREADS][DRAWS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, draw_blocks, results[i]), 0);
    uint64_t drawn = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        for (int j = 0; j < DRAWS; j++) {
            drawn += *(const uint64_t *)bytes_of(results[i][j]);
            fy_free(results[i][j]);
        }
    }
    for (int i = 0; i < THREADS * DRAWS; i++)
        drawn -= scaled((fy_generator_state){.seed = 1}, (uint64_t)i, 4, INT64_MAX - 1);
    assert_int_equal(drawn, 0);
}

static void refusals_leave_the_generator_alone(void **state) {
    fy_seed(5);
    assert_fails(uniform(FY_I32, 3), FY_ERR_TYPE, "random_uniform", "i32");
    assert_fails(normal(FY_C64, 3), FY_ERR_TYPE, "random_normal", "c64");
    assert_fails(integers(FY_F32, 3, 0, 2), FY_ERR_TYPE, "f32");
    assert_fails(integers(FY_I32, 3, 4, 4), FY_ERR_ARGUMENT, "[4, 4)");
    assert_fails(integers(FY_U8, 3, 0, 257), FY_ERR_OVERFLOW, "256", "u8");
    assert_fails(integers(FY_U64, 3, -1, 2), FY_ERR_OVERFLOW, "-1", "u64");
    assert_fails(integers(FY_BOOL, 3, 0, 3), FY_ERR_OVERFLOW, "bool");
    assert_fails(inclusive(FY_I64, 3, fy_int(0), fy_uint(UINT64_MAX)), FY_ERR_OVERFLOW,
                 "18446744073709551615");
    assert_fails(inclusive(FY_I64, 3, fy_int(1), fy_int(-1)), FY_ERR_ARGUMENT, "1 to -1");
    assert_fails(inclusive(FY_I64, 3, fy_int(0), fy_float(1)), FY_ERR_TYPE, "fy_int");
    assert_fails(uniform(FY_F32, INT64_C(1) << 55), FY_ERR_MEMORY, fy_device_name(test_device()));
    assert_null(uniform(FY_F32, -1));
    assert_null(fy_random_uniform(NULL, test_device(), FY_F32, FY_DIMS(1)));
    assert_refused(fy_generator_set_state(GLOBAL, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_refused(fy_generator_set_state(GLOBAL, &(fy_generator_state){0}), FY_ERR_ARGUMENT,
                   "size");
    assert_true(state_of(GLOBAL).seed == 5 && state_of(GLOBAL).counter == 0);
}

static fy_status fail_to_launch(fy_device *device, void *kernel, const fyi_launch *launch) {
    return fyi_fail(FY_ERR_DRIVER, "no launch today");
}

static void a_failed_launch_leaves_the_generator_alone(void **state) {
    fy_seed(5);
    const fyi_backend *working = test_device()->backend;
    fyi_backend failing = *working;
    failing.launch = fail_to_launch;
    test_device()->backend = &failing;
    fy_tensor *x = uniform(FY_F32, 100);
    test_device()->backend = working;
    assert_null(x);
    assert_contains(fy_error_message(), "no launch today");
    assert_int_equal(state_of(GLOBAL).counter, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(gives_the_known_answers),
        TEST(uniform_floats_are_the_leading_bits),
        TEST(normal_floats_follow_box_muller),
        TEST(normal_floats_have_the_right_moments),
        TEST(extreme_bits_stay_in_range),
        TEST(counters_have_64_bits),
        TEST(integers_scale_a_long_fraction),
        TEST(integers_show_no_bias),
        TEST(seeds_and_states_repeat_draws),
        TEST(threads_never_share_a_block),
        TEST(refusals_leave_the_generator_alone),
        TEST(a_failed_launch_leaves_the_generator_alone),
    };
    return RUN_TESTS(tests);
}
