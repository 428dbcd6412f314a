/* The matrix product for CPUs. A task copies blocks of its operands into panels, whatever their
 * strides, and multiplies them tile by tile: a panel of a stays in the first-level cache while the
 * panels of b stream from the second.
 *
 * A group's scratch memory holds a spilled register tile, the rows of a, and the block of b. */
/* host types: bool u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128 */
#include "gemm/task.h"

#include "gemm/registers.h"

#ifndef PANEL_ROWS
#define PANEL_ROWS (TILE_HEIGHT / LANES_EACH)
#define PANEL_COLUMNS (TILE_WIDTH / LANES_EACH)
#define BLOCK_COLUMNS (GEMM_PACK_ROW_BYTES / LANE_BYTES / LANES_EACH)

/* Rows of a, or columns of b. */
typedef struct {
    int64_t count;
    int64_t line_stride;
    int64_t depth;
    int64_t depth_stride;
} gemm_lines;
#endif

FY_FUNCTION void FY_NAME(pack_element)(FY_GLOBAL LANE *FY_RESTRICT to, int index, T value) {
#if FY_IS_COMPLEX
    to[2 * index] = value.real;
    to[2 * index + 1] = value.imag;
#else
    to[index] = FY_WIDEN(value);
#endif
}

/* Copies `together` lines, from number `line`, into their places in a panel. */
FY_FUNCTION void FY_NAME(interleave)(FY_GLOBAL LANE *FY_RESTRICT to,
                                     FY_GLOBAL const T *FY_RESTRICT from, gemm_lines lines,
                                     int width, int64_t line, int together) {
    to += line * LANES_EACH;
    from += line * lines.line_stride;
    for (int step = 0; step < lines.depth; step++) {
        for (int i = 0; i < together; i++)
            FY_NAME(pack_element)(to, i, from[i * lines.line_stride]);
        from += lines.depth_stride;
        to += (int64_t)width * LANES_EACH;
    }
}

/* One panel of `count` lines with any strides, padded with zeros to `width`. */
FY_SLOW_FUNCTION void FY_NAME(gather)(FY_GLOBAL LANE *FY_RESTRICT to,
                                      FY_GLOBAL const T *FY_RESTRICT from, gemm_lines lines,
                                      int width) {
    if (lines.count < width)
        for (int i = 0; i < lines.depth * width * LANES_EACH; i++)
            to[i] = 0;
    int line = 0;
    for (; line + 4 <= lines.count; line += 4)
        FY_NAME(interleave)(to, from, lines, width, line, 4);
    for (; line + 2 <= lines.count; line += 2)
        FY_NAME(interleave)(to, from, lines, width, line, 2);
    if (line < lines.count)
        FY_NAME(interleave)(to, from, lines, width, line, 1);
}

/* Packs the lines into panels of `width`. */
FY_FUNCTION void FY_NAME(pack)(FY_GLOBAL LANE *FY_RESTRICT to, FY_GLOBAL const T *FY_RESTRICT from,
                               gemm_lines lines, int width) {
    /* Lines that are neighbours in memory are read a few steps at a time, across all the panels. */
    int64_t whole = lines.line_stride == 1 ? lines.count - lines.count % width : 0;
    for (int64_t begin = 0; whole > 0 && begin < lines.depth; begin += 8) {
        for (int64_t line = 0; line < whole; line += width) {
            for (int64_t step = begin; step < FY_MIN(begin + 8, lines.depth); step++) {
                FY_GLOBAL LANE *slot = to + (line * lines.depth + step * width) * LANES_EACH;
                FY_GLOBAL const T *source = from + step * lines.depth_stride + line;
                for (int i = 0; i < width; i++)
                    FY_NAME(pack_element)(slot, i, source[i]);
            }
        }
    }
    for (int64_t line = whole; line < lines.count; line += width) {
        gemm_lines panel = lines;
        panel.count = FY_MIN(width, lines.count - line);
        FY_GLOBAL LANE *slot = to + line * lines.depth * LANES_EACH;
        FY_NAME(gather)(slot, from + line * lines.line_stride, panel, width);
    }
}

FY_FUNCTION A FY_NAME(spilled_sum)(FY_GLOBAL const LANE *spill, int row, int column) {
    FY_GLOBAL const LANE *lanes = spill + (int64_t)(row * TILE_WIDTH + column) * LANES_EACH;
#if FY_IS_COMPLEX
    A sum = {lanes[0] - lanes[TILE_WIDTH + 1], lanes[1] + lanes[TILE_WIDTH]};
    return sum;
#elif FY_IS_BOOL
    return lanes[0] != 0;
#else
    return (A)lanes[0];
#endif
}

/* Adds the product of two panels to the part of c that `tile` describes. */
FY_FUNCTION void FY_NAME(update_tile)(const gemm_arguments *g, FY_GLOBAL T *c, gemm_task tile,
                                      FY_GLOBAL LANE *scratch, R beta) {
    FY_GLOBAL const LANE *a = scratch + tile.a;
    FY_GLOBAL const LANE *b = scratch + tile.b;
#if FY_IS_REAL
    int holds_lanes = FY_IS_HALF ? g->staged : 1;
    if (holds_lanes && tile.rows == PANEL_ROWS && tile.columns == PANEL_COLUMNS &&
        g->c.column == 1) {
        FY_GLOBAL A *out = (FY_GLOBAL A *)c + tile.c;
        R alpha = FY_NAME(gemm_factor)(g->alpha);
        FY_NAME(multiply_panels)(a, b, (int)tile.depth, out, g->c.row, alpha, beta);
        return;
    }
#endif
    FY_NAME(multiply_panels)(a, b, (int)tile.depth, scratch, TILE_WIDTH, 1, 0);
    for (int i = 0; i < tile.rows; i++) {
        for (int j = 0; j < tile.columns; j++) {
            A sum = FY_NAME(spilled_sum)(scratch, i, j);
            FY_NAME(gemm_store)(g, c, tile.c + i * g->c.row + j * g->c.column, sum, beta);
        }
    }
}

/* Runs a task whose depth is at most GEMM_PACK_DEPTH. */
FY_FUNCTION void FY_NAME(multiply_slab)(const gemm_arguments *g, FY_GLOBAL T *c,
                                        FY_GLOBAL const T *a, FY_GLOBAL const T *b, gemm_task slab,
                                        FY_GLOBAL LANE *scratch, R beta) {
    int depth = (int)slab.depth;
    int64_t a_panels = GEMM_SPILL_BYTES / LANE_BYTES;
    int64_t b_panels = a_panels + (g->tile_rows * depth * LANES_EACH + 15) / 16 * 16;
    gemm_lines rows = {slab.rows, g->a.row, depth, g->a.column};
    FY_NAME(pack)(scratch + a_panels, a + slab.a, rows, PANEL_ROWS);
    for (int64_t block = 0; block < slab.columns; block += BLOCK_COLUMNS) {
        gemm_lines columns = {FY_MIN(BLOCK_COLUMNS, slab.columns - block), g->b.column, depth,
                              g->b.row};
        FY_NAME(pack)(scratch + b_panels, b + slab.b + block * g->b.column, columns, PANEL_COLUMNS);
        for (int64_t i = 0; i < slab.rows; i += PANEL_ROWS) {
            for (int64_t j = 0; j < columns.count; j += PANEL_COLUMNS) {
                gemm_task tile = {a_panels + i * depth * LANES_EACH,
                                  b_panels + j * depth * LANES_EACH,
                                  slab.c + i * g->c.row + (block + j) * g->c.column,
                                  FY_MIN(PANEL_ROWS, slab.rows - i),
                                  FY_MIN(PANEL_COLUMNS, columns.count - j),
                                  depth};
                FY_NAME(update_tile)(g, c, tile, scratch, beta);
            }
        }
    }
}

FY_ENTRY(gemm_packed)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const T *a, FY_GLOBAL const T *b,
 FY_GLOBAL LANE *scratch) {
    scratch += work.group * (g.scratch_bytes / LANE_BYTES);
    int64_t end = gemm_share(g.tasks, work.group + 1, work.groups);
    for (int64_t index = gemm_share(g.tasks, work.group, work.groups); index < end; index++) {
        gemm_task task = gemm_task_at(&g, index);
        for (int64_t inner = 0; inner < task.depth; inner += GEMM_PACK_DEPTH) {
            gemm_task slab = task;
            slab.a += inner * g.a.column;
            slab.b += inner * g.b.row;
            slab.depth = FY_MIN(GEMM_PACK_DEPTH, task.depth - inner);
            R beta = inner == 0 ? FY_NAME(gemm_factor)(g.beta) : 1;
            FY_NAME(multiply_slab)(&g, c, a, b, slab, scratch, beta);
        }
    }
}
