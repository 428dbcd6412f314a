/* Convolution and pooling along one or two axes, with PyTorch's layouts and results.
 *
 * An input is (batch, channels, length) or (batch, channels, height, width). Without the batch
 * axis, the result has none either. In the options, a list has one value for each axis that the
 * window moves along, or one value for all of them; an empty list means the default. Lengths of
 * windows, strides, padding and dilation must be below 2^31. The work counts as queued at once,
 * though its launch may wait for the elementwise calls that follow, to share a kernel with them. */
#ifndef FERRY_CONV_H
#define FERRY_CONV_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

/* The most that a convolution with `low_memory` holds on the device beside its operands and its
 * result. */
#define FY_CONV_LOW_MEMORY_BYTES 16000000

typedef struct fy_conv_options {
    size_t size;
    fy_optional bias FY_OR_ZERO; /* one value for each output channel */
    fy_dims stride FY_OR_ZERO;   /* default 1 */
    fy_dims padding FY_OR_ZERO;  /* zeros before and after each axis; default 0 */
    fy_dims dilation FY_OR_ZERO; /* the distance between the filter's taps; default 1 */
    /* Cuts the channels into this many parts, each with filters of its own; 0 means 1. */
    int64_t groups FY_OR_ZERO;
    /* Pads so that the result is as large as the input; an odd zero goes after the axis. It needs
     * strides of 1 and no `padding`. */
    bool same_padding FY_OR_ZERO;
    /* Bounds the workspace at FY_CONV_LOW_MEMORY_BYTES, whatever that costs in time. Operands that
     * are pending are still evaluated, and those not of the result's type are converted. */
    bool low_memory FY_OR_ZERO;
} fy_conv_options;

/* The cross-correlation of `x` with filters of shape (output channels, channels / groups, length),
 * or (..., height, width). The operands, the bias included, are promoted to one type, which must be
 * real; integers and bools alone give the default float. f16 and bf16 are summed in f32 and rounded
 * once. The padded input must be at least as large as the dilated filter. */
FY_API fy_tensor *fy_conv1d(const fy_tensor *x, const fy_tensor *weights,
                            const fy_conv_options *options);
FY_API fy_tensor *fy_conv2d(const fy_tensor *x, const fy_tensor *weights,
                            const fy_conv_options *options);

/* What the device's large convolutions are offered to: "cuDNN" or "built-in". It may load the
 * library. */
FY_API const char *fy_conv_provider(fy_device *device);

typedef struct fy_pool_options {
    size_t size;
    fy_dims stride FY_OR_ZERO;  /* default: the window's size */
    fy_dims padding FY_OR_ZERO; /* before and after each axis, at most half the window; default 0 */
    fy_dims dilation FY_OR_ZERO; /* default 1 */
    /* Keeps a last window that runs past the padding, unless it begins after the input. */
    bool ceil_mode FY_OR_ZERO;
    /* An average divides by the number of input elements in its window, without the padding:
     * PyTorch's count_include_pad=False. A maximum ignores it. */
    bool exclude_padding FY_OR_ZERO;
} fy_pool_options;

/* The greatest element of each window, whose size is a list like those in the options. It is NaN if
 * any element is. Padding counts as the least value of the type, which is any but a complex one,
 * and is the result's too. */
FY_API fy_tensor *fy_max_pool1d(const fy_tensor *x, fy_dims window, const fy_pool_options *options);
FY_API fy_tensor *fy_max_pool2d(const fy_tensor *x, fy_dims window, const fy_pool_options *options);

/* The mean of each window. Padding counts as zeros; what `ceil_mode` adds beyond it is never
 * counted. f16 and bf16 are summed in f32 and rounded once. Integers and bools become the default
 * float. */
FY_API fy_tensor *fy_avg_pool1d(const fy_tensor *x, fy_dims window, const fy_pool_options *options);
FY_API fy_tensor *fy_avg_pool2d(const fy_tensor *x, fy_dims window, const fy_pool_options *options);

FY_END_DECLARATIONS

#endif
