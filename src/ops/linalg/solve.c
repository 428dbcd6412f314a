/* The functions that rest on LU, Cholesky and substitution. */
#include "ops/linalg/blocked.h"
#include "ops/linalg/library.h"
#include "tensor/scope.h"

#include <inttypes.h>

/* a @ x = b. Along the axes where the stack of `a` is broadcast, the matrices of b are laid side by
 * side, so that each matrix of `a` is factored and read once. */
typedef struct equations {
    const char *operation;
    fy_dtype dtype; /* of the result */
    fy_device *device;
    const fy_tensor *given; /* `a`, on the device that solves */
    fyi_stack a;
    fy_tensor *x; /* in the result's shape: first b, then the solution */
    fyi_right_sides sides;
} equations;

static fy_status measure(const char *operation, const fy_tensor *a, const fy_tensor *b,
                         fy_dims *shape) {
    const char *reason = NULL;
    fy_dims a_stack = fyi_stack_shape(a);
    fy_dims b_stack = fyi_stack_shape(b);
    if (fy_ndim(b) == 0 || fy_dim(b, fy_ndim(b) == 1 ? 0 : -2) != fy_dim(a, -1))
        reason = "do not align";
    else if (fyi_shape_broadcast(operation, &a_stack, &b_stack, shape) != FY_OK)
        reason = "have leading axes that do not broadcast";
    if (reason)
        return fyi_fail(FY_ERR_SHAPE, "%s: shapes %s and %s %s", operation,
                        FYI_DIMS_TEXT(fyi_shape_of(a)), FYI_DIMS_TEXT(fyi_shape_of(b)), reason);
    shape->values[shape->count++] = fy_dim(a, -1);
    shape->values[shape->count++] = fy_ndim(b) == 1 ? 1 : fy_dim(b, -1);
    return FY_OK;
}

/* Strides for the matrices of `shape`: outermost the axes that `a` has, then the rows. */
static fyi_layout side_by_side(const fy_tensor *a, const fy_dims *shape, int64_t *columns) {
    fyi_layout layout = {.shape = *shape};
    int64_t rank = shape->count;
    int64_t stride = 1;
    for (int pass = 0; pass < 2; pass++) {
        for (int64_t axis = rank - 1; axis >= 0; axis--) {
            int64_t own = axis - (rank - fy_ndim(a));
            bool outer =
                axis == rank - 2 || (axis < rank - 2 && own >= 0 && fy_dim(a, (int)own) != 1);
            if (outer != pass)
                continue;
            layout.strides[axis] = stride;
            stride *= shape->values[axis];
        }
        if (pass == 0)
            *columns = stride;
    }
    return layout;
}

/* Checks the operands, and copies b to where it will be solved. */
static fy_status set_up(equations *e, const fy_tensor *a, const fy_tensor *b) {
    const fy_tensor *operands[] = {a, b};
    fy_dims shape;
    e->device = fyi_common_device(e->operation, 2, operands);
    if (!e->device)
        return fyi_last_failure();
    FYI_TRY(fyi_check_matrices(e->operation, a, true));
    FYI_TRY(measure(e->operation, a, b, &shape));
    FYI_TRY(fyi_common_type(e->operation, 2, operands, &e->dtype));
    e->dtype = fyi_inexact_type(e->dtype);
    e->given = operands[0] = fyi_precise(a);
    if (!e->given)
        return fyi_last_failure();
    fy_dtype computed;
    FYI_TRY(fyi_common_type(e->operation, 2, operands, &computed));
    fy_device *solver = fyi_device_of(e->given);
    fy_tensor *memory = fyi_empty(e->operation, solver, fyi_compute_type(computed), &shape);
    if (!memory)
        return fyi_last_failure();
    fyi_layout layout = side_by_side(a, &shape, &e->sides.columns);
    layout.shape.count -= fy_ndim(b) == 1;
    e->x = fyi_view(memory, &layout);
    FYI_TRY(fy_assign(e->x, solver == e->device ? b : fy_to(b, solver)));
    e->sides.address = fyi_address_of(e->x);
    return FY_OK;
}

static fy_tensor *solution(fy_scope scope, const equations *e, fy_status status) {
    if (status != FY_OK)
        return fyi_finish(scope, NULL);
    bool is_ready = fyi_dtype_of(e->x) == e->dtype && fy_is_contiguous(e->x);
    fy_tensor *x = is_ready ? e->x : fy_astype(e->x, e->dtype);
    return fyi_finish(scope, fyi_device_of(e->x) == e->device ? x : fy_to(x, e->device));
}

/* A device's library needs a wait, so only calls that wait in any case turn to it. */
static fy_status factor_lu(fyi_stack *a, fy_tensor **pivots) {
    bool done;
    FYI_TRY(fyi_library_lu(a, pivots, &done));
    return done ? FY_OK : fyi_factor_lu(a, pivots);
}

static fy_status factor_cholesky(fyi_stack *a) {
    bool done;
    FYI_TRY(fyi_library_cholesky(a, &done));
    return done ? FY_OK : fyi_factor_cholesky(a);
}

/* The wait for the check comes last, when the device has all its work. */
static fy_status solve_factored(const equations *e, const fy_tensor *pivots) {
    FYI_TRY(fyi_swap_rows(&e->a, pivots, e->sides));
    FYI_TRY(fyi_substitute(&e->a, false, true, e->sides));
    FYI_TRY(fyi_substitute(&e->a, true, false, e->sides));
    return fyi_check_pivots(&e->a, false);
}

static fy_status solve_general(equations *e, const fy_tensor *a, const fy_tensor *b) {
    fy_tensor *pivots;
    FYI_TRY(set_up(e, a, b));
    FYI_TRY(fyi_stack_copy(e->operation, e->given, fyi_dtype_of(e->x), &e->a));
    FYI_TRY(factor_lu(&e->a, &pivots));
    return solve_factored(e, pivots);
}

fy_tensor *fy_solve(const fy_tensor *a, const fy_tensor *b) {
    equations e = {.operation = "solve"};
    fy_scope scope = fy_scope_begin();
    return solution(scope, &e, solve_general(&e, a, b));
}

static fy_tensor *invert(const char *operation, const fy_tensor *x) {
    if (fyi_check_matrices(operation, x, true) != FY_OK)
        return NULL;
    equations e = {.operation = operation};
    fy_scope scope = fy_scope_begin();
    fy_tensor *identities =
        fyi_identities(fyi_device_of(x), fyi_inexact_type(fyi_dtype_of(x)), fy_shape(x));
    return solution(scope, &e, solve_general(&e, x, identities));
}

fy_tensor *fy_inv(const fy_tensor *x) {
    return invert("inv", x);
}

static fy_status solve_triangular(equations *e, const fy_tensor *a, const fy_tensor *b,
                                  const fy_triangular_options *options) {
    fy_triangular_options triangle;
    FYI_TRY(fyi_options_read(e->operation, options, &triangle, sizeof triangle));
    FYI_TRY(set_up(e, a, b));
    FYI_TRY(fyi_stack_read(e->operation, e->given, fyi_dtype_of(e->x), &e->a));
    FYI_TRY(fyi_substitute(&e->a, triangle.upper, triangle.unit_diagonal, e->sides));
    return triangle.unit_diagonal ? FY_OK : fyi_check_pivots(&e->a, false);
}

fy_tensor *fy_solve_triangular(const fy_tensor *a, const fy_tensor *b,
                               const fy_triangular_options *options) {
    equations e = {.operation = "solve_triangular"};
    fy_scope scope = fy_scope_begin();
    return solution(scope, &e, solve_triangular(&e, a, b, options));
}

/* A caller's pivots in the form that the kernel trusts. */
static fy_tensor *checked_pivots(const fy_tensor *factors, const fy_tensor *pivots) {
    int64_t rows = fy_dim(factors, -1);
    fy_dims shape = fyi_stack_shape_with(factors, FY_DIMS(rows));
    if (!fyi_common_device("lu_solve", 2, (const fy_tensor *[]){factors, pivots}))
        return NULL;
    if (!fyi_is_integer(fyi_dtype_of(pivots)))
        return fyi_fail_null(FY_ERR_TYPE, "lu_solve: the pivots are %s, not integers",
                             fy_dtype_name(fyi_dtype_of(pivots)));
    if (!fyi_dims_equal(&shape, fyi_shape_of(pivots)))
        return fyi_fail_null(FY_ERR_SHAPE,
                             "lu_solve: factors of shape %s need pivots of %s, not %s",
                             FYI_DIMS_TEXT(fyi_shape_of(factors)), FYI_DIMS_TEXT(&shape),
                             FYI_DIMS_TEXT(fyi_shape_of(pivots)));
    fy_tensor *stored = fyi_stored(pivots);
    fy_tensor *on_host = fyi_contiguous(fy_to(stored, fy_device_get("cpu")), FY_I64);
    if (!on_host)
        return NULL;
    const int64_t *values = fy_size(on_host) > 0 ? fyi_host_pointer(on_host) : NULL;
    for (int64_t i = 0, count = values ? fy_size(on_host) : 0; i < count; i++)
        if (values[i] < 0 || values[i] >= rows)
            return fyi_fail_null(
                FY_ERR_INDEX, "lu_solve: a pivot names row %" PRId64 " of a matrix with %" PRId64,
                values[i], rows);
    return fyi_contiguous(stored, FY_I32);
}

static fy_status solve_with_factors(equations *e, const fy_tensor *factors, const fy_tensor *pivots,
                                    const fy_tensor *b) {
    FYI_TRY(set_up(e, factors, b));
    pivots = checked_pivots(factors, pivots);
    if (pivots && fyi_device_of(e->x) != e->device)
        pivots = fyi_contiguous(fy_to(pivots, fyi_device_of(e->x)), FY_I32);
    if (!pivots)
        return fyi_last_failure();
    FYI_TRY(fyi_stack_read(e->operation, e->given, fyi_dtype_of(e->x), &e->a));
    return solve_factored(e, pivots);
}

fy_tensor *fy_lu_solve(const fy_tensor *factors, const fy_tensor *pivots, const fy_tensor *b) {
    equations e = {.operation = "lu_solve"};
    fy_scope scope = fy_scope_begin();
    return solution(scope, &e, solve_with_factors(&e, factors, pivots, b));
}

static fy_status lu_results(const fy_tensor *x, bool must_be_regular, fy_tensor **results) {
    fyi_stack a;
    FYI_TRY(fyi_stack_to_factor(must_be_regular ? "lu_factor" : "lu", x, false, &a));
    FYI_TRY(factor_lu(&a, &results[1]));
    if (must_be_regular)
        FYI_TRY(fyi_check_pivots(&a, false));
    results[0] = fyi_result_for(x, a.tensor);
    if (fyi_device_of(a.tensor) != fyi_device_of(x))
        results[1] = fy_to(results[1], fyi_device_of(x));
    return FY_OK;
}

static fy_status lu(const fy_tensor *x, bool must_be_regular, fy_tensor **factors,
                    fy_tensor **pivots) {
    fy_tensor *results[2] = {0};
    fy_scope scope = fy_scope_begin();
    fy_status status = lu_results(x, must_be_regular, results);
    return fyi_finish_several(scope, status, 2, results, (fy_tensor * *[]){factors, pivots});
}

fy_status fy_lu_factor(const fy_tensor *x, fy_tensor **factors, fy_tensor **pivots) {
    return lu(x, true, factors, pivots);
}

fy_status fy_lu(const fy_tensor *x, fy_tensor **factors, fy_tensor **pivots) {
    return lu(x, false, factors, pivots);
}

/* The transpose of a Hermitian matrix is its conjugate, whose lower factor is u transposed. */
fy_tensor *fy_cholesky(const fy_tensor *x, bool upper) {
    if (fyi_check_matrices("cholesky", x, true) != FY_OK)
        return NULL;
    fyi_stack a;
    fy_scope scope = fy_scope_begin();
    if (fyi_stack_to_factor("cholesky", upper ? fy_transpose(x) : x, true, &a) != FY_OK ||
        factor_cholesky(&a) != FY_OK || fyi_check_pivots(&a, true) != FY_OK)
        return fyi_finish(scope, NULL);
    fy_tensor *factor = upper ? fy_transpose(a.tensor) : a.tensor;
    return fyi_finish(scope, fyi_result_for(x, factor));
}

/* Frees the left operand, so that a long chain keeps few matrices alive. */
static fy_tensor *multiply_into(fy_tensor *left, const fy_tensor *right) {
    fy_tensor *product = fy_matmul(left, right);
    fy_free(left);
    return product;
}

fy_tensor *fy_matrix_power(const fy_tensor *x, int64_t exponent) {
    if (fyi_check_matrices("matrix_power", x, true) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (exponent == 0)
        return fyi_finish(scope, fyi_identities(fyi_device_of(x), fyi_dtype_of(x), fy_shape(x)));
    const fy_tensor *base = exponent < 0 ? fyi_precise(x) : x;
    if (base)
        base = fy_to_as(base, fyi_device_of(base), fyi_compute_type(fyi_dtype_of(base)));
    if (exponent < 0)
        base = invert("matrix_power", base);
    uint64_t count = exponent < 0 ? 0 - (uint64_t)exponent : (uint64_t)exponent;
    int bit = 63;
    while (!(count >> bit))
        bit--;
    fy_tensor *power = base ? fy_to(base, fyi_device_of(base)) : NULL;
    while (bit-- > 0) {
        power = multiply_into(power, power);
        if (count >> bit & 1)
            power = multiply_into(power, base);
    }
    return fyi_finish(scope, exponent < 0 ? fyi_result_for(x, power)
                                          : fyi_in_type(power, fyi_dtype_of(x)));
}
