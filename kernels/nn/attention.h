/* What both shapes of attention share: tasks, masks and weights.
 *
 * A row's state, after some of its keys, is its greatest score, the total of exp(score - greatest),
 * and the sums of the values with those weights. */
#include "math/precision.h"
#include "nn/arguments.h"

#ifndef FY_ATTENTION_H
#define FY_ATTENTION_H

/* A driver is told the formats, and compiles only those. */
#ifndef KEY_FORMAT
#define KEY_FORMAT s->key_format
#define VALUE_FORMAT s->value_format
#define MASK_FORMAT s->mask_format
#endif

/* The score of a key that is not seen. No greatest score is below the second, so the two never
 * subtract to NaN. */
#define HIDDEN ((T)fy_f32_of_bits(0xff800000u))
#define LEAST_SCORE FY_PICK(-0x1.fffffep127, -0x1.fffffffffffffp1023)

typedef struct {
    int64_t batch;
    int64_t key_head;
    int64_t first_row;
    int64_t rows;
    int64_t chunk;
    int64_t part;
    int64_t length; /* the keys in use */
    int64_t begin;  /* of its own keys, which may be none */
    int64_t end;
    int64_t keys; /* where the first of its head lies */
    int64_t values;
} attention_task;

FY_FUNCTION int64_t end_of_keys(const attention_arguments *s, int64_t length, int64_t query) {
    return s->causal ? length - s->query_count + query + 1 : length;
}

/* The last tiles come first, as a causal mask makes them the longest. Parts are equal shares of the
 * keys that are in use, in whole blocks. */
FY_FUNCTION attention_task find_task(const attention_arguments *s, int64_t index, int block,
                                     const FY_GLOBAL int64_t *lengths) {
    attention_task t;
    t.chunk = index % s->chunks;
    index /= s->chunks;
    t.first_row = (s->tiles - 1 - index % s->tiles) * s->tile_rows;
    index /= s->tiles;
    t.part = index % s->parts;
    index /= s->parts;
    t.key_head = index % s->key_heads;
    t.batch = index / s->key_heads;
    t.rows = FY_MIN(s->tile_rows, s->query_count * s->sharers - t.first_row);
    t.length = s->has_lengths ? lengths[t.batch * s->length_stride] : s->key_count;
    t.length = FY_MAX(0, FY_MIN(t.length, s->key_count));
    int64_t end = end_of_keys(s, t.length, (t.first_row + t.rows - 1) / s->sharers);
    end = FY_MAX(s->first_key, FY_MIN(end, s->end_key));
    int64_t span = (end - s->first_key + s->parts * block - 1) / (s->parts * block) * block;
    t.begin = s->first_key + t.part * span;
    t.end = FY_MIN(end, t.begin + span);
    t.keys = t.batch * s->keys.batch + t.key_head * s->keys.head;
    t.values = t.batch * s->values.batch + t.key_head * s->values.head + t.chunk * s->chunk_columns;
    return t;
}

/* The sums come first, then the greatest score and the total. */
FY_FUNCTION int64_t place_of_state(const attention_arguments *s, int64_t result_row, int64_t chunk,
                                   int64_t part) {
    return ((result_row * s->chunks + chunk) * s->parts + part) * (s->chunk_columns + 2);
}

/* A row beyond the tile repeats the last. */
FY_FUNCTION attention_row find_row(const attention_arguments *s, const attention_task *t,
                                   int64_t row) {
    row = t->first_row + FY_MIN(row, t->rows - 1);
    int64_t query = row / s->sharers;
    int64_t head = t->key_head * s->sharers + row % s->sharers;
    int64_t result_row = (t->batch * s->key_heads * s->sharers + head) * s->query_count + query;
    attention_row r;
    r.query = t->batch * s->queries.batch + head * s->queries.head + query * s->queries.row;
    r.mask = t->batch * s->mask.batch + head * s->mask.head + query * s->mask.row;
    r.out = t->batch * s->out_stride + (head * s->query_count + query) * s->value_width +
            t->chunk * s->chunk_columns;
    r.state = place_of_state(s, result_row, t->chunk, t->part);
    r.end = FY_MIN(t->end, end_of_keys(s, t->length, query));
    return r;
}

#endif

FY_FUNCTION T FY_NAME(scale_of)(const attention_arguments *s) {
    return FY_NAME_OF_BITS((U)s->scale_bits);
}

FY_FUNCTION T FY_NAME(read_stored)(const FY_GLOBAL void *from, int64_t at, int format) {
#if FY_BITS == 32
    if (format == ATTENTION_F16)
        return fy_widen_f16(((const FY_GLOBAL uint16_t *)from)[at]);
    if (format == ATTENTION_BF16)
        return fy_widen_bf16(((const FY_GLOBAL uint16_t *)from)[at]);
#else
    (void)format;
#endif
    return ((const FY_GLOBAL T *)from)[at];
}

/* The score once the mask has had its say. */
FY_FUNCTION T FY_NAME(masked)(const FY_GLOBAL void *mask, int64_t at, int format, T score) {
    if (format == ATTENTION_ABSENT)
        return score;
    if (format == ATTENTION_BOOL)
        return ((const FY_GLOBAL uint8_t *)mask)[at] ? score : HIDDEN;
    T bias = FY_NAME(read_stored)(mask, at, format);
    return bias == HIDDEN ? HIDDEN : score + bias;
}

/* exp(gap) for a gap of at most 0, but 0 for a subnormal, which would slow a CPU. */
FY_FUNCTION T FY_NAME(weight_of)(T gap) {
    T rounder = FY_ROUNDER + FY_EXPONENT_BIAS;
    T rounded = FY_MAD(gap, FY_LOG2_E, rounder);
    T power = FY_NAME_OF_BITS(FY_NAME(fy_bits_of)(rounded) << FY_FRACTION_BITS);
    T weight =
        FY_MAD(power, FY_NAME(fy_exp_series)(FY_NAME(fy_exp_rest)(gap, rounded - rounder)), power);
    return gap < FY_PICK(-86.0, -707.0) ? 0 : weight;
}

FY_FUNCTION T FY_NAME(share_of)(T total) {
    return total == 0 ? 0 : 1 / total;
}
