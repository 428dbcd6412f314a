/* Every tree of two or three steps of float arithmetic, which the host may run as one loop, against
 * the same steps taken one at a time; and likewise a comparison with its choice. */
#include "support/support.h"

enum {
    ADD,
    SUB,
    MUL,
    DIV,
    MINIMUM,
    MAXIMUM,
    NEGATIVE,
    SQUARE,
    OPERATIONS
};

/* A tensor, and the elements that it must have. */
typedef struct value {
    fy_tensor *tensor;
    const double *elements;
} value;

/* A double holds enough of a float's sum, product or quotient to round it rightly. */
static value apply(int operation, value a, value b) {
    static fy_tensor *(*const binary[])(const fy_tensor *, const fy_tensor *) = {
        fy_add, fy_sub, fy_mul, fy_div, fy_minimum, fy_maximum};
    size_t count = (size_t)fy_size(a.tensor);
    double *elements = test_memory(count * sizeof *elements);
    for (size_t i = 0; i < count; i++) {
        double x = a.elements[i];
        double y = b.elements[i];
        const double results[] = {x + y, x - y, x * y, x / y, fmin(x, y), fmax(x, y), -x, x * x};
        elements[i] =
            fy_dtype_of(a.tensor) == FY_F32 ? (float)results[operation] : results[operation];
    }
    if (operation < NEGATIVE)
        return (value){binary[operation](a.tensor, b.tensor), elements};
    return (value){(operation == NEGATIVE ? fy_negative : fy_square)(a.tensor), elements};
}

static value apply_from(bool right, int operation, value made, value other) {
    return right && operation < NEGATIVE ? apply(operation, other, made)
                                         : apply(operation, made, other);
}

static void check(value found) {
    assert_close(found.tensor, (size_t)fy_size(found.tensor), found.elements, 0, 0);
}

static void check_trees(const value *in, int first, int second, int third) {
    test_context("operations %d, %d and %d", first, second, third);
    fy_scope scope = fy_scope_begin();
    for (int sides = 0; sides < 4; sides++) {
        value pair = apply_from(sides & 1, second, apply(first, in[0], in[1]), in[2]);
        check(third == OPERATIONS ? pair : apply_from(sides & 2, third, pair, in[3]));
    }
    if (third < NEGATIVE)
        check(apply(third, apply(first, in[0], in[1]), apply(second, in[2], in[3])));
    fy_scope_end(scope, NULL);
}

/* The rows are too long to go without joint loops, and end in a part of a run. */
static void every_tree_rounds_at_each_step(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_CPU_ISA=sse2"));
        test_rerun(__func__, WORDS("FERRY_CPU_ISA=avx2"));
    }
    for (fy_dtype dtype = FY_F32; dtype <= FY_F64; dtype++) {
        value in[4];
        for (size_t i = 0; i < COUNT_OF(in); i++) {
            in[i].tensor = tensor_random(dtype, FY_DIMS(401), 1, 2);
            in[i].elements = values_of(in[i].tensor);
        }
        for (int first = 0; first < OPERATIONS; first++)
            for (int second = 0; second < OPERATIONS; second++)
                for (int third = 0; third <= OPERATIONS; third++)
                    check_trees(in, first, second, third);
    }
}

static void check_choices(const value *in) {
    static fy_tensor *(*const comparisons[])(const fy_tensor *, const fy_tensor *) = {
        fy_equal, fy_not_equal, fy_less, fy_less_equal, fy_greater, fy_greater_equal};
    size_t count = (size_t)fy_size(in[0].tensor);
    double *expected = test_memory(count * sizeof *expected);
    for (size_t test = 0; test <= COUNT_OF(comparisons); test++) {
        test_context("comparison %zu", test);
        for (size_t i = 0; i < count; i++) {
            double a = in[0].elements[i];
            double b = in[1].elements[i];
            const bool holds[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b, isnan(a)};
            expected[i] = in[holds[test] ? 2 : 3].elements[i];
        }
        fy_tensor *mask = test < COUNT_OF(comparisons)
                              ? comparisons[test](in[0].tensor, in[1].tensor)
                              : fy_isnan(in[0].tensor);
        fy_tensor *chosen = fy_where(mask, in[2].tensor, in[3].tensor);
        fy_free(mask);
        check((value){chosen, expected});
    }
}

static void every_comparison_decides_its_choice(void **state) {
    enum {
        COUNT = 4001
    };
    const double special[] = {NAN, -INFINITY, -1, -0.0, 0, 1, INFINITY};
    for (fy_dtype dtype = FY_F32; dtype <= FY_F64; dtype++) {
        value in[4];
        for (size_t k = 0; k < COUNT_OF(in); k++) {
            double *elements = test_memory(COUNT * sizeof *elements);
            for (size_t i = 0; i < COUNT; i++)
                elements[i] = special[test_random_int(0, COUNT_OF(special))];
            in[k] = (value){tensor_of(dtype, FY_DIMS(COUNT), elements), elements};
        }
        check_choices(in);
        check_choices(
            (value[]){in[0], {fy_int(0), test_memory(COUNT * sizeof(double))}, in[0], in[1]});
        check_choices(
            (value[]){apply(NEGATIVE, in[0], in[0]), in[1], in[2], apply(ADD, in[2], in[3])});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_tree_rounds_at_each_step),
                                       TEST(every_comparison_decides_its_choice)};
    return RUN_TESTS(tests);
}
