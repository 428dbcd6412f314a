/* Counting whole numbers, by a scatter that adds. */
#include "ops/basic/reduce.h"
#include "ops/index/index.h"
#include "tensor/interval.h"

#include <inttypes.h>

/* One thread takes each lane of a scatter, so a CPU cuts the elements into lanes, each with a row
 * of bins. The cut follows from the sizes alone, and so does the order of the additions. */
#define MOST_LANES 64
#define SHORTEST_LANE 32768
#define ELEMENTS_A_BIN 16

static fy_status check(const fy_tensor *x, const fy_bincount_options *options) {
    const fy_tensor *weights = options->weights.tensor;
    if (fyi_is_inexact(fyi_dtype_of(x)))
        return fyi_fail(FY_ERR_TYPE, "bincount: it counts integers, not %s",
                        fy_dtype_name(fyi_dtype_of(x)));
    if (options->min_length < 0)
        return fyi_fail(FY_ERR_ARGUMENT, "bincount: the least length is negative, %" PRId64,
                        options->min_length);
    if (weights && !fyi_dims_equal(fyi_shape_of(x), fyi_shape_of(weights)))
        return fyi_fail(FY_ERR_SHAPE, "bincount: the weights have shape %s, and the elements %s",
                        FYI_DIMS_TEXT(fyi_shape_of(weights)), FYI_DIMS_TEXT(fyi_shape_of(x)));
    bool is_together =
        fyi_common_device("bincount", weights ? 2 : 1, (const fy_tensor *[]){x, weights});
    return is_together ? FY_OK : fyi_last_failure();
}

/* Raises `*bins` to hold every element. As unsigned numbers, negative ones are the greatest. */
static fy_status measure(const fy_tensor *x, int64_t *bins) {
    fyi_interval known = fyi_interval_of(x);
    if (fy_size(x) == 0 || (fyi_is_bounded(known) && known.lowest >= 0 && known.highest < *bins))
        return FY_OK;
    fy_dtype own = fyi_dtype_of(x);
    fy_tensor *greatest =
        fy_max(fy_astype(x, fyi_unsigned_type(fy_dtype_size(own))), FY_ALL_AXES, false);
    int64_t last;
    FYI_TRY(fy_item_int(fy_astype(fy_astype(greatest, own), FY_I64), &last));
    if (last < 0 && own != FY_U64)
        return fyi_fail(FY_ERR_ARGUMENT, "bincount: an element is negative, %" PRId64, last);
    if (last < 0 || last == INT64_MAX)
        return fyi_fail(FY_ERR_ARGUMENT, "bincount: no tensor has a bin for %" PRIu64,
                        (uint64_t)last);
    *bins = fyi_max(*bins, last + 1);
    return FY_OK;
}

/* Adds the elements from `start` to `stop`, an equal share of them to each row. */
static fy_status add_lanes(fy_tensor *rows, const fy_tensor *x, const fy_tensor *amounts,
                           int64_t start, int64_t stop) {
    if (!rows)
        return fyi_last_failure();
    if (start == stop)
        return FY_OK;
    fy_dims shape = {2, {fy_dim(rows, 0), -1}};
    fy_tensor *indices = fy_reshape(fy_slice(x, 0, start, stop, 1), shape);
    if (fy_ndim(amounts) > 0)
        amounts = fy_reshape(fy_slice(amounts, 0, start, stop, 1), shape);
    if (!indices || !amounts)
        return fyi_last_failure();
    fyi_selection selection;
    FYI_TRY(fyi_select_along("bincount", rows, indices, 1, FY_INDEX_CLIP, true, &selection));
    return fyi_scatter(rows, &selection, amounts, INDEX_ADD);
}

static fy_tensor *count_elements(const fy_tensor *given, const fy_tensor *weights, int64_t bins) {
    fy_dtype own = fyi_dtype_of(given);
    fy_tensor *x = fyi_contiguous(fy_reshape(given, FY_DIMS(-1)), own == FY_BOOL ? FY_U8 : own);
    if (!x || measure(x, &bins) != FY_OK)
        return NULL;
    fy_device *device = fyi_device_of(x);
    fy_dtype dtype = weights ? fyi_total_type(fyi_dtype_of(weights)) : FY_I64;
    fy_dtype summed = fyi_compute_type(dtype);
    fy_tensor *amounts = weights ? fyi_in_type(fy_reshape(weights, FY_DIMS(-1)), summed)
                                 : fy_ones(device, summed, FY_NO_DIMS);
    int64_t count = fy_size(x);
    int64_t lanes = fyi_min(count / SHORTEST_LANE, count / ELEMENTS_A_BIN / fyi_max(bins, 1));
    lanes = device->capabilities.gpu_shaped ? 1 : fyi_max(1, fyi_min(lanes, MOST_LANES));
    fy_tensor *rows = fy_zeros(device, summed, FY_DIMS(lanes, bins));
    int64_t shared = count - count % lanes;
    if (!amounts || add_lanes(rows, x, amounts, 0, shared) != FY_OK ||
        add_lanes(fy_slice(rows, 0, 0, 1, 1), x, amounts, shared, count) != FY_OK)
        return NULL;
    return fyi_in_type(fy_sum(rows, FY_DIMS(0), false), dtype);
}

fy_tensor *fy_bincount(const fy_tensor *x, const fy_bincount_options *options) {
    fy_bincount_options chosen;
    if (!fyi_present("bincount", x) ||
        fyi_options_read("bincount", options, &chosen, sizeof chosen) != FY_OK ||
        fyi_check_optional("bincount", chosen.weights) != FY_OK || check(x, &chosen) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope, count_elements(x, chosen.weights.tensor, chosen.min_length));
}
