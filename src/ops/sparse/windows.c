/* Which windows the ones of a binary sparse image lie in, and so its pooling. */
#include "ops/sparse/windows.h"

fy_dims fyi_batch_folded(int axes, const fy_dims *input) {
    int64_t leading = input->count - axes - 1;
    if (leading <= 1)
        return *input;
    fy_dims batch = fy_dims_from((size_t)leading, input->values);
    fy_dims folded = fy_dims_from((size_t)axes + 2, input->values + leading - 1);
    folded.values[0] = fyi_shape_size(&batch);
    return folded;
}

fy_status fyi_batch_unfold(fy_status status, int axes, const fy_dims *input, fy_dims *result) {
    int64_t leading = input->count - axes - 1;
    if (leading <= 1)
        return status;
    if (status != FY_OK)
        return fyi_fail(status, "%s (the leading axes of %s are one batch)", fy_error_message(),
                        FYI_DIMS_TEXT(input));
    fy_dims images = *result;
    *result = *input;
    for (int i = 0; i <= axes; i++)
        result->values[leading + i] = images.values[1 + i];
    return FY_OK;
}

/* Along one axis, after which `inner` elements follow. Each position tries the last window that
 * begins at or before it, and as many before that as can overlap. */
static fy_tensor *reached_along(fy_tensor *positions, const conv_axis *axis, int64_t inner) {
    if (fy_size(positions) <= 0)
        return positions;
    int64_t span = (axis->taps - 1) * axis->dilation + 1;
    int64_t tries = fyi_min(fyi_divide_up(span, axis->stride), axis->output);
    fy_tensor *line = fy_floor_divide(positions, fy_int(inner));
    fy_tensor *outer = fy_floor_divide(line, fy_int(axis->input));
    fy_tensor *rest = fy_sub(positions, fy_mul(line, fy_int(inner)));
    fy_tensor *padded =
        fy_add(fy_sub(line, fy_mul(outer, fy_int(axis->input))), fy_int(axis->padding));
    fy_tensor *last =
        fy_minimum(fy_floor_divide(padded, fy_int(axis->stride)), fy_int(axis->output - 1));
    fy_tensor *back = fy_arange_int(fyi_device_of(positions), FY_I64, 0, tries, 1);
    fy_tensor *window = fy_sub(last, fy_view(back, ":, None"));
    fy_tensor *offset = fy_sub(padded, fy_mul(window, fy_int(axis->stride)));
    fy_tensor *holds =
        fy_logical_and(fy_greater_equal(window, fy_int(0)), fy_less(offset, fy_int(span)));
    if (axis->dilation > 1)
        holds = fy_logical_and(holds,
                               fy_equal(fy_remainder(offset, fy_int(axis->dilation)), fy_int(0)));
    fy_tensor *lines = fy_add(fy_mul(outer, fy_int(axis->output)), window);
    return fy_unique_values(fy_take_masked(fy_add(fy_mul(lines, fy_int(inner)), rest), holds));
}

fy_tensor *fyi_windows_reached(const fy_tensor *positions, const conv_axis *rows,
                               const conv_axis *columns) {
    fy_tensor *wide = fy_astype(positions, FY_I64);
    fy_tensor *across = reached_along(wide, columns, 1);
    bool is_one_row = rows->input == 1 && rows->output == 1 && rows->padding == 0;
    return is_one_row ? across : reached_along(across, rows, columns->output);
}

static fy_sparse *pool(const char *operation, int axes, const fy_sparse *x, const fy_dims *window,
                       const fy_pool_options *given) {
    fy_pool_options options;
    const fyi_parts *parts = fyi_parts_of(operation, x);
    if (!parts || fyi_options_read(operation, given, &options, sizeof options) != FY_OK)
        return NULL;
    conv_geometry g;
    fy_dims shape;
    fy_dims folded = fyi_batch_folded(axes, &parts->shape);
    fy_status status = fyi_pooling_resolve(operation, axes, &folded, window, &options, &g, &shape);
    if (fyi_batch_unfold(status, axes, &parts->shape, &shape) != FY_OK ||
        fyi_shape_check(operation, &shape, FY_U8) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *positions = fyi_windows_reached(parts->indices, &g.rows, &g.columns);
    fyi_parts draft = {shape, fy_astype(positions, fyi_index_type(fyi_shape_size(&shape)))};
    return fyi_parts_finish(scope, &draft);
}

fy_sparse *fy_sparse_max_pool1d(const fy_sparse *x, fy_dims window,
                                const fy_pool_options *options) {
    return pool("sparse_max_pool1d", 1, x, &window, options);
}

fy_sparse *fy_sparse_max_pool2d(const fy_sparse *x, fy_dims window,
                                const fy_pool_options *options) {
    return pool("sparse_max_pool2d", 2, x, &window, options);
}
