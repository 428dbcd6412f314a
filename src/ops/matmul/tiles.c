#include "ops/matmul/tiles.h"

#include "base/dtype.h"
#include "fusion/graph.h"
#include "kernel/fit.h"

#include "matmul/tile_sizes.h"

#include <stdio.h>

#define LEAST_EACH 4   /* rows or columns of a work-item, and steps of a strip: one quad */
#define SMALL_ITEMS 64 /* the most in a small tile's group */
#define SMALL_SIDE 32  /* of that tile, when it is square */

typedef struct tile {
    int64_t down; /* work-items */
    int64_t across;
    int64_t each_rows;
    int64_t each_columns;
    int64_t depth;
} tile;

typedef struct planner {
    fy_device *device;
    fyi_tiling *work;
    fyi_kernel_call *call;
    int64_t element; /* the bytes of a sum */
} planner;

bool fyi_quads_begin_at(fyi_address address, fy_dtype dtype) {
    const fyi_buffer *buffer = (const fyi_buffer *)address.owner;
    size_t alignment = (size_t)fyi_min(16, 4 * (int64_t)fy_dtype_size(dtype));
    return buffer && buffer->aligned && address.offset % alignment == 0;
}

#define QUADS(whole, bits)                                        \
    "#define GEMM_WHOLE " #whole "\n#define GEMM_INDEX int" #bits \
    "_t\n#define GEMM_COUNT uint" #bits "_t\n"

const char *fyi_quads_defines(bool are_whole, bool is_wide) {
    static const char *const texts[2][2] = {{QUADS(0, 32), QUADS(0, 64)},
                                            {QUADS(1, 32), QUADS(1, 64)}};
    return texts[are_whole][is_wide];
}

static int64_t rows_of(tile t) {
    return t.down * t.each_rows;
}

static int64_t columns_of(tile t) {
    return t.across * t.each_columns;
}

static int64_t tile_count(const fyi_tiling *work, tile t) {
    return work->count * fyi_divide_up(work->m, rows_of(t)) * fyi_divide_up(work->n, columns_of(t));
}

static bool fills_device(const planner *p, tile t) {
    return tile_count(p->work, t) >= p->device->tuning.product_tiles;
}

static tile square_tile(int64_t items) {
    int64_t across = 1;
    while (across * across < items)
        across *= 2;
    return (tile){items / across, across, LEAST_EACH, LEAST_EACH};
}

/* More sums for each work-item save reads of local memory. That pays if the tiles still fill the
 * device, and compute at most a quarter more beyond the edges. */
static tile larger_if_it_pays(const planner *p, tile t, tile larger) {
    double area = (double)(tile_count(p->work, t) * rows_of(t) * columns_of(t));
    double larger_area =
        (double)(tile_count(p->work, larger) * rows_of(larger) * columns_of(larger));
    return p->element == 4 && fills_device(p, larger) && larger_area <= 1.25 * area ? larger : t;
}

/* Work that leaves part of the device idle takes the plainest tile. Otherwise a small one turns
 * flat or tall if half of it would lie outside the result, and any other may grow. */
static tile shape_tile(const planner *p, int64_t items) {
    const fyi_tuning *tuning = &p->device->tuning;
    tile t = square_tile(items);
    if (!fills_device(p, t))
        return t;
    bool may_turn = items <= SMALL_ITEMS && t.down > 1;
    if (may_turn && 2 * p->work->m <= rows_of(t) && p->work->n > columns_of(t))
        return (tile){t.down / 2, t.across * 2, LEAST_EACH, LEAST_EACH};
    if (may_turn && 2 * p->work->n <= columns_of(t) && p->work->m > rows_of(t))
        return (tile){t.down * 2, t.across / 2, LEAST_EACH, LEAST_EACH};
    t = larger_if_it_pays(p, t, (tile){t.down, t.across, t.each_rows, tuning->product_columns});
    return larger_if_it_pays(p, t, (tile){t.down, t.across, tuning->product_rows, t.each_columns});
}

static size_t local_bytes_of(const planner *p, tile t) {
    return (size_t)(GEMM_TILE_ELEMENTS(rows_of(t), columns_of(t), t.depth) * p->element) +
           2 * (size_t)t.depth * p->work->step_bytes;
}

static tile choose_tile(const planner *p, int64_t items) {
    const fyi_tuning *tuning = &p->device->tuning;
    tile t = shape_tile(p, items);
    /* Each work-item brings a quad of some strip, and wider sums get no more local memory. */
    t.depth = fyi_max(tuning->product_depth, 4 * items / fyi_max(rows_of(t), columns_of(t)));
    t.depth = fyi_max(LEAST_EACH, t.depth * 4 / fyi_max(4, p->element));
    while (t.depth > LEAST_EACH && local_bytes_of(p, t) > p->device->capabilities.local_bytes)
        t.depth /= 2;
    return t;
}

/* The group's size is compiled in. */
static fy_status lay_out_group(void *context, size_t *size) {
    planner *p = context;
    fyi_tiling *work = p->work;
    fyi_kernel_call *call = p->call;
    tile t = choose_tile(p, (int64_t)*size);
    work->rows = rows_of(t);
    work->columns = columns_of(t);
    snprintf(work->defines, sizeof work->defines,
             "%s#define GEMM_DOWN %d\n#define GEMM_ACROSS %d\n#define GEMM_EACH_ROWS %d\n"
             "#define GEMM_EACH_COLUMNS %d\n#define GEMM_DEPTH %d\n",
             work->access, (int)t.down, (int)t.across, (int)t.each_rows, (int)t.each_columns,
             (int)t.depth);
    call->defines = work->defines;
    call->group_size = *size;
    call->local_bytes = local_bytes_of(p, t);
    call->groups = tile_count(work, t);
    call->steps = (double)call->groups * (double)(work->rows * work->columns) *
                  ((double)work->k * fyi_steps_of(call->dtype) + FYI_STEPS_PER_ACCESS);
    return fyi_kernel_group_size(p->device, call, size);
}

fy_status fyi_tiling_plan(fy_device *device, fyi_tiling *tiling, fyi_kernel_call *call) {
    planner p = {device, tiling, call, (int64_t)fy_dtype_size(fyi_compute_type(call->dtype))};
    int64_t items = device->tuning.group_size;
    if (fyi_min(tiling->m, tiling->n) <= SMALL_SIDE || !fills_device(&p, square_tile(items)))
        items = fyi_min(device->tuning.small_group_size, SMALL_ITEMS);
    return fyi_plan_until_it_fits((size_t)items, lay_out_group, &p);
}
