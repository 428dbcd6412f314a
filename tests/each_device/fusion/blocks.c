/* Random arithmetic on views of many blocks, at lengths that leave tails, beside a model that takes
 * one step at a time and sums in the order of kernels/fused/order.h. The bits must agree. */
#include "support/support.h"

enum {
    AXES = 3,
    MOST_VALUES = 14,
    LANES = 64,
    SEGMENT = 1024
};

/* The elements are those of the tensor once it is broadcast to the round's shape. */
typedef struct value {
    fy_tensor *tensor;
    double *elements;
} value;

static fy_dtype dtype;
static fy_dims shape;
static int64_t size;

static bool one_in(int64_t chances) {
    return test_random_int(0, chances) == 0;
}

/* A double holds a sum or a product of floats well enough for this to round as one step would. */
static double rounded(double exact) {
    return dtype == FY_F32 ? (float)exact : exact;
}

static void choose_shape(void) {
    static const int64_t lengths[] = {2, 3, 7, 23, 37, 47, 70, 129, 255, 300, 1061, 2100};
    do {
        shape = FY_DIMS(one_in(2) ? 1 : test_random_int(2, 6),
                        lengths[test_random_int(0, COUNT_OF(lengths))],
                        lengths[test_random_int(0, COUNT_OF(lengths))]);
        size = dims_product(shape);
    } while (size < 1000 || size > (test_on_cpu() && one_in(8) ? 200000 : 20000));
}

/* Its axes are stored in any order, and may be stepped, reversed, inset or of length 1. */
static value random_view(bool may_broadcast) {
    static const int64_t orders[][AXES] = {{0, 1, 2}, {0, 1, 2}, {0, 2, 1}, {2, 1, 0}};
    static const int64_t odd_steps[] = {-1, 2, 3};
    fy_dims order = fy_dims_from(AXES, orders[test_random_int(0, COUNT_OF(orders))]);
    fy_dims stored = shape;
    int64_t steps[AXES];
    int64_t counts[AXES];
    int64_t strides[AXES];
    int64_t stride = 1;
    for (int place = AXES - 1; place >= 0; place--) {
        int64_t axis = order.values[place];
        steps[axis] = one_in(5) ? odd_steps[test_random_int(0, COUNT_OF(odd_steps))] : 1;
        counts[axis] = may_broadcast && one_in(4) ? 1 : shape.values[axis];
        stored.values[place] = (counts[axis] - 1) * llabs(steps[axis]) + 1 + one_in(5);
        strides[axis] = stride;
        stride *= stored.values[place];
    }
    double *memory = test_random_reals((size_t)stride, -2, 2);
    for (int64_t i = 0; i < stride; i++)
        memory[i] = rounded(memory[i]);
    /* Each of the orders is its own inverse. */
    value x = {fy_permute_dims(tensor_of(dtype, stored, memory), order),
               test_memory((size_t)size * sizeof(double))};
    for (int axis = 0; axis < AXES; axis++) {
        int64_t span = (counts[axis] - 1) * llabs(steps[axis]);
        x.tensor = steps[axis] < 0 ? fy_slice(x.tensor, axis, span, FY_OPEN, -1)
                                   : fy_slice(x.tensor, axis, 0, span + 1, steps[axis]);
        memory += steps[axis] < 0 ? span * strides[axis] : 0;
        strides[axis] *= counts[axis] > 1 ? steps[axis] : 0;
    }
    double *next = x.elements;
    for (int64_t i = 0; i < shape.values[0]; i++)
        for (int64_t j = 0; j < shape.values[1]; j++)
            for (int64_t k = 0; k < shape.values[2]; k++)
                *next++ = memory[i * strides[0] + j * strides[1] + k * strides[2]];
    return x;
}

static value random_step(value a, value b) {
    int64_t choice = test_random_int(0, 6);
    value result = {choice == 0   ? fy_add(a.tensor, b.tensor)
                    : choice == 1 ? fy_sub(a.tensor, b.tensor)
                    : choice == 2 ? fy_mul(a.tensor, b.tensor)
                    : choice == 3 ? fy_square(a.tensor)
                    : choice == 4 ? fy_sub(fy_float(0.75), a.tensor)
                                  : fy_where(fy_less(a.tensor, b.tensor), a.tensor, b.tensor),
                    test_memory((size_t)size * sizeof(double))};
    for (int64_t i = 0; i < size; i++) {
        double x = a.elements[i];
        double y = b.elements[i];
        const double outcomes[] = {x + y, x - y, x * y, x * x, 0.75 - x, x < y ? x : y};
        result.elements[i] = rounded(outcomes[choice]);
    }
    return result;
}

static double ordered_sum(const double *terms, int64_t count, int64_t stride) {
    double lanes[LANES] = {0};
    int64_t each = count > SEGMENT ? SEGMENT : 1;
    int64_t filled = 0;
    for (int64_t at = 0; at < count; at += each, filled++) {
        const double *first = terms + at * stride;
        double term =
            each > 1 ? ordered_sum(first, count - at < each ? count - at : each, stride) : *first;
        lanes[filled % LANES] = rounded(lanes[filled % LANES] + term);
    }
    for (int reach = LANES / 2; reach >= 1; reach /= 2)
        for (int lane = 0; lane < reach; lane++)
            lanes[lane] = rounded(lanes[lane] + lanes[lane + reach]);
    return lanes[0];
}

static void check_sums(value x, int axis) {
    int64_t length = shape.values[axis];
    int64_t inner = axis == AXES - 1 ? 1 : shape.values[AXES - 1];
    double *sums = test_memory((size_t)(size / length) * sizeof *sums);
    for (int64_t i = 0; i < size / length; i++)
        sums[i] = ordered_sum(x.elements + i / inner * inner * length + i % inner, length, inner);
    assert_close(fy_sum(x.tensor, FY_DIMS(axis), false), (size_t)(size / length), sums, 0, 0);
}

static void run_round(void) {
    value values[MOST_VALUES];
    int count = 0;
    for (int64_t inputs = test_random_int(1, 4); count < inputs; count++)
        values[count] = random_view(count > 0);
    /* The newest value that has the whole shape. */
    value whole = values[0];
    for (int64_t end = count + test_random_int(1, 9); count < end; count++) {
        value a = one_in(3) ? values[test_random_int(0, count)] : whole;
        value b = values[test_random_int(0, count)];
        values[count] = one_in(3) ? random_step(b, a) : random_step(a, b);
        whole = fy_size(values[count].tensor) == size ? values[count] : whole;
    }
    int64_t ending = test_random_int(0, 5);
    if (ending < 2) {
        check_sums(whole, 1 + (int)ending);
        return;
    }
    if (ending == 2) {
        fy_tensor *target = random_view(false).tensor;
        assert_ok(fy_assign(target, whole.tensor));
        whole.tensor = target;
    } else if (ending == 3) {
        value other = values[test_random_int(0, count)];
        assert_ok(fy_eval(2, (fy_tensor *[]){other.tensor, whole.tensor}));
        assert_close(fy_broadcast_to(other.tensor, shape), (size_t)size, other.elements, 0, 0);
    }
    assert_close(whole.tensor, (size_t)size, whole.elements, 0, 0);
}

static void random_arithmetic_has_the_bits_of_the_model(void **state) {
    int rounds = test_on_cpu() ? 300 : test_full() ? 16 : 2;
    for (int round = 0; round < rounds; round++) {
        test_seed((uint64_t)round);
        dtype = one_in(3) && test_has_type(FY_F64) ? FY_F64 : FY_F32;
        choose_shape();
        test_context("round %d, %s of shape %s", round, fy_dtype_name(dtype), dims_text(shape));
        run_round();
        test_end(state);
        test_begin(state);
    }
}

/* Rounding each step shows in the bits, so a loop that grouped the steps otherwise would fail. */
static value apply(int64_t choice, value a, value b) {
    static fy_tensor *(*const calls[])(const fy_tensor *, const fy_tensor *) = {fy_add, fy_sub,
                                                                                fy_mul, fy_div};
    bool swapped = choice >= 4 && choice < 8;
    value x = swapped ? b : a;
    value y = swapped ? a : b;
    value result = {choice < 8    ? calls[choice % 4](x.tensor, y.tensor)
                    : choice == 8 ? fy_negative(x.tensor)
                                  : fy_square(x.tensor),
                    test_memory((size_t)size * sizeof(double))};
    for (int64_t i = 0; i < size; i++) {
        double u = x.elements[i];
        double v = y.elements[i];
        const double outcomes[] = {u + v, u - v, u * v, u / v, -u, u * u};
        result.elements[i] = rounded(outcomes[choice < 8 ? choice % 4 : choice - 4]);
    }
    return result;
}

static void every_tree_of_three_steps_has_the_bits_of_the_model(void **state) {
    if (!test_on_cpu())
        SKIP("only cpu has loops for several steps");
    shape = FY_DIMS(1, 1, 1024 + 45);
    size = dims_product(shape);
    for (int tree = 0; tree < 4000; tree++) {
        dtype = tree % 2 ? FY_F64 : FY_F32;
        int first = tree / 4 % 10;
        int second = tree / 40 % 10;
        int third = tree / 400;
        test_context("%s, tree %d", fy_dtype_name(dtype), tree);
        value in[4];
        for (int i = 0; i < 4; i++)
            in[i] = random_view(false);
        value left = apply(first, in[0], in[1]);
        value root = tree / 2 % 2 ? apply(third, left, apply(second, in[2], in[3]))
                                  : apply(third, apply(second, left, in[2]), in[3]);
        assert_close(root.tensor, (size_t)size, root.elements, 0, 0);
        test_end(state);
        test_begin(state);
    }
}

/* The lanes get from one row to sixteen, of widths on both sides of a tile's. */
static void long_stored_rows_are_reduced_in_order(void **state) {
    static const int64_t shapes[][2] = {{3, 9001}, {200, 4100}, {470, 161}, {1100, 320}};
    dtype = FY_F32;
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        shape = FY_DIMS(1, shapes[k][0], shapes[k][1]);
        size = dims_product(shape);
        int64_t columns = shapes[k][1];
        value x = {NULL, test_random_reals((size_t)size, -2, 2)};
        for (int64_t i = 0; i < size; i++)
            x.elements[i] = rounded(x.elements[i]);
        x.tensor = tensor_of(dtype, shape, x.elements);
        check_sums(x, 1);
        for (int64_t column = 0; column < columns; column += 3)
            x.elements[column / 3 % shapes[k][0] * columns + column] = (double)NAN;
        fy_tensor *holed = tensor_of(dtype, shape, x.elements);
        double *least = test_memory((size_t)columns * sizeof *least);
        double *greatest = test_memory((size_t)columns * sizeof *greatest);
        for (int64_t i = 0; i < size; i++) {
            double v = x.elements[i];
            int64_t at = i % columns;
            least[at] = i < columns || v < least[at] || isnan(v) ? v : least[at];
            greatest[at] = i < columns || v > greatest[at] || isnan(v) ? v : greatest[at];
        }
        assert_close(fy_max(holed, FY_DIMS(1), false), (size_t)columns, greatest, 0, 0);
        if (test_on_cpu())
            assert_close(fy_min(holed, FY_DIMS(1), false), (size_t)columns, least, 0, 0);
    }
}

/* A task then has enough segments to fold two at a time, and an odd one. */
static void a_long_run_of_segments_is_summed_in_order(void **state) {
    test_needs_speed();
    int64_t tasks = 16 * test_properties(test_device()).compute_units;
    if (tasks > 64)
        SKIP("with this many cores the runs are that long only in a very large tensor");
    int64_t segments = tasks * 257;
    dtype = FY_F32;
    size = segments * SEGMENT + 77;
    double *terms = test_random_reals((size_t)size, -2, 2);
    for (int64_t i = 0; i < size; i++)
        terms[i] = rounded(terms[i]);
    double *sums = test_memory((size_t)(segments + 1) * sizeof *sums);
    for (int64_t i = 0; i <= segments; i++)
        sums[i] = ordered_sum(terms + i * SEGMENT, i < segments ? SEGMENT : 77, 1);
    double total = ordered_sum(sums, segments + 1, 1);
    assert_close(fy_sum(tensor_of(dtype, FY_DIMS(size), terms), FY_ALL_AXES, false), 1, &total, 0,
                 0);
}

/* The row's block serves several tiles, until the plane ends in a shorter one and the row changes.
 */
static void a_broadcast_row_is_gathered_again_when_it_must_be(void **state) {
    enum {
        PLANES = 3,
        ROWS = 150,
        COLUMNS = 37,
        COUNT = PLANES * ROWS * COLUMNS
    };
    fy_tensor *rows = tensor_counting(FY_F32, FY_DIMS(PLANES, 1, COLUMNS));
    fy_tensor *turned =
        fy_permute_dims(tensor_counting(FY_F32, FY_DIMS(PLANES, COLUMNS, ROWS)), FY_DIMS(0, 2, 1));
    double *expected = test_memory(COUNT * sizeof *expected);
    for (int i = 0; i < COUNT; i++) {
        int column = i / (ROWS * COLUMNS) * COLUMNS + i % COLUMNS;
        int row = i / COLUMNS % ROWS;
        expected[i] = column * ROWS + row - column;
    }
    assert_close(fy_sub(turned, rows), COUNT, expected, 0, 0);
}

/* The host computes the gaps between such rows too, and must store nothing of them. */
static void rows_with_small_gaps_leave_the_gaps_alone(void **state) {
    for (int turn = 0; turn < (test_exhaustive() ? 40 : 1); turn++) {
        int64_t rows = test_random_int(2, 90);
        int64_t pitch = test_random_int(10, 140);
        test_context("%d rows of %d", (int)rows, (int)pitch);
        fy_tensor *x = tensor_random(FY_F32, FY_DIMS(rows, pitch), -1, 1);
        fy_tensor *y = tensor_random(FY_F32, FY_DIMS(rows, pitch), -1, 1);
        const double *from = values_of(x);
        double *expected = values_of(y);
        for (int64_t i = 0; i < rows * pitch; i++)
            if (i % pitch > 0 && i % pitch < pitch - 1)
                expected[i] = (float)((float)(from[i + 1] - from[i - 1]) + expected[i]);
        fy_tensor *inner = fy_slice(y, 1, 1, -1, 1);
        fy_scope scope = fy_scope_begin();
        fy_tensor *slope = fy_sub(fy_slice(x, 1, 2, FY_OPEN, 1), fy_slice(x, 1, 0, -2, 1));
        assert_ok(fy_assign(inner, fy_add(slope, inner)));
        fy_scope_end(scope, NULL);
        assert_close(y, (size_t)(rows * pitch), expected, 0, 0);
    }
}

/* Pixels of a few channels, or planes of them, in any order and spacing, are packed by shuffles. */
static void short_rows_are_packed_in_any_order(void **state) {
    static const fy_dtype types[] = {FY_U8, FY_U8, FY_I16, FY_F32};
    for (int turn = 0; turn < (test_exhaustive() ? 600 : test_small() ? 1 : 30); turn++) {
        dtype = test_exhaustive() ? types[turn % 4] : FY_U8;
        int64_t pixels = test_random_int(130, turn % 16 == 0 ? 9000 : 300);
        int64_t channels = test_random_int(1, turn % 3 ? 6 : 19);
        int64_t down = test_random_int(1, 3) * (test_random_int(0, 3) ? 1 : -1);
        int64_t along = test_random_int(1, 3) * (test_random_int(0, 2) ? 1 : -1);
        bool from_planes = test_random_int(0, 3) == 0;
        bool to_planes = test_random_int(0, 4) == 0;
        test_context("turn %d", turn);
        fy_tensor *x = tensor_random(
            dtype, from_planes ? FY_DIMS(channels, pixels) : FY_DIMS(pixels, channels), 0, 255);
        fy_tensor *view = from_planes ? fy_permute_dims(x, FY_DIMS(1, 0)) : x;
        view = fy_slice(fy_slice(view, 0, FY_OPEN, FY_OPEN, down), 1, FY_OPEN, FY_OPEN, along);
        int64_t rows = fy_shape(view).values[0];
        int64_t kept = fy_shape(view).values[1];
        int64_t columns = kept == 1 ? test_random_int(1, 6) : kept;
        view = fy_broadcast_to(view, FY_DIMS(rows, columns));
        const double *from = values_of(x);
        double *expected = test_memory((size_t)(rows * columns) * sizeof *expected);
        for (int64_t i = 0; i < rows * columns; i++) {
            int64_t row = to_planes ? i % rows : i / columns;
            int64_t column = (to_planes ? i / rows : i % columns) % kept;
            int64_t pixel = (down < 0 ? pixels - 1 : 0) + row * down;
            int64_t channel = (along < 0 ? channels - 1 : 0) + column * along;
            expected[i] = from[from_planes ? channel * pixels + pixel : pixel * channels + channel];
        }
        assert_close(to_planes ? fy_permute_dims(view, FY_DIMS(1, 0)) : view,
                     (size_t)(rows * columns), expected, 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(short_rows_are_packed_in_any_order),
                                       TEST(rows_with_small_gaps_leave_the_gaps_alone),
                                       TEST(random_arithmetic_has_the_bits_of_the_model),
                                       TEST(every_tree_of_three_steps_has_the_bits_of_the_model),
                                       TEST(long_stored_rows_are_reduced_in_order),
                                       TEST(a_long_run_of_segments_is_summed_in_order),
                                       TEST(a_broadcast_row_is_gathered_again_when_it_must_be)};
    return RUN_TESTS(tests);
}
