/* Convolution by Fourier transforms. An axis is transformed whole, or in overlapping blocks of
 * which the outputs that did not wrap around are kept (overlap-save), so that none are added. */
#include "ops/signal/convolve.h"

#include <math.h>

/* By convolved axis. */
typedef struct plan {
    fy_dims points;
    int64_t blocks[FY_MAX_RANK]; /* 0 if it is whole */
} plan;

/* The least even length from `least` on that the transforms take quickly. */
static int64_t fast_length(int64_t least) {
    static const int odd_parts[] = {1, 3, 5, 9, 15, 25, 27, 45};
    int64_t best = INT64_MAX;
    for (size_t i = 0; i < FYI_COUNT(odd_parts); i++) {
        int64_t length = 2 * (int64_t)odd_parts[i];
        while (length < least)
            length *= 2;
        best = fyi_min(best, length);
    }
    return best;
}

/* For each point of f64, in nanoseconds. A long line takes several passes through memory. */
static double point_cost(int64_t points) {
    return 2 + 0.1 * log2((double)points) + 64 / (double)fyi_max(64, points) +
           (points > 8192 ? 2 : 0);
}

/* Of the work that goes with a transform: padding, multiplying and cutting. */
#define PASS_COST 1.0

static plan plan_for(const fyi_signal_pair *pair) {
    plan p = {{pair->axes.count}};
    int64_t rank = pair->shape.count;
    /* Overlap along one axis is more work along the others too. */
    double others = PASS_COST + point_cost(512) * (double)(pair->axes.count - 1);
    for (int64_t i = 0; i < pair->axes.count; i++) {
        int axis = (int)pair->axes.values[i];
        int64_t taps = fy_dim(pair->taps, axis);
        int64_t start = pair->starts[axis];
        int64_t outputs = pair->shape.values[axis];
        /* What wraps around must land before the start. */
        int64_t whole =
            fast_length(fyi_max(start + outputs, fy_dim(pair->x, axis) + taps - 1 - start));
        p.points.values[i] = whole;
        double best = 3 * (double)whole * (others + point_cost(whole));
        for (int64_t points = 64; points < whole && rank < FY_MAX_RANK; points *= 2) {
            int64_t blocks = fyi_divide_up(outputs, fyi_max(1, points - taps + 1));
            double cost =
                (2.4 * (double)blocks + 1) * (double)points * (others + point_cost(points));
            if (points > taps && cost < best) {
                best = cost;
                p.points.values[i] = points;
                p.blocks[i] = blocks;
            }
        }
        rank += p.blocks[i] > 0;
    }
    return p;
}

static fy_dtype transformed_type(const fyi_signal_pair *pair) {
    return fyi_is_inexact(pair->dtype) ? pair->dtype : FY_F64;
}

double fyi_transforms_cost(const fyi_signal_pair *pair) {
    plan p = plan_for(pair);
    /* Of the signal, the taps and the result. */
    double sizes[] = {(double)fy_size(pair->x), (double)fy_size(pair->taps),
                      (double)fyi_shape_size(&pair->shape)};
    double each = PASS_COST;
    for (int64_t i = 0; i < pair->axes.count; i++) {
        int axis = (int)pair->axes.values[i];
        double points = (double)p.points.values[i];
        double covered = points * (double)fyi_max(1, p.blocks[i]);
        sizes[0] *= covered / (double)fy_dim(pair->x, axis);
        sizes[1] *= points / (double)fy_dim(pair->taps, axis);
        sizes[2] *= covered / (double)pair->shape.values[axis];
        each += point_cost(p.points.values[i]);
    }
    double bytes = (double)fy_dtype_size(transformed_type(pair));
    /* A GPU has several launches more than for direct sums, each worth much arithmetic. */
    double fixed = pair->device->capabilities.gpu_shaped ? 1e6 : 2e4;
    return fixed * (double)pair->axes.count + (sizes[0] + sizes[1] + sizes[2]) * each * bytes / 8;
}

/* A view of the padded signal in which each axis that has blocks is two: the blocks, and their
 * points. `axes` gets those to transform, and `added` those of the blocks. */
static fy_tensor *in_blocks(const fyi_signal_pair *pair, const plan *p, fy_dims *axes,
                            fy_dims *added) {
    fy_tensor *x = fy_astype(pair->x, transformed_type(pair));
    fy_dims before = {pair->shape.count};
    fy_dims after = {pair->shape.count};
    for (int64_t i = 0; i < pair->axes.count; i++) {
        int axis = (int)pair->axes.values[i];
        if (p->blocks[i] > 0) {
            int64_t reach = fy_dim(pair->taps, axis) - 1;
            int64_t first = pair->starts[axis] - reach;
            int64_t end = pair->starts[axis] + p->blocks[i] * (p->points.values[i] - reach);
            x = fy_slice(x, axis, fyi_max(0, first), end, 1);
            before.values[axis] = fyi_max(0, -first);
            after.values[axis] = fyi_max(0, end - fy_dim(pair->x, axis));
            added->values[added->count] = axis + added->count;
            added->count++;
        }
        axes->values[axes->count++] = axis + added->count;
    }
    if (added->count == 0)
        return x;
    x = fy_expand_dims(fyi_stored(fy_pad(x, before, after, FY_PAD_ZEROS)), *added);
    if (!x)
        return NULL;
    fyi_layout layout = *fyi_layout_of(x);
    for (int64_t i = 0; i < pair->axes.count; i++) {
        int64_t axis = axes->values[i];
        int64_t hop = p->points.values[i] - fy_dim(pair->taps, (int)pair->axes.values[i]) + 1;
        if (p->blocks[i] > 0) {
            layout.shape.values[axis - 1] = p->blocks[i];
            layout.shape.values[axis] = p->points.values[i];
            layout.strides[axis - 1] = hop * layout.strides[axis];
        }
    }
    return fyi_view(x, &layout);
}

/* The result, from the circular convolutions of the blocks. */
static fy_tensor *joined(const fyi_signal_pair *pair, const plan *p, const fy_dims *axes,
                         fy_tensor *y) {
    fy_dims covered = pair->shape;
    for (int64_t i = 0; i < pair->axes.count; i++) {
        int axis = (int)pair->axes.values[i];
        int64_t start = p->blocks[i] > 0 ? fy_dim(pair->taps, axis) - 1 : pair->starts[axis];
        int64_t end = p->blocks[i] > 0 ? p->points.values[i] : start + covered.values[axis];
        y = fy_slice(y, (int)axes->values[i], start, end, 1);
        covered.values[axis] = fyi_max(1, p->blocks[i]) * (end - start);
    }
    y = fy_reshape(y, covered);
    for (int axis = 0; axis < covered.count; axis++)
        y = fy_slice(y, axis, 0, pair->shape.values[axis], 1);
    return y;
}

/* Each step has a scope, so that no more than two tensors of the result's size are held. */
fy_tensor *fyi_convolve_by_transforms(const fyi_signal_pair *pair) {
    plan p = plan_for(pair);
    fy_dims axes = {0};
    fy_dims added = {0};
    bool is_real = fyi_kind_of(pair->dtype) != FYI_KIND_COMPLEX;
    fy_tensor *(*forward)(const fy_tensor *, fy_dims, fy_dims, fy_fft_norm) =
        is_real ? fy_rfftn : fy_fftn;
    fy_scope of_result = fy_scope_begin();
    fy_scope of_product = fy_scope_begin();
    fy_scope of_signal = fy_scope_begin();
    fy_tensor *blocks = in_blocks(pair, &p, &axes, &added);
    fy_tensor *y = fyi_finish(of_signal, forward(blocks, p.points, axes, FY_FFT_BACKWARD));
    fy_tensor *taps = fy_expand_dims(fy_astype(pair->taps, transformed_type(pair)), added);
    y = y ? fy_mul(y, forward(taps, p.points, axes, FY_FFT_BACKWARD)) : NULL;
    y = fyi_finish(of_product, fyi_stored(y));
    y = fyi_finish(of_result, (is_real ? fy_irfftn : fy_ifftn)(y, p.points, axes, FY_FFT_BACKWARD));
    return joined(pair, &p, &axes, y);
}
