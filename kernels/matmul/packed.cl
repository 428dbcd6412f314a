/* The matrix product for CPUs. A task copies blocks of its operands into panels, whatever their
 * strides, and multiplies them tile by tile: a panel of a stays in the first-level cache while the
 * panels of b stream from the second. An operand that the launcher finds as good as packed is read
 * where it lies.
 *
 * A group's scratch memory holds a spilled register tile, the rows of a, and the block of b. */
/* host types: bool u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128 */
/* widest types: u32 u64 f32 f64 */
#include "matmul/task.h"

#include "matmul/tiles.h"

#ifndef PANEL_ROWS
#define PANEL_ROWS (TILE_HEIGHT / LANES_EACH)
#define PANEL_COLUMNS (TILE_WIDTH / LANES_EACH)

/* Rows of a, or columns of b. */
typedef struct {
    int64_t count;
    int64_t line_stride;
    int64_t depth;
    int64_t depth_stride;
} gemm_lines;
#endif

/* Whether an operand may have a form, as halves always do. */
#undef WIDENS
#if (FY_IS_HALF || FY_BITS == 32) && (defined(FY_HOST) || defined(GEMM_A_FORM))
#define WIDENS 1
#include "matmul/widen_panels.h"
#else
#define WIDENS 0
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
FY_SLOW_FUNCTION ONE_VERSION void FY_NAME(gather)(FY_GLOBAL LANE *FY_RESTRICT to,
                                                  FY_GLOBAL const T *FY_RESTRICT from,
                                                  gemm_lines lines, int width) {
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

/* The same for the lines that begin at element `index` of a or b. */
FY_FUNCTION void FY_NAME(pack_operand)(const gemm_arguments *g, int is_b, FY_GLOBAL LANE *to,
                                       FY_GLOBAL const T *from, int64_t index, gemm_lines lines) {
    const int width = is_b ? PANEL_COLUMNS : PANEL_ROWS;
#if WIDENS
    const int form = is_b ? FORM_OF(g, b, B) : FORM_OF(g, a, A);
    if (FY_IS_HALF || form != GEMM_PLAIN) {
        const narrow_lines x = {(FY_GLOBAL const uint8_t *)from, index, lines, form, FY_IS_REAL};
        widen_panels((FY_GLOBAL uint32_t *)to, &x, width);
        return;
    }
#endif
    (void)g;
    FY_NAME(pack)(to, from + index, lines, width);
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

/* Stores a spilled tile in the part of c that `tile` describes. */
FY_FUNCTION void FY_NAME(store_spilled)(const gemm_arguments *g, FY_GLOBAL T *c, gemm_task tile,
                                        FY_GLOBAL const LANE *spill, R beta) {
    for (int i = 0; i < tile.rows; i++) {
        for (int j = 0; j < tile.columns; j++) {
            A sum = FY_NAME(spilled_sum)(spill, i, j);
            FY_NAME(gemm_store)(g, c, tile.c + i * g->c.row + j * g->c.column, sum, beta);
        }
    }
}

/* How many of the columns are in tiles that go straight from the registers to c. */
FY_FUNCTION int64_t FY_NAME(straight_columns)(const gemm_arguments *g, int64_t columns) {
    int holds_lanes = FY_IS_HALF ? g->staged : GEMM_HOLDS_LANES;
    return holds_lanes && g->c.column == 1 ? columns - columns % PANEL_COLUMNS : 0;
}

/* Rows of c that are narrower than a tile and follow each other can still take whole tiles, since
 * what overruns a row is replaced by the next ones. Only the last few rows need more care. */
FY_FUNCTION int FY_NAME(may_overrun)(const gemm_arguments *g, int64_t columns, R beta) {
    return FY_NAME(straight_columns)(g, PANEL_COLUMNS) > 0 && g->c.row == columns && beta == 0;
}

/* Multiplies the rows of a, which `grid` describes, by at most block_columns of b. */
FY_FUNCTION void FY_NAME(multiply_block)(const gemm_arguments *g, FY_GLOBAL T *c,
                                         FY_GLOBAL const LANE *a, FY_GLOBAL const T *b,
                                         gemm_task block, gemm_grid grid, FY_GLOBAL LANE *scratch,
                                         R beta) {
    int64_t straight = FY_NAME(straight_columns)(g, block.columns);
    int64_t unpacked = g->b_in_place ? straight : 0;
    FY_GLOBAL LANE *panels = scratch + g->b_panels / LANE_BYTES;
    gemm_lines columns = {block.columns - unpacked, g->b.column, block.depth, g->b.row};
    FY_NAME(pack_operand)(g, 1, panels, b, block.b + unpacked * g->b.column, columns);

    LANE alpha = (LANE)FY_NAME(gemm_factor)(g->alpha);
    gemm_grid edge = grid;
    edge.across = 1;
    edge.b_step = edge.out_row = TILE_WIDTH;
    grid.across = straight / PANEL_COLUMNS;
    grid.b_tile = TILE_WIDTH * (g->b_in_place ? 1 : block.depth);
    grid.b_step = g->b_in_place ? g->b.row : TILE_WIDTH;
    grid.out_row = g->c.row;
    grid.b_ahead = g->b_ahead;
    FY_GLOBAL const LANE *whole = g->b_in_place ? (FY_GLOBAL const LANE *)(b + block.b) : panels;
    int64_t begin = 0;
    if (straight == 0 && FY_NAME(may_overrun)(g, block.columns, beta)) {
        int64_t spare = (PANEL_COLUMNS - 1) / block.columns;
        grid.across = 1;
        grid.b_step = TILE_WIDTH;
        grid.rows = begin = FY_MAX(block.rows - spare, 0) / PANEL_ROWS * PANEL_ROWS;
        FY_NAME(multiply_tiles)(&grid, a, panels, (FY_GLOBAL LANE *)c + block.c, alpha, 0);
        a += begin / PANEL_ROWS * grid.a_tile;
    }
    /* An edge is done while its rows of a are in the cache. */
    int64_t height = straight == block.columns ? block.rows : PANEL_ROWS;
    for (int64_t i = begin; i < block.rows; i += height, a += grid.a_tile) {
        gemm_task tile = block;
        tile.rows = FY_MIN(height, block.rows - i);
        grid.rows = edge.rows = tile.rows * LANES_EACH;
        if (straight > 0)
            FY_NAME(multiply_tiles)
        (&grid, a, whole, (FY_GLOBAL LANE *)c + block.c + i * g->c.row, alpha, (LANE)beta);
        for (int64_t j = straight; j < block.columns; j += PANEL_COLUMNS) {
            FY_GLOBAL const LANE *panel = panels + (j - unpacked) * block.depth * LANES_EACH;
            FY_NAME(multiply_tiles)(&edge, a, panel, scratch, 1, 0);
            tile.c = block.c + i * g->c.row + j * g->c.column;
            tile.columns = FY_MIN(PANEL_COLUMNS, block.columns - j);
            FY_NAME(store_spilled)(g, c, tile, scratch, beta);
        }
    }
}

/* Runs a task whose depth is at most slab_depth. */
FY_FUNCTION void FY_NAME(multiply_slab)(const gemm_arguments *g, FY_GLOBAL T *c,
                                        FY_GLOBAL const T *a, FY_GLOBAL const T *b, gemm_task slab,
                                        FY_GLOBAL LANE *scratch, R beta) {
    gemm_grid grid = {0, 0, slab.depth, TILE_HEIGHT * g->a.row, g->a.row, g->a.column, 0, 0, 0, 0};
    FY_GLOBAL const LANE *rows = (FY_GLOBAL const LANE *)(a + (g->a_in_place ? slab.a : 0));
    if (!g->a_in_place) {
        FY_GLOBAL LANE *panels = scratch + GEMM_SPILL_BYTES / LANE_BYTES;
        gemm_lines lines = {slab.rows, g->a.row, slab.depth, g->a.column};
        FY_NAME(pack_operand)(g, 0, panels, a, slab.a, lines);
        rows = panels;
        grid.a_tile = TILE_HEIGHT * slab.depth;
        grid.a_row = 1;
        grid.a_step = TILE_HEIGHT;
    }
    for (int64_t column = 0; column < slab.columns; column += g->block_columns) {
        gemm_task block = slab;
        block.b += column * g->b.column;
        block.c += column * g->c.column;
        block.columns = FY_MIN(g->block_columns, slab.columns - column);
        FY_NAME(multiply_block)(g, c, rows, b, block, grid, scratch, beta);
    }
}

FY_ENTRY(gemm_packed)
(fy_work work, gemm_arguments g, FY_GLOBAL T *c, FY_GLOBAL const T *a, FY_GLOBAL const T *b,
 FY_GLOBAL LANE *scratch FY_AND_ENDING) {
    scratch += work.group * (g.scratch_bytes / LANE_BYTES);
    int64_t end = gemm_share(g.tasks, work.group + 1, work.groups);
    for (int64_t index = gemm_share(g.tasks, work.group, work.groups); index < end; index++) {
        gemm_task task = gemm_task_at(&g, index);
        for (int64_t inner = 0; inner < task.depth; inner += g.slab_depth) {
            gemm_task slab = task;
            slab.a += inner * g.a.column;
            slab.b += inner * g.b.row;
            slab.depth = FY_MIN(g.slab_depth, task.depth - inner);
            R beta = inner == 0 ? FY_NAME(gemm_factor)(g.beta) : 1;
            FY_NAME(multiply_slab)(&g, c, a, b, slab, scratch, beta);
        }
        GEMM_END(g, task);
    }
}
