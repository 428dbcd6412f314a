/* A fused kernel for a CPU: one work-item a task, with loops that the compiler vectorises.
 * FY_WALK_MAP, FY_WALK_ALONG or FY_WALK_ACROSS is defined, as in src/codegen/tiling.h. A job that
 * folds is a map whose blocks are up to FY_ROWS whole rows; an operand with the access ROW has one
 * element for each. With FY_COPIES, the one output is the one input, which is STRIDED. */

/* The plan marks the inputs to prefetch, and the outputs that need no copy. */
#define FY_MARKED(n) (a.plan[5] >> n & 1)
#define FY_DECLARE_BLOCK(n, suffix) FY_TYPE_OF(suffix) FY_ALIGNED(64) block##n[FY_BLOCK]
#define FY_AT(n)                                                                       \
    fy_tile_offset(origin, a.operands[n].offset, a.operands[n].strides, FY_RANK, -1) + \
        row *FY_ROW_STRIDE(n)

/* A block's rows and columns, and their strides. FY_PLAIN has turned that of a job that folds.
 * Constants let the compiler drop the other ways of scattering before it vectorises them. */
#define FY_SHAPE_DIRECT(n) 1, height *columns, 0, 1
#define FY_SHAPE_STRIDED(n) height, columns, FY_ROW_STRIDE(n), FY_COLUMN_STRIDE(n)
#define FY_SHAPE_ROW(n) 1, FY_PER_ROW_COUNT, 0, FY_PER_ROW_STRIDE(n)
#define FY_PER_ROW_COUNT (FY_PLAIN ? columns : height)
#define FY_PER_ROW_STRIDE(n) (FY_PLAIN ? FY_COLUMN_STRIDE(n) : FY_ROW_STRIDE(n))

/* What a gathered block holds. A row that is broadcast fills it the same way each time. */
typedef struct {
    int64_t at;
    int rows;
    int columns;
} fy_held;
#define FY_KEEP_DIRECT(n, suffix)
#define FY_KEEP_UNIFORM(n, suffix)
#define FY_KEEP_ROW(n, suffix) FY_TYPE_OF(suffix) block##n[FY_ROWS];
#define FY_KEEP_STRIDED(n, suffix) \
    FY_DECLARE_BLOCK(n, suffix);   \
    fy_held held##n = {0, 0, 0};
#define FY_KEEP(n, suffix, access) FY_KEEP_##access(n, suffix)

#define FY_FETCH_DIRECT(n, suffix) \
    FY_GLOBAL const FY_TYPE_OF(suffix) *block##n = memory##n + FY_AT(n);
#define FY_FETCH_UNIFORM(n, suffix) FY_TYPE_OF(suffix) block##n = memory##n[FY_AT(n)];
#define FY_FETCH_STRIDED(n, suffix)                                                       \
    const int64_t at##n = FY_AT(n);                                                       \
    if (at##n != held##n.at || height != held##n.rows || columns != held##n.columns)      \
        fy_gather##suffix(block##n, memory##n + at##n, height, columns, FY_ROW_STRIDE(n), \
                          FY_COLUMN_STRIDE(n));                                           \
    held##n = (fy_held){at##n, height, columns};
#define FY_FETCH_ROW(n, suffix)                \
    for (int i = 0; i < FY_PER_ROW_COUNT; i++) \
        block##n[i] = memory##n[FY_AT(n) + i * FY_PER_ROW_STRIDE(n)];
#define FY_FETCH(n, suffix, access) FY_FETCH_##access(n, suffix)
#define FY_COUNT(n, suffix, access) \
    FY_DECLARE_BLOCK(n, suffix);    \
    fy_count##suffix(block##n, FY_AT(n), FY_SHAPE_##access(n));
#define FY_ROOM_DIRECT FY_BLOCK
#define FY_ROOM_STRIDED FY_BLOCK
#define FY_ROOM_ROW FY_ROWS
/* Where a processor's addresses are all alike, a result can be computed where it belongs. */
#if defined(FY_WALK_MAP) && (defined(__x86_64__) || defined(__aarch64__))
#define FY_IN_PLACE(n) FY_MARKED(n)
#define FY_RESULT(n, suffix, access)                             \
    FY_TYPE_OF(suffix) FY_ALIGNED(64) room##n[FY_ROOM_##access]; \
    FY_TYPE_OF(suffix) *block##n =                               \
        FY_IN_PLACE(n) ? (FY_TYPE_OF(suffix) *)(size_t)(memory##n + FY_AT(n)) : room##n;
#else
#define FY_IN_PLACE(n) 0
#define FY_RESULT(n, suffix, access) FY_TYPE_OF(suffix) FY_ALIGNED(64) block##n[FY_ROOM_##access];
#endif
#define FY_BLOCK_ARGUMENT(n, suffix, access) block##n,
#ifdef FY_ROWS
#define FY_SIZE_ARGUMENTS height *columns, height, columns
#else
#define FY_SIZE_ARGUMENTS height *columns
#endif

/* Computes `height` rows of the tile, from `row`, into the outputs' blocks. */
#define FY_COMPUTE_BLOCK                                                 \
    FY_LOADS(FY_FETCH)                                                   \
    FY_INDICES(FY_COUNT)                                                 \
    FY_OUTPUTS(FY_RESULT)                                                \
    fy_compute(FY_LOADS(FY_BLOCK_ARGUMENT) FY_INDICES(FY_BLOCK_ARGUMENT) \
                   FY_OUTPUTS(FY_BLOCK_ARGUMENT) FY_UNIFORM_ARGUMENTS FY_SIZE_ARGUMENTS)

/* Memory would otherwise be idle while a block is folded or stored. */
#define FY_AHEAD_DIRECT(n)                                                                        \
    for (int line = 0;                                                                            \
         FY_MARKED(n) && line < FY_MIN(FY_AHEAD_BYTES, height * columns * (int)sizeof *block##n); \
         line += 64)                                                                              \
        fy_prefetch(block##n + height * columns, line);
#define FY_AHEAD_UNIFORM(n)
#define FY_AHEAD_ROW(n)
#define FY_AHEAD_STRIDED(n)
#define FY_AHEAD(n, suffix, access) FY_AHEAD_##access(n)
#define FY_AHEAD_BYTES 2048

/* The same for the lane's next row, which no hardware prefetcher would guess. */
#define FY_BELOW_DIRECT(n)                                                                        \
    for (int line = 0; FY_MARKED(n) && block_rows == 1 && line < columns * (int)sizeof *block##n; \
         line += 64)                                                                              \
        fy_prefetch(block##n + FY_LANES * FY_ROW_STRIDE(n), line);
#define FY_BELOW_UNIFORM(n)
#define FY_BELOW_STRIDED(n)
#define FY_BELOW(n, suffix, access) FY_BELOW_##access(n)

/* Gathering has vectors for turning a block back. */
#if defined(FY_ROWS) && FY_PLAIN && (defined(__x86_64__) || defined(__aarch64__))
#define FY_TURN_BACK(n, suffix)                                                                 \
    if (FY_ROW_STRIDE(n) == 1 && FY_COLUMN_STRIDE(n) == height && !FY_IN_PLACE(n))              \
        fy_gather##suffix((FY_TYPE_OF(suffix) *)(size_t)(memory##n + FY_AT(n)),                 \
                          (FY_GLOBAL FY_TYPE_OF(suffix) *)(size_t)block##n, columns, height, 1, \
                          columns);                                                             \
    else
#else
#define FY_TURN_BACK(n, suffix)
#endif
#define FY_STORE(n, suffix, access) \
    FY_TURN_BACK(n, suffix)         \
    if (!FY_IN_PLACE(n))            \
        fy_scatter##suffix(memory##n + FY_AT(n), block##n, FY_SHAPE_##access(n), streaming);

/* A copy has nothing to compute. It gathers a block where it belongs, unless it is the last one
 * over again, which is worth holding. */
#define FY_COPY(n, suffix, access)                                                                \
    if (FY_IN_PLACE(n) && FY_AT(0) != copied) {                                                   \
        copied = FY_AT(0);                                                                        \
        fy_gather##suffix((FY_TYPE_OF(suffix) *)(size_t)(memory##n + FY_AT(n)), memory0 + copied, \
                          FY_SHAPE_STRIDED(0));                                                   \
    } else {                                                                                      \
        FY_FETCH_STRIDED(0, suffix)                                                               \
        fy_scatter##suffix(memory##n + FY_AT(n), block0, FY_SHAPE_##access(n), streaming);        \
    }

#ifndef FY_WALK_MAP
#define FY_FOLD fy_fold
#if FY_PLAIN
#define FY_FOLD_SPACE FY_GLOBAL
#else
#define FY_FOLD_SPACE
#endif
#include "fused/fold.h"

#define FY_VALUES FY_JOIN(block, FY_REDUCED)
#define FY_RESULTS(segmented)                                                              \
    (FY_JOIN(memory, FY_REDUCED) + fy_tile_offset(origin, a.operands[FY_REDUCED].offset,   \
                                                  a.operands[FY_REDUCED].strides, FY_RANK, \
                                                  segmented))

FY_SLOW_FUNCTION void fy_accumulate(T *FY_RESTRICT lanes, const T *FY_RESTRICT values, int count,
                                    int first) {
    if (first)
        for (int i = 0; i < count; i++)
            lanes[i] = values[i];
    else
        for (int i = 0; i < count; i++)
            lanes[i] = FY_COMBINE(lanes[i], values[i]);
}

#if FY_PLAIN
/* Reduces `count` rows that lie `apart`, several in a pass. */
FY_FUNCTION void fy_fill_lane(T *FY_RESTRICT lane, FY_GLOBAL const T *FY_RESTRICT row,
                              int64_t apart, int count, int columns) {
    int done = count >= 4 ? 4 : 1;
    if (done == 4) {
        FY_EACH_ELEMENT(i, columns) {
            lane[i] = FY_COMBINE(FY_COMBINE(FY_COMBINE(row[i], row[apart + i]), row[2 * apart + i]),
                                 row[3 * apart + i]);
        }
    } else {
        for (int i = 0; i < columns; i++)
            lane[i] = row[i];
    }
    for (row += done * apart; done + 3 <= count; done += 3, row += 3 * apart)
        for (int i = 0; i < columns; i++)
            lane[i] = FY_COMBINE(FY_COMBINE(FY_COMBINE(lane[i], row[i]), row[apart + i]),
                                 row[2 * apart + i]);
    for (; done < count; done++, row += apart)
        for (int i = 0; i < columns; i++)
            lane[i] = FY_COMBINE(lane[i], row[i]);
}
#endif
#endif

FY_TASK {
    const int tile_rows = (int)a.plan[0];
    const int tile_columns = (int)a.plan[1];
    const int block_rows = (int)a.plan[2];
    const int streaming = (int)a.plan[3];
    const int64_t first = fy_first_tile(task, tasks, a.plan[4]);
    const int64_t end = fy_first_tile(task + 1, tasks, a.plan[4]);
    FY_LOADS(FY_KEEP)
#if FY_COPIES
    int64_t copied = -((int64_t)1 << 62);
#endif
    int64_t origin[FY_RANK];
    fy_locate_tile(origin, a.shape, FY_RANK, tile_rows, tile_columns, first);

    for (int64_t tile = first; tile < end; tile++) {
        const int rows = (int)FY_MIN(tile_rows, a.shape[FY_RANK - 2] - origin[FY_RANK - 2]);
        const int columns = (int)FY_MIN(tile_columns, a.shape[FY_RANK - 1] - origin[FY_RANK - 1]);
#ifdef FY_WALK_ACROSS
        T FY_ALIGNED(64) lanes[FY_LANE_BYTES / sizeof(T)];
        /* One lane's rows are visited together, so that its running results stay in the cache. */
        T *running = lanes;
        for (int step = 0; step < FY_LANES; step += block_rows) {
            const int lane = block_rows == 1 ? fy_lane_at(step) : step;
#if FY_PLAIN
            const int row = lane;
            if (row < rows)
                fy_fill_lane(running, memory0 + FY_AT(0), FY_LANES * FY_ROW_STRIDE(0),
                             (rows - row - 1) / FY_LANES + 1, columns);
#else
            for (int row = lane; row < rows; row += FY_MAX(block_rows, FY_LANES)) {
                const int height = FY_MIN(block_rows, rows - row);
                FY_COMPUTE_BLOCK;
                FY_LOADS(FY_BELOW)
                for (int done = 0; done < height; done += FY_LANES)
                    fy_accumulate(running, FY_VALUES + done * columns,
                                  FY_MIN(height - done, FY_LANES) * columns, row + done < FY_LANES);
            }
#endif
            for (int span = 1; block_rows == 1 && step & span; span *= 2) {
                running -= columns;
                if (fy_lane_at(step + 1 - span) < rows)
                    fy_accumulate(running, running + columns, columns, 0);
            }
            running += FY_MIN(block_rows, FY_LANES) * columns;
        }
        for (int reach = FY_LANES / 2; block_rows > 1 && reach >= 1; reach /= 2)
            if (rows > reach)
                fy_accumulate(lanes, lanes + reach * columns, FY_MIN(rows - reach, reach) * columns,
                              0);
        FY_NAME(fy_scatter)
        (FY_RESULTS(FY_RANK - 2), lanes, 1, columns, 0, FY_COLUMN_STRIDE(FY_REDUCED), 0);
#elif FY_COPIES
        const int row = 0;
        const int height = rows;
        FY_OUTPUTS(FY_COPY)
#else
        const int row = 0;
        const int height = rows;
#if FY_PLAIN && defined(FY_WALK_ALONG)
        FY_GLOBAL const T *FY_VALUES = memory0 + FY_AT(0);
#else
        FY_COMPUTE_BLOCK;
        FY_LOADS(FY_AHEAD)
#endif
#ifdef FY_WALK_ALONG
        FY_GLOBAL T *results = FY_RESULTS(FY_RANK - 1);
#if FY_PLAIN && FY_IS_REAL
        const int64_t whole = (a.shape[FY_RANK - 1] - origin[FY_RANK - 1]) / FY_SEGMENT;
        const int64_t taken = fy_fold_long_run(results, FY_COLUMN_STRIDE(FY_REDUCED), FY_VALUES,
                                               FY_MIN(whole, end - tile));
        if (taken > 0) {
            tile += taken - 1;
            origin[FY_RANK - 1] += (taken - 1) * FY_SEGMENT;
        } else
#endif
            for (int i = 0; i < rows; i++)
                results[i * FY_ROW_STRIDE(FY_REDUCED)] = fy_fold(FY_VALUES + i * columns, columns);
#else
        FY_OUTPUTS(FY_STORE)
#endif
#endif
        fy_next_tile(origin, a.shape, FY_RANK, tile_rows, tile_columns);
    }
}
