/* The convolution whose thresholded result is sparse. It sums only the sites that a one reaches, a
 * slab of them at a time, and keeps the positions of the sums that are above the threshold. */
#include "ops/sparse/conv.h"

#include <inttypes.h>
#include <stdlib.h>

/* The sums of a slab. Each costs a wait, and on a CPU should stay in a cache. */
#define CPU_SLAB (1 << 18)
#define GPU_SLAB (1 << 22)

typedef struct layer {
    const char *operation;
    fyi_sparse_conv conv;
    const fy_tensor *threshold; /* 0-d, or one for each output channel */
    int64_t strips;             /* in a row */
    int64_t count;              /* of the sites to sum */
    const fy_tensor *sites;     /* NULL for all */
} layer;

/* Compares in the type that the dense result would have. */
static fy_tensor *fires(const layer *l, fy_tensor *sums, const fy_tensor *threshold) {
    return fy_greater(fyi_in_type(sums, l->conv.dtype), threshold);
}

/* Where the ones are many, listing their sites would cost more than it saves. And a channel whose
 * bias is above its threshold fires where no one reaches. */
static fy_status choose_sites(layer *l) {
    const fyi_sparse_conv *c = &l->conv;
    const conv_geometry *g = &c->geometry;
    l->strips = fyi_divide_up(g->columns.output, c->strip);
    l->count = g->batch * g->groups * g->rows.output * l->strips;
    if (fy_size(c->keys) >= l->count)
        return FY_OK;
    fy_tensor *at_rest = c->bias ? fy_copy(c->bias) : fy_zeros(c->device, c->dtype, FY_DIMS(1));
    int64_t fires_at_rest;
    FYI_TRY(
        fy_item_int(fy_any(fires(l, at_rest, l->threshold), FY_ALL_AXES, false), &fires_at_rest));
    if (fires_at_rest)
        return FY_OK;
    /* A strip is one wide window, whose gaps are ignored. */
    conv_axis strips = g->columns;
    strips.output = l->strips;
    strips.taps = (strips.taps - 1) * strips.dilation + (c->strip - 1) * strips.stride + 1;
    strips.stride *= c->strip;
    strips.dilation = 1;
    fy_tensor *pixels = fy_floor_divide(c->keys, fy_int(fyi_max(g->group_inputs, 1)));
    l->sites = fyi_windows_reached(pixels, &g->rows, &strips);
    l->count = fy_size(l->sites);
    return l->sites ? FY_OK : fyi_last_failure();
}

/* Of shape (a group's outputs, sites, 1), or less where that repeats. */
static const fy_tensor *thresholds_at(const layer *l, const fy_tensor *images) {
    const conv_geometry *g = &l->conv.geometry;
    if (fy_ndim(l->threshold) == 0)
        return l->threshold;
    fy_tensor *table = fy_transpose(fy_reshape(l->threshold, FY_DIMS(g->groups, -1)));
    return fy_view(g->groups > 1 ? fy_take(table, images, 1, FY_INDEX_WRAP) : table, "..., None");
}

/* The positions in the result of those that fire among some sites, in no useful order. */
static fy_tensor *fire_slab(const layer *l, int64_t first, int64_t end) {
    const fyi_sparse_conv *c = &l->conv;
    const conv_geometry *g = &c->geometry;
    fy_tensor *sites = fyi_contiguous(l->sites ? fy_slice(l->sites, 0, first, end, 1)
                                               : fy_arange_int(c->device, FY_I64, first, end, 1),
                                      FY_I64);
    fy_dims shape = {3, {g->group_outputs, end - first, c->strip}};
    fy_tensor *sums = fyi_empty(l->operation, c->device, fyi_compute_type(c->dtype), &shape);
    if (!sites || !sums || fyi_sparse_conv_run(c, sites, sums) != FY_OK)
        return NULL;
    int64_t plane = g->rows.output * g->columns.output;
    fy_tensor *lines = fy_floor_divide(sites, fy_int(l->strips));
    fy_tensor *images = fy_floor_divide(lines, fy_int(g->rows.output));
    fy_tensor *origins = fy_add(fy_add(fy_mul(images, fy_int((g->group_outputs - 1) * plane)),
                                       fy_mul(lines, fy_int(g->columns.output))),
                                fy_mul(fy_remainder(sites, fy_int(l->strips)), fy_int(c->strip)));
    fy_tensor *found = fy_nonzero(fires(l, sums, thresholds_at(l, images)));
    fy_tensor *within =
        fy_add(fy_mul(fy_select(found, 0, 0), fy_int(plane)), fy_select(found, 0, 2));
    fy_tensor *positions = fy_add(fyi_taken(origins, fy_select(found, 0, 1)), within);
    return fyi_contiguous(positions, fyi_index_type(fyi_shape_size(&c->shape)));
}

static fy_tensor *fire(layer *l) {
    const fyi_sparse_conv *c = &l->conv;
    if (fyi_shape_size(&c->shape) > 0 && choose_sites(l) != FY_OK)
        return NULL;
    if (l->count == 0)
        return fy_zeros(c->device, fyi_index_type(fyi_shape_size(&c->shape)), FY_DIMS(0));
    int64_t sums = c->device->capabilities.gpu_shaped ? GPU_SLAB : CPU_SLAB;
    int64_t slab = fyi_max(1, sums / (c->geometry.group_outputs * c->strip));
    size_t count = (size_t)fyi_divide_up(l->count, slab);
    fy_tensor **pieces = fyi_allocate_zeroed(count, sizeof(fy_tensor *));
    bool succeeded = pieces != NULL;
    for (size_t i = 0; succeeded && i < count; i++) {
        int64_t first = (int64_t)i * slab;
        fy_scope scope = fy_scope_begin();
        pieces[i] = fyi_finish(scope, fire_slab(l, first, fyi_min(first + slab, l->count)));
        succeeded = pieces[i] != NULL;
    }
    fy_tensor *positions = succeeded ? fy_sort(fy_concat(count, pieces, 0), 0, false) : NULL;
    free(pieces);
    return positions;
}

static fy_status check_threshold(const layer *l, const fy_tensor *weights) {
    const fy_tensor *threshold = l->threshold;
    int64_t channels = fy_dim(weights, 0);
    if (!fyi_common_device(l->operation, 2, (const fy_tensor *[]){weights, threshold}))
        return fyi_last_failure();
    if (fyi_holds_complex(threshold))
        return fyi_fail(FY_ERR_TYPE, "%s: the threshold is complex", l->operation);
    if (fy_ndim(threshold) > 1 || (fy_ndim(threshold) == 1 && fy_size(threshold) != channels))
        return fyi_fail(FY_ERR_SHAPE,
                        "%s: the threshold has shape %s, but must be a scalar or have one value "
                        "for each of the %" PRId64 " output channels",
                        l->operation, FYI_DIMS_TEXT(fyi_shape_of(threshold)), channels);
    return FY_OK;
}

static fy_sparse *above(const char *operation, int axes, const fy_sparse *x,
                        const fy_tensor *weights, const fy_tensor *threshold,
                        const fy_conv_options *options) {
    layer l = {operation, .threshold = threshold};
    fy_scope scope = fy_scope_begin();
    if (fyi_sparse_conv_prepare(operation, axes, x, weights, options, &l.conv) != FY_OK ||
        check_threshold(&l, weights) != FY_OK)
        return fyi_parts_finish(scope, NULL);
    fy_tensor *positions = fire(&l);
    return fyi_parts_finish(scope, &(fyi_parts){l.conv.shape, positions});
}

fy_sparse *fy_sparse_conv1d_above(const fy_sparse *x, const fy_tensor *weights,
                                  const fy_tensor *threshold, const fy_conv_options *options) {
    return above("sparse_conv1d_above", 1, x, weights, threshold, options);
}

fy_sparse *fy_sparse_conv2d_above(const fy_sparse *x, const fy_tensor *weights,
                                  const fy_tensor *threshold, const fy_conv_options *options) {
    return above("sparse_conv2d_above", 2, x, weights, threshold, options);
}
