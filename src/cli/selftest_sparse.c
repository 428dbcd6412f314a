/* The self-test's sparse products, each beside its dense form. The objects are made on "cpu", and
 * the values are small whole numbers, so that every order of addition gives the same sums. */
#include "cli/selftest.h"

/* Whole numbers from 0 to period - 1 on "cpu", in no simple order. */
static fy_tensor *pattern(fy_dtype dtype, fy_dims shape, int64_t period) {
    int64_t count = 1;
    for (int64_t axis = 0; axis < shape.count; axis++)
        count *= shape.values[axis];
    fy_tensor *squares = fy_square(fy_arange_int(fy_device_get("cpu"), FY_I64, 0, count, 1));
    fy_tensor *mixed = fy_remainder(fy_remainder(squares, fy_int(10007)), fy_int(period));
    return fy_reshape(fy_astype(mixed, dtype), shape);
}

static fy_tensor *spikes(void) {
    return fy_equal(pattern(FY_I32, FY_DIMS(3, 5, 17, 71), 13), fy_int(0));
}

static fy_tensor *filters(fy_dtype dtype) {
    return pattern(dtype, FY_DIMS(19, 5, 3, 3), 7);
}

static const fy_conv_options padded = {sizeof padded, .same_padding = true};

fy_tensor *fyi_check_sparse_conv(fy_device *device, fy_dtype dtype) {
    fy_sparse *x = fy_sparse_to(fy_sparse_from_dense(spikes(), fy_int(0)), device);
    return fy_sparse_conv2d(x, fy_to(filters(dtype), device), &padded);
}

fy_tensor *fyi_check_sparse_conv_answer(fy_device *cpu) {
    return fy_conv2d(fy_to(spikes(), cpu), filters(FY_F32), &padded);
}

enum {
    ROWS = 21,
    COLUMNS = 20011
};

/* Each row reaches half as far as the one before it. */
static fy_tensor *uneven_matrix(fy_dtype dtype) {
    fy_device *cpu = fy_device_get("cpu");
    fy_tensor *rows = fy_reshape(fy_arange_int(cpu, FY_I32, 0, ROWS, 1), FY_DIMS(ROWS, 1));
    fy_tensor *reached = fy_less(fy_arange_int(cpu, FY_I32, 0, COLUMNS, 1),
                                 fy_bitwise_right_shift(fy_int(COLUMNS), rows));
    return fy_mul(pattern(dtype, FY_DIMS(ROWS, COLUMNS), 5), reached);
}

fy_tensor *fyi_check_csr(fy_device *device, fy_dtype dtype) {
    fy_csr *a = fy_csr_to(fy_csr_from_dense(uneven_matrix(dtype)), device);
    return fy_csr_matmul(a, fy_to(pattern(dtype, FY_DIMS(COLUMNS), 9), device));
}

fy_tensor *fyi_check_csr_answer(fy_device *cpu) {
    return fy_matmul(fy_to(uneven_matrix(FY_F32), cpu), pattern(FY_F32, FY_DIMS(COLUMNS), 9));
}

enum {
    SIDE = 70
};

/* A diagonal of (a + a.T) @ a, where `a` has two diagonals. */
fy_tensor *fyi_check_csr_algebra(fy_device *device, fy_dtype dtype) {
    fy_tensor *band = fy_to(pattern(dtype, FY_DIMS(SIDE), 7), device);
    fy_csr *a = fy_csr_from_diagonals(FY_LIST(band, fy_int(2)), (const int64_t[]){0, 1},
                                      FY_DIMS(SIDE, SIDE));
    return fy_csr_diagonal(fy_csr_product(fy_csr_add(a, fy_csr_transpose(a)), a), 1);
}

fy_tensor *fyi_check_csr_algebra_answer(fy_device *cpu) {
    fy_tensor *band = fy_to(pattern(FY_F32, FY_DIMS(SIDE), 7), cpu);
    return fy_add(fy_mul(fy_view(band, ":-1"), fy_int(4)), fy_mul(fy_view(band, "1:"), fy_int(2)));
}

enum {
    UNKNOWNS = 2500
};

/* A row for each solver. */
fy_tensor *fyi_check_solvers_answer(fy_device *cpu) {
    return fy_broadcast_to(fy_to(pattern(FY_F32, FY_DIMS(UNKNOWNS), 7), cpu), FY_DIMS(2, UNKNOWNS));
}

fy_tensor *fyi_check_solvers(fy_device *device, fy_dtype dtype) {
    fy_tensor *beside = fy_ones(fy_device_get("cpu"), dtype, FY_NO_DIMS);
    fy_csr *a = fy_csr_from_diagonals(FY_LIST(beside, fy_int(5), beside),
                                      (const int64_t[]){-1, 0, 1}, FY_DIMS(UNKNOWNS, UNKNOWNS));
    fy_tensor *b = fy_to(fy_csr_matmul(a, pattern(dtype, FY_DIMS(UNKNOWNS), 7)), device);
    fy_operator matrix = fy_operator_csr(fy_csr_to(a, device));
    const fy_iterative_options options = {sizeof options, .relative_tolerance = 1e-6,
                                          .max_steps = 30};
    fy_tensor *x[2];
    if (fy_cg(matrix, b, &x[0], NULL, &options) != FY_OK ||
        fy_gmres(matrix, b, &x[1], NULL, &options) != FY_OK)
        return NULL;
    return fy_stack(2, x, 0);
}
