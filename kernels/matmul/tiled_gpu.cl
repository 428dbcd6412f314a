/* The matrix product for GPUs. A group of GEMM_DOWN by GEMM_ACROSS work-items computes one tile,
 * each item GEMM_EACH by GEMM_EACH results in registers, from strips of a and b in local memory.
 * The next strips are fetched while the present ones are multiplied. The launcher defines those
 * three numbers; GEMM_EACH is a multiple of 4. */
#include "matmul/task.h"

#define ITEMS (GEMM_DOWN * GEMM_ACROSS)
#define ROWS (GEMM_DOWN * GEMM_EACH)
#define COLUMNS (GEMM_ACROSS * GEMM_EACH)
#define PITCH(lines) ((lines) + GEMM_TILE_PADDING)
#define SHARE(lines) (GEMM_TILE_DEPTH * (lines) / ITEMS)

/* The rows of a or the columns of b that a tile needs. */
typedef struct {
    int64_t first;
    int64_t line_stride;
    int64_t depth_stride;
    int lines;       /* that exist */
    int along_depth; /* neighbouring work-items read along the depth, where addresses are closer */
} strip;

FY_FUNCTION strip strip_of(int64_t first, int64_t line_stride, int64_t depth_stride,
                           int64_t lines) {
    int along_depth = FY_MAX(depth_stride, -depth_stride) < FY_MAX(line_stride, -line_stride);
    strip result = {first, line_stride, depth_stride, (int)lines, along_depth};
    return result;
}

FY_FUNCTION int line_at(strip s, uint32_t slot, uint32_t lines) {
    return (int)(s.along_depth ? slot / GEMM_TILE_DEPTH : slot % lines);
}

FY_FUNCTION int step_at(strip s, uint32_t slot, uint32_t lines) {
    return (int)(s.along_depth ? slot % GEMM_TILE_DEPTH : slot / lines);
}

/* One of the elements that begin at `inner`; zero outside the matrix. */
FY_FUNCTION A fetch(FY_GLOBAL const T *x, strip s, int slot, int lines, int64_t inner,
                    int64_t depth) {
    int line = line_at(s, slot, lines);
    int64_t step = inner + step_at(s, slot, lines);
    if (line >= s.lines || step >= depth)
        return FY_ZERO;
    return FY_WIDEN(x[s.first + line * s.line_stride + step * s.depth_stride]);
}

FY_FUNCTION void deposit(FY_LOCAL A *to, strip s, int slot, int lines, A value) {
    to[step_at(s, slot, lines) * PITCH(lines) + line_at(s, slot, lines)] = value;
}

/* A work-item's lines come in runs of 4, which it can read from local memory at once. */
FY_FUNCTION int own_line(int position, int positions, int i) {
    return (i / 4 * positions + position) * 4 + i % 4;
}

FY_FUNCTION void multiply_strips(A *sums, FY_LOCAL const A *a, FY_LOCAL const A *b, int down,
                                 int across) {
    FY_UNROLL for (int step = 0; step < GEMM_TILE_DEPTH; step++) {
        A row[GEMM_EACH];
        FY_UNROLL for (int j = 0; j < GEMM_EACH; j++) {
            row[j] = b[step * PITCH(COLUMNS) + own_line(across, GEMM_ACROSS, j)];
        }
        FY_UNROLL for (int i = 0; i < GEMM_EACH; i++) {
            A weight = a[step * PITCH(ROWS) + own_line(down, GEMM_DOWN, i)];
            FY_UNROLL for (int j = 0; j < GEMM_EACH; j++) {
                sums[i * GEMM_EACH + j] =
                    FY_NAME(gemm_step)(sums[i * GEMM_EACH + j], weight, row[j]);
            }
        }
    }
}

FY_FUNCTION void store_tile(const gemm_arguments *g, FY_GLOBAL T *c, gemm_task task, const A *sums,
                            int down, int across) {
    R beta = FY_NAME(gemm_factor)(g->beta);
    FY_UNROLL for (int i = 0; i < GEMM_EACH; i++) {
        FY_UNROLL for (int j = 0; j < GEMM_EACH; j++) {
            int row = own_line(down, GEMM_DOWN, i);
            int column = own_line(across, GEMM_ACROSS, j);
            int64_t index = task.c + row * g->c.row + column * g->c.column;
            if (row < task.rows && column < task.columns)
                FY_NAME(gemm_store)(g, c, index, sums[i * GEMM_EACH + j], beta);
        }
    }
}

/* Each group runs one task. */
FY_ENTRY(gemm_tiled_gpu)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const T *a,
 FY_GLOBAL const T *b FY_AND_ENDING) {
    FY_LOCAL A *a_shared = (FY_LOCAL A *)work.shared;
    FY_LOCAL A *b_shared = a_shared + GEMM_TILE_DEPTH * PITCH(ROWS);
    gemm_task task = gemm_task_at(&g, work.group);
    strip rows = strip_of(task.a, g.a.row, g.a.column, task.rows);
    strip columns = strip_of(task.b, g.b.column, g.b.row, task.columns);
    A sums[GEMM_EACH * GEMM_EACH];
    FY_UNROLL for (int i = 0; i < GEMM_EACH * GEMM_EACH; i++) sums[i] = FY_ZERO;

    for (int64_t inner = 0; inner < task.depth + GEMM_TILE_DEPTH; inner += GEMM_TILE_DEPTH) {
        A a_next[SHARE(ROWS)];
        A b_next[SHARE(COLUMNS)];
        FY_UNROLL for (int i = 0; i < SHARE(ROWS); i++) {
            a_next[i] = fetch(a, rows, work.item + i * ITEMS, ROWS, inner, task.depth);
        }
        FY_UNROLL for (int i = 0; i < SHARE(COLUMNS); i++) {
            b_next[i] = fetch(b, columns, work.item + i * ITEMS, COLUMNS, inner, task.depth);
        }
        if (inner > 0)
            multiply_strips(sums, a_shared, b_shared, work.item / GEMM_ACROSS,
                            work.item % GEMM_ACROSS);
        fy_barrier();
        FY_UNROLL for (int i = 0; i < SHARE(ROWS); i++) {
            deposit(a_shared, rows, work.item + i * ITEMS, ROWS, a_next[i]);
        }
        FY_UNROLL for (int i = 0; i < SHARE(COLUMNS); i++) {
            deposit(b_shared, columns, work.item + i * ITEMS, COLUMNS, b_next[i]);
        }
        fy_barrier();
    }
    store_tile(&g, c, task, sums, work.item / GEMM_ACROSS, work.item % GEMM_ACROSS);
#ifdef FY_HAS_ENDING
    /* A loop over the stored results holds one copy of the ending, where the registers need many.
     */
    FY_NO_UNROLL for (int i = 0; i < GEMM_EACH * GEMM_EACH; i++) {
        int row = own_line(work.item / GEMM_ACROSS, GEMM_DOWN, i / GEMM_EACH);
        int column = own_line(work.item % GEMM_ACROSS, GEMM_ACROSS, i % GEMM_EACH);
        if (row < task.rows && column < task.columns)
            FY_END(task.c + row * g.c.row + column * g.c.column, 1, 1, 1);
    }
#endif
}
