/* Binary sparse tensors and CSR matrices, each held by a capsule that frees it. */
#include "binding.h"

static void destroy_sparse(PyObject *capsule) {
    fy_sparse_free(PyCapsule_GetPointer(capsule, "ferry.sparse"));
}

static void destroy_csr(PyObject *capsule) {
    fy_csr_free(PyCapsule_GetPointer(capsule, "ferry.csr"));
}

#define RETURN_SPARSE(made) RETURN_HANDLE("ferry.sparse", destroy_sparse, made)
#define RETURN_CSR(made) RETURN_HANDLE("ferry.csr", destroy_csr, made)

/* (x, weights, bias, stride, padding, dilation, groups, same padding, low memory) */
#define CONVOLUTION(X, name)                                                                     \
    X(ARRAY, name, "Ztodddibb",                                                                  \
      fy_##name(POINTER(0), TENSOR(1),                                                           \
                &(fy_conv_options){sizeof(fy_conv_options), GIVEN(2), DIMS(3), DIMS(4), DIMS(5), \
                                   INTEGER(6), FLAG(7), FLAG(8)}))

#define SPARSE_CALLS(X)                                                                           \
    X(SPARSE, sparse_from_dense, "tt", fy_sparse_from_dense(TENSOR(0), TENSOR(1)))                \
    X(SPARSE, sparse_from_positions, "td", fy_sparse_from_positions(TENSOR(0), DIMS(1)))          \
    X(SPARSE, sparse_to, "Zv", fy_sparse_to(POINTER(0), DEVICE(1)))                               \
    X(SPARSE, sparse_reshape, "Zd", fy_sparse_reshape(POINTER(0), DIMS(1)))                       \
    X(ARRAY, sparse_dense, "Z", fy_sparse_dense(POINTER(0)))                                      \
    X(ARRAY, sparse_positions, "Z", fy_sparse_positions(POINTER(0)))                              \
    X(ARRAY, sparse_matmul, "Zt", fy_sparse_matmul(POINTER(0), TENSOR(1)))                        \
    CONVOLUTION(X, sparse_conv1d)                                                                 \
    CONVOLUTION(X, sparse_conv2d)                                                                 \
    X(CSR, csr_from_dense, "t", fy_csr_from_dense(TENSOR(0)))                                     \
    X(CSR, csr_from_coo, "tttd", fy_csr_from_coo(TENSOR(0), TENSOR(1), TENSOR(2), DIMS(3)))       \
    X(CSR, csr_from_arrays, "tttd", fy_csr_from_arrays(TENSOR(0), TENSOR(1), TENSOR(2), DIMS(3))) \
    X(CSR, csr_load, "vs", fy_csr_load(DEVICE(0), TEXT(1)))                                       \
    X(CSR, csr_to, "Rv", fy_csr_to(POINTER(0), DEVICE(1)))                                        \
    X(ARRAY, csr_dense, "R", fy_csr_dense(POINTER(0)))                                            \
    X(ARRAY, csr_values, "R", fy_csr_values(POINTER(0)))                                          \
    X(ARRAY, csr_columns, "R", fy_csr_columns(POINTER(0)))                                        \
    X(ARRAY, csr_starts, "R", fy_csr_starts(POINTER(0)))                                          \
    X(ARRAY, csr_matmul, "Rt", fy_csr_matmul(POINTER(0), TENSOR(1)))

SPARSE_CALLS(DEFINE_ROW)

/* (device, shape, count, bytes, density, sparsity) */
BINDING(sparse_info) {
    BEGIN_CALL("Z");
    const fy_sparse *x = POINTER(0);
    end_call(&call, true);
    return Py_BuildValue("NNLLdd", handle_from(fy_sparse_device(x), "ferry.device", NULL),
                         tuple_from_dims(fy_sparse_shape(x)), (long long)fy_sparse_count(x),
                         (long long)fy_sparse_nbytes(x), fy_sparse_density(x),
                         fy_sparse_sparsity(x));
}

/* (device, shape, count, bytes, dtype) */
BINDING(csr_info) {
    BEGIN_CALL("R");
    const fy_csr *a = POINTER(0);
    end_call(&call, true);
    return Py_BuildValue("NNLLO", handle_from(fy_csr_device(a), "ferry.device", NULL),
                         tuple_from_dims(fy_csr_shape(a)), (long long)fy_csr_count(a),
                         (long long)fy_csr_nbytes(a), hooks.dtypes[fy_csr_dtype(a)]);
}

PyMethodDef sparse_functions[] = {SPARSE_CALLS(ROW_ENTRY) ENTRY(sparse_info) ENTRY(csr_info){NULL}};
