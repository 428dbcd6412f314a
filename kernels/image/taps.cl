/* Separable resampling by tables of taps, in the CPU shape. It first sums rows of the image, which
 * are vectors as they lie. It then transposes LANES of those sums, so that a tap along the row is a
 * whole vector too, whatever the scale, the channels and the strides. */
/* host types: f32 f64 */
/* host code: compact */
#include "image/resample_lanes.h"

#define ROW_TAPS FY_NAME(row_taps)

/* The rows of the image that make one of the result. With none, that is the constant. */
typedef struct {
    int count;
    T start; /* the constant's share */
    int64_t offsets[TAPS_OF_PIXEL];
    T weights[TAPS_OF_PIXEL];
} ROW_TAPS;

/* Each axis in turn multiplies the list by its own taps. */
FY_SLOW_FUNCTION void FY_NAME(list_rows)(const taps_arguments *s, const FY_GLOBAL int32_t *indices,
                                         const FY_GLOBAL T *weights, int64_t row, ROW_TAPS *list) {
    T share = 1;
    list->count = row < s->rows;
    list->start = NO_SUM;
    list->offsets[0] = s->lowest;
    list->weights[0] = 1;
    for (int64_t axis = s->row_axes - 1; axis >= 0; axis--) {
        const int64_t length = s->result.lengths[axis];
        const int64_t first = s->tables[axis] + row % length;
        row /= length;
        int present = 0;
        for (int64_t tap = 0; tap < s->taps[axis]; tap++)
            present += indices[first + tap * length] >= 0;
        const int count = list->count;
        const T share_before = share;
        list->count *= present;
        for (int64_t tap = s->taps[axis] - 1; tap >= 0; tap--) {
            const int64_t index = indices[first + tap * length];
            const T weight = weights[first + tap * length];
            if (index == TAP_CONSTANT) {
                list->start += share_before * weight * CONSTANT_OF(s->pixels);
                share -= share_before * weight;
            }
            if (index < 0)
                continue;
            present--;
            for (int i = 0; i < count; i++) {
                list->offsets[present * count + i] =
                    list->offsets[i] + index * s->strides[axis + 1];
                list->weights[present * count + i] = list->weights[i] * weight;
            }
        }
    }
    for (int i = 0; i < list->count; i++)
        list->offsets[i] += row * s->strides[0];
}

FY_FUNCTION void FY_NAME(sum_chunks)(const ROW_TAPS *list, const FY_GLOBAL void *x, int type,
                                     const FY_GLOBAL int32_t *chunks, int count, VECTOR *to,
                                     int64_t step) {
    const VECTOR start = SPREAD(list->start);
    const int rows = list->count;
    const int64_t ahead = count * TAPS_CHUNK;
    for (int chunk = 0; chunk < count; chunk++)
        for (int part = 0; part < TAPS_CHUNK; part += 4 * LANES, to += 4 * step) {
            const int64_t first = chunks[chunk] + part;
            VECTOR sums[4] = {start, start, start, start};
            for (int row = 0; row < rows; row++) {
                const int64_t at = list->offsets[row] + first;
                /* A tile reads more rows at once than a processor follows, so it asks for the
                 * next's. */
                fy_prefetch(x, (at + ahead) * BYTES_OF(type));
                if (4 * LANES * BYTES_OF(type) > 64)
                    fy_prefetch(x, (at + ahead) * BYTES_OF(type) + 64);
                FY_UNROLL for (int i = 0; i < 4; i++) {
                    sums[i] = FY_NAME(add_product)(
                        sums[i], FY_NAME(read_lanes)(x, type, at + i * LANES), list->weights[row]);
                }
            }
            FY_UNROLL for (int i = 0; i < 4; i++) to[i * step] = sums[i];
        }
}

/* Sums the rows over a tile's chunks, into every `step`th vector. */
FY_SLOW_FUNCTION void FY_NAME(sum_rows)(const taps_arguments *s, const ROW_TAPS *list,
                                        const FY_GLOBAL void *x, const FY_GLOBAL int32_t *chunks,
                                        int count, VECTOR *to, int64_t step) {
    const int64_t type = KERNEL_TYPE(s->pixels.image_type);
    if (s->chunk_length < TAPS_CHUNK) {
        for (int i = 0; i < TAPS_CHUNK; i++) {
            T sum = list->start;
            for (int row = 0; row < list->count && i < s->chunk_length; row++)
                sum += FY_NAME(fy_read_pixel)(x, type, list->offsets[row] + i) * list->weights[row];
            ((T *)(to + i / LANES * step))[i % LANES] = sum;
        }
    } else if (IS_SMALL(type, IMAGE_U8)) {
        FY_NAME(sum_chunks)(list, x, IMAGE_U8, chunks, count, to, step);
    } else if (IS_SMALL(type, IMAGE_U16)) {
        FY_NAME(sum_chunks)(list, x, IMAGE_U16, chunks, count, to, step);
    } else {
        FY_NAME(sum_chunks)(list, x, OWN_TYPE, chunks, count, to, step);
    }
}

/* The table is padded, so that the last vector of a tile may run beyond it. */
FY_SLOW_FUNCTION void FY_NAME(sum_along)(const taps_arguments *s, taps_tile tile,
                                         const FY_GLOBAL int32_t *indices,
                                         const FY_GLOBAL T *weights, VECTOR *FY_RESTRICT slots,
                                         VECTOR *FY_RESTRICT results) {
    for (int first = 0; first < tile.chunks * TAPS_CHUNK; first += LANES) {
        VECTOR block[LANES];
        EACH_LANE(i) block[i] = slots[first + i];
        FY_NAME(fft_transpose)(block);
        EACH_LANE(i) slots[first + i] = block[i];
    }
    for (int first = 0; first < tile.count; first += LANES) {
        int64_t at = s->tables[2] + tile.first + first;
        VECTOR sums[LANES];
        EACH_LANE(i) sums[i] = SPREAD(NO_SUM);
        int64_t taps = s->taps[2];
        do {
            EACH_LANE(i) {
                sums[i] = FY_NAME(add_product)(sums[i], slots[indices[at + i]], weights[at + i]);
            }
            at += s->entries[2];
        } while (--taps > 0);
        FY_NAME(fft_transpose)(sums);
        EACH_LANE(row) results[row * (TAPS_TILE / LANES) + first / LANES] = sums[row];
    }
}

FY_ENTRY(sum_taps)
(fy_work work, taps_arguments s, const FY_GLOBAL void *x, const FY_GLOBAL int32_t *indices,
 const FY_GLOBAL T *weights, const FY_GLOBAL taps_tile *tiles, const FY_GLOBAL int32_t *chunks,
 FY_GLOBAL void *out) {
    ROW_TAPS lists[LANES];
    VECTOR slots[TAPS_SLOT_OF(TAP_ABSENT) + 1];
    VECTOR results[TAPS_TILE];
    const T fill = CONSTANT_OF(s.pixels);
    const int64_t across = (s.tiles + TAPS_GROUP_TILES - 1) / TAPS_GROUP_TILES;
    const int64_t first_tile = work.group % across * TAPS_GROUP_TILES;
    const int64_t first_row = work.group / across * TAPS_GROUP_ROWS;
    for (int64_t top = first_row; top < FY_MIN(s.rows, first_row + TAPS_GROUP_ROWS); top += LANES) {
        for (int row = 0; row < LANES; row++)
            FY_NAME(list_rows)(&s, indices, weights, top + row, &lists[row]);
        for (int64_t i = first_tile; i < FY_MIN(s.tiles, first_tile + TAPS_GROUP_TILES); i++) {
            const taps_tile tile = tiles[i];
            const FY_GLOBAL int32_t *starts = chunks + tile.first_chunk;
            const int is_along = s.row_axes == 2;
            for (int row = 0; row < LANES; row++) {
                VECTOR *to = is_along ? slots + row : results + row * (TAPS_TILE / LANES);
                FY_NAME(sum_rows)
                (&s, &lists[row], x, starts, tile.chunks, to, is_along ? LANES : 1);
            }
            slots[TAPS_SLOT_OF(TAP_CONSTANT)] = SPREAD(fill);
            slots[TAPS_SLOT_OF(TAP_ABSENT)] = SPREAD(NO_SUM);
            if (is_along)
                FY_NAME(sum_along)(&s, tile, indices, weights, slots, results);
            for (int row = 0; row < FY_MIN(LANES, s.rows - top); row++) {
                VECTOR *sums = results + row * (TAPS_TILE / LANES);
                for (int at = 0; lists[row].count == 0 && at < TAPS_TILE / LANES; at++)
                    sums[at] = SPREAD(fill);
                const T *values = (const T *)sums + (is_along ? 0 : tile.first - starts[0]);
                const int64_t place = (top + row) * s.row_length + tile.first;
                FY_NAME(write_run)(out, s.pixels.result_type, place, values, tile.count);
            }
        }
    }
}
