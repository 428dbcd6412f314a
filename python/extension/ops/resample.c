/* Resizing, warping and sampling images. */
#include "binding.h"

/* The options that a spline's functions end with, from argument `n` on. */
#define SPLINE_LETTERS "abbbfy"
#define SPLINE_PARAMETERS "border, ends_at_centres, is_filtered, channels_last, constant, dtype, /"
#define SPLINE_OPTIONS(n)                                                                      \
    OPTIONS(fy_spline_options, (fy_border)INT(n), FLAG((n) + 1), FLAG((n) + 2), FLAG((n) + 3), \
            REAL((n) + 4), .dtype = DTYPE((n) + 5))

/* `numbers` are doubles: the matrix, and then the origin. */
static fy_tensor *warp_affine(const fy_tensor *x, const char *numbers, fy_dims lengths, int order,
                              fy_spline_options *options) {
    double matrix[3 * 4];
    const size_t axes = lengths.count <= 3 ? (size_t)lengths.count : 0;
    const size_t bytes = axes * (axes + 1) * sizeof(double);
    memcpy(matrix, numbers, bytes);
    memcpy(options->origin, numbers + bytes, axes * sizeof(double));
    return fy_warp_affine(x, matrix, lengths, order, options);
}

BINDING(warp_affine) {
    BEGIN_CALL("tBda" SPLINE_LETTERS);
    const Py_ssize_t axes = (Py_ssize_t)DIMS(2).count;
    /* The size of a bytes object never changes, so reading it needs no GIL. */
    if (Py_SIZE(objects[1]) != axes * (axes + 2) * (Py_ssize_t)sizeof(double)) {
        end_call(&call, true);
        return PyErr_Format(PyExc_ValueError, "warp_affine: the numbers do not suit %zd axes",
                            axes);
    }
    RETURN_ARRAY(warp_affine(TENSOR(0), TEXT(1), DIMS(2), INT(3), SPLINE_OPTIONS(4)));
}

#define FUNCTIONS(X)                                                                               \
    X(ARRAY, resize_image, "tdabby", "x, lengths, method, channels_last, align_corners, dtype, /", \
      fy_resize(TENSOR(0), DIMS(1),                                                                \
                OPTIONS(fy_resize_options, (fy_resize_method)INT(2), FLAG(3), FLAG(4), DTYPE(5)))) \
    X(ARRAY, spline_filter, "tua" SPLINE_LETTERS, "x, axes, order, " SPLINE_PARAMETERS,            \
      fy_spline_filter(TENSOR(0), (size_t)NATURAL(1), INT(2), SPLINE_OPTIONS(3)))                  \
    X(ARRAY, sample_image, "tta" SPLINE_LETTERS, "x, positions, order, " SPLINE_PARAMETERS,        \
      fy_sample(TENSOR(0), TENSOR(1), INT(2), SPLINE_OPTIONS(3)))

FUNCTIONS(DEFINE_ROW)

PyMethodDef resample_functions[] = {FUNCTIONS(ROW_ENTRY) ENTRY(
    warp_affine, "x, numbers, lengths, order, " SPLINE_PARAMETERS){NULL}};
