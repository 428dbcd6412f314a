/* The two products of attention on a CPU, for a quad of rows and a block of keys, as tiles of sums
 * in vector registers. Scores lie as [key][row]. Keys and values are widened as they are loaded. */
#include "compiler.h"
#include "matmul/registers.h"
#include "matmul/widen.h"

#ifndef FY_ATTENTION_QUADS_H
#define FY_ATTENTION_QUADS_H

#ifdef FY_OPENCL
#define CONTRACT_HERE _Pragma("OPENCL FP_CONTRACT ON")
#elif defined(__clang__)
#define CONTRACT_HERE _Pragma("STDC FP_CONTRACT ON")
#else
#define CONTRACT_HERE
#endif

/* These loops are rare or have their vectors already, and a driver would take long over them. */
#ifdef __clang__
#define AS_WRITTEN _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define AS_WRITTEN
#endif

/* To private memory. */
#ifdef FY_OPENCL
#define SPILL_VECTOR(to, value) FY_JOIN(vstore, LANES)(value, 0, to)
#else
#define SPILL_VECTOR(to, value) FY_NAME(store_vector)(to, value)
#endif

#define QUAD 4
#define TILE_KEYS 3
#define CACHE_LINE 64
#define BYTES_OF(format) ((format) == ATTENTION_PLAIN ? FY_BITS / 8 : 2)

/* Calls the function with the format as a constant, after its other arguments. */
#define WITH_FORMAT(format, function, a, b, c, d, e)                                         \
    (FY_BITS == 64 || (format) == ATTENTION_PLAIN ? function(a, b, c, d, e, ATTENTION_PLAIN) \
     : (format) == ATTENTION_F16                  ? function(a, b, c, d, e, ATTENTION_F16)   \
                                                  : function(a, b, c, d, e, ATTENTION_BF16))

/* The first quad to take a block finds it cold. It asks for the values while it scores, and for the
 * next block's keys while it weighs. */
typedef struct {
    const FY_GLOBAL char *keys;
    const FY_GLOBAL char *values;
    int64_t key_stride; /* in bytes */
    int64_t value_stride;
    int64_t cold_key_bytes; /* of a row; 0 for the other quads */
    int64_t cold_value_bytes;
    int count;
    int rows; /* of the quad that are in the tile */
} attention_block;

#endif

FY_FUNCTION VECTOR FY_NAME(load_stored)(const FY_GLOBAL void *from, int64_t at, int format) {
    if (FY_BITS == 64 || format == ATTENTION_PLAIN)
        return FY_NAME(load_vector)((const FY_GLOBAL T *)from + at);
#if FY_BITS == 32 && LANES == WIDE
    return load_widened((const FY_GLOBAL uint8_t *)from, at,
                        format == ATTENTION_F16 ? GEMM_F16 : GEMM_BF16, 1);
#else
    union {
        T lanes[LANES];
        VECTOR vector;
    } widened;
    for (int i = 0; i < LANES; i++)
        widened.lanes[i] = FY_NAME(read_stored)(from, at + i, format);
    return widened.vector;
#endif
}

/* The sums of neighbouring lanes, of `a` and then of `b`, within each four lanes. */
FY_FUNCTION VECTOR FY_NAME(fold_lanes)(VECTOR a, VECTOR b) {
#if defined(FY_OPENCL) && LANES == 8
    return (VECTOR)(a.s02, b.s02, a.s46, b.s46) + (VECTOR)(a.s13, b.s13, a.s57, b.s57);
#elif defined(FY_OPENCL)
    return (VECTOR)(a.even, b.even) + (VECTOR)(a.odd, b.odd);
#elif LANES == 8
    return (VECTOR){a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]} +
           (VECTOR){a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]};
#elif LANES == 4
    return (VECTOR){a[0], a[2], b[0], b[2]} + (VECTOR){a[1], a[3], b[1], b[3]};
#elif LANES == 2
    return (VECTOR){a[0], b[0]} + (VECTOR){a[1], b[1]};
#else
    return a + b;
#endif
}

/* The totals of a quad's vectors. */
FY_FUNCTION void FY_NAME(store_totals)(T *to, const VECTOR *sums) {
#if LANES == 8
    VECTOR folded = FY_NAME(fold_lanes)(FY_NAME(fold_lanes)(sums[0], sums[1]),
                                        FY_NAME(fold_lanes)(sums[2], sums[3]));
#ifdef FY_OPENCL
    vstore4(folded.lo + folded.hi, 0, to);
#else
    folded += (VECTOR){folded[4], folded[5], folded[6], folded[7],
                       folded[0], folded[1], folded[2], folded[3]};
    memcpy(to, &folded, QUAD * sizeof(T));
#endif
#elif LANES == 4
    SPILL_VECTOR(to, FY_NAME(fold_lanes)(FY_NAME(fold_lanes)(sums[0], sums[1]),
                                         FY_NAME(fold_lanes)(sums[2], sums[3])));
#elif LANES == 2
    SPILL_VECTOR(to, FY_NAME(fold_lanes)(sums[0], sums[1]));
    SPILL_VECTOR(to + 2, FY_NAME(fold_lanes)(sums[2], sums[3]));
#else
    memcpy(to, sums, QUAD * sizeof(T));
#endif
}

/* Dot products over the whole vectors of a row. A short tile repeats its last key. */
FY_FUNCTION void FY_NAME(score_tiles)(const attention_arguments *s, const attention_block *block,
                                      const FY_GLOBAL T *queries, const attention_row *rows,
                                      T *scores, int format) {
    CONTRACT_HERE
    const attention_block b = *block;
    const int64_t width = s->width;
    for (int key = 0; key < b.count; key += TILE_KEYS) {
        VECTOR sums[TILE_KEYS][QUAD];
        const FY_GLOBAL char *keys[TILE_KEYS];
        FY_UNROLL for (int j = 0; j < TILE_KEYS; j++) {
            keys[j] = b.keys + FY_MIN(key + j, b.count - 1) * b.key_stride;
            FY_UNROLL for (int i = 0; i < QUAD; i++) sums[j][i] = ZERO_VECTOR;
        }
        AS_WRITTEN for (int64_t line = 0; line < b.cold_value_bytes; line += CACHE_LINE) {
            FY_UNROLL for (int j = 0; j < TILE_KEYS; j++) {
                fy_prefetch(b.values, (key + j) * b.value_stride + line);
            }
        }
        AS_WRITTEN for (int64_t at = 0; at + LANES <= width; at += LANES) {
            VECTOR lines[TILE_KEYS];
            FY_UNROLL for (int j = 0; j < TILE_KEYS; j++) {
                lines[j] = FY_NAME(load_stored)(keys[j], at, format);
            }
            FY_UNROLL for (int i = 0; i < QUAD; i++) {
                VECTOR query = FY_NAME(load_vector)(queries + rows[i].query + at);
                FY_UNROLL for (int j = 0; j < TILE_KEYS; j++) sums[j][i] += query * lines[j];
            }
        }
        FY_UNROLL for (int j = 0; j < TILE_KEYS; j++) {
            FY_NAME(store_totals)(scores + (key + j) * QUAD, sums[j]);
        }
    }
}

/* Before they are scaled. */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void
FY_NAME(score_keys)(const attention_arguments *s, const attention_block *b,
                    const FY_GLOBAL T *queries, const attention_row *rows, T *FY_RESTRICT scores) {
    WITH_FORMAT(KEY_FORMAT, FY_NAME(score_tiles), s, b, queries, rows, scores);
    AS_WRITTEN for (int64_t at = s->width - s->width % LANES; at < s->width; at++) {
        AS_WRITTEN for (int key = 0; key < b->count; key++) {
            T element = FY_NAME(read_stored)(b->keys + key * b->key_stride, at, KEY_FORMAT);
            for (int i = 0; i < QUAD; i++)
                scores[key * QUAD + i] += queries[rows[i].query + at] * element;
        }
    }
}

/* A tile is two vectors wide, or repeats the only one that is left. */
FY_FUNCTION void FY_NAME(weigh_tiles)(const attention_block *block, const T *weights, int64_t width,
                                      const T *decays, FY_GLOBAL T *const *out, int format) {
    CONTRACT_HERE
    const attention_block b = *block;
    int64_t ahead = b.count * b.key_stride;
    int64_t line = 0;
    for (int64_t column = 0; column + LANES <= width; column += 2 * LANES) {
        const int second = column + 2 * LANES <= width ? LANES : 0;
        VECTOR sums[QUAD][2];
        FY_UNROLL for (int i = 0; i < QUAD; i++) sums[i][0] = sums[i][1] = ZERO_VECTOR;
        const FY_GLOBAL char *values = b.values + column * BYTES_OF(format);
        AS_WRITTEN for (int64_t key = 0; key < b.count; key++) {
            VECTOR left = FY_NAME(load_stored)(values + key * b.value_stride, 0, format);
            VECTOR right = FY_NAME(load_stored)(values + key * b.value_stride, second, format);
            if (b.cold_key_bytes) {
                fy_prefetch(b.keys, ahead + line);
                line += 2 * LANES * BYTES_OF(format);
                ahead += line >= b.cold_key_bytes ? b.key_stride : 0;
                line = line >= b.cold_key_bytes ? 0 : line;
            }
            FY_UNROLL for (int i = 0; i < QUAD; i++) {
                sums[i][0] += weights[key * QUAD + i] * left;
                sums[i][1] += weights[key * QUAD + i] * right;
            }
        }
        FY_UNROLL for (int i = 0; i < QUAD; i++) {
            if (i >= b.rows)
                continue;
            FY_GLOBAL T *to = out[i] + column;
            VECTOR right = sums[i][1] + decays[i] * FY_NAME(load_vector)(to + second);
            FY_NAME(store_vector)(to, sums[i][0] + decays[i] * FY_NAME(load_vector)(to));
            FY_NAME(store_vector)(to + second, right);
        }
    }
}

/* out = decay * out + weights @ values. If `hidden` is given, it
 * marks the weights whose values must stay out of the sums. */
FY_SLOW_FUNCTION ONE_CONTRACTED_VERSION void
FY_NAME(weigh_values)(const attention_arguments *s, const attention_block *b, const T *weights,
                      const char *hidden, const T *decays, FY_GLOBAL T *const *out) {
    const int64_t whole = hidden ? 0 : s->value_width - s->value_width % LANES;
    WITH_FORMAT(VALUE_FORMAT, FY_NAME(weigh_tiles), b, weights, whole, decays, out);
    AS_WRITTEN for (int64_t column = whole; column < s->value_width; column++) {
        T sums[QUAD] = {0};
        AS_WRITTEN for (int key = 0; key < b->count; key++) {
            T value = FY_NAME(read_stored)(b->values + key * b->value_stride, column, VALUE_FORMAT);
            for (int i = 0; i < QUAD; i++)
                sums[i] += hidden && hidden[key * QUAD + i] ? 0 : weights[key * QUAD + i] * value;
        }
        AS_WRITTEN for (int i = 0; i < b->rows; i++) {
            out[i][column] = sums[i] + decays[i] * out[i][column];
        }
    }
}
