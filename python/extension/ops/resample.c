/* Resizing, warping and sampling images. */
#include "binding.h"

#define FUNCTIONS(X)                                                                               \
    X(ARRAY, resize_image, "tdabby", "x, lengths, method, channels_last, align_corners, dtype, /", \
      fy_resize(TENSOR(0), DIMS(1),                                                                \
                OPTIONS(fy_resize_options, (fy_resize_method)INT(2), FLAG(3), FLAG(4), DTYPE(5))))

FUNCTIONS(DEFINE_ROW)

PyMethodDef resample_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
