/* Convolution and pooling for CPUs. A task copies the inputs of its outputs into a patch that stays
 * in the cache, with the padding written out and the strides taken away. Images and rows follow one
 * another there, so each tap is one long run of vectors whatever the geometry. Positions that fall
 * between two rows are computed too, and dropped when the sums are stored. */
/* host types: f32 f64 */
/* widest types: f32 f64 */
#include "conv/tile.h"
#include "matmul/task.h"

#ifndef FY_CONV_PATCH_CL
#define FY_CONV_PATCH_CL

typedef struct {
    int64_t first;
    int64_t count;
} conv_range;

typedef struct {
    conv_range filters; /* among all the output channels */
    conv_range images;
    conv_range rows;
    conv_range columns;
    int64_t first_channel;
} conv_task;

/* The taps of one patch. */
typedef struct {
    conv_range channels; /* within the group */
    conv_range rows;
    conv_range columns;
} conv_taps;

FY_FUNCTION conv_range conv_range_from(int64_t first, int64_t most, int64_t total) {
    conv_range range = {first, FY_MIN(most, total - first)};
    return range;
}

FY_FUNCTION conv_range conv_peel_range(int64_t *index, int64_t most, int64_t total) {
    int64_t first = most >= total ? 0 : conv_peel(index, (total + most - 1) / most) * most;
    return conv_range_from(first, most, total);
}

FY_FUNCTION conv_task conv_task_at(const conv_patch_arguments *a, int64_t index) {
    const conv_geometry *shape = &a->problem.shape;
    conv_task task;
    task.filters = conv_peel_range(&index, a->filters, shape->group_outputs);
    task.columns = conv_peel_range(&index, a->columns.outputs, shape->columns.output);
    task.rows = conv_peel_range(&index, a->rows.outputs, shape->rows.output);
    int64_t group = conv_peel(&index, shape->groups);
    task.images = conv_range_from(index * a->images, a->images, shape->batch);
    task.filters.first += group * shape->group_outputs;
    task.first_channel = group * shape->group_inputs;
    return task;
}

/* A task's results are an area for each image, or for each of its channels if they are not whole
 * rows. */
FY_FUNCTION int64_t conv_area_count(const conv_patch_arguments *a, const conv_task *task) {
    int has_whole_rows = task->columns.count == a->problem.shape.columns.output;
    return task->images.count * (has_whole_rows ? 1 : task->filters.count);
}

FY_FUNCTION fy_area conv_area_at(const conv_patch_arguments *a, const conv_task *task,
                                 int64_t index) {
    const conv_geometry *shape = &a->problem.shape;
    int64_t width = shape->columns.output;
    int64_t image = task->images.first + conv_peel(&index, task->images.count);
    int64_t channel = image * shape->groups * shape->group_outputs + task->filters.first + index;
    int64_t first = (channel * shape->rows.output + task->rows.first) * width + task->columns.first;
    fy_area strip = {first, task->rows.count, width, task->columns.count};
    fy_area band = {first, task->filters.count, shape->rows.output * width,
                    task->rows.count * width};
    return task->columns.count == width ? band : strip;
}

/* Moves on to the next patch of a task, and says whether there is one. */
FY_FUNCTION int conv_next_taps(const conv_patch_arguments *a, conv_taps *taps) {
    const conv_geometry *shape = &a->problem.shape;
    int64_t column = taps->columns.first + taps->columns.count;
    int64_t row = taps->rows.first + (column == shape->columns.taps ? taps->rows.count : 0);
    int64_t channel = taps->channels.first + (row == shape->rows.taps ? taps->channels.count : 0);
    column = column == shape->columns.taps ? 0 : column;
    row = row == shape->rows.taps ? 0 : row;
    taps->columns = conv_range_from(column, a->columns.taps, shape->columns.taps);
    taps->rows = conv_range_from(row, a->rows.taps, shape->rows.taps);
    taps->channels = conv_range_from(channel, a->channels, shape->group_inputs);
    return taps->channels.count > 0;
}

/* Only the outermost axis with several taps is ever cut short, so the patch at the end of an axis
 * uses the beginning of the same table. */
FY_SLOW_FUNCTION void conv_list_offsets(const conv_patch_arguments *a, FY_GLOBAL int *offsets) {
    int64_t taps = a->rows.taps * a->columns.taps;
    for (int64_t tap = 0; tap < taps; tap++) {
        int64_t row = tap;
        int64_t column = conv_peel(&row, a->columns.taps);
        int64_t row_copy = conv_peel(&row, a->rows.copies);
        int64_t copy = row_copy * a->columns.copies + conv_peel(&column, a->columns.copies);
        offsets[tap] = (int)(copy * a->plane + row * a->rows.shift * a->columns.length +
                             column * a->columns.shift);
    }
    for (int64_t tap = taps; tap < taps * a->channels; tap++)
        offsets[tap] = offsets[tap - taps] + (int)(a->rows.copies * a->columns.copies * a->plane);
}

/* The part of one copy of an axis that is input rather than padding. */
typedef struct {
    conv_side side;
    int64_t target;
    int64_t source;
    int is_padded;
} conv_clipped;

FY_FUNCTION conv_clipped conv_clip(const conv_axis *axis, const conv_patch_axis *patch,
                                   conv_range outputs, int64_t tap, int64_t to, int64_t from) {
    int64_t length = patch->length - patch->outputs + outputs.count;
    int64_t first = conv_position(axis, outputs.first, tap);
    int64_t before = conv_count_below(first, axis->stride, length, 0);
    int64_t count = conv_count_below(first, axis->stride, length, axis->input) - before;
    conv_clipped clipped = {{count, to, count > 1 ? axis->stride * from : 0},
                            before * to,
                            count > 0 ? (first + before * axis->stride) * from : 0,
                            count < length};
    return clipped;
}

#endif

FY_SLOW_FUNCTION void FY_NAME(load_patch)(const conv_patch_arguments *a, const conv_task *task,
                                          const conv_taps *taps, FY_GLOBAL T *patch,
                                          FY_GLOBAL const void *x) {
    const conv_problem *p = &a->problem;
    int64_t copies = a->rows.copies * a->columns.copies;
    conv_side images = {task->images.count, a->rows.length * a->columns.length, p->x.outer};
    int64_t source = task->images.first * p->x.outer +
                     (task->first_channel + taps->channels.first) * p->x.channel;
    T padding = FY_NAME(conv_neutral)(p->operation);
    for (int64_t channel = 0; channel < taps->channels.count; channel++) {
        for (int64_t i = 0; i < a->rows.copies; i++) {
            conv_clipped rows = conv_clip(&p->shape.rows, &a->rows, task->rows,
                                          taps->rows.first + i, a->columns.length, p->x.row);
            for (int64_t j = 0; j < a->columns.copies; j++) {
                conv_clipped columns = conv_clip(&p->shape.columns, &a->columns, task->columns,
                                                 taps->columns.first + j, 1, p->x.column);
                FY_GLOBAL T *copy =
                    patch + (channel * copies + i * a->columns.copies + j) * a->plane;
                if (rows.is_padded || columns.is_padded)
                    FY_NAME(fill_vectors)(copy, images.count * images.to, padding);
                conv_box box = {images, rows.side, columns.side};
                int64_t from = source + channel * p->x.channel + rows.source + columns.source;
                FY_NAME(move_box)
                (copy, rows.target + columns.target, x, from, &box, (int)a->stored);
            }
        }
    }
}

FY_FUNCTION void FY_NAME(load_weights)(const conv_patch_arguments *a, conv_range filters,
                                       const conv_taps *taps, FY_GLOBAL T *to,
                                       FY_GLOBAL const void *weights) {
    const conv_geometry *shape = &a->problem.shape;
    conv_strides w = a->problem.weights;
    int64_t source = filters.first * w.outer + taps->channels.first * w.channel +
                     taps->rows.first * w.row + taps->columns.first * w.column;
    int64_t each = taps->rows.count * taps->columns.count;
    if (w.row == shape->columns.taps * w.column && w.channel == shape->rows.taps * w.row) {
        conv_box box = {{1, 0, 0},
                        {filters.count, CONV_PATCH_DEPTH, w.outer},
                        {taps->channels.count * each, 1, w.column}};
        FY_NAME(move_box)(to, 0, weights, source, &box, (int)a->stored);
        return;
    }
    conv_box box = {{taps->channels.count, each, w.channel},
                    {taps->rows.count, taps->columns.count, w.row},
                    {taps->columns.count, 1, w.column}};
    for (int64_t i = 0; i < filters.count; i++, source += w.outer)
        FY_NAME(move_box)(to, i * CONV_PATCH_DEPTH, weights, source, &box, (int)a->stored);
}

FY_SLOW_FUNCTION void FY_NAME(divide_line)(FY_GLOBAL T *FY_RESTRICT sums,
                                           FY_GLOBAL const T *FY_RESTRICT columns, T rows,
                                           int count) {
    for (int i = 0; i < count; i += LANES) {
        VECTOR divisors = rows * FY_NAME(load_vector)(columns + i);
        if (i + LANES <= count)
            FY_NAME(store_vector)(sums + i, FY_NAME(load_vector)(sums + i) / divisors);
        else
            for (int j = i; j < count; j++)
                sums[j] /= rows * columns[j];
    }
}

/* Turns sums into means. The patch has served, and now holds the columns' counts. */
FY_FUNCTION void FY_NAME(divide_sums)(const conv_patch_arguments *a, const conv_task *task,
                                      const FY_NAME(conv_scratch) * s) {
    const conv_problem *p = &a->problem;
    for (int64_t i = 0; i < task->columns.count; i++)
        s->patch[i] =
            (T)conv_counted_taps(&p->shape.columns, task->columns.first + i, p->operation);
    for (int64_t row = 0; row < task->rows.count; row++) {
        T rows = (T)conv_counted_taps(&p->shape.rows, task->rows.first + row, p->operation);
        for (int64_t image = 0; image < task->images.count; image++) {
            FY_GLOBAL T *line = s->sums + (image * a->rows.length + row) * a->columns.length;
            FY_NAME(divide_line)(line, s->patch, rows, (int)task->columns.count);
        }
    }
}

FY_FUNCTION void FY_NAME(store_sums)(const conv_patch_arguments *a, const conv_task *task,
                                     FY_GLOBAL const T *sums, FY_GLOBAL void *out) {
    const conv_geometry *shape = &a->problem.shape;
    int64_t width = shape->columns.output;
    int64_t channel = shape->rows.output * width;
    int64_t image = shape->groups * shape->group_outputs * channel;
    conv_box box = {{task->images.count, image, a->rows.length * a->columns.length},
                    {task->rows.count, width, a->columns.length},
                    {task->columns.count, 1, 1}};
    if (a->columns.length == width && task->columns.count == width) {
        box.inner.count *= box.middle.count;
        box.middle.count = 1;
    }
    int64_t target = task->images.first * image + task->filters.first * channel +
                     task->rows.first * width + task->columns.first;
    for (int64_t i = 0; i < task->filters.count; i++)
        FY_NAME(move_box)(out, target + i * channel, sums, i * a->plane, &box, -(int)a->stored);
}

FY_FUNCTION void FY_NAME(sum_task)(const conv_patch_arguments *a, const conv_task *task,
                                   const FY_NAME(conv_scratch) * s, FY_GLOBAL const void *x,
                                   FY_GLOBAL const void *weights) {
    int operation = a->problem.operation;
    int64_t lines = (task->images.count - 1) * a->rows.length + task->rows.count;
    int64_t positions = (lines - 1) * a->columns.length + task->columns.count;
    conv_block block = {0, (int)positions, (int)task->filters.count, (int)a->plane, 1};
    conv_taps taps = {{0, a->channels}, {0, a->rows.taps}, {0, a->columns.taps}};
    do {
        block.taps = (int)(taps.channels.count * taps.rows.count * taps.columns.count);
        FY_NAME(load_patch)(a, task, &taps, s->patch, x);
        if (operation == CONV_WEIGHTED_SUM)
            FY_NAME(load_weights)(a, task->filters, &taps, s->weights, weights);
        if (operation == CONV_MAXIMUM)
            FY_NAME(maximize_patch)(s, &block);
        else
            FY_NAME(weigh_patch)(s, &block);
        block.begins = 0;
    } while (conv_next_taps(a, &taps));
}

FY_ENTRY(conv_patches)
(fy_work work, conv_patch_arguments a, FY_GLOBAL void *out, FY_GLOBAL const void *x,
 FY_GLOBAL const void *weights, FY_GLOBAL const void *bias, FY_GLOBAL T *scratch FY_AND_ENDING) {
    const conv_problem *p = &a.problem;
    scratch += work.group * a.scratch;
    FY_NAME(conv_scratch)
    s = {(FY_GLOBAL int *)scratch, scratch + a.bias_at, scratch + a.weights_at, scratch + a.sums_at,
         scratch + a.patch_at};
    conv_list_offsets(&a, s.offsets);
    /* Dropped positions must not meet old bytes, which could be slow denormals. */
    FY_NAME(fill_vectors)(s.patch, a.scratch - a.patch_at, 0);
    /* Without a bias the sums start from 0, and a mean weighs every tap by 1. */
    FY_NAME(fill_vectors)(s.bias, a.filters, 0);
    FY_NAME(fill_vectors)(s.weights, CONV_PATCH_DEPTH, 1);

    int64_t end = gemm_share(a.tasks, work.group + 1, work.groups);
    for (int64_t index = gemm_share(a.tasks, work.group, work.groups); index < end; index++) {
        conv_task task = conv_task_at(&a, index);
        if (p->has_bias) {
            conv_box box = {{1, 0, 0}, {1, 0, 0}, {task.filters.count, 1, p->bias_stride}};
            int64_t source = task.filters.first * p->bias_stride;
            FY_NAME(move_box)(s.bias, 0, bias, source, &box, (int)a.stored);
        }
        FY_NAME(sum_task)(&a, &task, &s, x, weights);
        if (p->operation == CONV_MEAN || p->operation == CONV_MEAN_OF_INPUTS)
            FY_NAME(divide_sums)(&a, &task, &s);
        FY_NAME(store_sums)(&a, &task, s.sums, out);
        for (int64_t i = 0; i < conv_area_count(&a, &task); i++) {
            const fy_area area = conv_area_at(&a, &task, i);
            FY_END(area.first, area.rows, area.pitch, area.columns);
        }
    }
}
