/* The result of attention from the states of its parts, in either shape. */
/* host types: f32 f64 */
/* host code: compact, scalar */
#include "nn/attention.h"

#if FY_GPU_SHAPED
#define MERGED_RUN 1
#else
#define MERGED_RUN ATTENTION_CPU_RUN
#endif

/* A run lies within one chunk. */
FY_ENTRY(merge_states)
(fy_work work, attention_arguments s, const FY_GLOBAL T *states, FY_GLOBAL T *out) {
    int64_t runs = (s.value_width + MERGED_RUN - 1) / MERGED_RUN;
    int64_t batch_rows = s.key_heads * s.sharers * s.query_count;
    int64_t end = FY_MIN(s.count, (work.group + 1) * s.group_share);
    for (int64_t at = work.group * s.group_share + work.item; at < end; at += work.items) {
        int64_t row = at / runs;
        int64_t column = at % runs * MERGED_RUN;
        int count = (int)FY_MIN(MERGED_RUN, s.value_width - column);
        int64_t size = s.chunk_columns + 2;
        const FY_GLOBAL T *state = states + place_of_state(&s, row, column / s.chunk_columns, 0);
        T greatest = LEAST_SCORE;
        for (int64_t part = 0; part < s.parts; part++)
            greatest = FY_MAX(state[(part + 1) * size - 2], greatest);
        T total = 0;
        T sums[MERGED_RUN] = {0};
        const FY_GLOBAL T *terms = state + column % s.chunk_columns;
        for (int64_t part = 0; part < s.parts; part++) {
            T weight = FY_NAME(weight_of)(state[(part + 1) * size - 2] - greatest);
            total += weight * state[(part + 1) * size - 1];
            for (int i = 0; i < count; i++)
                sums[i] += weight * terms[part * size + i];
        }
        T share = FY_NAME(share_of)(total);
        FY_GLOBAL T *to = out + row / batch_rows * s.out_stride + row % batch_rows * s.value_width;
        for (int i = 0; i < count; i++)
            to[column + i] = sums[i] * share;
    }
}
