/* Weights in few bits, and the product that reads them where they lie.
 *
 * Quantised values are a plain u8 tensor in the block layout of GGUF files. Each 32 neighbours
 * along the last axis make a block: an f16 scale, and a small integer for each value. So values of
 * shape (..., n) are (..., n / 32, 34) in FY_Q8_0 and (..., n / 32, 18) in FY_Q4_0, and the length
 * of the last axis tells which. Blocks are sliced, taken from, moved and saved like any tensor. */
#ifndef FERRY_QUANTIZE_H
#define FERRY_QUANTIZE_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

#define FY_BLOCK_VALUES 32

/* Each is the number of bits in a value. */
typedef enum fy_quantization {
    FY_Q4_0 = 4,
    FY_Q8_0 = 8
} fy_quantization;

/* The blocks that GGUF's reference gives for real values, whose last axis is a multiple of 32 long.
 *
 * If the largest magnitude in its block is m, a value comes back to within m / 220 from FY_Q8_0,
 * and m / 7.9 from FY_Q4_0, plus 4e-6 for the scale's underflow. No value of a block comes back
 * finite if one is NaN or infinite, or so large that the scale overflows f16: from 8.3e6 in FY_Q8_0
 * and 5.2e5 in FY_Q4_0. */
FY_API fy_tensor *fy_quantize(const fy_tensor *x, fy_quantization kind);

/* The values of blocks, in a real floating type. They are exact in f32. */
FY_API fy_tensor *fy_dequantize(const fy_tensor *blocks, fy_dtype dtype);

typedef struct fy_linear_options {
    size_t size;
    fy_optional bias FY_OR_ZERO; /* one value for each output */
    /* The result's type, as in fy_matmul_options. By default the operands' common type, the bias
     * included, in which blocks count as the type of a floating `x`, and otherwise as f32. */
    fy_dtype dtype FY_OR_ZERO;
} fy_linear_options;

/* x @ transpose(weights) + bias, for `x` of shape (..., inputs). The weights are (outputs, inputs)
 * in any type, or the blocks of such a matrix, which are u8 with three axes. It is
 * fy_matmul_with and fy_add, and so reads narrow weights where they lie.
 *
 * Blocks are summed in f32, or dequantised first for f64 and complex numbers. For up to 16 rows of
 * `x`, a processor may round each input by up to 1/32,000 of the largest magnitude among the 32
 * that meet one block. It does not where that is not finite, or not between about 1e-24 and 1e30.
 */
FY_API fy_tensor *fy_linear(const fy_tensor *x, const fy_tensor *weights,
                            const fy_linear_options *options);

FY_END_DECLARATIONS

#endif
