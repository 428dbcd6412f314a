/* Padding. The input is copied into the middle of the result, whose borders are then filled an axis
 * at a time from what is there. */
#include "ops/basic/elementwise.h"

typedef struct padding {
    fy_dims before;
    fy_dims after;
    fy_pad_mode mode;
    const fy_tensor *constant; /* NULL in the other modes */
} padding;

static fy_status check_widths(fy_dims *widths, const fy_tensor *x) {
    FYI_TRY(fyi_dims_check("pad", "widths", widths));
    if (widths->count != 1 && widths->count != fy_ndim(x))
        return fyi_fail(FY_ERR_SHAPE, "pad: widths %s do not suit shape %s", FYI_DIMS_TEXT(widths),
                        FYI_DIMS_TEXT(fyi_shape_of(x)));
    for (int64_t i = 0; i < widths->count; i++)
        if (widths->values[i] < 0)
            return fyi_fail(FY_ERR_ARGUMENT, "pad: widths %s include a negative one",
                            FYI_DIMS_TEXT(widths));
    for (; widths->count < fy_ndim(x); widths->count++)
        widths->values[widths->count] = widths->values[0];
    return FY_OK;
}

static fy_status padded_shape(const fy_tensor *x, padding *p, fy_dims *shape) {
    FYI_TRY(check_widths(&p->before, x));
    FYI_TRY(check_widths(&p->after, x));
    *shape = *fyi_shape_of(x);
    for (int axis = 0; axis < shape->count; axis++) {
        int64_t length = shape->values[axis];
        int64_t before = p->before.values[axis];
        int64_t after = p->after.values[axis];
        if (before > INT64_MAX - length || after > INT64_MAX - length - before)
            return fyi_fail(FY_ERR_OVERFLOW, "pad: axis %d would be too long to address", axis);
        if (length == 0 && before + after > 0 && !p->constant)
            return fyi_fail(FY_ERR_SHAPE, "pad: axis %d of shape %s has no elements to extend",
                            axis, FYI_DIMS_TEXT(fyi_shape_of(x)));
        shape->values[axis] += before + after;
    }
    return FY_OK;
}

/* Fills the first `width` positions of an axis from the `length` that follow them. Each round can
 * draw on all that is filled so far, so a wide border takes few. */
static fy_status extend(fy_tensor *line, int axis, int64_t width, int64_t length,
                        const padding *p) {
    if (width == 0)
        return FY_OK;
    if (p->constant || p->mode == FY_PAD_EDGE || length == 1)
        return fy_assign(fy_slice(line, axis, 0, width, 1),
                         p->constant ? p->constant : fy_slice(line, axis, width, width + 1, 1));
    int64_t skipped = p->mode == FY_PAD_REFLECT;
    const int64_t end = width + length;
    while (width > 0) {
        int64_t part = fyi_min(width, end - width - skipped);
        int64_t start = p->mode == FY_PAD_WRAP ? end - part : width + skipped;
        fy_tensor *source = fy_slice(line, axis, start, start + part, 1);
        if (p->mode != FY_PAD_WRAP)
            source = fy_flip(source, FY_DIMS(axis));
        FYI_TRY(fy_assign(fy_slice(line, axis, width - part, width, 1), source));
        width -= part;
    }
    return FY_OK;
}

/* The result without the borders of the axes from `first` on. */
static fy_tensor *inside(fy_tensor *out, const fy_tensor *x, const padding *p, int first) {
    for (int axis = first; axis < fy_ndim(x); axis++)
        out = fy_slice(out, axis, p->before.values[axis], p->before.values[axis] + fy_dim(x, axis),
                       1);
    return out;
}

static fy_status fill(fy_tensor *out, const fy_tensor *x, const padding *p) {
    FYI_TRY(fy_assign(inside(out, x, p, 0), x));
    for (int axis = 0; axis < fy_ndim(x); axis++) {
        fy_tensor *line = inside(out, x, p, axis + 1);
        int64_t after = p->after.values[axis];
        FYI_TRY(extend(line, axis, p->before.values[axis], fy_dim(x, axis), p));
        FYI_TRY(extend(fy_flip(line, FY_DIMS(axis)), axis, after, fy_dim(x, axis), p));
    }
    return FY_OK;
}

static fy_tensor *pad(const fy_tensor *x, padding p) {
    fy_dims shape;
    fy_device *device =
        fyi_common_device("pad", p.constant ? 2 : 1, (const fy_tensor *[]){x, p.constant});
    if (!device || padded_shape(x, &p, &shape) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (p.constant) {
        p.constant = fyi_convert("pad", p.constant, device, fyi_dtype_of(x), &(fy_dims){0});
        if (!p.constant)
            return fyi_finish(scope, NULL);
    }
    fy_tensor *out = fyi_empty("pad", device, fyi_dtype_of(x), &shape);
    return fyi_finish(scope, out && fill(out, x, &p) == FY_OK ? out : NULL);
}

fy_tensor *fy_pad(const fy_tensor *x, fy_dims before, fy_dims after, fy_pad_mode mode) {
    if (!fyi_present("pad", x))
        return NULL;
    if ((unsigned)mode > FY_PAD_WRAP)
        return fyi_fail_null(FY_ERR_ARGUMENT, "pad: %d is not a padding mode", (int)mode);
    return pad(x, (padding){before, after, mode, mode == FY_PAD_ZEROS ? fy_bool(false) : NULL});
}

fy_tensor *fy_pad_constant(const fy_tensor *x, fy_dims before, fy_dims after,
                           const fy_tensor *value) {
    if (!fyi_present("pad", x) || !fyi_present("pad", value))
        return NULL;
    if (fy_ndim(value) > 0)
        return fyi_fail_null(FY_ERR_SHAPE, "pad: the value has shape %s, and must be a scalar",
                             FYI_DIMS_TEXT(fyi_shape_of(value)));
    return pad(x, (padding){before, after, FY_PAD_ZEROS, value});
}
