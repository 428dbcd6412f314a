/* Sums and centres by label, which are counts with weights. */
#include "ops/image/image.h"
#include "tensor/interval.h"

#include <inttypes.h>

/* Each pixel's bin: its label, or `last` + 1 if that is out of range. NULL if the call is wrong. */
static fy_tensor *bins_of(const char *operation, const fy_tensor *values, const fy_tensor *labels,
                          int64_t last) {
    if (!fyi_common_device(operation, 2, (const fy_tensor *[]){values, labels}))
        return NULL;
    if (fyi_is_inexact(fyi_dtype_of(labels)))
        return fyi_fail_null(FY_ERR_TYPE, "%s: the labels must be integers, not %s", operation,
                             fy_dtype_name(fyi_dtype_of(labels)));
    if (fyi_holds_complex(values))
        return fyi_fail_null(FY_ERR_TYPE, "%s: the values must be real, not %s", operation,
                             fy_dtype_name(fyi_dtype_of(values)));
    if (last < 0 || last >= INT32_MAX)
        return fyi_fail_null(FY_ERR_ARGUMENT,
                             "%s: the last label is %" PRId64 ", not from 0 to 2^31 - 2", operation,
                             last);
    if (fyi_is_weak(labels))
        return fyi_fail_null(FY_ERR_ARGUMENT, "%s: the labels cannot be a weak scalar", operation);
    if (!fyi_shape_broadcasts_to(fyi_shape_of(values), fyi_shape_of(labels)))
        return fyi_fail_null(FY_ERR_SHAPE, "%s: values of shape %s do not broadcast to %s",
                             operation, FYI_DIMS_TEXT(fyi_shape_of(values)),
                             FYI_DIMS_TEXT(fyi_shape_of(labels)));
    if (fyi_lies_in(fyi_interval_of(labels), (fyi_interval){0, last + 1}))
        return fyi_contiguous(labels, FY_I32);
    /* As unsigned numbers, negative labels are the greatest. */
    fy_dtype wide = fy_dtype_size(fyi_dtype_of(labels)) == 8 ? FY_U64 : FY_U32;
    fy_tensor *bins = fy_minimum(fy_astype(labels, wide), fy_int(last + 1));
    return fyi_known_below(fyi_contiguous(bins, FY_I32), last + 2);
}

/* The values, which may be NULL, have the type of the sums or are integers. */
static fy_tensor *sums_of(const fy_tensor *values, const fy_tensor *bins, int64_t last) {
    fy_scope scope = fy_scope_begin();
    fy_bincount_options options = {
        sizeof options, fy_given(fy_broadcast_to(values, *fyi_shape_of(bins))), last + 2};
    return fyi_finish(scope, fy_copy(fy_slice(fy_bincount(bins, &options), 0, 0, last + 1, 1)));
}

/* Integers stay so, as their sums are exact and a GPU needs no sort for them. */
static fy_tensor *summand(const char *operation, const fy_tensor *values, const fy_tensor *bins) {
    fy_device *device = fyi_device_of(bins);
    fy_dtype own = fyi_dtype_of(values);
    return fyi_convert(operation, values, device,
                       fyi_is_inexact(own) ? fyi_widest_float(device) : own, fyi_shape_of(values));
}

fy_tensor *fy_label_sums(const fy_tensor *values, const fy_tensor *labels, int64_t last) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *bins = bins_of("label_sums", values, labels, last);
    return fyi_finish(scope,
                      bins ? sums_of(summand("label_sums", values, bins), bins, last) : NULL);
}

/* Whether 64 bits hold any sum of the weights times their positions. */
static bool moments_fit(const fy_tensor *weights, const fy_tensor *bins) {
    fyi_interval known = fyi_interval_of(weights);
    int64_t heaviest = fyi_max(1, fyi_max(known.highest, -known.lowest));
    int64_t longest = 1;
    for (int axis = 0; axis < fy_ndim(bins); axis++)
        longest = fyi_max(longest, fy_dim(bins, axis));
    return fyi_is_bounded(known) && fy_size(bins) < FYI_FAR / heaviest / longest;
}

static fy_tensor *centers_of(const fy_tensor *given, const fy_tensor *bins, int64_t last) {
    fy_device *device = fyi_device_of(bins);
    fy_dtype real = fyi_widest_float(device);
    int rank = fy_ndim(bins);
    if (rank == 0)
        return fyi_empty("label_centers", device, real, &(fy_dims){2, {last + 1, 0}});
    fy_tensor *weights = summand("label_centers", given, bins);
    if (!weights)
        return NULL;
    fy_dtype dtype = moments_fit(weights, bins) ? FY_I64 : real;
    weights = fy_astype(weights, dtype);
    fy_tensor *moments[FY_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        fyi_layout along = {.shape = *fyi_shape_of(bins)};
        along.strides[axis] = 1;
        fy_scope scope = fy_scope_begin();
        fy_tensor *positions = fy_astype(fyi_indices(device, &along), dtype);
        moments[axis] = fyi_finish(scope, sums_of(fy_mul(weights, positions), bins, last));
    }
    fy_tensor *masses = fy_reshape(sums_of(weights, bins, last), FY_DIMS(last + 1, 1));
    return fy_div(fy_astype(fy_stack((size_t)rank, moments, 1), real), fy_astype(masses, real));
}

fy_tensor *fy_label_centers(const fy_tensor *weights, const fy_tensor *labels, int64_t last) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *bins = bins_of("label_centers", weights, labels, last);
    return fyi_finish(scope, bins ? centers_of(weights, bins, last) : NULL);
}
