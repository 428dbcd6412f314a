/* Views, joining, repeating and padding. */
#include "binding.h"

#define FUNCTIONS(X)                                                                        \
    X(VERSION, reshape, "!td", "x, shape, /", fy_reshape(TENSOR(0), DIMS(1)))               \
    X(VERSION, permute_dims, "!td", "x, axes, /", fy_permute_dims(TENSOR(0), DIMS(1)))      \
    X(VERSION, broadcast_to, "!td", "x, shape, /", fy_broadcast_to(TENSOR(0), DIMS(1)))     \
    X(VERSION, expand_dims, "!td", "x, axes, /", fy_expand_dims(TENSOR(0), DIMS(1)))        \
    X(VERSION, squeeze, "!tx", "x, axes, /", fy_squeeze(TENSOR(0), DIMS(1)))                \
    X(VERSION, flip, "!tx", "x, axes, /", fy_flip(TENSOR(0), DIMS(1)))                      \
    X(VERSION, moveaxis, "!tdd", "x, source, destination, /",                               \
      fy_moveaxis(TENSOR(0), DIMS(1), DIMS(2)))                                             \
    X(VERSION, as_strided, "!tddb", "x, shape, strides, read_only, /",                      \
      fy_as_strided(TENSOR(0), DIMS(1), DIMS(2), OPTIONS(fy_strided_options, FLAG(3))))     \
    X(BOOL, is_writable, "!t", "x, /", fy_is_writable(TENSOR(0)))                           \
    X(NATURAL, overlap_of, "!tt", "a, b, /", (uint64_t)fy_overlap_of(TENSOR(0), TENSOR(1))) \
    X(ARRAY, concat, "la", "arrays, axis, /", fy_concat(LIST(0), INT(1)))                   \
    X(ARRAY, stack, "la", "arrays, axis, /", fy_stack(LIST(0), INT(1)))                     \
    X(ARRAY, tile, "td", "x, repetitions, /", fy_tile(TENSOR(0), DIMS(1)))                  \
    X(ARRAY, repeat, "tha", "x, repeats, axis, /", fy_repeat(TENSOR(0), TENSOR(1), INT(2))) \
    X(ARRAY, roll, "tdx", "x, shifts, axes, /", fy_roll(TENSOR(0), DIMS(1), DIMS(2)))       \
    X(ARRAY, tril, "tc", "x, diagonal, /", fy_tril(TENSOR(0), INTEGER(1)))                  \
    X(ARRAY, triu, "tc", "x, diagonal, /", fy_triu(TENSOR(0), INTEGER(1)))                  \
    X(ARRAY, pad, "tdda", "x, before, after, mode, /",                                      \
      fy_pad(TENSOR(0), DIMS(1), DIMS(2), (fy_pad_mode)INT(3)))                             \
    X(ARRAY, pad_constant, "tdde", "x, before, after, value, /",                            \
      fy_pad_constant(TENSOR(0), DIMS(1), DIMS(2), TENSOR(3)))                              \
    X(ARRAY, diff, "tiaoo", "x, n, axis, prepend, append, /",                               \
      fy_diff(TENSOR(0), INTEGER(1), INT(2), OPTIONS(fy_diff_options, GIVEN(3), GIVEN(4)))) \
    X(ONE_EACH, broadcast_arrays, "l", "arrays, /", fy_broadcast_arrays(LIST(0), results))  \
    X(ONE_EACH, meshgrid, "la", "arrays, order, /",                                         \
      fy_meshgrid(LIST(0), (fy_grid_order)INT(1), results))

#define RETURN_ONE_EACH(expression)                               \
    fy_tensor **results = calloc(LENGTH(0) + 1, sizeof *results); \
    return end_with_list(&call, results ? (expression) : FY_OK, results)

static PyObject *end_with_list(library_call *call, fy_status status, fy_tensor **results) {
    if (!results) {
        end_call(call, true);
        return PyErr_NoMemory();
    }
    PyObject *tuple = end_with_arrays(call, status, call->values[0].list.count, results);
    free(results);
    return tuple;
}

FUNCTIONS(DEFINE_ROW)

BINDING(broadcast_shapes) {
    BEGIN_CALL("dd");
    fy_dims shape;
    fy_status status = fy_broadcast_shapes(DIMS(0), DIMS(1), &shape);
    return end_call(&call, status == FY_OK) ? tuple_from_dims(shape) : NULL;
}

#define OTHER_ENTRIES ENTRY(broadcast_shapes, "first, second, /")

PyMethodDef shape_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
