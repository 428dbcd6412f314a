/* Two worlds begin alike. One makes a random step's calls again and again, and the other replays
 * them. Between steps, both meet the same random reads and writes. */
#include "replay.h"

enum {
    INPUTS = 4,
    MOST_VALUES = 40,
    MOST_WITNESSES = 64,
    ROUNDS = 5
};

typedef struct world {
    int64_t side;
    fy_generator *generator;
    fy_tensor *order;
    /* The inputs, then what the last step kept. No scope owns them. */
    fy_tensor *values[MOST_VALUES];
    int count;
    fy_tensor *witnesses[MOST_WITNESSES];
    int witness_count;
} world;

static int below(int64_t limit) {
    return (int)test_random_int(0, limit);
}

static fy_tensor *any(const world *w) {
    return w->values[below(w->count)];
}

static fy_tensor *noise(const world *w) {
    return tensor_random(FY_F32, FY_DIMS(w->side, w->side), -1, 1);
}

/* Arguments are evaluated in no fixed order, so each choice is a statement. */
static fy_tensor *compute(const world *w) {
    fy_tensor *a = any(w);
    fy_tensor *b = any(w);
    int64_t place[] = {below(w->side), below(w->side)};
    int axis = below(2);
    switch (below(17)) {
    case 0:
        return fy_sin(fy_mul(a, b));
    case 1:
        return fy_copy(a);
    case 2:
        return fy_transpose(a);
    case 3:
        return fy_sub(a, fy_mean(b, FY_DIMS(axis), true));
    case 4:
        return fy_tanh(fy_matmul(a, b));
    case 5:
        return fy_random_normal(w->generator, test_device(), FY_F32, fy_shape(a));
    case 6:
        return noise(w);
    case 7:
        return fy_zeros_like(a);
    case 8:
        return fy_sub(a, fy_mul(fy_element(b, 2, place), fy_float(0.5)));
    case 9:
        return fy_roll(a, FY_DIMS(place[0]), FY_DIMS(axis));
    case 10:
        return fy_take(a, w->order, axis, FY_INDEX_WRAP);
    case 11:
        return fy_cos(fy_cumulative_sum(a, axis, false));
    case 12:
        return fy_softmax(a, axis);
    case 13:
        return fy_minimum(a, fy_max(b, FY_ALL_AXES, false));
    case 14:
        return fy_concat(FY_LIST(fy_view(a, "2:"), fy_view(b, ":2")), 0);
    default:
        return fy_mul(fy_add(a, b), fy_float(0.625));
    }
}

static fy_status change(const world *w) {
    fy_tensor *to = any(w);
    fy_tensor *from = any(w);
    int64_t row = below(w->side);
    fy_tensor *element = fy_select(fy_select(to, 0, row), 0, below(w->side));
    switch (below(10)) {
    case 0:
        return fy_assign(fy_view(to, "1:"), fy_view(from, ":-1"));
    case 1:
        return fy_assign(fy_select(to, 1, row), fy_select(from, 0, 0));
    case 2:
        return fy_assign(element, fy_float(0.25));
    case 3:
        return fy_assign(element, fy_sub(element, fy_element(from, 2, (int64_t[]){row, 1})));
    case 4: {
        float *data = test_memory((size_t)w->side * sizeof *data);
        data[row] = 1;
        return fy_write(fy_select(to, below(2), row), data, (size_t)w->side * sizeof *data);
    }
    case 5:
        return fy_put(to, w->order, from, 0, FY_INDEX_WRAP);
    case 6:
        return fy_assign(to, fy_mul(fy_add(to, from), fy_float(0.5)));
    case 7:
        return fy_assign(to, noise(w));
    default:
        return fy_assign(to, from);
    }
}

static void drop_results(world *w) {
    while (w->count > INPUTS)
        fy_free(w->values[--w->count]);
}

static void step(world *w, uint64_t seed, int length) {
    test_seed(seed);
    drop_results(w);
    for (int i = 0; i < length; i++) {
        fy_scope scope = fy_scope_begin();
        int choice = below(10);
        if (choice < 5) {
            assert_made(w->values[w->count] = fy_retain(compute(w)));
            w->count++;
        } else if (choice < 8) {
            assert_ok(change(w));
        } else if (choice == 8) {
            assert_ok(fy_eval(1, (fy_tensor *[]){any(w)}));
        } else if (w->count > INPUTS) {
            int freed = INPUTS + below(w->count - INPUTS);
            fy_free(w->values[freed]);
            w->values[freed] = w->values[--w->count];
        }
        fy_scope_end(scope, NULL);
    }
}

/* A witness is a reader, a copy or a second owner, which no later step may change. */
static void meddle(world *w, uint64_t seed) {
    test_seed(seed);
    for (int left = below(5); left > 0; left--) {
        fy_scope scope = fy_scope_begin();
        int choice = below(5);
        if (choice == 0) {
            assert_ok(change(w));
        } else {
            fy_tensor *witness = choice == 1 ? fy_add(any(w), fy_float(1)) : fy_copy(any(w));
            witness = choice == 2 ? fy_sum(fy_view(witness, "1"), FY_ALL_AXES, false) : witness;
            if (choice == 3)
                assert_ok(fy_eval(1, &witness));
            assert_made(w->witnesses[w->witness_count++] = fy_retain(witness));
        }
        fy_scope_end(scope, NULL);
    }
}

/* Inputs may be pending, constant, or second owners of one buffer. */
static void create(world *w, uint64_t seed, int64_t side) {
    test_seed(seed);
    *w = (world){side, fy_scope_adopt(fy_generator_new(seed))};
    w->order = fy_astype(tensor_random(FY_F32, FY_DIMS(side), -9, 99), FY_I32);
    for (; w->count < INPUTS; w->count++) {
        int choice = w->count == 0 ? 0 : below(5);
        w->values[w->count] = fy_retain(choice < 2    ? noise(w)
                                        : choice == 2 ? fy_copy(any(w))
                                        : choice == 3 ? fy_ones_like(any(w))
                                                      : fy_add(any(w), fy_float(1)));
    }
}

static void destroy(world *w) {
    while (w->count > 0)
        fy_free(w->values[--w->count]);
    while (w->witness_count > 0)
        fy_free(w->witnesses[--w->witness_count]);
}

static void compare(const world *plain, const world *replayed, int count) {
    for (int i = 0; i < count; i++)
        assert_same_bits(replayed->values[i], plain->values[i]);
    assert_int_equal(counter_of(replayed->generator), counter_of(plain->generator));
}

static void try_program(uint64_t seed, int64_t side, int length) {
    world plain;
    world replayed;
    create(&plain, seed, side);
    create(&replayed, seed, side);
    meddle(&plain, seed + 1);
    meddle(&replayed, seed + 1);
    fy_recording *recording = begin_recording();
    step(&replayed, seed + 2, length);
    assert_ok(fy_record_end(recording));
    if (seed % 3 == 0)
        compare(&plain, &replayed, INPUTS);
    for (uint64_t round = 0; round < ROUNDS; round++) {
        int64_t count = 1 + (int64_t)((seed + round) % 3);
        for (int64_t i = 0; i < count; i++)
            step(&plain, seed + 2, length);
        assert_ok(fy_replay(recording, count));
        if ((seed + round) % 2 == 0 || round == ROUNDS - 1)
            compare(&plain, &replayed, plain.count);
        meddle(&plain, seed + 3 + round);
        meddle(&replayed, seed + 3 + round);
    }
    fy_recording_free(recording);
    for (int i = 0; i < plain.witness_count; i++)
        assert_same_bits(replayed.witnesses[i], plain.witnesses[i]);
    compare(&plain, &replayed, plain.count);
    destroy(&plain);
    destroy(&replayed);
}

void random_steps_replay_as_they_run(void **state) {
    static const int64_t sides[] = {5, 37, 5, 16, 72};
    uint64_t programs = test_on_cpu() ? (test_full() ? 4000 : 400) : (test_full() ? 40 : 2);
    uint64_t used = test_memory_stats(test_device()).used;
    for (uint64_t number = 0; number < programs; number++) {
        test_context("program %d", (int)number);
        fy_scope scope = fy_scope_begin();
        try_program(10 * number, sides[number % COUNT_OF(sides)],
                    test_exhaustive() ? 1 + (int)(number * 7 % 36) : 8);
        fy_scope_end(scope, NULL);
    }
    assert_int_equal(test_memory_stats(test_device()).used, used);
}
