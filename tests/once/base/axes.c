/* Merging and sorting axes, judged by the offsets that a plain walk visits. */
#include "base/axes.h"
#include "support/support.h"

enum {
    MOST_RANK = 6,
    MOST_OPERANDS = 3,
    TRIALS = 5000
};

typedef struct walk {
    int rank;
    int operand_count;
    int64_t lengths[MOST_RANK];
    int64_t strides[MOST_OPERANDS][MOST_RANK];
} walk;

#define AXES_OF(w)                                  \
    ((fyi_axes){w.rank, w.lengths, w.operand_count, \
                (int64_t *[]){w.strides[0], w.strides[1], w.strides[2]}})

/* Mostly row-major, with gaps, broadcasts and reversals; a length of 1 has any stride. */
static walk random_walk(void) {
    walk w = {(int)test_random_int(0, MOST_RANK + 1), (int)test_random_int(1, MOST_OPERANDS + 1)};
    for (int axis = 0; axis < w.rank; axis++)
        w.lengths[axis] = test_random_int(1, 4);
    for (int i = 0; i < w.operand_count; i++) {
        int64_t stride = 1;
        for (int axis = w.rank - 1; axis >= 0; axis--) {
            stride = test_random_int(0, 6) == 0 ? test_random_int(-9, 10) : stride;
            w.strides[i][axis] = w.lengths[axis] == 1 ? test_random_int(-9, 10) : stride;
            stride *= w.lengths[axis];
        }
    }
    return w;
}

static int64_t size_of(const walk *w) {
    return dims_product(fy_dims_from((size_t)w->rank, w->lengths));
}

static int64_t offset_at(const walk *w, int operand, int64_t number) {
    int64_t offset = 0;
    for (int axis = w->rank - 1; axis >= 0; number /= w->lengths[axis--])
        offset += number % w->lengths[axis] * w->strides[operand][axis];
    return offset;
}

static bool is_same_axis(const walk *a, int in_a, const walk *b, int in_b) {
    bool same = a->lengths[in_a] == b->lengths[in_b];
    for (int i = 0; i < a->operand_count; i++)
        same &= a->strides[i][in_a] == b->strides[i][in_b];
    return same;
}

/* Whether the step into the next index of `axis` is like the steps along the axis after it. */
static bool has_even_steps(const walk *w, int axis) {
    walk upto = *w;
    upto.rank = axis + 2;
    int64_t row = w->lengths[axis + 1];
    bool even = true;
    for (int i = 0; i < w->operand_count; i++)
        even &= offset_at(&upto, i, row) - offset_at(&upto, i, row - 1) == offset_at(&upto, i, 1);
    return even;
}

static void merging_keeps_every_offset_and_leaves_nothing_to_merge(void **state) {
    for (int trial = 0; trial < TRIALS; trial++) {
        const walk before = random_walk();
        walk after = before;
        int first = trial % 2 ? 0 : (int)test_random_int(0, before.rank + 1);
        int end = trial % 2 ? before.rank : (int)test_random_int(first, before.rank + 1);
        fyi_axes axes = AXES_OF(after);
        int left = fyi_axes_merge(&axes, first, end);
        after.rank = axes.rank;
        assert_int_equal(after.rank, before.rank - (end - first) + left);
        assert_int_equal(size_of(&after), size_of(&before));
        for (int i = 0; i < before.operand_count; i++)
            for (int64_t number = 0; number < size_of(&before); number++)
                assert_int_equal(offset_at(&after, i, number), offset_at(&before, i, number));
        for (int axis = 0; axis < after.rank; axis++) {
            if (axis < first || axis >= first + left)
                assert_true(is_same_axis(&after, axis, &before,
                                         axis < first ? axis : axis + before.rank - after.rank));
            else
                assert_true(after.lengths[axis] > 1 &&
                            (axis == first || !has_even_steps(&after, axis - 1)));
        }
    }
}

static void sorting_is_stable_and_moves_whole_axes(void **state) {
    for (int trial = 0; trial < TRIALS; trial++) {
        const walk before = random_walk();
        walk after = before;
        int end = (int)test_random_int(0, before.rank + 1);
        int leader = (int)test_random_int(0, before.operand_count);
        fyi_axes_sort(&AXES_OF(after), end, leader);
        const int64_t *strides = before.strides[leader];
        for (int axis = 0; axis < before.rank; axis++) {
            int place = axis < end ? 0 : axis;
            for (int other = 0; axis < end && other < end; other++)
                place += llabs(strides[other]) + (other < axis) > llabs(strides[axis]);
            assert_true(is_same_axis(&before, axis, &after, place));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(merging_keeps_every_offset_and_leaves_nothing_to_merge),
        TEST(sorting_is_stable_and_moves_whole_axes),
    };
    return RUN_TESTS(tests);
}
