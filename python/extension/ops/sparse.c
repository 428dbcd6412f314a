/* Binary sparse tensors and CSR matrices, each held by a capsule that frees it. */
#include "binding.h"

DEFINE_DESTRUCTOR(sparse, fy_sparse_free)
DEFINE_DESTRUCTOR(csr, fy_csr_free)

#define RETURN_SPARSE(made) RETURN_HANDLE("ferry.sparse", destroy_sparse, made)
#define RETURN_CSR(made) RETURN_HANDLE("ferry.csr", destroy_csr, made)

#define CONVOLUTION(X, name)                                                                     \
    X(ARRAY, name, "Ztodddibb",                                                                  \
      "x, weights, bias, stride, padding, dilation, groups, same, low_memory, /",                \
      fy_##name(POINTER(0), TENSOR(1),                                                           \
                &(fy_conv_options){sizeof(fy_conv_options), GIVEN(2), DIMS(3), DIMS(4), DIMS(5), \
                                   INTEGER(6), FLAG(7), FLAG(8)}))

#define FUNCTIONS(X)                                                                        \
    X(SPARSE, sparse_from_dense, "tt", "x, threshold, /",                                   \
      fy_sparse_from_dense(TENSOR(0), TENSOR(1)))                                           \
    X(SPARSE, sparse_from_positions, "td", "positions, shape, /",                           \
      fy_sparse_from_positions(TENSOR(0), DIMS(1)))                                         \
    X(SPARSE, sparse_to, "Zv", "x, device, /", fy_sparse_to(POINTER(0), DEVICE(1)))         \
    X(SPARSE, sparse_reshape, "Zd", "x, shape, /", fy_sparse_reshape(POINTER(0), DIMS(1)))  \
    X(ARRAY, sparse_dense, "Z", "x, /", fy_sparse_dense(POINTER(0)))                        \
    X(ARRAY, sparse_positions, "Z", "x, /", fy_sparse_positions(POINTER(0)))                \
    X(ARRAY, sparse_matmul, "Zt", "x, weights, /", fy_sparse_matmul(POINTER(0), TENSOR(1))) \
    CONVOLUTION(X, sparse_conv1d)                                                           \
    CONVOLUTION(X, sparse_conv2d)                                                           \
    X(CSR, csr_from_dense, "t", "x, /", fy_csr_from_dense(TENSOR(0)))                       \
    X(CSR, csr_from_coo, "tttd", "values, rows, columns, shape, /",                         \
      fy_csr_from_coo(TENSOR(0), TENSOR(1), TENSOR(2), DIMS(3)))                            \
    X(CSR, csr_from_arrays, "tttd", "values, columns, starts, shape, /",                    \
      fy_csr_from_arrays(TENSOR(0), TENSOR(1), TENSOR(2), DIMS(3)))                         \
    X(CSR, csr_load, "vs", "device, path, /", fy_csr_load(DEVICE(0), TEXT(1)))              \
    X(CSR, csr_to, "Rv", "a, device, /", fy_csr_to(POINTER(0), DEVICE(1)))                  \
    X(ARRAY, csr_dense, "R", "a, /", fy_csr_dense(POINTER(0)))                              \
    X(ARRAY, csr_values, "R", "a, /", fy_csr_values(POINTER(0)))                            \
    X(ARRAY, csr_columns, "R", "a, /", fy_csr_columns(POINTER(0)))                          \
    X(ARRAY, csr_starts, "R", "a, /", fy_csr_starts(POINTER(0)))                            \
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
