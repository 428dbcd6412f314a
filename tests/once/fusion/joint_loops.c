/* Every tree of two or three steps of float arithmetic, which the host may run as one loop, against
 * the same steps taken one at a time. */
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

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_tree_rounds_at_each_step)};
    return RUN_TESTS(tests);
}
