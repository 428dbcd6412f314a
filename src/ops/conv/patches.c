/* Cuts a convolution or a pooling into the tasks and patches of kernels/conv/patch.cl. The cut
 * changes the speed, and never the result. */
#include "ops/conv/algorithms.h"

#include "kernel/kernel.h"

#include <math.h>

#define MOST_FILTERS 128
#define SHORTEST_WIDE_ROW 256

/* Costs in multiply-adds of one element. */
#define COPY_COST 4.0
#define LINE_COST 48.0
#define TASK_COST 4096.0
#define THREAD_COST 524288.0

/* Of the low-memory bound; the rest is for the rounding of blocks and a copy of the weights. */
#define LOW_MEMORY_SCRATCH (FY_CONV_LOW_MEMORY_BYTES / 2)

static int64_t round_up(int64_t value, int64_t multiple) {
    return fyi_divide_up(value, multiple) * multiple;
}

/* The size of the fewest even parts that are no larger than `most`. */
static int64_t even_part(int64_t total, int64_t most) {
    return fyi_divide_up(total, fyi_divide_up(total, fyi_max(1, most)));
}

static int64_t common_divisor(int64_t a, int64_t b) {
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Taps share a copy when they lie whole strides apart. That saves copying, but lengthens the copy,
 * and the positions that it adds are computed in vain. Returns how many those are. */
static int64_t lay_out_axis(conv_patch_axis *patch, const conv_axis *axis, bool shares) {
    int64_t divisor = common_divisor(axis->stride, axis->dilation);
    patch->copies = shares ? fyi_min(patch->taps, axis->stride / divisor) : patch->taps;
    patch->shift = axis->dilation / divisor;
    return (patch->taps - 1) / patch->copies * patch->shift;
}

static int64_t image_positions(const conv_patch_arguments *a) {
    return a->rows.length * a->columns.length;
}

/* Gives a task about `room` positions. False if the shifts alone take too many. */
static bool cut_outputs(conv_patch_arguments *a, int64_t room, bool shares_rows,
                        bool shares_columns) {
    const conv_geometry *shape = &a->problem.shape;
    int64_t extra_rows = lay_out_axis(&a->rows, &shape->rows, shares_rows);
    int64_t extra_columns = lay_out_axis(&a->columns, &shape->columns, shares_columns);
    if (extra_rows > room || extra_columns > room)
        return false;
    /* Rows share their copies only within a task, so a very wide image is cut into strips. */
    int64_t widest = extra_rows > 0 ? fyi_min(room, fyi_max(SHORTEST_WIDE_ROW, room / 8)) : room;
    a->columns.outputs = even_part(shape->columns.output, widest);
    if (a->columns.outputs < shape->columns.output)
        a->columns.outputs = fyi_min(widest, round_up(a->columns.outputs, CONV_POSITION_MULTIPLE));
    a->columns.length = a->columns.outputs + extra_columns;
    a->rows.outputs = even_part(shape->rows.output, room / a->columns.length);
    a->rows.length = a->rows.outputs + extra_rows;
    bool whole =
        a->rows.outputs == shape->rows.output && a->columns.outputs == shape->columns.output;
    a->images = whole ? even_part(shape->batch, room / image_positions(a)) : 1;
    /* An odd number of cache lines spreads the copies over the cache's sets. */
    a->plane = round_up(a->images * image_positions(a), CONV_POSITION_MULTIPLE) + 16;
    return true;
}

static int64_t channel_elements(const conv_patch_arguments *a) {
    return a->rows.copies * a->columns.copies * a->plane;
}

static int64_t task_count(const conv_patch_arguments *a) {
    const conv_geometry *shape = &a->problem.shape;
    return shape->groups * fyi_divide_up(shape->group_outputs, a->filters) *
           fyi_divide_up(shape->batch, a->images) *
           fyi_divide_up(shape->rows.output, a->rows.outputs) *
           fyi_divide_up(shape->columns.output, a->columns.outputs);
}

/* Of all the tasks, for one channel of one patch each. */
static double cost_of(const conv_patch_arguments *a, int64_t lanes) {
    int64_t lines = a->images * a->rows.length;
    int64_t span = (lines - a->rows.length + a->rows.outputs - 1) * a->columns.length;
    int64_t positions = round_up(span + a->columns.outputs, CONV_TILE_VECTORS * lanes);
    double products = (double)(positions * a->filters * a->rows.taps * a->columns.taps);
    double element = a->columns.length >= lanes ? COPY_COST : COPY_COST * (double)lanes / 2;
    double copy = (double)lines * (LINE_COST + element * (double)a->columns.length);
    double copies = (double)(a->rows.copies * a->columns.copies);
    double fixed = TASK_COST / (double)a->problem.shape.group_inputs;
    return (double)task_count(a) * (products + copies * copy + fixed);
}

/* A patch, the sums and the weights together should stay in the second-level cache. */
static int64_t sums_bytes(const fyi_tuning *tuning) {
    return tuning->patch_bytes / 2 * 3;
}

/* Tries each way to share copies, with the most positions whose patch fits. If none fits, it
 * shares nothing, at the least room. */
static void choose_patch(conv_patch_arguments *a, int64_t room, int64_t element,
                         const fyi_tuning *tuning) {
    int64_t lanes = tuning->vector_bytes / element;
    conv_patch_arguments trial = *a;
    double least = INFINITY;
    for (int way = 0; way < 4; way++) {
        for (int64_t tried = room;; tried = fyi_max(tried / 2, CONV_POSITION_MULTIPLE)) {
            if (!cut_outputs(&trial, tried, way & 1, way & 2))
                break;
            bool is_last = tried == CONV_POSITION_MULTIPLE;
            bool fits = channel_elements(&trial) * element <= tuning->patch_bytes &&
                        trial.filters * trial.plane * element <= 3 * sums_bytes(tuning);
            if ((fits || (is_last && way == 0)) && cost_of(&trial, lanes) < least) {
                least = cost_of(&trial, lanes);
                *a = trial;
            }
            if (fits || is_last)
                break;
        }
    }
}

static void place_scratch(conv_patch_arguments *a) {
    a->bias_at = CONV_PATCH_DEPTH;
    a->weights_at = a->bias_at + round_up(a->filters, 16);
    a->sums_at = a->weights_at + a->filters * CONV_PATCH_DEPTH;
    a->patch_at = a->sums_at + a->filters * a->plane;
    /* The last tile of the last copy reads past it. */
    a->scratch = a->patch_at + a->channels * channel_elements(a) + CONV_POSITION_MULTIPLE;
}

static int64_t threads_for(const fy_device *device, const fyi_windows *conv) {
    const conv_geometry *shape = &conv->problem.shape;
    double taps = (double)shape->group_inputs * (double)(shape->rows.taps * shape->columns.taps);
    double threads = (double)conv->results * (taps + 2 * COPY_COST) / THREAD_COST;
    int units = device->capabilities.compute_units;
    return threads >= units ? units : fyi_max(1, (int64_t)threads);
}

static void plan(conv_patch_arguments *a, int64_t threads, int64_t element,
                 const fyi_tuning *tuning) {
    const conv_geometry *shape = &a->problem.shape;
    a->columns.taps = even_part(shape->columns.taps, CONV_PATCH_DEPTH);
    a->rows.taps = a->columns.taps < shape->columns.taps
                       ? 1
                       : even_part(shape->rows.taps, CONV_PATCH_DEPTH / a->columns.taps);
    a->filters =
        fyi_min(shape->group_outputs,
                round_up(even_part(shape->group_outputs, MOST_FILTERS), CONV_TILE_FILTERS));
    int64_t positions = shape->batch * shape->groups * shape->rows.output * shape->columns.output;
    int64_t sets = fyi_divide_up(shape->group_outputs, a->filters);
    /* Few filters do little with a patch, so the sums of one must fit the first-level cache. */
    int64_t room = fyi_min(2 * tuning->block_bytes, sums_bytes(tuning) / a->filters) / element;
    if (threads > sets)
        room = fyi_min(room, positions * sets / threads);
    choose_patch(a, fyi_max(room, CONV_POSITION_MULTIPLE), element, tuning);

    /* Few tasks that do not share out evenly are cut further, by filters. */
    while (task_count(a) < 4 * threads && task_count(a) % threads != 0 &&
           a->filters >= 8 * (int64_t)CONV_TILE_FILTERS)
        a->filters = round_up(fyi_divide_up(a->filters, 2), CONV_TILE_FILTERS);
    a->tasks = task_count(a);

    int64_t taps = a->rows.taps * a->columns.taps;
    int64_t most =
        fyi_min(CONV_PATCH_DEPTH / taps, tuning->patch_bytes / element / channel_elements(a));
    bool has_all_taps = taps == shape->rows.taps * shape->columns.taps;
    a->channels = has_all_taps ? even_part(shape->group_inputs, most) : 1;
    place_scratch(a);
}

fy_status fyi_conv_by_patches(fy_device *device, const fyi_windows *conv,
                              const fyi_address *addresses, fyi_manner manner) {
    fy_dtype stored = conv->dtype;
    fy_dtype computed = fyi_compute_type(stored);
    int64_t element = (int64_t)fy_dtype_size(computed);
    conv_patch_arguments a = {.problem = conv->problem,
                              .stored = stored == FY_F16    ? CONV_STORED_F16
                                        : stored == FY_BF16 ? CONV_STORED_BF16
                                                            : CONV_STORED_AS_COMPUTED};
    int64_t threads = threads_for(device, conv);
    plan(&a, threads, element, &device->tuning);
    int64_t groups = fyi_min(a.tasks, threads);
    if (conv->low_memory)
        groups = fyi_min(groups, LOW_MEMORY_SCRATCH / (a.scratch * element));
    fy_tensor *scratch =
        fyi_empty(conv->operation, device, computed, &(fy_dims){2, {groups, a.scratch}});
    if (!scratch)
        return fyi_last_failure();
    fyi_kernel_call call = {.file = "conv/patch.cl",
                            .entry = "conv_patches",
                            .dtype = computed,
                            FYI_ARGUMENTS(conv_patch_arguments, &a),
                            .addresses = {addresses[0], addresses[1], addresses[2], addresses[3],
                                          fyi_address_of(scratch)},
                            .groups = groups,
                            .manner = manner,
                            .prefers_narrow_vectors = conv->problem.operation != CONV_WEIGHTED_SUM};
    return fyi_kernel_run(device, &call);
}
