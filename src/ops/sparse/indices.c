/* Checking a caller's indices, and finding rows in sorted ones. */
#include "ops/sparse/parts.h"

#include <inttypes.h>

fy_status fyi_first_true(const fy_tensor *flags, int64_t *position) {
    *position = -1;
    if (fy_size(flags) == 0)
        return FY_OK;
    int64_t any;
    FYI_TRY(fy_item_int(fy_any(flags, FY_ALL_AXES, false), &any));
    return any ? fy_item_int(fy_argmax(flags, FY_ALL_AXES, false), position) : FY_OK;
}

/* A u64 of 2^63 or more is negative in `wide`. */
static fy_status check_range(const char *operation, const char *what, const fy_tensor *wide,
                             bool is_unsigned, int64_t limit) {
    int64_t position;
    FYI_TRY(fyi_first_true(
        fy_logical_or(fy_less(wide, fy_int(0)), fy_greater_equal(wide, fy_int(limit))), &position));
    if (position < 0)
        return FY_OK;
    int64_t index;
    FYI_TRY(fy_item_int(fy_select(wide, 0, position), &index));
    bool negative = index < 0 && !is_unsigned;
    return fyi_fail(FY_ERR_INDEX,
                    "%s: %s[%" PRId64 "] is %s%" PRIu64
                    ", but must be at least 0 and below %" PRId64,
                    operation, what, position, negative ? "-" : "",
                    negative ? 0 - (uint64_t)index : (uint64_t)index, limit);
}

fy_tensor *fyi_checked_indices(const char *operation, const char *what, const fy_tensor *given,
                               int64_t limit) {
    if (!fyi_present(operation, given))
        return NULL;
    if (fy_ndim(given) != 1)
        return fyi_fail_null(FY_ERR_SHAPE, "%s: the %s must have one axis, not shape %s", operation,
                             what, FYI_DIMS_TEXT(fyi_shape_of(given)));
    if (fy_size(given) == 0)
        return fyi_empty(operation, fyi_device_of(given), fyi_index_type(limit),
                         fyi_shape_of(given));
    if (!fyi_is_integer(fyi_dtype_of(given)))
        return fyi_fail_null(FY_ERR_TYPE, "%s: the %s must be integers, not %s", operation, what,
                             fy_dtype_name(fyi_dtype_of(given)));
    /* The cast reads shared memory once, so what is checked is what is kept. */
    fy_tensor *wide = fy_astype(given, FY_I64);
    bool is_unsigned = fyi_kind_of(fyi_dtype_of(given)) == FYI_KIND_UNSIGNED;
    if (check_range(operation, what, wide, is_unsigned, limit) != FY_OK)
        return NULL;
    return fy_astype(wide, fyi_index_type(limit));
}

fy_tensor *fyi_row_starts(const fy_tensor *positions, int64_t rows, int64_t length) {
    if (!positions)
        return NULL;
    if (rows >= INT64_MAX / 8)
        return fyi_fail_null(FY_ERR_MEMORY, "sparse: %" PRId64 " rows are too many to list", rows);
    fyi_layout firsts = {{1, {rows + 1}}, {length}};
    return fy_searchsorted(
        positions, fyi_indices_as(fyi_device_of(positions), fyi_dtype_of(positions), &firsts),
        NULL);
}
