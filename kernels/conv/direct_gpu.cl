/* Convolution and pooling for GPUs: neighbouring work-items take neighbouring
 * outputs and read their windows where they lie. The launcher defines CONV_OPERATION, and
 * CONV_FILTERS, the number of filters that share each read of the input. */
#include "conv/window.h"
#include "matmul/task.h"

typedef struct {
    int64_t image;
    int64_t group;
    int64_t filter; /* the first, among all the output channels */
    int64_t row;
    int64_t column;
    int filters; /* that exist */
} conv_item;

FY_FUNCTION int64_t filter_sets(const conv_geometry *shape) {
    return (shape->group_outputs + CONV_FILTERS - 1) / CONV_FILTERS;
}

FY_FUNCTION conv_item item_at(const conv_geometry *shape, int64_t index) {
    conv_item item;
    item.column = conv_peel(&index, shape->columns.output);
    item.row = conv_peel(&index, shape->rows.output);
    int64_t filter = conv_peel(&index, filter_sets(shape)) * CONV_FILTERS;
    item.group = conv_peel(&index, shape->groups);
    item.image = index;
    item.filter = item.group * shape->group_outputs + filter;
    item.filters = (int)FY_MIN(CONV_FILTERS, shape->group_outputs - filter);
    return item;
}

/* Filters that do not exist repeat the last one, so that the loop has no branch. */
FY_FUNCTION void take_tap(const conv_problem *p, conv_item item, A *results, A value,
                          FY_GLOBAL const T *weights, int64_t tap) {
#if CONV_OPERATION == CONV_WEIGHTED_SUM
    FY_UNROLL for (int i = 0; i < CONV_FILTERS; i++) {
        int64_t filter = item.filter + FY_MIN(i, item.filters - 1);
        A weight = FY_WIDEN(weights[filter * p->weights.outer + tap]);
        results[i] = FY_NAME(gemm_step)(results[i], weight, value);
    }
#elif CONV_OPERATION == CONV_MAXIMUM
    results[0] = FY_NAME(conv_greater)(results[0], value);
#else
    results[0] += value;
#endif
}

FY_FUNCTION void take_window(const conv_problem *p, conv_window_part part, conv_item item,
                             A *results, FY_GLOBAL const T *x, FY_GLOBAL const T *weights) {
    const conv_geometry *shape = &p->shape;
    x += item.image * p->x.outer + item.group * shape->group_inputs * p->x.channel;
    for (int64_t channel = part.first[0]; channel < part.end[0]; channel++) {
        for (int i = (int)part.first[1]; i < (int)part.end[1]; i++) {
            int64_t row = conv_position(&shape->rows, item.row, i);
            int64_t taps = channel * p->weights.channel + i * p->weights.row;
            for (int j = (int)part.first[2]; j < (int)part.end[2]; j++) {
                int64_t column = conv_position(&shape->columns, item.column, j);
                A value = FY_NAME(conv_neutral)(CONV_OPERATION);
                if (conv_is_input(shape, row, column))
                    value =
                        FY_WIDEN(x[channel * p->x.channel + row * p->x.row + column * p->x.column]);
                take_tap(p, item, results, value, weights, taps + j * p->weights.column);
            }
        }
    }
}

FY_ENTRY(conv_direct_gpu)
(fy_work work, conv_direct_arguments a, FY_GLOBAL T *out, FY_GLOBAL const T *x,
 FY_GLOBAL const T *weights, FY_GLOBAL const T *bias, FY_GLOBAL A *waiting FY_AND_ENDING) {
    const conv_problem *p = &a.problem;
    const conv_geometry *shape = &p->shape;
    int64_t index = work.group * work.items + work.item;
    if (index >= a.items)
        return;
    conv_item item = item_at(shape, a.first_item + index);
    A results[CONV_FILTERS];
    FY_UNROLL for (int i = 0; i < CONV_FILTERS; i++) {
        results[i] = FY_NAME(conv_neutral)(CONV_OPERATION);
        if (a.resumes)
            results[i] = waiting[i * a.items + index];
        else if (p->has_bias && i < item.filters)
            results[i] = FY_WIDEN(bias[(item.filter + i) * p->bias_stride]);
    }
    take_window(p, a.taps, item, results, x, weights);
    if (a.pauses) {
        FY_UNROLL for (int i = 0; i < CONV_FILTERS; i++) waiting[i * a.items + index] = results[i];
        return;
    }
#if CONV_OPERATION == CONV_MEAN
    results[0] /= (A)conv_counted_taps(&shape->rows, item.row, p->operation) *
                  (A)conv_counted_taps(&shape->columns, item.column, p->operation);
#endif
    int64_t plane = shape->rows.output * shape->columns.output;
    int64_t channel = item.image * shape->groups * shape->group_outputs + item.filter;
    int64_t target = channel * plane + item.row * shape->columns.output + item.column;
    FY_UNROLL for (int i = 0; i < CONV_FILTERS; i++) {
        if (i < item.filters)
            out[target + i * plane] = FY_NARROW(results[i]);
    }
    FY_END(target, item.filters, plane, 1);
}
