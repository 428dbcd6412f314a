/* Walking the tiles of a job on a CPU. src/codegen/tiling.h describes them. */
#ifndef FY_TILE_H
#define FY_TILE_H

#include "fused/order.h"

#if defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_builtin(__builtin_shufflevector)
#define FY_SHUFFLES 1
#endif
#endif
#ifndef FY_SHUFFLES
#define FY_SHUFFLES 0
#endif

/* A loop for a body that may be repeated. What the whole vectors leave would be done one element at
 * a time, so the last FY_WHOLE elements are done again. */
#define FY_WHOLE 32
#define FY_EACH_ELEMENT(i, count)                                                              \
    for (int from = 0, to = count < FY_WHOLE ? count : count / FY_WHOLE * FY_WHOLE; from < to; \
         from = to < count ? count - FY_WHOLE : count, to = count)                             \
        for (int i = from; i < to; i++)

/* The first of the tiles that fall to a task, when the tasks share them evenly. */
FY_FUNCTION int64_t fy_first_tile(int64_t task, int64_t tasks, int64_t tiles) {
    return task * (tiles / tasks) + FY_MIN(task, tiles % tasks);
}

/* Where a tile begins on each axis. */
FY_FUNCTION void fy_locate_tile(int64_t *origin, const int64_t *shape, int rank, int tile_rows,
                                int tile_columns, int64_t tile) {
    for (int axis = rank - 1; axis >= 0; axis--) {
        int step = axis == rank - 1 ? tile_columns : axis == rank - 2 ? tile_rows : 1;
        int64_t count = tile == 0 ? 1 : (shape[axis] + step - 1) / step;
        origin[axis] = tile == 0 ? 0 : tile % count * step;
        tile = tile == 0 ? 0 : tile / count;
    }
}

FY_FUNCTION void fy_next_tile(int64_t *origin, const int64_t *shape, int rank, int tile_rows,
                              int tile_columns) {
    int carry = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        int step = axis == rank - 1 ? tile_columns : axis == rank - 2 ? tile_rows : 1;
        int64_t moved = origin[axis] + (carry ? step : 0);
        carry = moved >= shape[axis];
        origin[axis] = carry ? 0 : moved;
    }
}

/* An operand's element at a tile's origin. Along `segmented`, the stride counts segments. */
FY_FUNCTION int64_t fy_tile_offset(const int64_t *origin, int64_t offset, const int64_t *strides,
                                   int rank, int segmented) {
    for (int axis = 0; axis < rank; axis++)
        offset += (axis == segmented ? origin[axis] / FY_SEGMENT : origin[axis]) * strides[axis];
    return offset;
}

/* Long rows are reduced a lane at a time, in bit-reversed order: 0, 32, 16, 48 and so on. Two
 * halves can then be combined as soon as both are whole, so that only a few rows of results are
 * alive. */
FY_FUNCTION int fy_lane_at(int step) {
    int lane = 0;
    for (int bit = 0; bit < 6; bit++)
        lane |= (step >> bit & 1) << (5 - bit);
    return lane;
}

/* Copies past the caches, for a result too large to stay in them. */
FY_FUNCTION void fy_stream(FY_GLOBAL char *FY_RESTRICT to, const char *FY_RESTRICT from,
                           int lines) {
    for (int at = 0; at < lines * 64; at += FY_STREAM_BYTES)
        fy_stream_store(to + at, from + at);
}

#endif
