/* fy_label. The kernel files describe the methods. */
#include "kernel/kernel.h"
#include "ops/image/image.h"
#include "tensor/interval.h"

#include "image/label_arguments.h"

#include <inttypes.h>

#define STRIP_PIXELS 65536
#define STRIPS_A_THREAD 4
/* One thread joins the strips, so each is this many times as thick as its seam. */
#define SEAMS_A_STRIP 16

enum {
    LABELS,
    COUNTS,
    RESULTS
};

/* One call, on `images` that lie one after another in `x`, a byte a pixel. */
typedef struct labelling {
    fy_device *device;
    const fy_tensor *x;
    int64_t images;
    label_arguments a;
} labelling;

static fy_status read_structure(const fy_label_options *options, int axes, int64_t *bits) {
    if (options->connectivity < 0 || options->connectivity > axes)
        return fyi_fail(FY_ERR_ARGUMENT, "label: the connectivity is %d, not from 1 to %d",
                        options->connectivity, axes);
    if (options->connectivity && options->structure)
        return fyi_fail(FY_ERR_ARGUMENT, "label: give a connectivity or a structure, not both");
    /* A structure of fewer axes is the middle of one that has three. */
    int half = axes == 1 ? 1 : axes == 2 ? 4 : 13;
    for (int i = 0; i < half; i++) {
        int at = 13 - half + i;
        int steps = (at / 9 != 1) + (at / 3 % 3 != 1) + (at % 3 != 1);
        const bool *flags = options->structure;
        if (flags && flags[i] != flags[2 * half - i])
            return fyi_fail(FY_ERR_ARGUMENT,
                            "label: the structure is not symmetric about its middle");
        if (flags ? flags[i] : steps <= fyi_max(options->connectivity, 1))
            *bits |= INT64_C(1) << at;
    }
    return FY_OK;
}

static int64_t pixels_of(const label_arguments *a) {
    return fyi_volume(a->lengths);
}

static fy_tensor *matrix(const labelling *l, fy_dtype dtype, int64_t columns) {
    return fyi_empty("label", l->device, dtype, &(fy_dims){2, {l->images, columns}});
}

static fy_status run(const labelling *l, const char *entry, int64_t groups_an_image,
                     const fy_tensor *first, const fy_tensor *second, const fy_tensor *third) {
    if (!first || !second || !third)
        return fyi_last_failure();
    bool gpu_shaped = l->device->capabilities.gpu_shaped;
    fyi_kernel_call call = {
        .file = gpu_shaped ? "image/label_gpu.cl" : "image/label.cl",
        .entry = entry,
        .dtype = FY_U32,
        FYI_ARGUMENTS(label_arguments, &l->a),
        .addresses = {fyi_address_of(first), fyi_address_of(second), fyi_address_of(third)},
        .groups = l->images * groups_an_image,
        .group_size = fyi_usual_group(l->device),
        .local_bytes = gpu_shaped ? LABEL_TILE * sizeof(uint32_t) : 0,
        .steps = (double)l->images * (double)pixels_of(&l->a) * 8 * FYI_STEPS_PER_ACCESS};
    return fyi_kernel_run(l->device, &call);
}

static fy_status label_in_strips(labelling *l, fy_tensor **results) {
    label_arguments *a = &l->a;
    int64_t rows = a->lengths[0] * a->lengths[1];
    int64_t width = a->lengths[2];
    int64_t strips = STRIPS_A_THREAD * fyi_max(1, l->device->capabilities.compute_units);
    int64_t thinnest = fyi_max(SEAMS_A_STRIP * (a->lengths[0] > 1 ? a->lengths[1] : 1),
                               fyi_divide_up(STRIP_PIXELS, width));
    a->strip_rows = fyi_max(thinnest, fyi_divide_up(rows, strips));
    a->parts = fyi_divide_up(rows, a->strip_rows);
    a->row_words = fyi_divide_up(width, 64);
    a->row_runs = a->structure >> LABEL_LEFT ? fyi_divide_up(width, 2) : width;
    fy_tensor *words = matrix(l, FY_U64, rows * a->row_words * (LABEL_WORD_BYTES / 8));
    fy_tensor *runs = matrix(l, FY_U32, rows * a->row_runs + 1);
    FYI_TRY(run(l, "label_strips", a->parts, l->x, words, runs));
    results[COUNTS] = matrix(l, FY_I64, 1);
    FYI_TRY(run(l, "label_number", 1, results[COUNTS], words, runs));
    return run(l, "label_paint", a->parts, results[LABELS], words, runs);
}

/* A tile is as near to a cube as the image allows. Gives the number of them in an image. */
static int64_t choose_tile(label_arguments *a) {
    int64_t *bits = a->tile_bits;
    for (int pixels = 1; pixels < LABEL_TILE; pixels *= 2) {
        int chosen = -1;
        for (int axis = 2; axis >= 0; axis--)
            if (a->lengths[axis] > INT64_C(1) << bits[axis] &&
                (chosen < 0 || bits[axis] < bits[chosen]))
                chosen = axis;
        bits[chosen < 0 ? 0 : chosen]++;
    }
    int64_t tiles = 1;
    for (int axis = 0; axis < 3; axis++)
        tiles *= fyi_divide_up(a->lengths[axis], INT64_C(1) << bits[axis]);
    return tiles;
}

/* The result holds the parents until it is painted. */
static fy_status label_in_tiles(labelling *l, fy_tensor **results) {
    label_arguments *a = &l->a;
    fy_tensor *seats = matrix(l, FY_U32, pixels_of(a));
    a->parts = choose_tile(a);
    FYI_TRY(run(l, "label_tiles", a->parts, l->x, seats, results[LABELS]));
    FYI_TRY(run(l, "label_seams", a->parts, l->x, seats, results[LABELS]));
    a->parts = fyi_divide_up(pixels_of(a), LABEL_TILE);
    fy_tensor *roots = matrix(l, FY_I64, a->parts);
    FYI_TRY(run(l, "label_roots", a->parts, roots, seats, results[LABELS]));
    fy_tensor *totals = fyi_contiguous(fy_cumulative_sum(roots, 1, true), FY_I64);
    FYI_TRY(run(l, "label_paint", a->parts, totals, seats, results[LABELS]));
    results[COUNTS] = fy_copy(fy_select(totals, 1, -1));
    return FY_OK;
}

/* `x` has its spatial axes last. */
static fy_status label_planes(labelling *l, const fy_tensor *x, int axes, fy_tensor **results) {
    const fy_dims *shape = fyi_shape_of(x);
    fy_dims others = fy_dims_from((size_t)(shape->count - axes), shape->values);
    if (fy_size(x) > 0 && pixels_of(&l->a) >= INT32_MAX)
        return fyi_fail(FY_ERR_SHAPE, "label: an image of %" PRId64 " pixels is too large for i32",
                        pixels_of(&l->a));
    results[LABELS] = fyi_empty("label", l->device, FY_I32, shape);
    if (!results[LABELS])
        return fyi_last_failure();
    if (fy_size(x) == 0) {
        results[COUNTS] = fy_zeros(l->device, FY_I64, others);
        return FY_OK;
    }
    l->x = fyi_pixel_flags(x);
    FYI_TRY(l->device->capabilities.gpu_shaped ? label_in_tiles(l, results)
                                               : label_in_strips(l, results));
    fyi_known_below(results[LABELS], pixels_of(&l->a) + 1);
    results[COUNTS] = fy_reshape(results[COUNTS], others);
    return FY_OK;
}

static fy_status label(const fy_tensor *x, int axes, const fy_label_options *options,
                       fy_tensor **results) {
    fy_label_options chosen;
    image_layout image;
    FYI_TRY(fyi_options_read("label", options, &chosen, sizeof chosen));
    FYI_TRY(fyi_image_read("label", x, axes, chosen.channels_last, &image));
    labelling l = {.device = fyi_device_of(x),
                   .images = image.planes * image.channels,
                   .a = {.lengths = {image.lengths[0], image.lengths[1], image.lengths[2]}}};
    FYI_TRY(read_structure(&chosen, axes, &l.a.structure));
    if (!chosen.channels_last)
        return label_planes(&l, x, axes, results);
    x = fy_moveaxis(x, FY_DIMS(-1), FY_DIMS(-1 - axes));
    FYI_TRY(x ? label_planes(&l, x, axes, results) : fyi_last_failure());
    results[LABELS] = fy_copy(fy_moveaxis(results[LABELS], FY_DIMS(-1 - axes), FY_DIMS(-1)));
    return FY_OK;
}

fy_status fy_label(const fy_tensor *x, int axes, fy_tensor **labels, fy_tensor **count,
                   const fy_label_options *options) {
    fy_tensor *results[RESULTS] = {NULL};
    fy_scope scope = fy_scope_begin();
    fy_status status = label(x, axes, options, results);
    /* A result that nobody asked for has left its error too. */
    if (status == FY_OK && (!results[LABELS] || !results[COUNTS]))
        status = fyi_last_failure();
    return fyi_finish_several(scope, status, RESULTS, results, (fy_tensor * *[]){labels, count});
}
