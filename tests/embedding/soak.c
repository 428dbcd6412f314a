/* A long run must not grow. It is judged by the bytes that are live and the requests that are made,
 * in windows of equal work. */
#include "embedding/faults.h"
#include "embedding/tour/tour.h"

enum {
    WINDOWS = 10,
    SLOTS = 16,
    SIDE = 8,
    MODULUS = 101
};

typedef struct window {
    long peak_bytes;
    long peak_blocks;
    long peak_objects;
    long requests;
} window;

static long larger(long a, long b) {
    return a > b ? a : b;
}

static void sample(window *w) {
    heap_totals heap = heap_now();
    w->peak_bytes = larger(w->peak_bytes, heap.bytes);
    w->peak_blocks = larger(w->peak_blocks, heap.blocks);
    w->peak_objects = larger(w->peak_objects, driver_objects());
}

/* The first window fills the caches. One small block lost in 1,000 steps would show. Random
 * steps make a few requests by chance, whenever they empty a list of spare records. */
static void assert_flat(const window *windows, long chance_requests) {
    window early = windows[1];
    for (int i = 2; i < WINDOWS; i++) {
        test_context("window %d", i);
        assert_at_most(windows[i].peak_bytes, 1.25 * (double)early.peak_bytes);
        assert_at_most(windows[i].peak_blocks, 1.25 * (double)early.peak_blocks);
        assert_at_most(windows[i].peak_objects, early.peak_objects + 4);
        assert_at_most(windows[i].requests, 1.1 * (double)early.requests + (double)chance_requests);
    }
    window last = windows[WINDOWS - 1];
    printf("peak bytes %ld to %ld, blocks %ld to %ld, requests a window %ld to %ld\n",
           early.peak_bytes, last.peak_bytes, early.peak_blocks, last.peak_blocks, early.requests,
           last.requests);
}

/* A tensor that lives across scopes, beside what it should hold. */
typedef struct slot {
    fy_tensor *tensor;
    int32_t values[SIDE][SIDE];
} slot;

typedef enum step_kind {
    COMBINE,
    TRANSPOSE,
    FLIP,
    ROW_SUMS,
    PRODUCT,
    SCAN,
    GATHER,
    WRITE_ROW,
    UPLOAD,
    STEP_KINDS
} step_kind;

static int32_t modelled(step_kind kind, const slot *a, const slot *b, int row, int i, int j) {
    int32_t total = 0;
    for (int k = 0; k < SIDE; k++)
        total += a->values[i][k] * (kind == PRODUCT ? b->values[k][j] : kind != SCAN || k <= j);
    switch (kind) {
    case COMBINE:
        return a->values[i][j] * 3 + b->values[i][j] + row;
    case TRANSPOSE:
        return a->values[j][i];
    case FLIP:
        return a->values[SIDE - 1 - i][j];
    case ROW_SUMS:
        return total + b->values[i][j];
    case GATHER:
        return a->values[b->values[row][i] % SIDE][j];
    case UPLOAD:
        return (row + 1) * (i * SIDE + j);
    default:
        return total;
    }
}

static fy_tensor *computed(step_kind kind, const fy_tensor *a, const fy_tensor *b, int row) {
    switch (kind) {
    case COMBINE:
        return fy_add(fy_add(fy_mul(a, fy_int(3)), b), fy_int(row));
    case TRANSPOSE:
        return fy_transpose(a);
    case FLIP:
        return fy_flip(a, FY_DIMS(0));
    case ROW_SUMS:
        return fy_add(fy_astype(fy_sum(a, FY_DIMS(1), true), FY_I32), b);
    case PRODUCT:
        return fy_matmul(a, b);
    case SCAN:
        return fy_astype(fy_cumulative_sum(a, 1, false), FY_I32);
    default:
        return fy_take(a, fy_select(b, 0, row), 0, FY_INDEX_WRAP);
    }
}

static void step(slot *slots, fy_device *device, step_kind kind, slot *to) {
    const slot *a = &slots[test_random_int(0, SLOTS)];
    const slot *b = &slots[test_random_int(0, SLOTS)];
    int row = (int)test_random_int(0, SIDE);
    fy_scope scope = fy_scope_begin();
    if (kind == WRITE_ROW) {
        assert_ok(fy_assign(fy_select(to->tensor, 0, row), fy_select(a->tensor, 0, 0)));
        memmove(to->values[row], a->values[0], sizeof a->values[0]);
        fy_scope_end(scope, NULL);
        return;
    }
    slot next;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            next.values[i][j] = modelled(kind, a, b, row, i, j) % MODULUS;
    next.tensor = kind == UPLOAD
                      ? fy_from_host(device, FY_I32, FY_DIMS(SIDE, SIDE), next.values)
                      : fy_remainder(computed(kind, a->tensor, b->tensor, row), fy_int(MODULUS));
    assert_made(fy_scope_end(scope, next.tensor));
    fy_free(to->tensor);
    *to = next;
}

/* Each step is from one to five operations. Results stay pending until something needs them. */
static void a_million_random_steps_keep_memory_flat(void **state) {
    const long steps = 1000000;
    fy_device *cpu = test_cpu();
    slot *slots = test_memory(SLOTS * sizeof *slots);
    for (int i = 0; i < SLOTS; i++)
        step(slots, cpu, UPLOAD, &slots[i]);
    window windows[WINDOWS] = {{0}};
    for (window *w = windows; w < windows + WINDOWS; w++) {
        long requests = heap_now().requests;
        for (long i = 0; i < steps / WINDOWS; i++) {
            slot *to = &slots[test_random_int(0, SLOTS)];
            step(slots, cpu, (step_kind)test_random_int(0, STEP_KINDS), to);
            sample(w);
            int32_t values[SIDE][SIDE];
            if (i % 50 != 0)
                continue;
            assert_ok(fy_read(to->tensor, values, sizeof values));
            assert_memory_equal(values, to->values, sizeof values);
        }
        w->requests = heap_now().requests - requests;
    }
    assert_flat(windows, steps / WINDOWS / 100);
}

/* Nothing frees the scalars: distinct ones that fit a handle, and one that does not. */
static void scalars_outside_a_scope_keep_memory_flat(void **state) {
    fy_tensor *x = fy_ones(test_cpu(), FY_F64, FY_DIMS(4));
    fy_tensor *huge = fy_retain(fy_float(1e300));
    fy_tensor *kept = fy_retain(x);
    test_end(state);
    const int steps = 20000;
    window windows[WINDOWS] = {{0}};
    for (window *w = windows; w < windows + WINDOWS; w++)
        for (int i = 0; i < steps; i++) {
            fy_free(fy_add(kept, fy_float(test_random_real(-1e6, 1e6))));
            fy_free(fy_add(kept, fy_int(test_random_int(INT32_MIN, INT32_MAX))));
            fy_free(fy_add(kept, fy_float(1e300)));
            sample(w);
        }
    test_begin(state);
    assert_int_equal(fy_error_code(), FY_OK);
    assert_flat(windows, 0);
    for (int i = 0; i <= WINDOWS * steps; i++)
        fy_free(huge);
    fy_free(kept);
}

/* On a driver, where random expressions would spend the run compiling. */
static void a_repeated_tour_keeps_memory_flat(void **state) {
    tour t = tour_on_test_devices(test_path("tour"));
    window windows[WINDOWS] = {{0}};
    for (window *w = windows; w < windows + WINDOWS; w++) {
        long requests = heap_now().requests;
        for (int round = 0; round < (test_full() ? 400 : 5); round++)
            for (const tour_stop *stop = tour_stops; stop->name; stop++) {
                assert_no_complaint(tour_take(&t, stop));
                sample(w);
            }
        w->requests = heap_now().requests - requests;
    }
    assert_flat(windows, 0);
}

int main(void) {
    const struct CMUnitTest on_cpu[] = {TEST(a_million_random_steps_keep_memory_flat),
                                        TEST(scalars_outside_a_scope_keep_memory_flat),
                                        TEST(a_repeated_tour_keeps_memory_flat)};
    const struct CMUnitTest on_a_driver[] = {TEST(a_repeated_tour_keeps_memory_flat)};
    return test_on_cpu() ? RUN_TESTS(on_cpu) : RUN_TESTS(on_a_driver);
}
