/* Layers of neural networks. */
#include "binding.h"

#define NORMALIZATION(X, name)                             \
    X(ARRAY, name, "!toof", "x, weight, bias, epsilon, /", \
      fy_##name(TENSOR(0), OPTIONS(fy_normalization_options, GIVEN(1), GIVEN(2), REAL(3))))

#define FUNCTIONS(X)                                                                              \
    NORMALIZATION(X, rms_norm)                                                                    \
    NORMALIZATION(X, layer_norm)                                                                  \
    X(ARRAY, gelu, "!tb", "x, approximate, /",                                                    \
      fy_gelu(TENSOR(0), OPTIONS(fy_gelu_options, FLAG(1))))                                      \
    X(ARRAY, silu, "!t", "x, /", fy_silu(TENSOR(0)))                                              \
    X(ARRAY, rotary, "!tiofoib", "x, start, positions, base, frequencies, width, interleaved, /", \
      fy_rotary(TENSOR(0), OPTIONS(fy_rotary_options, INTEGER(1), GIVEN(2), REAL(3), GIVEN(4),    \
                                   INTEGER(5), FLAG(6))))                                         \
    X(ARRAY, attention, "tttoofb", "queries, keys, values, mask, length, scale, causal, /",       \
      fy_attention(TENSOR(0), TENSOR(1), TENSOR(2),                                               \
                   OPTIONS(fy_attention_options, GIVEN(3), GIVEN(4), REAL(5), FLAG(6))))

FUNCTIONS(DEFINE_ROW)

PyMethodDef nn_functions[] = {FUNCTIONS(ROW_ENTRY){NULL}};
