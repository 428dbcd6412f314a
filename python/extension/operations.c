/* The operations with options. The package's Python modules give them their public signatures. */
#include "binding.h"

#define MODE(n) ((fy_index_mode)INT(n))
#define REDUCTION(X, name) X(ARRAY, name, "txb", fy_##name(TENSOR(0), DIMS(1), FLAG(2)))
#define ALONG_AXIS(X, name) X(ARRAY, name, "tab", fy_##name(TENSOR(0), INT(1), FLAG(2)))
#define FILLED(X, name) X(ARRAY, name, "!vyd", fy_##name(DEVICE(0), DTYPE(1), DIMS(2)))
#define WITH_DIMS(X, name) X(ARRAY, name, "td", fy_##name(TENSOR(0), DIMS(1)))

#define OPERATIONS(X)                                                                             \
    FILLED(X, empty)                                                                              \
    FILLED(X, zeros)                                                                              \
    FILLED(X, ones)                                                                               \
    X(ARRAY, full, "vyde", fy_full(DEVICE(0), DTYPE(1), DIMS(2), TENSOR(3)))                      \
    X(ARRAY, arange, "vyfff", fy_arange(DEVICE(0), DTYPE(1), REAL(2), REAL(3), REAL(4)))          \
    X(ARRAY, arange_int, "vyiii",                                                                 \
      fy_arange_int(DEVICE(0), DTYPE(1), INTEGER(2), INTEGER(3), INTEGER(4)))                     \
    X(ARRAY, linspace, "vyffib",                                                                  \
      fy_linspace(DEVICE(0), DTYPE(1), REAL(2), REAL(3), INTEGER(4), FLAG(5)))                    \
    X(ARRAY, eye, "vyiic", fy_eye(DEVICE(0), DTYPE(1), INTEGER(2), INTEGER(3), INTEGER(4)))       \
    X(ARRAY, astype, "ey", fy_astype(TENSOR(0), DTYPE(1)))                                        \
    X(ARRAY, to, "tvy", fy_to_as(TENSOR(0), DEVICE(1), DTYPE(2)))                                 \
    X(ARRAY, copy, "t", fy_copy(TENSOR(0)))                                                       \
    X(ARRAY, where, "ttt", fy_where(TENSOR(0), TENSOR(1), TENSOR(2)))                             \
    X(ARRAY, clip, "ttt", fy_clip(TENSOR(0), TENSOR(1), TENSOR(2)))                               \
    WITH_DIMS(X, reshape)                                                                         \
    WITH_DIMS(X, permute_dims)                                                                    \
    WITH_DIMS(X, broadcast_to)                                                                    \
    WITH_DIMS(X, expand_dims)                                                                     \
    WITH_DIMS(X, tile)                                                                            \
    X(ARRAY, squeeze, "tx", fy_squeeze(TENSOR(0), DIMS(1)))                                       \
    X(ARRAY, flip, "tx", fy_flip(TENSOR(0), DIMS(1)))                                             \
    X(ARRAY, moveaxis, "tdd", fy_moveaxis(TENSOR(0), DIMS(1), DIMS(2)))                           \
    X(ARRAY, concat, "la", fy_concat(LIST(0), INT(1)))                                            \
    X(ARRAY, stack, "la", fy_stack(LIST(0), INT(1)))                                              \
    X(ARRAY, repeat, "tha", fy_repeat(TENSOR(0), TENSOR(1), INT(2)))                              \
    X(ARRAY, roll, "tdx", fy_roll(TENSOR(0), DIMS(1), DIMS(2)))                                   \
    X(ARRAY, tril, "tc", fy_tril(TENSOR(0), INTEGER(1)))                                          \
    X(ARRAY, triu, "tc", fy_triu(TENSOR(0), INTEGER(1)))                                          \
    X(ARRAY, pad, "tdda", fy_pad(TENSOR(0), DIMS(1), DIMS(2), (fy_pad_mode)INT(3)))               \
    X(ARRAY, pad_constant, "tdde", fy_pad_constant(TENSOR(0), DIMS(1), DIMS(2), TENSOR(3)))       \
    X(ARRAY, take, "thaa", fy_take(TENSOR(0), TENSOR(1), INT(2), MODE(3)))                        \
    X(ARRAY, take_along_axis, "thaa", fy_take_along_axis(TENSOR(0), TENSOR(1), INT(2), MODE(3)))  \
    X(STATUS, put, "wheaa", fy_put(TENSOR(0), TENSOR(1), TENSOR(2), INT(3), MODE(4)))             \
    X(STATUS, put_along_axis, "wheaa",                                                            \
      fy_put_along_axis(TENSOR(0), TENSOR(1), TENSOR(2), INT(3), MODE(4)))                        \
    X(STATUS, scatter_add, "wdHea",                                                               \
      fy_scatter_add(TENSOR(0), DIMS(1), LIST(2), TENSOR(3), MODE(4)))                            \
    REDUCTION(X, sum)                                                                             \
    REDUCTION(X, prod)                                                                            \
    REDUCTION(X, min)                                                                             \
    REDUCTION(X, max)                                                                             \
    REDUCTION(X, argmin)                                                                          \
    REDUCTION(X, argmax)                                                                          \
    REDUCTION(X, mean)                                                                            \
    REDUCTION(X, any)                                                                             \
    REDUCTION(X, all)                                                                             \
    REDUCTION(X, count_nonzero)                                                                   \
    REDUCTION(X, logsumexp)                                                                       \
    X(ARRAY, var, "txfb", fy_var(TENSOR(0), DIMS(1), REAL(2), FLAG(3)))                           \
    X(ARRAY, std, "txfb", fy_std(TENSOR(0), DIMS(1), REAL(2), FLAG(3)))                           \
    X(ARRAY, softmax, "ta", fy_softmax(TENSOR(0), INT(1)))                                        \
    X(ARRAY, log_softmax, "ta", fy_log_softmax(TENSOR(0), INT(1)))                                \
    ALONG_AXIS(X, cumulative_sum)                                                                 \
    ALONG_AXIS(X, cumulative_prod)                                                                \
    ALONG_AXIS(X, sort)                                                                           \
    ALONG_AXIS(X, argsort)                                                                        \
    X(ARRAY, diff, "tiaoo",                                                                       \
      fy_diff(TENSOR(0), INTEGER(1), INT(2), OPTIONS(fy_diff_options, GIVEN(3), GIVEN(4))))       \
    X(ARRAY, searchsorted, "ttob",                                                                \
      fy_searchsorted(TENSOR(0), TENSOR(1), OPTIONS(fy_searchsorted_options, GIVEN(2), FLAG(3)))) \
    X(ARRAY, isin, "ttb", fy_isin(TENSOR(0), TENSOR(1), FLAG(2)))                                 \
    X(ARRAY, nonzero, "t", fy_nonzero(TENSOR(0)))                                                 \
    X(ARRAY, flatnonzero, "t", fy_flatnonzero(TENSOR(0)))                                         \
    X(ARRAY, unique_values, "t", fy_unique_values(TENSOR(0)))                                     \
    X(ARRAY, histogram_by_edges, "tt", fy_histogram_by_edges(TENSOR(0), TENSOR(1)))               \
    X(ARRAY, matmul, "ttb",                                                                       \
      fy_matmul_with(TENSOR(0), TENSOR(1), OPTIONS(fy_matmul_options, FLAG(2))))                  \
    X(ARRAY, tensordot, "ttdd", fy_tensordot(TENSOR(0), TENSOR(1), DIMS(2), DIMS(3)))             \
    X(ARRAY, vecdot, "tta", fy_vecdot(TENSOR(0), TENSOR(1), INT(2)))                              \
    X(PAIR, unique_counts, "t", fy_unique_counts(TENSOR(0), &results[0], &results[1]))            \
    X(PAIR, unique_inverse, "t", fy_unique_inverse(TENSOR(0), &results[0], &results[1]))          \
    X(FOUR, unique_all, "t",                                                                      \
      fy_unique_all(TENSOR(0), &results[0], &results[1], &results[2], &results[3]))               \
    X(PAIR, top_k, "tiab",                                                                        \
      fy_top_k(TENSOR(0), INTEGER(1), INT(2), FLAG(3), &results[0], &results[1]))                 \
    X(PAIR, histogram, "tibff",                                                                   \
      fy_histogram(TENSOR(0), INTEGER(1), FLAG(2) ? (double[]){REAL(3), REAL(4)} : NULL,          \
                   &results[0], &results[1]))                                                     \
    X(ONE_EACH, broadcast_arrays, "l", fy_broadcast_arrays(LIST(0), results))                     \
    X(ONE_EACH, meshgrid, "la", fy_meshgrid(LIST(0), (fy_grid_order)INT(1), results))             \
    X(DTYPE, result_type, "l", fy_result_type(LIST(0), &dtype))                                   \
    X(DTYPE, default_float, "", dtype = fy_default_float(), FY_OK)                                \
    X(STATUS, set_default_float, "y", fy_set_default_float(DTYPE(0)))                             \
    X(BOOL, can_cast, "yy", fy_can_cast(DTYPE(0), DTYPE(1)))                                      \
    X(BOOL, isdtype, "ya", fy_isdtype(DTYPE(0), (unsigned)INT(1)))

#define RETURN_FOUR(expression) RETURN_ARRAYS(4, expression)
#define RETURN_ONE_EACH(expression)                               \
    fy_tensor **results = calloc(LENGTH(0) + 1, sizeof *results); \
    return end_with_list(&call, results ? (expression) : FY_OK, results)
#define RETURN_DTYPE(expression) \
    fy_dtype dtype;              \
    return end_call(&call, (expression) == FY_OK) ? Py_NewRef(hooks.dtypes[dtype]) : NULL

static PyObject *end_with_list(library_call *call, fy_status status, fy_tensor **results) {
    PyObject *tuple = NULL;
    if (end_call(call, status == FY_OK))
        tuple = results ? arrays_from(call->values[0].list.count, results) : PyErr_NoMemory();
    free(results);
    return tuple;
}

OPERATIONS(DEFINE_ROW)

BINDING(broadcast_shapes) {
    BEGIN_CALL("dd");
    fy_dims shape;
    fy_status status = fy_broadcast_shapes(DIMS(0), DIMS(1), &shape);
    return end_call(&call, status == FY_OK) ? tuple_from_dims(shape) : NULL;
}

BINDING(finfo) {
    BEGIN_CALL("y");
    fy_float_limits limits = {sizeof limits};
    if (!end_call(&call, fy_finfo(DTYPE(0), &limits) == FY_OK))
        return NULL;
    return Py_BuildValue("iddddO", limits.bits, limits.eps, limits.max, limits.min,
                         limits.smallest_normal, hooks.dtypes[limits.dtype]);
}

BINDING(iinfo) {
    BEGIN_CALL("y");
    fy_integer_limits limits = {sizeof limits};
    if (!end_call(&call, fy_iinfo(DTYPE(0), &limits) == FY_OK))
        return NULL;
    return Py_BuildValue("iKLO", limits.bits, limits.max, limits.min, hooks.dtypes[limits.dtype]);
}

PyMethodDef operation_functions[] = {OPERATIONS(ROW_ENTRY) ENTRY(broadcast_shapes) ENTRY(finfo)
                                         ENTRY(iinfo){NULL}};
