#include "model.h"

void needs_more_kernels(void) {
    if (!test_exhaustive())
        SKIP("linear algebra's further kernels on a driver, which FERRY_TEST_FULL=1 runs");
}

void needs_no_kernel_of_its_own(void) {
    if (!test_on_cpu())
        SKIP("linear algebra that is made of other operations, which cpu alone runs");
}

void needs_lapack(void) {
    if (getenv("FERRY_TEST_NO_LAPACK"))
        SKIP("decompositions and norms, by FERRY_TEST_NO_LAPACK");
}

bool is_tried(fy_dtype dtype) {
    fy_dtype widest = test_has_type(FY_C128) ? FY_C128 : FY_C64;
    return test_on_cpu() || dtype == FY_F32 || (test_full() && dtype == widest);
}

static fy_dims shape_of(fy_dims stack, int64_t rows, int64_t columns) {
    stack.values[stack.count++] = rows;
    stack.values[stack.count++] = columns;
    return stack;
}

matrices zero_matrices(fy_dims shape) {
    matrices x = {shape, 0, shape.values[shape.count - 2], shape.values[shape.count - 1]};
    x.stack.count -= 2;
    x.count = dims_product(x.stack);
    x.values = test_memory((size_t)(dims_product(shape) + 1) * sizeof(number));
    return x;
}

matrices random_matrices(fy_dtype dtype, fy_dims shape) {
    matrices x = zero_matrices(shape);
    fy_dtype part = type_of_part(dtype);
    for (int64_t i = 0; i < dims_product(shape); i++) {
        x.values[i] = round_to_type(part, test_random_real(-1, 1));
        if (type_is_complex(dtype))
            x.values[i] += I * round_to_type(part, test_random_real(-1, 1));
    }
    return x;
}

matrices definite_matrices(fy_dtype dtype, fy_dims shape) {
    matrices x = random_matrices(dtype, shape);
    FOR_EACH_ELEMENT(x, n, i, j) {
        if (j >= i)
            AT(x, n, i, j) = i == j ? (number)(2 * x.rows + i % 3) : conjl(AT(x, n, j, i));
    }
    return x;
}

matrices identity(int64_t side) {
    matrices x = zero_matrices(FY_DIMS(side, side));
    for (int64_t i = 0; i < side; i++)
        AT(x, 0, i, i) = 1;
    return x;
}

matrices adjoint(matrices x) {
    matrices result = zero_matrices(shape_of(x.stack, x.columns, x.rows));
    FOR_EACH_ELEMENT(x, n, i, j) {
        AT(result, n, j, i) = conjl(AT(x, n, i, j));
    }
    return result;
}

matrices triangle_of(matrices x, bool upper, bool poisoned) {
    matrices result = zero_matrices(shape_of(x.stack, x.rows, x.columns));
    FOR_EACH_ELEMENT(x, n, i, j) {
        AT(result, n, i, j) = (upper ? j >= i : j <= i) ? AT(x, n, i, j) : poisoned ? NAN : 0;
    }
    return result;
}

fy_tensor *upload(fy_dtype dtype, matrices x) {
    size_t count = (size_t)(x.count * x.rows * x.columns);
    size_t parts = type_parts(dtype);
    double *values = test_memory((count * parts + 1) * sizeof *values);
    for (size_t i = 0; i < count * parts; i++)
        values[i] = (double)(i % parts ? cimagl(x.values[i / parts]) : creall(x.values[i / parts]));
    return tensor_of(dtype, shape_of(x.stack, x.rows, x.columns), values);
}

matrices read_matrices(const fy_tensor *x) {
    const double *values = values_of(x);
    bool is_complex = type_is_complex(fy_dtype_of(x));
    matrices result = zero_matrices(fy_shape(x));
    for (int64_t i = 0; i < fy_size(x); i++)
        result.values[i] = is_complex ? values[2 * i] + I * values[2 * i + 1] : values[i];
    return result;
}

matrices read_vectors(const fy_tensor *x) {
    matrices rows = read_matrices(fy_expand_dims(x, FY_DIMS(-2)));
    matrices result = zero_matrices(shape_of(rows.stack, rows.columns, rows.columns));
    FOR_EACH_ELEMENT(rows, n, i, j) {
        AT(result, n, j, j) = AT(rows, n, i, j);
    }
    return result;
}

/* Which matrix of `x` stands at `index` of a stack that it is broadcast to. */
static int64_t source_of(const matrices *x, const fy_dims *stack, int64_t index) {
    int64_t source = 0;
    int64_t stride = 1;
    for (int64_t back = 1; back <= x->stack.count; back++) {
        int64_t length = stack->values[stack->count - back];
        int64_t own = x->stack.values[x->stack.count - back];
        source += index % length % own * stride;
        index /= length;
        stride *= own;
    }
    return source;
}

matrices product(matrices a, matrices b) {
    fy_dims stack;
    assert_int_equal(a.columns, b.rows);
    assert_ok(fy_broadcast_shapes(a.stack, b.stack, &stack));
    matrices c = zero_matrices(shape_of(stack, a.rows, b.columns));
    for (int64_t n = 0; n < c.count; n++) {
        int64_t left = source_of(&a, &stack, n);
        int64_t right = source_of(&b, &stack, n);
        for (int64_t i = 0; i < c.rows; i++)
            for (int64_t k = 0; k < a.columns; k++)
                for (int64_t j = 0; j < c.columns && AT(a, left, i, k) != 0; j++)
                    AT(c, n, i, j) += AT(a, left, i, k) * AT(b, right, k, j);
    }
    return c;
}

static long double largest_in(const matrices *x, int64_t index) {
    long double largest = 0;
    for (int64_t i = 0; i < x->rows * x->columns; i++)
        largest = fmaxl(largest, cabsl(x->values[index * x->rows * x->columns + i]));
    return largest;
}

void check_product(const char *file, int line, fy_dtype dtype, matrices a, matrices b,
                   matrices expected) {
    matrices c = product(a, b);
    check_dims(file, line, FY_DIMS(c.rows, c.columns), FY_DIMS(expected.rows, expected.columns));
    for (int64_t n = 0; n < c.count; n++) {
        long double limit = (long double)(32 + 4 * a.columns) * type_epsilon(dtype) *
                            largest_in(&a, source_of(&a, &c.stack, n)) *
                            largest_in(&b, source_of(&b, &c.stack, n));
        const number *wanted = &AT(expected, source_of(&expected, &c.stack, n), 0, 0);
        for (int64_t i = 0; i < c.rows * c.columns; i++) {
            long double residual = cabsl(AT(c, n, 0, i) - wanted[i]);
            if (!(residual <= limit && isfinite(limit)))
                test_fail_at(file, line, "element %d of matrix %d is off by %g, not within %g",
                             (int)i, (int)n, (double)residual, (double)limit);
        }
    }
}

void assert_orthonormal(fy_dtype dtype, matrices columns) {
    assert_product(dtype, adjoint(columns), columns, identity(columns.columns));
}
