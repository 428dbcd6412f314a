/* Sorting by several keys: a stable sort by each, from the one that matters least. */
#include "ops/sort/sort.h"

static fy_status check(size_t count, fy_tensor *const *keys, int *axis) {
    if (count == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "lexsort: it needs at least one key");
    FYI_TRY(fyi_check_list("lexsort", "keys", count, keys));
    if (!fyi_common_device("lexsort", count, (const fy_tensor *const *)keys))
        return fyi_last_failure();
    for (size_t i = 0; i < count; i++) {
        FYI_TRY(fyi_check_ordered("lexsort", fyi_dtype_of(keys[i])));
        if (!fyi_dims_equal(fyi_shape_of(keys[i]), fyi_shape_of(keys[0])))
            return fyi_fail(FY_ERR_SHAPE, "lexsort: key %zu has shape %s, and the first %s", i,
                            FYI_DIMS_TEXT(fyi_shape_of(keys[i])),
                            FYI_DIMS_TEXT(fyi_shape_of(keys[0])));
    }
    return fyi_axis_resolve("lexsort", *axis, fy_ndim(keys[0]), axis);
}

fy_tensor *fy_lexsort(size_t count, fy_tensor *const *keys, int axis) {
    if (check(count, keys, &axis) != FY_OK)
        return NULL;
    fy_tensor *order = fy_argsort(keys[0], axis, false);
    for (size_t i = 1; i < count && order; i++) {
        fy_scope scope = fy_scope_begin();
        fy_tensor *moves =
            fy_argsort(fy_take_along_axis(keys[i], order, axis, FY_INDEX_CLIP), axis, false);
        fy_tensor *earlier = order;
        order =
            fyi_finish(scope, fyi_stored(fy_take_along_axis(order, moves, axis, FY_INDEX_CLIP)));
        fy_free(earlier);
    }
    return order;
}
