/* From the index tensors and masks of a call to a selection. */
#include "ops/index/index.h"

#include "tensor/element.h"
#include "tensor/interval.h"
#include "tensor/view.h"

#include <inttypes.h>

/* Indices along one axis, or along several that continue each other. */
typedef struct term {
    fy_tensor *indices;
    int64_t length;
    int64_t stride;
    int axis;
    bool trusted; /* they come from a mask: in range, and all different */
    bool is_safe; /* as in a selection */
    bool is_resolved;
} term;

typedef struct subscript {
    const char *operation;
    const fy_tensor *x;
    fy_index_mode mode;
    term terms[2 * FY_MAX_RANK];
    int count;
    uint32_t taken; /* the axes of x that have a term */
    int first_axis; /* the range that the terms span */
    int end_axis;
    fy_dims shape; /* that the indices broadcast to */
} subscript;

fy_tensor *fyi_index_operand(const char *operation, const fy_tensor *x, const fy_tensor *operand) {
    if (!fyi_present(operation, operand))
        return NULL;
    if (!fyi_device_of(operand))
        return fy_to(operand, fy_device_get("cpu"));
    if (!fyi_device_of(operand)->capabilities.host_memory &&
        !fyi_common_device(operation, 2, (const fy_tensor *[]){x, operand}))
        return NULL;
    return (fy_tensor *)operand;
}

static fy_status begin(subscript *s, const char *operation, const fy_tensor *x,
                       fy_index_mode mode) {
    s->operation = operation;
    s->mode = mode;
    s->terms[0] = (term){0};
    s->count = s->end_axis = 0;
    s->taken = 0;
    s->first_axis = FY_MAX_RANK;
    s->shape.count = 0;
    s->x = fyi_present(operation, x) ? fyi_placed(x) : NULL;
    if (!s->x)
        return fyi_last_failure();
    if (mode != FY_INDEX_CHECK && mode != FY_INDEX_CLIP && mode != FY_INDEX_WRAP)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: %d is not an index mode", operation, (int)mode);
    return FY_OK;
}

static fy_status take_axes(subscript *s, int first, int count) {
    for (int axis = first; axis < first + count; axis++) {
        if (s->taken & 1u << axis)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: axis %d is indexed twice", s->operation, axis);
        s->taken |= 1u << axis;
    }
    s->first_axis = (int)fyi_min(s->first_axis, first);
    s->end_axis = (int)fyi_max(s->end_axis, first + count);
    return FY_OK;
}

static fy_status add_term(subscript *s, term added) {
    if (!added.indices)
        return fyi_last_failure();
    s->terms[s->count++] = added;
    if (s->count == 1) {
        fyi_dims_copy(&s->shape, fyi_shape_of(added.indices));
        return FY_OK;
    }
    return fyi_shape_broadcast(s->operation, &s->shape, fyi_shape_of(added.indices), &s->shape);
}

static fy_status add_indices(subscript *s, const fy_tensor *given, int64_t given_axis) {
    int axis;
    fy_tensor *indices = fyi_index_operand(s->operation, s->x, given);
    if (!indices)
        return fyi_last_failure();
    if (!fyi_is_integer(fyi_dtype_of(indices)))
        return fyi_fail(FY_ERR_TYPE, "%s: indices must be integers, not %s", s->operation,
                        fy_dtype_name(fyi_dtype_of(indices)));
    FYI_TRY(fyi_axis_resolve(s->operation, given_axis, fyi_shape_of(s->x)->count, &axis));
    FYI_TRY(take_axes(s, axis, 1));
    const fyi_layout *layout = fyi_layout_of(s->x);
    return add_term(s, (term){indices, layout->shape.values[axis], layout->strides[axis], axis});
}

fy_tensor *fyi_checked_mask(const char *operation, const fy_tensor *x, const fy_tensor *given,
                            int axis) {
    fy_tensor *mask = fyi_index_operand(operation, x, given);
    if (!mask)
        return NULL;
    if (fyi_dtype_of(mask) != FY_BOOL)
        return fyi_fail_null(FY_ERR_TYPE, "%s: a mask must be bool, not %s", operation,
                             fy_dtype_name(fyi_dtype_of(mask)));
    const fy_dims *shape = fyi_shape_of(x);
    bool fits = axis + fy_ndim(mask) <= shape->count;
    for (int i = 0; fits && i < fy_ndim(mask); i++)
        fits = fy_dim(mask, i) == shape->values[axis + i] || fy_dim(mask, i) == 0;
    if (!fits)
        return fyi_fail_null(
            FY_ERR_INDEX, "%s: a mask of shape %s does not match shape %s from axis %d on",
            operation, FYI_DIMS_TEXT(fyi_shape_of(mask)), FYI_DIMS_TEXT(shape), axis);
    return mask;
}

static fy_status add_mask(subscript *s, const fy_tensor *given, int axis) {
    fy_tensor *mask = fyi_checked_mask(s->operation, s->x, given, axis);
    if (!mask)
        return fyi_last_failure();
    FYI_TRY(take_axes(s, axis, fy_ndim(mask)));
    fyi_layout covered = {*fyi_shape_of(mask)};
    for (int i = 0; i < fy_ndim(mask); i++)
        covered.strides[i] = fyi_layout_of(s->x)->strides[axis + i];
    fyi_layout flat;
    if (fyi_layout_reshape(&covered, &(fy_dims){1, {fy_size(mask)}}, &flat))
        return add_term(s,
                        (term){fy_flatnonzero(mask), fy_size(mask), flat.strides[0], axis, true});
    fy_tensor *coordinates = fy_nonzero(mask);
    for (int i = 0; i < fy_ndim(mask); i++)
        FYI_TRY(add_term(s, (term){fy_select(coordinates, 0, i), covered.shape.values[i],
                                   covered.strides[i], axis + i, true}));
    return FY_OK;
}

static fy_status add_all(subscript *s, const fy_dims *axes, size_t count,
                         fy_tensor *const *indices) {
    FYI_TRY(fyi_dims_check(s->operation, "axes", axes));
    if (count == 0 || !indices || count != (size_t)axes->count)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: axes %s need one index tensor each, and at least one; %zu were given",
                        s->operation, FYI_DIMS_TEXT(axes), indices ? count : 0);
    for (size_t i = 0; i < count; i++) {
        if (!fyi_is_live(indices[i]) || fyi_dtype_of(indices[i]) != FY_BOOL) {
            FYI_TRY(add_indices(s, indices[i], axes->values[i]));
            continue;
        }
        /* A 0-d mask covers no axis, so it may stand after the last. */
        int axis = (int)fyi_shape_of(s->x)->count;
        if (axes->values[i] != axis)
            FYI_TRY(
                fyi_axis_resolve(s->operation, axes->values[i], fyi_shape_of(s->x)->count, &axis));
        FYI_TRY(add_mask(s, indices[i], axis));
    }
    return FY_OK;
}

/* `indices` are the term's as a kernel takes them, where a u64 may have become negative. */
static fy_status report_first(const subscript *s, const term *t, const fy_tensor *indices,
                              int64_t lowest) {
    int64_t position;
    fyi_element element;
    fy_tensor *outside = fy_logical_or(fy_less(indices, fy_int(lowest)),
                                       fy_greater_equal(indices, fy_int(t->length)));
    FYI_TRY(fy_item_int(fy_argmax(outside, FY_ALL_AXES, false), &position));
    FYI_TRY(fy_read(fy_select(fy_reshape(t->indices, FY_DIMS(-1)), 0, position), element.bytes,
                    fy_dtype_size(fyi_dtype_of(t->indices))));
    fyi_number index = fyi_number_from(fyi_dtype_of(t->indices), element.bytes);
    bool negative = index.kind == FYI_KIND_SIGNED && (int64_t)index.integer < 0;
    return fyi_fail(FY_ERR_INDEX,
                    "%s: index %s%" PRIu64 ", at position %" PRId64
                    " of the indices, is out of range for axis %d of length %" PRId64,
                    s->operation, negative ? "-" : "", negative ? 0 - index.integer : index.integer,
                    position, t->axis, t->length);
}

static fy_dtype type_for_kernels(const term *t) {
    bool narrow = fyi_dtype_of(t->indices) == FY_I32 || fy_dtype_size(fyi_dtype_of(t->indices)) < 4;
    return narrow && t->length <= INT32_MAX ? FY_I32 : FY_I64;
}

/* Sets `*within` if the host knows, or has cheaply seen, that the indices lie from `lowest` up to
 * the length. A loop over short slices of one tensor of them waits once for many. */
static fy_status check_on_host(term *t, int64_t lowest, bool *within) {
    fy_tensor *indices = t->is_safe ? fy_copy(t->indices) : t->indices;
    if (!indices)
        return fyi_last_failure();
    fyi_interval known = fyi_interval_of(indices);
    *within = fyi_is_bounded(known) && fyi_lies_in(known, (fyi_interval){lowest, t->length - 1});
    t->is_resolved = t->is_safe && *within && known.lowest >= 0;
    if (!*within && t->is_safe && !fyi_device_of(indices)->capabilities.host_memory) {
        FYI_TRY(fyi_is_known_within(indices, 0, t->length - 1, &t->is_resolved));
        *within = t->is_resolved;
    }
    if (*within)
        t->indices = indices;
    else if (t->is_safe)
        fy_free(indices);
    return FY_OK;
}

static fy_status check_range(const subscript *s, term *t) {
    if (t->length == 0)
        return fyi_fail(FY_ERR_INDEX, "%s: axis %d has length 0, so every index is out of range",
                        s->operation, t->axis);
    t->is_resolved = t->trusted;
    t->is_safe = s->mode != FY_INDEX_CHECK || t->trusted;
    if (t->is_safe)
        return FY_OK;
    fy_tensor *indices = t->indices;
    fy_dtype dtype = type_for_kernels(t);
    /* What is checked is then a value of its own, which no later write reaches. */
    t->is_safe = (fyi_shape_size(fyi_shape_of(indices)) > FYI_FEW_TAKEN ||
                  !fyi_device_of(s->x)->capabilities.host_memory) &&
                 fyi_can_be_deferred(indices);
    int64_t lowest = fyi_kind_of(fyi_dtype_of(indices)) == FYI_KIND_SIGNED ? -t->length : 0;
    bool within;
    FYI_TRY(check_on_host(t, lowest, &within));
    if (within)
        return FY_OK;
    if (t->is_safe || fyi_dtype_of(indices) != dtype ||
        !fyi_layout_is_contiguous(fyi_layout_of(indices)))
        indices = fyi_contiguous(indices, dtype);
    if (!indices)
        return fyi_last_failure();
    FYI_TRY(fyi_indices_within(indices, t->is_safe ? 0 : lowest, t->length - 1, &within));
    t->is_resolved = within && t->is_safe;
    if (!within && t->is_safe)
        FYI_TRY(fyi_indices_within(indices, lowest, t->length - 1, &within));
    if (!within)
        return report_first(s, t, indices, lowest);
    t->indices = indices;
    return FY_OK;
}

fy_tensor *fyi_indices_resolved(const fy_tensor *indices, int64_t length, fy_index_mode mode) {
    if (mode == FY_INDEX_CLIP)
        return fy_clip(indices, fy_int(0), fy_int(length - 1));
    if (mode == FY_INDEX_WRAP)
        return fy_remainder(indices, fy_int(length));
    return fy_where(fy_less(indices, fy_int(0)), fy_add(indices, fy_int(length)), indices);
}

/* A term's indices on the device, as i32 or i64 with the same meaning. */
static fy_tensor *for_kernels(const subscript *s, const term *t) {
    fy_tensor *indices = t->indices;
    fy_dtype given = fyi_dtype_of(indices);
    if (given == FY_U64 && s->mode != FY_INDEX_CHECK)
        indices = fyi_indices_resolved(indices, t->length, s->mode);
    fy_dtype dtype = type_for_kernels(t);
    if (given == dtype && fyi_device_of(t->indices) == fyi_device_of(s->x))
        return indices;
    return fy_to_as(indices, fyi_device_of(s->x), dtype);
}

/* Several terms become one, whose indices count elements from the lowest that they can reach. */
static fy_tensor *combine_terms(const subscript *s, fyi_selection *out) {
    fy_tensor *sum = NULL;
    out->length = out->stride = 1;
    out->mode = FY_INDEX_CLIP;
    out->is_safe = out->is_resolved = true;
    for (int i = 0; i < s->count; i++) {
        const term *t = &s->terms[i];
        fy_tensor *indices = fy_astype(for_kernels(s, t), FY_I64);
        out->is_resolved &= t->is_safe;
        if (!t->is_resolved)
            indices = fyi_indices_resolved(indices, t->length, s->mode);
        fy_tensor *offsets = fy_mul(indices, fy_int(t->stride));
        sum = i == 0 ? offsets : fy_add(sum, offsets);
        out->layout.offset += fyi_min((t->length - 1) * t->stride, 0);
        out->length += (t->length - 1) * fyi_abs(t->stride);
    }
    return fy_sub(sum, fy_int(out->layout.offset));
}

/* Completes a selection that has its layout and axes. */
static fy_status attach_indices(subscript *s, fyi_selection *out) {
    out->operation = s->operation;
    out->x = s->x;
    FYI_TRY(fyi_shape_check(s->operation, &out->layout.shape, fyi_dtype_of(s->x)));
    bool trusted = true;
    for (int i = 0; i < s->count && fyi_shape_size(&s->shape) > 0; i++) {
        FYI_TRY(check_range(s, &s->terms[i]));
        trusted &= s->terms[i].trusted;
    }
    if (fyi_shape_size(&out->layout.shape) == 0)
        return FY_OK;
    out->length = s->terms[0].length;
    out->stride = s->terms[0].stride;
    out->mode = s->mode;
    out->is_safe = s->terms[0].is_safe;
    out->is_resolved = s->terms[0].is_resolved;
    out->axis_count = trusted ? 0 : out->axis_count;
    out->indices = s->count == 1 ? for_kernels(s, &s->terms[0]) : combine_terms(s, out);
    return out->indices ? FY_OK : fyi_last_failure();
}

static void append_axis(fyi_layout *layout, int64_t length, int64_t stride) {
    layout->strides[layout->shape.count] = stride;
    layout->shape.values[layout->shape.count++] = length;
}

/* The shape of the indices replaces their axes if those are neighbours, and else comes first. */
static fy_status select_by_terms(subscript *s, fyi_selection *out) {
    const fyi_layout *x = fyi_layout_of(s->x);
    bool neighbours = s->taken == (1u << s->end_axis) - (1u << s->first_axis);
    int64_t rank = s->shape.count;
    for (int axis = 0; axis < x->shape.count; axis++)
        rank += !(s->taken & 1u << axis);
    if (rank > FY_MAX_RANK)
        return fyi_fail(FY_ERR_SHAPE, "%s: the selection would have %" PRId64 " axes, more than %d",
                        s->operation, rank, FY_MAX_RANK);
    out->first_axis = neighbours ? s->first_axis : 0;
    out->axis_count = (int)s->shape.count;
    out->index_rank = out->first_axis + out->axis_count;
    out->layout.shape.count = out->layout.offset = 0;
    for (int axis = 0; axis <= x->shape.count; axis++) {
        for (int i = 0; axis == out->first_axis && i < s->shape.count; i++)
            append_axis(&out->layout, s->shape.values[i], 0);
        if (axis < x->shape.count && !(s->taken & 1u << axis))
            append_axis(&out->layout, x->shape.values[axis], x->strides[axis]);
    }
    return attach_indices(s, out);
}

fy_status fyi_select_axis(const char *operation, const fy_tensor *x, const fy_tensor *indices,
                          int axis, fy_index_mode mode, fyi_selection *out) {
    subscript s;
    FYI_TRY(begin(&s, operation, x, mode));
    FYI_TRY(add_indices(&s, indices, axis));
    return select_by_terms(&s, out);
}

fy_status fyi_select_axes(const char *operation, const fy_tensor *x, const fy_dims *axes,
                          size_t count, fy_tensor *const *indices, fy_index_mode mode,
                          fyi_selection *out) {
    subscript s;
    FYI_TRY(begin(&s, operation, x, mode));
    FYI_TRY(add_all(&s, axes, count, indices));
    return select_by_terms(&s, out);
}

fy_status fyi_select_masked(const char *operation, const fy_tensor *x, const fy_tensor *mask,
                            fyi_selection *out) {
    subscript s;
    FYI_TRY(begin(&s, operation, x, FY_INDEX_CHECK));
    FYI_TRY(add_mask(&s, mask, 0));
    return select_by_terms(&s, out);
}

fy_status fyi_select_along(const char *operation, const fy_tensor *x, const fy_tensor *indices,
                           int axis, fy_index_mode mode, bool writing, fyi_selection *out) {
    subscript s;
    FYI_TRY(begin(&s, operation, x, mode));
    FYI_TRY(add_indices(&s, indices, axis));
    fyi_layout others = *fyi_layout_of(x);
    others.shape.values[s.first_axis] = 1;
    *out = (fyi_selection){.layout = {s.shape},
                           .first_axis = s.first_axis,
                           .axis_count = 1,
                           .index_rank = (int)s.shape.count};
    bool fits = s.shape.count == others.shape.count;
    for (int i = 0; fits && i < s.shape.count; i++) {
        int64_t length = others.shape.values[i];
        fits = i == s.first_axis || s.shape.values[i] == length || s.shape.values[i] == 1 ||
               (length == 1 && !writing);
        out->layout.shape.values[i] = length == 1 ? s.shape.values[i] : length;
        out->layout.strides[i] = length == 1 ? 0 : others.strides[i];
    }
    if (!fits)
        return fyi_fail(FY_ERR_SHAPE, "%s: indices of shape %s do not suit axis %d of shape %s",
                        operation, FYI_DIMS_TEXT(&s.shape), s.first_axis,
                        FYI_DIMS_TEXT(fyi_shape_of(x)));
    return attach_indices(&s, out);
}
