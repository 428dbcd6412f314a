/* Padding. The borders are joined on an axis at a time, and are views of what is there. */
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

/* Up to `width` positions that continue `line` before its start, or after its end. */
static fy_tensor *border(const fy_tensor *line, int axis, bool after, int64_t width,
                         const padding *p) {
    int64_t length = fy_dim(line, axis);
    if (p->constant || p->mode == FY_PAD_EDGE || length == 1) {
        fy_dims shape = fy_shape(line);
        shape.values[axis] = width;
        int64_t edge = after ? length - 1 : 0;
        return fy_broadcast_to(p->constant ? p->constant : fy_slice(line, axis, edge, edge + 1, 1),
                               shape);
    }
    int64_t skipped = p->mode == FY_PAD_REFLECT;
    int64_t part = fyi_min(width, length - skipped);
    int64_t start = after == (p->mode == FY_PAD_WRAP) ? skipped : length - skipped - part;
    fy_tensor *source = fy_slice(line, axis, start, start + part, 1);
    return p->mode == FY_PAD_WRAP ? source : fy_flip(source, FY_DIMS(axis));
}

/* Each round can draw on all that there is so far, so a wide border takes few. A side's last round
 * may end part of the way through a repeat, which the other side must not draw on. */
static const fy_tensor *extended(const fy_tensor *line, int axis, const padding *p) {
    int64_t widths[2] = {p->before.values[axis], p->after.values[axis]};
    int64_t spare[2] = {0, 0}; /* the positions of such rounds */
    while (line && widths[0] + widths[1] > 0) {
        const fy_tensor *whole = fy_slice(line, axis, spare[0], fy_dim(line, axis) - spare[1], 1);
        fy_tensor *parts[3] = {NULL, (fy_tensor *)line, NULL};
        for (int side = 0; side < 2; side++) {
            if (widths[side] == 0)
                continue;
            fy_tensor *added = whole ? border(whole, axis, side, widths[side], p) : NULL;
            if (!added)
                return NULL;
            parts[2 * side] = added;
            widths[side] -= fy_dim(added, axis);
            spare[side] = widths[side] == 0 ? fy_dim(added, axis) : 0;
        }
        line = fy_concat(1 + (parts[0] != NULL) + (parts[2] != NULL), parts + !parts[0], axis);
    }
    return line;
}

static fy_tensor *pad(const fy_tensor *x, padding p) {
    fy_dims shape;
    fy_device *device =
        fyi_common_device("pad", p.constant ? 2 : 1, (const fy_tensor *[]){x, p.constant});
    if (!device || padded_shape(x, &p, &shape) != FY_OK ||
        fyi_shape_check("pad", &shape, fyi_dtype_of(x)) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    if (p.constant) {
        p.constant = fyi_convert("pad", p.constant, device, fyi_dtype_of(x), &(fy_dims){0});
        if (!p.constant)
            return fyi_finish(scope, NULL);
    }
    const fy_tensor *out = x;
    for (int axis = 0; out && axis < shape.count; axis++)
        out = extended(out, axis, &p);
    return fyi_finish(scope, out == x ? fyi_convert("pad", x, device, fyi_dtype_of(x), &shape)
                                      : (fy_tensor *)out);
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
