/* The self-test's linear algebra. Each problem is made on "cpu" from its answer, in small whole
 * numbers, and is large enough to be cut into blocks. */
#include "cli/selftest.h"

enum {
    SIDE = 77
};

/* Numbers from -3 to 3 in no simple order, with `diagonal` added to the diagonal of each matrix. */
static fy_tensor *matrices(fy_device *cpu, int64_t columns, int diagonal) {
    fy_tensor *squares = fy_square(fy_arange_int(cpu, FY_I64, 0, 3 * SIDE * columns, 1));
    fy_tensor *mixed = fy_remainder(fy_remainder(squares, fy_int(9973)), fy_int(7));
    return fy_add(fy_reshape(fy_sub(mixed, fy_int(3)), FY_DIMS(3, SIDE, columns)),
                  fy_mul(fy_eye(cpu, FY_F32, SIDE, columns, 0), fy_int(diagonal)));
}

fy_tensor *fyi_check_solve_answer(fy_device *cpu) {
    return matrices(cpu, 19, 0);
}

/* With the rows reversed, most pivots lie far from the diagonal. */
fy_tensor *fyi_check_solve(fy_device *device, fy_dtype dtype) {
    fy_device *cpu = fy_device_get("cpu");
    fy_tensor *a = fy_flip(matrices(cpu, SIDE, 64), FY_DIMS(1));
    fy_tensor *b = fy_matmul(a, fyi_check_solve_answer(cpu));
    return fy_solve(fy_to_as(a, device, dtype), fy_to_as(b, device, dtype));
}

fy_tensor *fyi_check_inverse_answer(fy_device *cpu) {
    static const float inverse[] = {0.6F, -0.2F, -0.2F, 0.4F};
    return fy_from_host(cpu, FY_F32, FY_DIMS(2, 2), inverse);
}

fy_tensor *fyi_check_inverse(fy_device *device, fy_dtype dtype) {
    static const float matrix[] = {2, 1, 1, 3};
    return fy_inv(fy_astype(fy_from_host(device, FY_F32, FY_DIMS(2, 2), matrix), dtype));
}

fy_tensor *fyi_check_cholesky_answer(fy_device *cpu) {
    return fy_tril(matrices(cpu, SIDE, 64), 0);
}

fy_tensor *fyi_check_cholesky(fy_device *device, fy_dtype dtype) {
    fy_tensor *lower = fyi_check_cholesky_answer(fy_device_get("cpu"));
    return fy_cholesky(fy_to_as(fy_matmul(lower, fy_transpose(lower)), device, dtype), false);
}

static fy_tensor *nearly_identities(fy_device *cpu) {
    return fy_div(fyi_check_cholesky_answer(cpu), fy_int(64));
}

fy_tensor *fyi_check_determinant_answer(fy_device *cpu) {
    return fy_square(fy_prod(fy_diagonal(nearly_identities(cpu), 0), FY_DIMS(1), false));
}

/* Reversing the rows takes an even number of swaps. */
fy_tensor *fyi_check_determinant(fy_device *device, fy_dtype dtype) {
    fy_tensor *lower = nearly_identities(fy_device_get("cpu"));
    fy_tensor *a = fy_flip(fy_matmul(lower, fy_transpose(lower)), FY_DIMS(1));
    return fy_det(fy_to_as(a, device, dtype));
}

/* The products need more bits than an f64 has, and differ by 1. */
fy_tensor *fyi_check_whole_determinant(fy_device *device, fy_dtype dtype) {
    const int64_t n = 1000000007;
    const int64_t matrix[] = {n, n + 1, n - 1, n};
    return fy_astype(fy_det(fy_from_host(device, FY_I64, FY_DIMS(2, 2), matrix)), dtype);
}

fy_tensor *fyi_check_whole_determinant_answer(fy_device *cpu) {
    return fy_ones(cpu, FY_F64, FY_NO_DIMS);
}

/* The size is the number of rows. They grow, so that no two rival for a pivot. */
fy_tensor *fyi_check_tall_lu(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_device *cpu = fy_device_get("cpu");
    fy_tensor *x = fy_sin(fy_square(fy_arange_int(cpu, FY_F64, 0, 2 * sizes[0], 1)));
    x = fy_mul(fy_reshape(fy_pow(x, fy_int(3)), FY_DIMS(2, sizes[0])),
               fy_arange_int(cpu, FY_F64, 0, sizes[0], 1));
    fy_tensor *factors;
    fy_tensor *pivots;
    fy_lu_factor(fy_to_as(fy_transpose(x), device, dtype), &factors, &pivots);
    return factors;
}

/* ---- Factors are not unique, so these give how far the worst element is from what the definition
 * asks. The sizes are those of a stack, and the measuring is done on "cpu". ---- */

static fy_tensor *random_stack(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    return fyi_check_sample(device, dtype, FY_DIMS(sizes[0], sizes[1], sizes[2]), -1, 1, 1);
}

static fy_tensor *on_cpu(const fy_tensor *x) {
    return fy_to(x, fy_device_get("cpu"));
}

static fy_tensor *distance(const fy_tensor *a, const fy_tensor *b) {
    return fy_max(fy_abs(fy_sub(on_cpu(a), on_cpu(b))), FY_ALL_AXES, false);
}

static fy_tensor *skew_of_columns(const fy_tensor *q) {
    fy_tensor *gram = fy_matmul(fy_transpose(on_cpu(q)), on_cpu(q));
    if (!gram)
        return NULL;
    return distance(gram, fy_eye(fy_device_of(gram), FY_F32, fy_dim(q, -1), fy_dim(q, -1), 0));
}

static fy_tensor *with_columns_scaled(const fy_tensor *x, const fy_tensor *values) {
    return fy_mul(on_cpu(x), fy_view(on_cpu(values), ":, None, :"));
}

static fy_tensor *definite_stack(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_device *cpu = fy_device_get("cpu");
    fy_tensor *x = random_stack(cpu, dtype, sizes);
    fy_tensor *gram = fy_div(fy_matmul(x, fy_transpose(x)), fy_int(sizes[2]));
    return fy_to(fy_add(gram, fy_eye(cpu, dtype, sizes[1], sizes[1], 0)), device);
}

fy_tensor *fyi_check_no_error(fy_device *cpu) {
    return fy_zeros(cpu, FY_F32, FY_NO_DIMS);
}

fy_tensor *fyi_check_systems(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_tensor *a = definite_stack(device, dtype, sizes);
    fy_tensor *b = random_stack(device, dtype, sizes);
    fy_tensor *lower = on_cpu(fy_cholesky(a, false));
    return fy_maximum(distance(fy_matmul(on_cpu(a), on_cpu(fy_solve(a, b))), b),
                      distance(fy_matmul(lower, fy_transpose(lower)), a));
}

fy_tensor *fyi_check_qr(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_tensor *x = random_stack(device, dtype, sizes);
    fy_tensor *q;
    fy_tensor *r;
    fy_qr(x, false, &q, &r);
    return fy_maximum(distance(fy_matmul(on_cpu(q), fy_triu(on_cpu(r), 0)), x), skew_of_columns(q));
}

fy_tensor *fyi_check_eigh(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_tensor *x = definite_stack(device, dtype, sizes);
    fy_tensor *values;
    fy_tensor *vectors;
    fy_eigh(x, &values, &vectors);
    fy_tensor *whole =
        fy_matmul(with_columns_scaled(vectors, values), fy_transpose(on_cpu(vectors)));
    return fy_maximum(distance(whole, x), skew_of_columns(vectors));
}

fy_tensor *fyi_check_svd(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_tensor *x = random_stack(device, dtype, sizes);
    fy_tensor *u;
    fy_tensor *values;
    fy_tensor *vh;
    fy_svd(x, false, &u, &values, &vh);
    fy_tensor *skew = fy_maximum(skew_of_columns(u), skew_of_columns(fy_transpose(vh)));
    return fy_maximum(distance(fy_matmul(with_columns_scaled(u, values), on_cpu(vh)), x), skew);
}
