/* Attention on a CPU. Each quad of a tile's rows takes a block of keys in turn, while the block is
 * in the first cache. A row's sums lie in the result, or in its state. */
/* host types: f32 f64 */
/* host code: compact */
#if FY_VECTOR_BYTES > 32
/* Longer vectors would spend more time adding their lanes than filling them. */
#undef FY_VECTOR_BYTES
#define FY_VECTOR_BYTES 32
#endif

#include "nn/attention.h"

#include "nn/attention_quads.h"

#define LINE_KEYS 4
#define LINE (LINE_KEYS * QUAD)
#define BLOCK_KEYS ATTENTION_CPU_KEYS

typedef struct {
    attention_row rows[ATTENTION_CPU_ROWS];
    FY_GLOBAL T *sums[ATTENTION_CPU_ROWS];
    T greatest[ATTENTION_CPU_ROWS];
    T totals[ATTENTION_CPU_ROWS];
} FY_NAME(attention_tile);

/* Scales and masks a quad's scores, and hides those that fill up its last line. */
FY_FUNCTION void FY_NAME(adjust_scores)(const attention_arguments *s, const attention_row *rows,
                                        const FY_GLOBAL void *mask, int64_t first, int count,
                                        int lines, T *scores) {
    T scale = FY_NAME(scale_of)(s);
    for (int i = count * QUAD; i < lines * LINE; i++)
        scores[i] = 0;
    for (int i = 0; i < lines * LINE; i++)
        scores[i] *= scale;
    AS_WRITTEN for (int i = 0; i < QUAD; i++) {
        int seen = (int)FY_MAX(0, FY_MIN(count, rows[i].end - first));
        int64_t at = rows[i].mask + first * s->mask_column;
        AS_WRITTEN for (int key = 0; key < seen && MASK_FORMAT != ATTENTION_ABSENT; key++) {
            scores[key * QUAD + i] = FY_NAME(masked)(mask, at + key * s->mask_column, MASK_FORMAT,
                                                     scores[key * QUAD + i]);
        }
        AS_WRITTEN for (int key = seen; key < lines * LINE_KEYS; key++) {
            scores[key * QUAD + i] = HIDDEN;
        }
    }
}

/* Turns a quad's scores into weights, and gives the factors by which its earlier ones decay. */
FY_SLOW_FUNCTION void FY_NAME(soften)(T *FY_RESTRICT scores, int lines, T *FY_RESTRICT greatest,
                                      T *FY_RESTRICT totals, T *FY_RESTRICT decays) {
    T most[LINE];
    T sums[LINE] = {0};
    for (int i = 0; i < LINE; i++)
        most[i] = greatest[i % QUAD];
    for (const T *line = scores; line < scores + lines * LINE; line += LINE)
        KEEP_AS_LOOP for (int i = 0; i < LINE; i++) most[i] = FY_MAX(line[i], most[i]);
    KEEP_AS_LOOP for (int i = 0; i < QUAD; i++) {
        T top = FY_MAX(FY_MAX(most[i], most[i + 4]), FY_MAX(most[i + 8], most[i + 12]));
        decays[i] = FY_NAME(weight_of)(greatest[i] - top);
        greatest[i] = most[i] = most[i + 4] = most[i + 8] = most[i + 12] = top;
    }
    for (T *line = scores; line < scores + lines * LINE; line += LINE)
        KEEP_AS_LOOP for (int i = 0; i < LINE; i++) {
            line[i] = FY_NAME(weight_of)(line[i] - most[i]);
            sums[i] += line[i];
        }
    KEEP_AS_LOOP for (int i = 0; i < QUAD; i++) {
        totals[i] =
            totals[i] * decays[i] + ((sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]));
    }
}

/* A weight of 0 does not keep a value that is not finite out of a tile's sums. So a tile whose sums
 * are not finite is taken again `with_care`. */
FY_FUNCTION void FY_NAME(take_keys)(const attention_arguments *s, const attention_task *t,
                                    FY_NAME(attention_tile) * tile, const FY_GLOBAL T *queries,
                                    const FY_GLOBAL void *keys, const FY_GLOBAL void *values,
                                    const FY_GLOBAL void *mask, int with_care) {
    T FY_ALIGNED(32) scores[BLOCK_KEYS * QUAD];
    char hidden[BLOCK_KEYS * QUAD];
    T decays[QUAD];
    attention_block b;
    b.key_stride = s->keys.row * BYTES_OF(KEY_FORMAT);
    b.value_stride = s->values.row * BYTES_OF(VALUE_FORMAT);
    for (int64_t first = t->begin; first < t->end; first += BLOCK_KEYS) {
        b.keys =
            (const FY_GLOBAL char *)keys + t->keys * BYTES_OF(KEY_FORMAT) + first * b.key_stride;
        b.values = (const FY_GLOBAL char *)values + t->values * BYTES_OF(VALUE_FORMAT) +
                   first * b.value_stride;
        for (int row = 0; row < t->rows; row += QUAD) {
            const attention_row *rows = tile->rows + row;
            if (rows[QUAD - 1].end <= first)
                continue;
            b.count = (int)FY_MIN(BLOCK_KEYS, rows[QUAD - 1].end - first);
            b.cold_key_bytes = row == 0 ? s->width * BYTES_OF(KEY_FORMAT) : 0;
            b.cold_value_bytes = row == 0 ? s->value_width * BYTES_OF(VALUE_FORMAT) : 0;
            b.rows = (int)FY_MIN(QUAD, t->rows - row);
            int lines = (b.count + LINE_KEYS - 1) / LINE_KEYS;
            int is_careful =
                with_care && (MASK_FORMAT != ATTENTION_ABSENT || rows->end < first + b.count);
            FY_NAME(score_keys)(s, &b, queries, rows, scores);
            FY_NAME(adjust_scores)(s, rows, mask, first, b.count, lines, scores);
            AS_WRITTEN for (int i = 0; is_careful && i < b.count * QUAD; i++) {
                hidden[i] = (char)(scores[i] == HIDDEN);
            }
            FY_NAME(soften)(scores, lines, tile->greatest + row, tile->totals + row, decays);
            const char *marks = is_careful ? hidden : 0;
            FY_NAME(weigh_values)(s, &b, scores, marks, decays, tile->sums + row);
        }
    }
}

FY_FUNCTION void FY_NAME(clear_tile)(const attention_arguments *s, const attention_task *t,
                                     FY_NAME(attention_tile) * tile, FY_GLOBAL T *results) {
    const int64_t width = s->value_width;
    for (int row = 0; row < t->rows || row % QUAD != 0; row++) {
        attention_row found = tile->rows[row] = find_row(s, t, row);
        FY_GLOBAL T *sums = tile->sums[row] = results + (s->keeps_states ? found.state : found.out);
        tile->greatest[row] = LEAST_SCORE;
        tile->totals[row] = 0;
        for (int64_t i = 0; i < width; i++)
            sums[i] = 0;
    }
}

/* Gives whether any sum is NaN. */
FY_FUNCTION int FY_NAME(finish_tile)(const attention_arguments *s, const attention_task *t,
                                     const FY_NAME(attention_tile) * tile) {
    const int64_t width = s->value_width;
    int has_nan = 0;
    for (int row = 0; row < t->rows; row++) {
        FY_GLOBAL T *sums = tile->sums[row];
        T share = s->keeps_states ? 1 : FY_NAME(share_of)(tile->totals[row]);
        for (int64_t i = 0; i < width; i++) {
            has_nan |= sums[i] != sums[i];
            sums[i] *= share;
        }
        if (s->keeps_states) {
            sums[width] = tile->greatest[row];
            sums[width + 1] = tile->totals[row];
        }
    }
    return has_nan;
}

FY_ENTRY(attend)
(fy_work work, attention_arguments s, const FY_GLOBAL T *queries, const FY_GLOBAL void *keys,
 const FY_GLOBAL void *values, const FY_GLOBAL void *mask, const FY_GLOBAL int64_t *lengths,
 FY_GLOBAL T *results) {
    FY_NAME(attention_tile) tile;
    int64_t end = FY_MIN(s.count, (work.group + 1) * s.group_share);
    for (int64_t index = work.group * s.group_share; index < end; index++) {
        attention_task t = find_task(&s, index, TILE_KEYS * LINE_KEYS, lengths);
        AS_WRITTEN for (int with_care = 0; with_care < 2; with_care++) {
            FY_NAME(clear_tile)(&s, &t, &tile, results);
            FY_NAME(take_keys)(&s, &t, &tile, queries, keys, values, mask, with_care);
            if (!FY_NAME(finish_tile)(&s, &t, &tile))
                break;
        }
    }
}
