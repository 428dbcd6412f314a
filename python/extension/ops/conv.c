/* Convolution and pooling. */
#include "binding.h"

#define CONVOLUTION(X, name)                                                                     \
    X(ARRAY, name, "ttodddibb",                                                                  \
      "x, weights, bias, stride, padding, dilation, groups, same, low_memory, /",                \
      fy_##name(TENSOR(0), TENSOR(1),                                                            \
                &(fy_conv_options){sizeof(fy_conv_options), GIVEN(2), DIMS(3), DIMS(4), DIMS(5), \
                                   INTEGER(6), FLAG(7), FLAG(8)}))
#define POOLING(X, name)                                                                        \
    X(ARRAY, name, "tddddbb",                                                                   \
      "x, window, stride, padding, dilation, ceil_mode, exclude_padding, /",                    \
      fy_##name(TENSOR(0), DIMS(1),                                                             \
                &(fy_pool_options){sizeof(fy_pool_options), DIMS(2), DIMS(3), DIMS(4), FLAG(5), \
                                   FLAG(6)}))

#define FUNCTIONS(X)       \
    CONVOLUTION(X, conv1d) \
    CONVOLUTION(X, conv2d) \
    POOLING(X, max_pool1d) \
    POOLING(X, max_pool2d) \
    POOLING(X, avg_pool1d) \
    POOLING(X, avg_pool2d)

FUNCTIONS(DEFINE_ROW)

BINDING(conv_provider) {
    BEGIN_CALL("v");
    const char *name = fy_conv_provider(DEVICE(0));
    return end_call(&call, name != NULL) ? PyUnicode_FromString(name) : NULL;
}

PyMethodDef conv_functions[] = {FUNCTIONS(ROW_ENTRY) ENTRY(conv_provider, "device, /"){NULL}};
