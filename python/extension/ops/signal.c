/* Convolution of any rank, recursive filters and short-time transforms. */
#include "binding.h"

#define SHORT_TIME(X, name)                                         \
    X(ARRAY, name, "ttiib", "x, window, hop, points, two_sided, /", \
      fy_##name(TENSOR(0), TENSOR(1), INTEGER(2), OPTIONS(fy_stft_options, INTEGER(3), FLAG(4))))

#define FUNCTIONS(X)                                                                \
    X(ARRAY, convolve, "ttaax", "a, b, mode, method, axes, /",                      \
      fy_convolve(TENSOR(0), TENSOR(1),                                             \
                  OPTIONS(fy_convolve_options, (fy_convolve_mode)INT(2),            \
                          (fy_convolve_method)INT(3), DIMS(4))))                    \
    X(PAIR, lfilter, "tttao", "b, a, x, axis, initial, /",                          \
      fy_lfilter(TENSOR(0), TENSOR(1), TENSOR(2), INT(3), &results[0], &results[1], \
                 OPTIONS(fy_lfilter_options, GIVEN(4))))                            \
    X(PAIR, sosfilt, "ttao", "sections, x, axis, initial, /",                       \
      fy_sosfilt(TENSOR(0), TENSOR(1), INT(2), &results[0], &results[1],            \
                 OPTIONS(fy_lfilter_options, GIVEN(3))))                            \
    SHORT_TIME(X, stft)                                                             \
    SHORT_TIME(X, istft)

FUNCTIONS(DEFINE_ROW)

BINDING(convolve_choice) {
    BEGIN_CALL("tta");
    fy_convolve_method method;
    fy_status status = fy_convolve_choice(TENSOR(0), TENSOR(1), &method,
                                          OPTIONS(fy_convolve_options, (fy_convolve_mode)INT(2)));
    return end_call(&call, status == FY_OK) ? PyLong_FromLong(method) : NULL;
}

PyMethodDef signal_functions[] = {FUNCTIONS(ROW_ENTRY)
                                      ENTRY(convolve_choice, "a, b, mode, /"){NULL}};
