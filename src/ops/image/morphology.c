/* The public order filters and grey morphology: their arguments and types. */
#include "base/float_mode.h"
#include "ops/image/order.h"

#include <inttypes.h>
#include <math.h>

#define MOST_RANKED_PLACES (1 << 24)

/* Those from EROSION on take heights. */
typedef enum filter_kind {
    MINIMUM,
    MAXIMUM,
    RANK,
    MEDIAN,
    EROSION,
    DILATION,
    OPENING,
    CLOSING
} filter_kind;

typedef struct request {
    filter_kind kind;
    int64_t rank;
    fyi_order order;
    int64_t taps;
    fy_dtype result_type;
} request;

static fy_status check(request *r, const fy_footprint *footprint) {
    const char *operation = r->order.operation;
    if (r->taps == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the footprint has no members", operation);
    if (footprint->heights && r->kind < EROSION)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: only grey morphology takes heights", operation);
    if (r->kind != RANK && r->kind != MEDIAN)
        return FY_OK;
    if (fyi_volume(r->order.window.taps) > MOST_RANKED_PLACES)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the footprint %s has more than %d places", operation,
                        FYI_DIMS_TEXT(&footprint->shape), MOST_RANKED_PLACES);
    if (r->rank < -r->taps || r->rank >= r->taps)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: there is no rank %" PRId64 " among %" PRId64 " values", operation,
                        r->rank, r->taps);
    r->rank = r->kind == MEDIAN ? r->taps / 2 : r->rank < 0 ? r->rank + r->taps : r->rank;
    r->kind = r->rank == 0 ? MINIMUM : r->rank == r->taps - 1 ? MAXIMUM : RANK;
    r->order.puts_nan_last = r->kind != MAXIMUM;
    return FY_OK;
}

static bool has_whole_heights(const fyi_order *order) {
    for (int64_t i = 0; i < fyi_volume(order->window.taps); i++)
        if ((!order->members || order->members[i]) && rint(order->heights[i]) != order->heights[i])
            return false;
    return true;
}

/* Rounding keeps the order of values, so it makes no difference when a flat filter's constant is
 * rounded to the result's type. */
static fy_dtype working_type(const fyi_order *order, fy_dtype result_type) {
    fy_dtype dtype = order->dtype;
    if (fyi_is_inexact(dtype))
        return order->heights ? fyi_compute_type(dtype) : dtype;
    fyi_number constant = {.kind = FYI_KIND_REAL, .real = order->constant};
    bool fits = fyi_number_is_value_of(&constant, dtype);
    bool stays = result_type == dtype;
    if (order->heights ? fits && stays && dtype != FY_BOOL && has_whole_heights(order)
                       : fits || stays)
        return dtype;
    bool is_wide = fy_dtype_size(dtype) > 2 || fy_dtype_size(result_type) > 4;
    return is_wide ? fyi_widest_float(order->device) : FY_F32;
}

/* It frees `x`, which may be NULL, as soon as it has been read. */
static fy_tensor *apply(const request *r, filter_kind kind, fy_tensor *x, fy_dtype result_type) {
    fyi_order order = kind == DILATION ? fyi_order_dilating(r->order) : r->order;
    order.prefers_greatest |= kind == MAXIMUM;
    order.dtype = working_type(&order, result_type);
    fy_scope scope = fy_scope_begin();
    fy_tensor *out = x ? fyi_contiguous(x, order.dtype) : NULL;
    fy_free(x);
    if (out)
        out = kind == RANK ? fyi_order_rank(&order, out, r->taps, r->rank)
                           : fyi_order_extreme(&order, out);
    return fyi_finish(scope, fyi_as_pixels(out, result_type));
}

static fy_tensor *run(const char *operation, request *r, const fy_tensor *x,
                      const fy_footprint *footprint, const fy_filter_options *options) {
    if (fyi_order_read(operation, x, footprint, options, &r->order, &r->taps, &r->result_type) !=
            FY_OK ||
        check(r, footprint) != FY_OK)
        return NULL;
    if (fy_size(x) == 0)
        return fyi_empty(operation, r->order.device, r->result_type, fyi_shape_of(x));
    fy_scope scope = fy_scope_begin();
    fy_tensor *image = fyi_view(x, fyi_layout_of(x));
    if (r->kind >= OPENING) {
        image = apply(r, r->kind == OPENING ? EROSION : DILATION, image, r->order.dtype);
        r->kind = r->kind == OPENING ? DILATION : EROSION;
    }
    return fyi_finish(scope, apply(r, r->kind, image, r->result_type));
}

static fy_tensor *filter(const char *operation, filter_kind kind, int64_t rank, const fy_tensor *x,
                         const fy_footprint *footprint, const fy_filter_options *options) {
    request r = {kind, rank};
    fy_tensor *result;
    FYI_IN_DEFAULT_FLOAT_MODE(result = run(operation, &r, x, footprint, options));
    return result;
}

fy_tensor *fy_rank_filter(const fy_tensor *x, fy_footprint footprint, int64_t rank,
                          const fy_filter_options *options) {
    return filter("rank_filter", RANK, rank, x, &footprint, options);
}

#define DEFINE_FILTER(name, kind)                                    \
    fy_tensor *fy_##name(const fy_tensor *x, fy_footprint footprint, \
                         const fy_filter_options *options) {         \
        return filter(#name, kind, 0, x, &footprint, options);       \
    }

DEFINE_FILTER(minimum_filter, MINIMUM)
DEFINE_FILTER(maximum_filter, MAXIMUM)
DEFINE_FILTER(median_filter, MEDIAN)
DEFINE_FILTER(grey_erosion, EROSION)
DEFINE_FILTER(grey_dilation, DILATION)
DEFINE_FILTER(grey_opening, OPENING)
DEFINE_FILTER(grey_closing, CLOSING)
