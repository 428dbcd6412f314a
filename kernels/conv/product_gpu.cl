/* Convolution for GPUs as a product whose right operand is never stored. Each group of filters is a
 * matrix of row-major weights. It multiplies one that has a column for each window of each image,
 * and a step for each tap of each channel. A work-group runs one tile. */
#include "conv/window.h"
#include "matmul/tile_gpu.h"

/* Neighbouring work-items read neighbouring windows. Each has some windows, and some taps of each
 * turn, which lie TAP_SPACING apart. */
#define OWN_WINDOWS FY_MAX(1, COLUMNS / ITEMS)
#define TAP_SPACING FY_MAX(1, ITEMS / COLUMNS)
#define OWN_TAPS (GEMM_DEPTH / TAP_SPACING)

/* Of a window in the input, or of a tap in a window. The sum of the two is an element. */
typedef struct FY_ALIGNED(16) {
    GEMM_INDEX offset;
    GEMM_INDEX row;
    GEMM_INDEX column;
    GEMM_INDEX unused;
} place;

typedef struct {
    GEMM_INDEX filter;  /* the first, among all the output channels */
    GEMM_INDEX window;  /* the first, among those of all the images */
    GEMM_INDEX channel; /* the first of the group's inputs */
    int filters;        /* that exist */
    int windows;
} conv_task;

/* conv_peel in the launcher's type. */
FY_FUNCTION GEMM_INDEX peel(GEMM_INDEX *index, int64_t count) {
    const GEMM_INDEX whole = *index;
    *index = (GEMM_INDEX)((GEMM_COUNT)whole / (GEMM_COUNT)count);
    return whole - *index * (GEMM_INDEX)count;
}

/* Tiles that read the same windows are neighbours, and so share them in the cache. */
FY_FUNCTION conv_task task_at(const conv_geometry *shape, GEMM_INDEX index) {
    const GEMM_INDEX filters = (GEMM_INDEX)shape->group_outputs;
    const GEMM_INDEX windows =
        (GEMM_INDEX)(shape->batch * shape->rows.output * shape->columns.output);
    const GEMM_INDEX filter = peel(&index, (filters + ROWS - 1) / ROWS) * ROWS;
    const GEMM_INDEX window = peel(&index, (windows + COLUMNS - 1) / COLUMNS) * COLUMNS;
    conv_task task = {index * filters + filter, window, index * (GEMM_INDEX)shape->group_inputs,
                      (int)FY_MIN(ROWS, filters - filter), (int)FY_MIN(COLUMNS, windows - window)};
    return task;
}

FY_FUNCTION place place_at(const conv_problem *p, GEMM_INDEX offset, GEMM_INDEX row,
                           GEMM_INDEX column) {
    place result = {offset + row * (GEMM_INDEX)p->x.row + column * (GEMM_INDEX)p->x.column, row,
                    column, 0};
    return result;
}

FY_FUNCTION place window_at(const conv_problem *p, GEMM_INDEX index) {
    const conv_geometry *shape = &p->shape;
    const GEMM_INDEX column = peel(&index, shape->columns.output);
    const GEMM_INDEX row = peel(&index, shape->rows.output);
    return place_at(p, index * (GEMM_INDEX)p->x.outer,
                    (GEMM_INDEX)conv_position(&shape->rows, row, 0),
                    (GEMM_INDEX)conv_position(&shape->columns, column, 0));
}

/* A tap beyond the last lies below the input from every window. */
FY_FUNCTION place tap_at(const conv_problem *p, GEMM_INDEX index, int depth) {
    const conv_geometry *shape = &p->shape;
    if (index >= depth)
        return place_at(p, 0, (GEMM_INDEX)(shape->rows.input + shape->rows.padding), 0);
    const GEMM_INDEX column = peel(&index, shape->columns.taps);
    const GEMM_INDEX row = peel(&index, shape->rows.taps);
    return place_at(p, index * (GEMM_INDEX)p->x.channel, row * (GEMM_INDEX)shape->rows.dilation,
                    column * (GEMM_INDEX)shape->columns.dilation);
}

/* The taps of a turn follow the strips in local memory. A few work-items list them a turn ahead,
 * which saves all the others the divisions. */
FY_FUNCTION FY_LOCAL place *taps_of(fy_work work, int turn) {
    FY_LOCAL A *end = (FY_LOCAL A *)work.shared + GEMM_TILE_ELEMENTS(ROWS, COLUMNS, GEMM_DEPTH);
    return (FY_LOCAL place *)end + (turn & 1) * GEMM_DEPTH;
}

FY_FUNCTION void list_taps(const conv_problem *p, fy_work work, int turn, int depth) {
    FY_UNROLL for (int first = 0; first < GEMM_DEPTH; first += ITEMS) {
        const int step = first + work.item;
        if (step < GEMM_DEPTH)
            taps_of(work, turn)[step] = tap_at(p, turn * GEMM_DEPTH + step, depth);
    }
}

FY_FUNCTION int own_window(uint32_t item, int i) {
    return (int)(item % COLUMNS) + i * ITEMS;
}

FY_FUNCTION int own_tap(uint32_t item, int j) {
    return (int)(item / COLUMNS) + j * TAP_SPACING;
}

FY_FUNCTION void fetch_windows(T *share, const conv_geometry *shape, FY_GLOBAL const T *x,
                               const place *windows, fy_work work, int turn) {
    FY_UNROLL for (int j = 0; j < OWN_TAPS; j++) {
        const place tap = taps_of(work, turn)[own_tap(work.item, j)];
        FY_UNROLL for (int i = 0; i < OWN_WINDOWS; i++) {
            const int is_input =
                ((GEMM_COUNT)(windows[i].row + tap.row) < (GEMM_COUNT)shape->rows.input) &
                ((GEMM_COUNT)(windows[i].column + tap.column) < (GEMM_COUNT)shape->columns.input);
            share[j * OWN_WINDOWS + i] = is_input ? x[windows[i].offset + tap.offset] : (T)0;
        }
    }
}

FY_FUNCTION void deposit_windows(FY_LOCAL A *strip, const T *share, int item) {
    FY_UNROLL for (int j = 0; j < OWN_TAPS; j++) {
        FY_UNROLL for (int i = 0; i < OWN_WINDOWS; i++) {
            strip[step_place(own_tap(item, j), COLUMNS) + own_window(item, i)] =
                FY_WIDEN(share[j * OWN_WINDOWS + i]);
        }
    }
}

FY_FUNCTION GEMM_INDEX plane_of(const conv_geometry *shape) {
    return (GEMM_INDEX)(shape->rows.output * shape->columns.output);
}

/* Where the tile's first filter puts one of its windows. */
FY_FUNCTION GEMM_INDEX target_of(const conv_geometry *shape, conv_task task, int column) {
    GEMM_INDEX image = task.window + column;
    const GEMM_INDEX position = peel(&image, plane_of(shape));
    return (image * (GEMM_INDEX)(shape->groups * shape->group_outputs) + task.filter) *
               plane_of(shape) +
           position;
}

/* Stores up to four neighbouring sums of a filter. They may belong to several images, unless the
 * planes are whole quads. */
FY_FUNCTION void store_windows(const conv_geometry *shape, FY_GLOBAL T *out,
                               const GEMM_INDEX *targets, int row, int count, const A *sums,
                               A bias) {
    const GEMM_INDEX down = row * plane_of(shape);
    whole_quad results;
    EACH_LANE results.lanes[lane] = FY_NARROW(sums[lane] + bias);
    if (has_whole_quads(out, plane_of(shape)) && count > 0) {
        *whole_quad_at(out, targets[0] + down) = results;
        return;
    }
    EACH_LANE {
        if (lane < count)
            out[targets[lane] + down] = results.lanes[lane];
    }
}

FY_FUNCTION void store_tile(const conv_problem *p, FY_GLOBAL T *out, FY_GLOBAL const T *bias,
                            conv_task task, int item, A *sums) {
    GEMM_INDEX targets[GEMM_EACH_COLUMNS];
    FY_UNROLL for (int j = 0; j < GEMM_EACH_COLUMNS; j++) {
        targets[j] = target_of(&p->shape, task, FY_MIN(own_column(item, j), task.windows - 1));
    }
    FY_NO_UNROLL for (int i = 0; i < GEMM_EACH_ROWS; i++) {
        const int row = own_row(item, i);
        if (row >= task.filters)
            return;
        /* It is never -0, so no result depends on how many zeros pad the taps. */
        A own_bias = FY_ZERO;
        if (p->has_bias)
            own_bias += FY_WIDEN(bias[(task.filter + row) * p->bias_stride]);
        FY_UNROLL for (int j = 0; j < GEMM_EACH_COLUMNS; j += 4) {
            store_windows(&p->shape, out, targets + j, row, task.windows - own_column(item, j),
                          sums + j, own_bias);
        }
        drop_first_row(sums);
    }
}

FY_ENTRY(conv_product_gpu)
(fy_work work, conv_problem p, FY_GLOBAL T *out, FY_GLOBAL const T *x, FY_GLOBAL const T *weights,
 FY_GLOBAL const T *bias FY_AND_ENDING) {
    const conv_geometry *shape = &p.shape;
    const int depth = (int)(shape->group_inputs * shape->rows.taps * shape->columns.taps);
    const conv_task task = task_at(shape, (GEMM_INDEX)work.group);
    operand filters =
        operand_at(weights + (int64_t)task.filter * depth, depth, 1, task.filters, 1, GEMM_WHOLE);
    x += task.channel * p.x.channel;
    /* Windows that do not exist repeat the last one. */
    place windows[OWN_WINDOWS];
    FY_UNROLL for (int i = 0; i < OWN_WINDOWS; i++) {
        windows[i] =
            window_at(&p, task.window + FY_MIN(own_window(work.item, i), task.windows - 1));
    }
    A sums[SUMS];
    FY_UNROLL for (int i = 0; i < SUMS; i++) sums[i] = FY_ZERO;
    list_taps(&p, work, 0, depth);
    fy_barrier();

    int turn = 0;
    for (int steps_left = depth; steps_left > -GEMM_DEPTH; steps_left -= GEMM_DEPTH) {
        quad left_share[SHARE(ROWS)];
        T right_share[OWN_TAPS * OWN_WINDOWS];
        fetch_strip(left_share, &filters, work.item, ROWS, steps_left);
        fetch_windows(right_share, shape, x, windows, work, turn);
        list_taps(&p, work, turn + 1, depth);
        if (turn > 0)
            multiply_strips(sums, work, turn);
        turn++;
        deposit_strip(left_strip(work, turn), left_share, &filters, work.item, ROWS, steps_left);
        deposit_windows(right_strip(work, turn), right_share, work.item);
        fy_barrier();
    }

    store_tile(&p, out, bias, task, work.item, sums);
#ifdef FY_HAS_ENDING
    FY_NO_UNROLL for (int i = 0; i < SUMS; i++) {
        const int row = own_row(work.item, i / GEMM_EACH_COLUMNS);
        const int column = own_column(work.item, i % GEMM_EACH_COLUMNS);
        if (row < task.filters && column < task.windows)
            FY_END(target_of(shape, task, column) + row * plane_of(shape), 1, 1, 1);
    }
#endif
}
