/* Binary sparse tensors and CSR matrices, each held by a capsule that frees it. */
#include "binding.h"

DEFINE_DESTRUCTOR(sparse, fy_sparse_free)
DEFINE_DESTRUCTOR(csr, fy_csr_free)

/* As outside_scopes does for tensors. */
#define RETURN_UNSCOPED(kind, made)                              \
    fy_##kind *scoped = made;                                    \
    fy_##kind *own = scoped ? fy_##kind##_retain(scoped) : NULL; \
    fy_##kind##_free(scoped);                                    \
    RETURN_HANDLE("ferry." #kind, destroy_##kind, own)
#define RETURN_SPARSE(made) RETURN_UNSCOPED(sparse, made)
#define RETURN_CSR(made) RETURN_UNSCOPED(csr, made)

#define CONV_OPTIONS(n)                                                             \
    OPTIONS(fy_conv_options, GIVEN(n), DIMS((n) + 1), DIMS((n) + 2), DIMS((n) + 3), \
            INTEGER((n) + 4), FLAG((n) + 5), FLAG((n) + 6))

#define WINDOWS(X, axes)                                                                     \
    X(ARRAY, sparse_conv##axes, "Ztodddibb",                                                 \
      "x, weights, bias, stride, padding, dilation, groups, same, low_memory, /",            \
      fy_sparse_conv##axes(POINTER(0), TENSOR(1), CONV_OPTIONS(2)))                          \
    X(SPARSE, sparse_conv##axes##_above, "Zttodddibb",                                       \
      "x, weights, threshold, bias, stride, padding, dilation, groups, same, low_memory, /", \
      fy_sparse_conv##axes##_above(POINTER(0), TENSOR(1), TENSOR(2), CONV_OPTIONS(3)))       \
    X(SPARSE, sparse_max_pool##axes, "Zddddb",                                               \
      "x, window, stride, padding, dilation, ceil_mode, /",                                  \
      fy_sparse_max_pool##axes(POINTER(0), DIMS(1),                                          \
                               OPTIONS(fy_pool_options, DIMS(2), DIMS(3), DIMS(4), FLAG(5))))

/* The offsets come as an i64 vector, which may be longer than a fy_dims. */
static fy_csr *from_diagonals(size_t count, fy_tensor *const *diagonals, const fy_tensor *offsets,
                              fy_dims shape) {
    int64_t *list = malloc((count + 1) * sizeof *list);
    if (!list)
        fy_error_set(FY_ERR_MEMORY, "csr_from_diagonals: out of memory");
    fy_csr *a = list && fy_read(offsets, list, count * sizeof *list) == FY_OK
                    ? fy_csr_from_diagonals(count, diagonals, list, shape)
                    : NULL;
    free(list);
    return a;
}

#define FUNCTIONS(X)                                                                         \
    X(SPARSE, sparse_from_dense, "tt", "x, threshold, /",                                    \
      fy_sparse_from_dense(TENSOR(0), TENSOR(1)))                                            \
    X(SPARSE, sparse_from_positions, "td", "positions, shape, /",                            \
      fy_sparse_from_positions(TENSOR(0), DIMS(1)))                                          \
    X(SPARSE, sparse_to, "Zv", "x, device, /", fy_sparse_to(POINTER(0), DEVICE(1)))          \
    X(SPARSE, sparse_reshape, "Zd", "x, shape, /", fy_sparse_reshape(POINTER(0), DIMS(1)))   \
    X(ARRAY, sparse_dense, "Z", "x, /", fy_sparse_dense(POINTER(0)))                         \
    X(ARRAY, sparse_positions, "Z", "x, /", fy_sparse_positions(POINTER(0)))                 \
    X(ARRAY, sparse_matmul, "Zt", "x, weights, /", fy_sparse_matmul(POINTER(0), TENSOR(1)))  \
    WINDOWS(X, 1d)                                                                           \
    WINDOWS(X, 2d)                                                                           \
    X(CSR, csr_from_dense, "t", "x, /", fy_csr_from_dense(TENSOR(0)))                        \
    X(CSR, csr_from_coo, "tttd", "values, rows, columns, shape, /",                          \
      fy_csr_from_coo(TENSOR(0), TENSOR(1), TENSOR(2), DIMS(3)))                             \
    X(CSR, csr_from_arrays, "tttd", "values, columns, starts, shape, /",                     \
      fy_csr_from_arrays(TENSOR(0), TENSOR(1), TENSOR(2), DIMS(3)))                          \
    X(CSR, csr_load, "vs", "device, path, /", fy_csr_load(DEVICE(0), TEXT(1)))               \
    X(CSR, csr_to, "Rv", "a, device, /", fy_csr_to(POINTER(0), DEVICE(1)))                   \
    X(ARRAY, csr_dense, "R", "a, /", fy_csr_dense(POINTER(0)))                               \
    X(ARRAY, csr_values, "R", "a, /", fy_csr_values(POINTER(0)))                             \
    X(ARRAY, csr_columns, "R", "a, /", fy_csr_columns(POINTER(0)))                           \
    X(ARRAY, csr_starts, "R", "a, /", fy_csr_starts(POINTER(0)))                             \
    X(ARRAY, csr_rows, "R", "a, /", fy_csr_rows(POINTER(0)))                                 \
    X(CSR, csr_from_diagonals, "lhd", "diagonals, offsets, shape, /",                        \
      from_diagonals(LIST(0), TENSOR(1), DIMS(2)))                                           \
    X(CSR, csr_with_values, "Rt", "a, values, /", fy_csr_with_values(POINTER(0), TENSOR(1))) \
    X(CSR, csr_scale, "Rt", "a, factor, /", fy_csr_scale(POINTER(0), TENSOR(1)))             \
    X(CSR, csr_transpose, "R", "a, /", fy_csr_transpose(POINTER(0)))                         \
    X(CSR, csr_add, "RR", "a, b, /", fy_csr_add(POINTER(0), POINTER(1)))                     \
    X(CSR, csr_sub, "RR", "a, b, /", fy_csr_sub(POINTER(0), POINTER(1)))                     \
    X(CSR, csr_product, "RR", "a, b, /", fy_csr_product(POINTER(0), POINTER(1)))             \
    X(ARRAY, csr_diagonal, "Ri", "a, offset, /", fy_csr_diagonal(POINTER(0), INTEGER(1)))    \
    X(ARRAY, csr_sum, "Ra", "a, axis, /", fy_csr_sum(POINTER(0), INT(1)))                    \
    X(ARRAY, csr_matmul, "Rt", "a, dense, /", fy_csr_matmul(POINTER(0), TENSOR(1)))

FUNCTIONS(DEFINE_ROW)

BINDING(sparse_info) {
    BEGIN_CALL("Z");
    const fy_sparse *x = POINTER(0);
    end_call(&call, true);
    return Py_BuildValue("NNLLdd", handle_from(fy_sparse_device(x), "ferry.device", NULL),
                         tuple_from_dims(fy_sparse_shape(x)), (long long)fy_sparse_count(x),
                         (long long)fy_sparse_nbytes(x), fy_sparse_density(x),
                         fy_sparse_sparsity(x));
}

BINDING(csr_info) {
    BEGIN_CALL("R");
    const fy_csr *a = POINTER(0);
    end_call(&call, true);
    return Py_BuildValue("NNLLO", handle_from(fy_csr_device(a), "ferry.device", NULL),
                         tuple_from_dims(fy_csr_shape(a)), (long long)fy_csr_count(a),
                         (long long)fy_csr_nbytes(a), hooks.dtypes[fy_csr_dtype(a)]);
}

#define OTHER_ENTRIES          \
    ENTRY(sparse_info, "x, /") \
    ENTRY(csr_info, "a, /")

PyMethodDef sparse_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
