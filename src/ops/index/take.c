/* The public calls that read by indices or a mask. */
#include "ops/index/index.h"

fy_tensor *fy_take(const fy_tensor *x, const fy_tensor *indices, int axis, fy_index_mode mode) {
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_axis("take", x, indices, axis, mode, &selection);
    return fyi_finish(scope, status == FY_OK ? fyi_gather(&selection) : NULL);
}

fy_tensor *fy_take_along_axis(const fy_tensor *x, const fy_tensor *indices, int axis,
                              fy_index_mode mode) {
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status =
        fyi_select_along("take_along_axis", x, indices, axis, mode, false, &selection);
    return fyi_finish(scope, status == FY_OK ? fyi_gather(&selection) : NULL);
}

fy_tensor *fy_gather(const fy_tensor *x, fy_dims axes, size_t count, fy_tensor *const *indices,
                     fy_index_mode mode) {
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_axes("gather", x, &axes, count, indices, mode, &selection);
    return fyi_finish(scope, status == FY_OK ? fyi_gather(&selection) : NULL);
}

fy_tensor *fy_take_masked(const fy_tensor *x, const fy_tensor *mask) {
    fyi_selection selection;
    fy_scope scope = fy_scope_begin();
    fy_status status = fyi_select_masked("take_masked", x, mask, &selection);
    return fyi_finish(scope, status == FY_OK ? fyi_gather(&selection) : NULL);
}
