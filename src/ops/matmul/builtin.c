/* Picks a built-in kernel for a product, and cuts the work to suit it. How the inner axis is cut
 * depends only on the operands, so the results do not change with the number of threads. */
#include "ops/matmul/plan.h"

#include <string.h>

#define NEAR_BYTES 256 /* steps this short use the caches as well as a packed panel does */
#define NARROW 16
#define SHORT_ROW_BYTES 128   /* half of the widest register tile */
#define MOST_TILE_ROWS 1536   /* which bounds the scratch memory */
#define STREAMED_COLUMNS 1024 /* the fewest */
#define STREAMED_ROWS 16      /* at a time. Sums round there */
#define STREAMED_BYTES 1024   /* of each, at a time */

static uint64_t factor_bits(double factor, fy_dtype dtype) {
    uint64_t wide;
    uint32_t narrow;
    memcpy(&wide, &factor, sizeof wide);
    memcpy(&narrow, &(float){(float)factor}, sizeof narrow);
    return fyi_needs_fp64(dtype) ? wide : narrow;
}

static gemm_strides strides_of(const fyi_matrices *x) {
    return (gemm_strides){x->batch_stride, x->row_stride, x->column_stride};
}

static void spread_direct(plan *p, int64_t columns) {
    gemm_arguments *g = &p->arguments;
    cut_tiles(g, g->m, columns);
    use_kernel(p, "matmul/direct.cl", "gemm_direct");
    int64_t threads = thread_count(p, multiplications(g), 32768);
    p->call.groups = fyi_min(g->tasks, threads == 1 ? 1 : 4 * threads);
}

static void plan_direct(plan *p) {
    gemm_arguments *g = &p->arguments;
    int64_t widest = GEMM_DIRECT_BYTES / (int64_t)fy_dtype_size(fyi_compute_type(p->call.dtype));
    int64_t columns = fyi_min(g->n, g->b.column == 1 ? widest : GEMM_DIRECT_COLUMNS);
    cut_depth_evenly(g, CPU_TASKS / tile_count(g, g->m, columns), fyi_max(128, 65536 / columns));
    /* Many tiles of dot products are made equal, in a number that threads can share evenly. */
    int64_t tiles = fyi_divide_up(g->n, columns);
    if (g->b.column != 1 && tiles > 2)
        columns = round_up(fyi_divide_up(g->n, round_up(tiles, tiles > 4 ? 8 : 4)), 4);
    spread_direct(p, columns);
}

static int64_t most_tile_rows(const plan *p, int64_t element) {
    const gemm_arguments *g = &p->arguments;
    int64_t panel_bytes = p->device->tuning.panel_bytes;
    /* The packed rows of a narrow product are used once, and should stay in the cache till then. */
    int64_t cached_rows = panel_bytes / 2 * 3 / (4 * (int64_t)GEMM_PACK_DEPTH(4));
    int64_t most = g->n <= 256 ? cached_rows : MOST_TILE_ROWS;
    /* So should a tile until its ending, unless packing b again for each would cost more. */
    if (p->call.manner.ending)
        most = fyi_min(most, fyi_max(panel_bytes / element / g->n, 8 * g->k + GEMM_ROW_MULTIPLE));
    return most;
}

/* Large tiles pack each element the fewest times, so they are cut only until the threads have even
 * shares. */
static void share_tiles(gemm_arguments *g, int64_t threads, int64_t most_rows) {
    int64_t down = fyi_divide_up(g->m, most_rows);
    int64_t across = 1;
    for (;;) {
        cut_tiles(g, round_up(fyi_divide_up(g->m, down), GEMM_ROW_MULTIPLE),
                  round_up(fyi_divide_up(g->n, across), GEMM_COLUMN_MULTIPLE));
        bool can_cut_rows = g->tile_rows > 2 * GEMM_ROW_MULTIPLE;
        bool can_cut_columns = g->tile_columns > GEMM_COLUMN_MULTIPLE;
        if (g->tasks % threads == 0 || g->tasks >= 8 * threads ||
            !(can_cut_rows || can_cut_columns))
            return;
        if (can_cut_columns && g->tile_columns > 2 * g->tile_rows)
            across++;
        else if (can_cut_rows)
            down++;
        else
            across++;
    }
}

static bool holds_lanes(fy_dtype dtype) {
    return fy_dtype_size(dtype) >= 4 && dtype != FY_C64 && dtype != FY_C128;
}

/* Packing pays for an operand that is read often and lies scattered, and it converts the types that
 * are not lanes of a vector. */
static void choose_packing(gemm_arguments *g, fy_dtype dtype) {
    if (!holds_lanes(dtype))
        return;
    int64_t near = NEAR_BYTES / (int64_t)fy_dtype_size(dtype);
    int64_t most_reads = g->a.column == 1 ? 8 : 4;
    g->a_in_place = g->a_form == GEMM_PLAIN && g->n <= most_reads * g->block_columns &&
                    g->a.column >= 0 && g->a.column <= near;
    g->b_in_place =
        g->b_form == GEMM_PLAIN && g->b.column == 1 && g->b.row >= 0 && g->b.row <= near;
}

/* A few rows of a use each element of a large b too seldom to repay packing it. It is read where it
 * lies, in blocks that fit the first cache, and each is asked for during the one before. */
static bool streams_b(const gemm_arguments *g, fy_dtype dtype) {
    return holds_lanes(dtype) && g->b_form == GEMM_PLAIN && g->m <= 2 * GEMM_ROW_MULTIPLE &&
           g->b.column == 1 && g->c.column == 1 && g->b.row >= 0 && g->n >= STREAMED_COLUMNS;
}

static fy_status plan_packed(plan *p) {
    gemm_arguments *g = &p->arguments;
    int64_t element = fyi_max(4, (int64_t)fy_dtype_size(p->call.dtype));
    bool streams = streams_b(g, p->call.dtype);
    g->slab_depth = streams ? STREAMED_ROWS : GEMM_PACK_DEPTH(element);
    int64_t depth = fyi_min(g->k, g->slab_depth);
    int64_t panel_bytes = p->device->tuning.panel_bytes;
    g->block_columns = round_up(panel_bytes / element / depth, GEMM_COLUMN_MULTIPLE);
    p->call.prefers_narrow_vectors = g->n * element <= SHORT_ROW_BYTES;
    choose_packing(g, p->call.dtype);
    if (streams) {
        g->b_in_place = true;
        g->b_ahead = g->block_columns = STREAMED_BYTES / element;
    }
    cut_depth_evenly(g, CPU_TASKS / tile_count(g, 128, 128),
                     fyi_max(2048, 8 * fyi_max(g->m, g->n)));
    int64_t threads = thread_count(p, multiplications(g), 1 << 18);
    share_tiles(g, threads, most_tile_rows(p, element));
    use_kernel(p, "matmul/packed.cl", "gemm_packed");
    /* Groups that need little scratch memory can be many, so that a late thread delays less. */
    p->call.groups = fyi_min(g->tasks, threads > 1 && g->a_in_place ? 4 * threads : threads);
    g->staged = fyi_is_half(p->call.dtype) && g->k > depth;

    int64_t packed_rows = g->a_in_place ? 0 : g->tile_rows;
    g->b_panels = GEMM_SPILL_BYTES + round_up(packed_rows * depth * element, 128);
    g->scratch_bytes = g->b_panels + fyi_min(g->tile_columns, g->block_columns) * depth * element;
    if (has_forms(g) && p->device->backend->compile)
        define_forms(p);
    return add_scratch(p);
}

/* A CPU's kernels widen halves with vectors when they have a form. */
static void give_halves_a_form(plan *p) {
    if (fyi_is_half(p->call.dtype))
        p->arguments.a_form = p->arguments.b_form = fyi_form_of(p->call.dtype, FY_F32);
}

static fy_status make_plan(plan *p, bool has_few_rows) {
    const gemm_arguments *g = &p->arguments;
    if (p->device->capabilities.gpu_shaped)
        return fyi_gemm_plan_gpu(p);
    if (has_few_rows || has_forms(g) || (g->m > 1 && (double)(g->m * g->n) * (double)g->k > 128)) {
        give_halves_a_form(p);
        if (has_few_rows)
            fyi_gemm_cut_few_rows(&p->arguments);
        return has_few_rows ? fyi_gemm_plan_few_rows(p) : plan_packed(p);
    }
    plan_direct(p);
    return FY_OK;
}

static void plan_combine(plan *p) {
    gemm_arguments *g = &p->arguments;
    use_kernel(p, "matmul/combine.cl", "gemm_combine");
    g->tile_columns = 4096;
    g->tasks = tile_count(g, 1, g->tile_columns);
    p->call.groups = fyi_min(g->tasks, thread_count(p, (double)(g->part_stride * g->parts), 16384));
}

/* Runs the kernel into partial sums of the arithmetic's type, and combines those into c. */
static fy_status run_staged(plan *p) {
    gemm_arguments *g = &p->arguments;
    fy_dtype dtype = p->call.dtype;
    fy_tensor *parts = fyi_empty("matmul", p->device, fyi_compute_type(dtype),
                                 &(fy_dims){4, {g->parts, g->batch, g->m, g->n}});
    if (!parts)
        return fyi_last_failure();
    g->part_stride = g->batch * g->m * g->n;

    plan last = {p->device, *g};
    last.arguments.staged = false;
    last.call =
        (fyi_kernel_call){.dtype = dtype,
                          FYI_ARGUMENTS(gemm_arguments, &last.arguments),
                          .addresses = {p->call.addresses[0], fyi_address_of(parts)},
                          .steps = (double)(g->part_stride * g->parts) * FYI_STEPS_PER_ACCESS,
                          .manner = p->call.manner};
    if (p->device->capabilities.gpu_shaped)
        FYI_TRY(fyi_gemm_plan_combine_gpu(&last));
    else
        plan_combine(&last);

    p->call.manner.ending = NULL;
    g->staged = true;
    g->c = (gemm_strides){g->m * g->n, g->n, 1};
    g->alpha = factor_bits(1, dtype);
    g->beta = 0;
    p->call.addresses[0] = fyi_address_of(parts);
    FYI_TRY(fyi_kernel_run(p->device, &p->call));
    return fyi_kernel_run(p->device, &last.call);
}

/* The kernels run fastest along the rows of c, unless those are very short. */
static bool is_better_transposed(const fy_device *device, const fyi_gemm *gemm, fyi_forms forms) {
    if (GEMM_IN_BLOCKS(forms.b))
        return false;
    if (!device->capabilities.gpu_shaped) {
        fyi_gemm turned = fyi_gemm_transposed(gemm);
        bool turns = gemm->n < gemm->m;
        if (fyi_gemm_has_few_rows(turns ? &turned : gemm, forms))
            return turns;
    }
    /* A CPU reads the rows of a where they lie, which suits the large operand of a narrow product.
     */
    if (!device->capabilities.gpu_shaped && holds_lanes(gemm->dtype) && forms.a == GEMM_PLAIN &&
        forms.b == GEMM_PLAIN && gemm->m > 1 && gemm->n > 1) {
        if (gemm->n <= NARROW && gemm->m > NARROW && gemm->a.column_stride == 1)
            return false;
        if (gemm->m <= NARROW && gemm->n > NARROW && gemm->b.row_stride == 1 && gemm->k >= 32)
            return true;
    }
    if (fyi_min(gemm->m, gemm->n) <= 4 && gemm->m != gemm->n)
        return gemm->n < gemm->m;
    return gemm->c.column_stride != 1 && gemm->c.row_stride == 1;
}

static void begin_plan(plan *p, fy_device *device, const fyi_gemm *x, fyi_manner manner) {
    /* Integers wrap, so the unsigned kernels serve both kinds. */
    fy_dtype dtype =
        fyi_is_integer(x->dtype) ? fyi_unsigned_type(fy_dtype_size(x->dtype)) : x->dtype;
    p->device = device;
    p->defines[0] = 0;
    p->arguments = (gemm_arguments){.batch = x->batch,
                                    .m = x->m,
                                    .n = x->n,
                                    .k = x->k,
                                    .a = strides_of(&x->a),
                                    .b = strides_of(&x->b),
                                    .c = strides_of(&x->c),
                                    .alpha = factor_bits(x->alpha, dtype),
                                    .beta = factor_bits(x->beta, dtype)};
    p->call = (fyi_kernel_call){.dtype = dtype,
                                FYI_ARGUMENTS(gemm_arguments, &p->arguments),
                                .addresses = {x->c.address, x->a.address, x->b.address},
                                .manner = manner};
}

static fy_status run_plan(plan *p) {
    bool staged = p->arguments.staged || p->arguments.parts > 1;
    return staged ? run_staged(p) : fyi_kernel_run(p->device, &p->call);
}

fy_status fyi_gemm_builtin(fy_device *device, const fyi_gemm *gemm, fyi_forms forms,
                           fyi_manner manner) {
    bool turns = is_better_transposed(device, gemm, forms);
    fyi_gemm x = turns ? fyi_gemm_transposed(gemm) : *gemm;
    if (x.k == 0) /* they are not read, and may have no memory */
        x.a = x.b = (fyi_matrices){.address = x.c.address};
    plan p;
    begin_plan(&p, device, &x, manner);
    p.arguments.a_form = turns ? forms.b : forms.a;
    p.arguments.b_form = turns ? forms.a : forms.b;
    fy_scope scope = fy_scope_begin();
    fy_status status = make_plan(&p, fyi_gemm_has_few_rows(&x, forms));
    return fyi_finish_status(scope, status == FY_OK ? run_plan(&p) : status);
}

/* A strip keeps the whole product's kernel, its cut of the inner axis, and its tiles of dots. */
static fy_status run_strip(const plan *whole, const fyi_gemm *strip) {
    plan p;
    begin_plan(&p, whole->device, strip, (fyi_manner){0});
    p.arguments.span = whole->arguments.span;
    p.arguments.parts = whole->arguments.parts;
    p.arguments.a_form = whole->arguments.a_form;
    p.arguments.b_form = whole->arguments.b_form;
    p.arguments.b_along_steps = whole->arguments.b_along_steps;
    int64_t columns = whole->arguments.tile_columns;
    if (strip->b.column_stride == 1)
        columns = fyi_min(columns, fyi_divide_up(strip->n, p.device->capabilities.compute_units));
    fy_scope scope = fy_scope_begin();
    fy_status status = FY_OK;
    if (has_forms(&p.arguments))
        status = fyi_gemm_plan_few_rows(&p);
    else
        spread_direct(&p, columns);
    return fyi_finish_status(scope, status == FY_OK ? run_plan(&p) : status);
}

fy_status fyi_gemm_in_strips(fy_device *device, const fyi_gemm *gemm, const fyi_strips *strips) {
    plan whole;
    begin_plan(&whole, device, gemm, (fyi_manner){0});
    whole.arguments.b_form = fyi_form_of(strips->dtype, gemm->dtype);
    give_halves_a_form(&whole);
    bool is_direct = !has_forms(&whole.arguments);
    if (is_direct)
        plan_direct(&whole);
    else
        fyi_gemm_cut_few_rows(&whole.arguments);
    bool sums_rows = gemm->b.column_stride == 1;
    int64_t unit = is_direct && !sums_rows ? whole.arguments.tile_columns : GEMM_COLUMN_MULTIPLE;
    int64_t width = unit * fyi_max(1, strips->columns / unit);
    int64_t widest = fyi_min(gemm->n, width + GEMM_FEWEST_SUMMED_COLUMNS - 1);
    fy_tensor *room = fyi_empty("matmul", device, strips->dtype, &(fy_dims){2, {widest, gemm->k}});
    if (!room)
        return fyi_last_failure();
    fyi_gemm strip = *gemm;
    strip.b.address = fyi_address_of(room);
    for (int64_t first = 0; first < gemm->n; first += strip.n) {
        strip.n = gemm->n - first <= widest ? gemm->n - first : width;
        strip.b.row_stride = sums_rows ? strip.n : 1;
        FYI_TRY(strips->fill(strips->context, first, strip.n, &strip.b));
        FYI_TRY(run_strip(&whole, &strip));
        strip.c.address.offset += (size_t)strip.n * fy_dtype_size(gemm->dtype);
    }
    return FY_OK;
}
