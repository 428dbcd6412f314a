/* What the order filters and morphology share. */
#ifndef FYI_ORDER_H
#define FYI_ORDER_H

#include "ops/image/image.h"

#include "image/order_arguments.h"

/* One filter over contiguous images that have elements. The result has their type. */
typedef struct fyi_order {
    const char *operation;
    fy_device *device;
    fy_dtype dtype;
    image_layout image;
    image_window window;
    const bool *members;   /* NULL for a whole box */
    const double *heights; /* NULL if all are 0. Whole for integers; not for bool, f16 or bf16 */
    bool is_turned;        /* both arrays are read backwards */
    double constant;
    bool prefers_greatest;
    bool puts_nan_last; /* else NaN is preferred to any number */
} fyi_order;

/* ---- Footprints (footprint.c) ---- */

/* Checks a call's arguments, and gives the number of the footprint's members in `taps`. */
fy_status fyi_order_read(const char *operation, const fy_tensor *x, const fy_footprint *footprint,
                         const fy_filter_options *options, fyi_order *order, int64_t *taps,
                         fy_dtype *result_type);

/* Turns the footprint about its origin, and prefers the greatest value. */
fyi_order fyi_order_dilating(fyi_order order);

/* Members of one height that follow one another along the window's last axis. */
typedef struct fyi_run {
    int64_t at[3];
    int64_t length;
    double height;
} fyi_run;

/* The runs in the box of these sides that begins at `first`, placed from there; to be freed. */
fyi_run *fyi_order_runs(const fyi_order *order, const int64_t first[3], const int64_t sides[3],
                        int64_t *count);

/* ---- Tiles (order_tiles.c) ---- */

order_keys fyi_order_keys(const fyi_order *order);

/* The same filter, whose last axis has several taps if any has: later axes join the channels. */
fyi_order fyi_order_settled(fyi_order order);

/* In keys. A patch passes `preferred` only where that saves much, and never grows past `most`. */
typedef struct fyi_patch_limits {
    int64_t preferred;
    int64_t most;
    int64_t line_cost; /* of beginning a line */
    int64_t alignment; /* of long lines; what pads them is never written */
} fyi_patch_limits;

/* For a method that streams through this many buffers of a patch's size. */
fyi_patch_limits fyi_order_limits(const fyi_order *order, int buffers);

typedef struct fyi_tiling {
    order_arguments arguments; /* up to `span`, and the inner axis with its sides and strides */
    int64_t strides[3];        /* of the window's axes in the patch */
    int64_t buffer;            /* the keys from one buffer to the next */
    double redundancy;         /* the keys in a patch for each result */
} fyi_tiling;

fyi_tiling fyi_order_tiling(const fyi_order *order, const image_window *window,
                            fyi_patch_limits limits);

static inline int64_t fyi_tiling_offset(const fyi_tiling *tiling, const int64_t at[3]) {
    return at[0] * tiling->strides[0] + at[1] * tiling->strides[1] + at[2] * tiling->strides[2];
}

/* A copy of a table of whole words on the device. */
fy_tensor *fyi_order_table(const fyi_order *order, const void *table, int64_t bytes);

/* The signed integer as wide as the type, which the kernels take it as. */
fy_dtype fyi_order_key_type(fy_dtype dtype);

/* Runs image/order.cl. The arguments are complete, and `table` may be NULL after a failure. */
fy_status fyi_order_launch(const fyi_order *order, const order_arguments *arguments,
                           const fy_tensor *table, const fy_tensor *x, fy_tensor *out);

/* ---- The filters (extremes.c, ranks.c), which need a scope and a member ---- */

/* It may free `x`, so that a box that takes several passes holds only two images at a time. */
fy_tensor *fyi_order_extreme(const fyi_order *order, fy_tensor *x);

/* Of `taps` members, and neither the first nor the last. */
fy_tensor *fyi_order_rank(const fyi_order *order, const fy_tensor *x, int64_t taps, int64_t rank);

#endif
