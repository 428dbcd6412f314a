/* fy_sample and fy_warp_affine. */
#include "base/float_mode.h"
#include "base/kernel_math.h"
#include "kernel/kernel.h"
#include "ops/image/resample.h"

#undef FY_TYPE
#define FY_TYPE _f64
#include "type.h"

#include "image/spline.h"

#include <stdio.h>

/* The pixels of border that SciPy adds before it filters, where the filter has no such border. */
#define PADDING 12
#define CPU_GROUP_PARTS 512
#define CPU_TILE_PARTS 4
#define ROWS_AHEAD 4

typedef struct warping {
    fyi_resampling r;
    fy_spline_options options;
    spline_rule rule;
    int64_t padding;
    /* Like the image, these have three axes, and the first may be unused. */
    double matrix[3][4];
    double origin[3];
} warping;

/* Adds pixels of the nearest or the constant border on each side. `x` may be NULL. */
static fy_tensor *padded(warping *w, fy_tensor *x, int64_t pixels) {
    fyi_resampling *r = &w->r;
    fy_dims widths = {5};
    w->padding += pixels;
    for (int axis = 3 - r->axes; axis < 3; axis++) {
        widths.values[1 + axis] = pixels;
        r->image.lengths[axis] += 2 * pixels;
        w->matrix[axis][3] += (double)pixels;
    }
    return w->rule.border == FY_BORDER_NEAREST
               ? fy_pad(x, widths, widths, FY_PAD_EDGE)
               : fy_pad_constant(fyi_in_type(x, r->real), widths, widths, fy_float(r->constant));
}

/* The image that the taps read. */
static fy_tensor *coefficients(warping *w, const fy_tensor *image) {
    fy_tensor *x = fyi_five_axes(&w->r, image);
    if (w->rule.order < 2 || w->options.is_filtered)
        return x;
    if (w->rule.tap_border == FY_BORDER_NEAREST || w->rule.tap_border == FY_BORDER_CONSTANT)
        x = padded(w, x, PADDING);
    return fyi_spline_coefficients(&w->r, x, &w->rule);
}

/* A CPU takes pixels with a tap outside one at a time, and with FY_BORDER_NEAREST that is all the
 * pixels outside. A flat margin puts their taps inside, for the price of a copy. */
static fy_tensor *with_margin(warping *w, fy_tensor *x, warp_arguments *s) {
    const fyi_resampling *r = &w->r;
    const int64_t order = w->rule.order;
    double size = (double)(r->image.planes * r->image.channels);
    for (int axis = 3 - r->axes; axis < 3; axis++)
        size *= (double)(r->image.lengths[axis] + 2 * (order + 2));
    if (r->device->capabilities.gpu_shaped || w->rule.border != FY_BORDER_NEAREST || order == 0 ||
        size > 2 * (double)fyi_shape_size(&r->shape))
        return x;
    s->margin = order / 2 + 1;
    return padded(w, x, order + 2);
}

static void choose_tiles(const warping *w, warp_arguments *s) {
    if (w->r.device->capabilities.gpu_shaped) {
        s->parts = s->lengths[2] * fyi_divide_up(s->image.channels, WARP_GPU_CHANNELS);
        s->tile_rows = s->lengths[1] >= 8 ? 8 : 1;
        s->tile_parts = FYI_LARGEST_GROUP / s->tile_rows;
        return;
    }
    /* A compact tile reads a patch that the caches hold, however it is turned. Listed positions are
     * most of the traffic, and want long runs. */
    const bool is_compact = s->position_type == WARP_AFFINE && s->lengths[1] > 1;
    s->parts = fyi_divide_up(s->lengths[2], WARP_CPU_PIXELS);
    s->tile_parts = fyi_min(s->parts, is_compact ? CPU_TILE_PARTS : CPU_GROUP_PARTS);
    s->tile_rows = fyi_min(s->lengths[1], CPU_GROUP_PARTS / s->tile_parts);
    double ahead = 0;
    for (int axis = 0; axis < 3; axis++)
        ahead = ahead * (double)s->image.lengths[axis] + round(w->matrix[axis][1] * ROWS_AHEAD);
    ahead *= (double)s->image.channels;
    s->ahead = fabs(ahead) < INT32_MAX ? (int64_t)ahead : 0;
}

/* `positions` is NULL for a matrix, which `s` then has. */
static fy_tensor *launch(const warping *w, fy_tensor *x, const fy_tensor *positions,
                         warp_arguments *s) {
    const fyi_resampling *r = &w->r;
    x = fyi_readable_pixels(r, x);
    if (!x || !(x = fyi_contiguous(x, FY_DEFAULT_TYPE)))
        return NULL;
    fy_tensor *out = fyi_resampled_room(r, x, &s->pixels);
    if (!out)
        return NULL;
    s->rule = w->rule;
    s->image = r->image;
    memcpy(s->lengths, r->lengths, sizeof s->lengths);
    s->first_axis = 3 - r->axes;
    s->position_type = positions ? fyi_pixel_code(fyi_dtype_of(positions)) : WARP_AFFINE;
    s->padding = w->padding;
    choose_tiles(w, s);
    char defines[64];
    snprintf(defines, sizeof defines, "#define ORDER %d\n#define FIRST_AXIS %d", (int)s->rule.order,
             (int)s->first_axis);
    const fyi_kernel_call call = {
        .file = "image/warp.cl",
        .entry = "warp",
        .dtype = r->real,
        .defines = r->device->capabilities.gpu_shaped ? defines : NULL,
        FYI_ARGUMENTS(warp_arguments, s),
        .addresses = {fyi_address_of(x), fyi_address_of(positions ? positions : x),
                      fyi_address_of(out)},
        .groups = s->image.planes * s->lengths[0] * fyi_divide_up(s->lengths[1], s->tile_rows) *
                  fyi_divide_up(s->parts, s->tile_parts),
        .group_size = fyi_usual_group(r->device),
        .steps = (double)fy_size(out) * (8 + pow((double)s->rule.order + 1, r->axes)) *
                 FYI_STEPS_PER_ACCESS};
    return fyi_kernel_run(r->device, &call) == FY_OK ? out : NULL;
}

/* The result if it or the image has no elements, in which case the constant is all there is. */
static fy_tensor *without_pixels(const warping *w) {
    const fyi_resampling *r = &w->r;
    if (fyi_shape_size(&r->shape) > 0 && w->rule.border != FY_BORDER_CONSTANT &&
        fyi_resampling_needs_pixels(r) != FY_OK)
        return NULL;
    return fyi_resampled(r, fy_full(r->device, r->real, r->shape, fy_float(r->constant)));
}

/* Positions are rows to the kernel. Short rows would leave most of a block idle, so they join. */
static fy_status arrange_positions(fyi_resampling *r, const fy_dims *shape) {
    const int64_t size = fyi_shape_size(shape);
    const int64_t last = shape->count > 0 ? shape->values[shape->count - 1] : 1;
    r->lengths[0] = 1;
    r->lengths[2] = last >= 4 * WARP_CPU_PIXELS || size > FYI_LONGEST_IMAGE_AXIS ? last : size;
    r->lengths[1] = size / fyi_max(r->lengths[2], 1);
    if (fyi_max(r->lengths[1], r->lengths[2]) > FYI_LONGEST_IMAGE_AXIS)
        return fyi_fail(FY_ERR_SHAPE, "sample: %s has more than 2^30 rows or columns of positions",
                        FYI_DIMS_TEXT(shape));
    return FY_OK;
}

static fy_tensor *sample(const fy_tensor *x, const fy_tensor *positions, int order,
                         const fy_spline_options *given) {
    warping w = {0};
    fyi_resampling *r = &w.r;
    const fy_tensor *operands[] = {x, positions};
    if (!fyi_common_device("sample", 2, operands) ||
        fyi_spline_read("sample", order, given, &w.options, &w.rule) != FY_OK)
        return NULL;
    if (fyi_holds_complex(positions))
        return fyi_fail_null(FY_ERR_TYPE, "sample: positions must be real");
    const fy_dims *listed = fyi_shape_of(positions);
    if (listed->count == 0)
        return fyi_fail_null(FY_ERR_SHAPE, "sample: positions need an axis for the spatial axes");
    fy_dims shape = {listed->count - 1};
    memcpy(shape.values, listed->values + 1, (size_t)shape.count * sizeof *shape.values);
    if (fyi_resampling_read("sample", x, listed->values[0], w.options.channels_last, &shape,
                            w.options.dtype, r) != FY_OK ||
        arrange_positions(r, &shape) != FY_OK)
        return NULL;
    r->constant = w.options.constant;
    if (fy_size(x) == 0 || fy_size(positions) == 0)
        return without_pixels(&w);
    bool is_wide = fyi_pixel_type(r->device, fyi_dtype_of(positions)) == FY_F64;
    if (!(positions = fyi_contiguous(positions, is_wide ? FY_F64 : FY_F32)))
        return NULL;
    warp_arguments s = {0};
    fy_tensor *image = with_margin(&w, coefficients(&w, x), &s);
    return fyi_resampled(r, launch(&w, image, positions, &s));
}

fy_tensor *fy_sample(const fy_tensor *x, const fy_tensor *positions, int order,
                     const fy_spline_options *options) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = sample(x, positions, order, options));
    return fyi_finish(scope, result);
}

static void list_taps(const void *context, int axis, int64_t pixel, int32_t *indices,
                      double *weights) {
    const warping *w = context;
    const int order = (int)w->rule.order;
    const int64_t length = w->r.image.lengths[axis];
    double at = w->matrix[axis][3] + ((double)pixel - w->origin[axis]) * w->matrix[axis][axis];
    double fraction;
    const int32_t first = first_tap_f64(fold_position(&w->rule, at, length), order, &fraction);
    indices[0] = TAP_CONSTANT;
    if (first <= GIVES_CONSTANT)
        return;
    spline_weights_f64(&fraction, 1, order, weights);
    for (int tap = 0; tap <= order; tap++)
        indices[tap] = (int32_t)fy_border_index(first + tap, length, w->rule.tap_border);
}

/* Whether each axis has positions of its own, and their tables are small beside the result. */
static bool suits_tables(const warping *w) {
    const fyi_resampling *r = &w->r;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (i != j && w->matrix[i][j] != 0)
                return false;
    const int64_t channels = r->image.channels < TAPS_CHUNK ? r->image.channels : 1;
    const int64_t entries = r->lengths[0] + r->lengths[1] + r->lengths[2] * channels;
    return entries <= 4096 + fyi_shape_size(&r->shape) / 64;
}

/* The farthest that a position may lie along an axis; not finite if a number is not. */
static double reach_of(const warping *w, int axis) {
    double reach = fabs(w->matrix[axis][3]);
    for (int i = 0; i < 3; i++)
        reach += fabs(w->matrix[axis][i]) * ((double)w->r.lengths[i] + fabs(w->origin[i]));
    return reach;
}

static fy_status encode_matrix(const warping *w, warp_arguments *s) {
    if (w->r.device->capabilities.fp64) {
        memcpy(s->matrix, w->matrix, sizeof s->matrix);
        memcpy(s->origin, w->origin, sizeof s->origin);
        return FY_OK;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (ldexp(reach_of(w, axis), WARP_FRACTION_BITS) >= 0x1p61)
            return fyi_fail(FY_ERR_ARGUMENT, "warp_affine: positions beyond 2^37 need f64");
        double offset = w->matrix[axis][3];
        for (int i = 0; i < 3; i++)
            offset -= w->matrix[axis][i] * w->origin[i];
        for (int i = 0; i < 4; i++) {
            const double scaled = ldexp(i < 3 ? w->matrix[axis][i] : offset, WARP_FRACTION_BITS);
            s->matrix[4 * axis + i] = (uint64_t)(int64_t)floor(scaled);
            s->fine[4 * axis + i] = (uint32_t)fmin(ldexp(scaled - floor(scaled), 32), UINT32_MAX);
        }
    }
    return FY_OK;
}

static fy_status read_matrix(warping *w, const double *matrix) {
    if (!matrix)
        return fyi_fail(FY_ERR_ARGUMENT, "warp_affine: the matrix is NULL");
    const int first = 3 - w->r.axes;
    for (int axis = first; axis < 3; axis++) {
        w->origin[axis] = w->options.origin[axis - first];
        for (int i = first; i < 4; i++)
            w->matrix[axis][i] = *matrix++;
    }
    for (int axis = first; axis < 3; axis++)
        if (!isfinite(reach_of(w, axis)))
            return fyi_fail(FY_ERR_ARGUMENT,
                            "warp_affine: the matrix gives positions that are not finite");
    return FY_OK;
}

static fy_tensor *warp_affine(const fy_tensor *image, const double *matrix, const fy_dims *lengths,
                              int order, const fy_spline_options *given) {
    warping w = {0};
    fyi_resampling *r = &w.r;
    if (fyi_spline_read("warp_affine", order, given, &w.options, &w.rule) != FY_OK ||
        fyi_resampling_read_lengths("warp_affine", image, lengths, w.options.channels_last,
                                    w.options.dtype, r) != FY_OK ||
        read_matrix(&w, matrix) != FY_OK)
        return NULL;
    r->constant = w.options.constant;
    if (fy_size(image) == 0 || fyi_shape_size(&r->shape) == 0)
        return without_pixels(&w);
    fy_tensor *x = coefficients(&w, image);
    fyi_taps taps = {.list = list_taps, .context = &w};
    for (int axis = 3 - r->axes; axis < 3; axis++)
        taps.counts[axis] = order + 1;
    if (suits_tables(&w))
        return fyi_resampled(r, fyi_sum_taps(r, x, &taps));
    warp_arguments s = {0};
    x = with_margin(&w, x, &s);
    return x && encode_matrix(&w, &s) == FY_OK ? fyi_resampled(r, launch(&w, x, NULL, &s)) : NULL;
}

fy_tensor *fy_warp_affine(const fy_tensor *x, const double *matrix, fy_dims lengths, int order,
                          const fy_spline_options *options) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = warp_affine(x, matrix, &lengths, order, options));
    return fyi_finish(scope, result);
}
