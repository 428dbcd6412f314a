/* Layers of neural networks, for real numbers. Operands are promoted to one type, in which bools
 * and integers alone give the default float. f16 and bf16 are computed in f32 and rounded once. No
 * call waits for the device, and normalisations and activations fuse as elementwise calls do. */
#ifndef FERRY_NN_H
#define FERRY_NN_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

typedef struct fy_normalization_options {
    size_t size;
    /* The result is multiplied by the first, and the second is added. Both broadcast to it. */
    fy_optional weight FY_OR_ZERO;
    fy_optional bias FY_OR_ZERO;
    /* Is added under the root. 0 means 1e-5, and a subnormal number means none. */
    double epsilon FY_OR_ZERO;
} fy_normalization_options;

/* x / sqrt(mean(x^2) + epsilon) along the last axis. The squares need not fit the type. */
FY_API fy_tensor *fy_rms_norm(const fy_tensor *x, const fy_normalization_options *options);

/* The same of x - mean(x), which stays accurate however large the mean is. */
FY_API fy_tensor *fy_layer_norm(const fy_tensor *x, const fy_normalization_options *options);

typedef struct fy_gelu_options {
    size_t size;
    /* Takes the probability to be (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2. */
    bool approximate FY_OR_ZERO;
} fy_gelu_options;

/* x times the probability that a standard normal number is below it, and x times its sigmoid. Both
 * keep their relative accuracy in the negative tail, and are -0 at -inf. */
FY_API fy_tensor *fy_gelu(const fy_tensor *x, const fy_gelu_options *options);
FY_API fy_tensor *fy_silu(const fy_tensor *x);

typedef struct fy_rotary_options {
    size_t size;
    /* Rows lie at start, start + 1, and so on. If `positions` is given, they lie at `start` plus
     * those: integers that broadcast to the shape of `x` without its last axis. */
    int64_t start FY_OR_ZERO;
    fy_optional positions FY_OR_ZERO;
    /* Pair i turns by base^(-2 i / width) radians a position; 0 means 10000. Or else by element i
     * of `frequencies`, a vector that has one for each pair. */
    double base FY_OR_ZERO;
    fy_optional frequencies FY_OR_ZERO;
    /* How many leading elements of a row turn, which is an even number. The rest pass unchanged. 0
     * means two for each of `frequencies`, or else all. */
    int64_t width FY_OR_ZERO;
    /* Pairs elements 2 i and 2 i + 1, not i and i + width / 2. */
    bool interleaved FY_OR_ZERO;
} fy_rotary_options;

/* The rotary embedding of `x`, whose shape is (..., positions, elements) and whose type the result
 * has. Angles are reduced in 64-bit integers, so far positions are about as accurate as f64 would
 * make them, with or without fp64. */
FY_API fy_tensor *fy_rotary(const fy_tensor *x, const fy_rotary_options *options);

typedef struct fy_attention_options {
    size_t size;
    /* Broadcasts to (..., heads, queries, keys). Bools are true where a query sees a key. Floats
     * are added to the scaled scores, and -inf hides a key. */
    fy_optional mask FY_OR_ZERO;
    /* How many keys are in use, which is clipped to those that there are: integers that broadcast
     * to the axes before the heads. A recording can thus attend to a cache that grows. */
    fy_optional length FY_OR_ZERO;
    double scale FY_OR_ZERO; /* of the scores; 0 means 1 / sqrt(width) */
    /* The last query sees all the keys in use, and each one before it sees one fewer. */
    bool causal FY_OR_ZERO;
} fy_attention_options;

/* softmax(scale * queries @ keys^T) @ values, without ever storing the scores.
 *
 *     queries  (..., heads, queries, width)
 *     keys     (..., key heads, keys, width)
 *     values   (..., key heads, keys, value width)
 *     result   (..., heads, queries, value width)
 *
 * The leading axes broadcast, and a matrix is one head. Each key head serves heads / key heads
 * neighbouring heads. Keys and values in f32, f16 or bf16, as views of a cache are, are read where
 * they lie if each row is contiguous and the result is not f64. A GPU takes a width of at most
 * 16384.
 *
 * A key that a query does not see has no effect on it, even if it or its value is NaN. A query that
 * sees none gives zeros. The scores are scaled, and the sums of values divided, only at the end, so
 * either can overflow near the largest number. */
FY_API fy_tensor *fy_attention(const fy_tensor *queries, const fy_tensor *keys,
                               const fy_tensor *values, const fy_attention_options *options);

FY_END_DECLARATIONS

#endif
