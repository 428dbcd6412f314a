/* Views at strides of the caller's choice, and how views relate to their memory. */
#include "base/axes.h"
#include "tensor/handle.h"
#include "tensor/overlap.h"
#include "tensor/pin.h"

/* Whether a layout with elements, which starts within that of `x`, stays within it. */
static bool stays_within(const fyi_layout *layout, const fy_tensor *x) {
    if (fy_size(x) == 0)
        return false;
    int64_t lowest;
    int64_t highest;
    fyi_layout_span(fyi_layout_of(x), &lowest, &highest);
    int64_t room[2] = {layout->offset - lowest, highest - layout->offset};
    for (int64_t axis = 0; axis < layout->shape.count; axis++) {
        int64_t stride = fyi_max(layout->strides[axis], -INT64_MAX);
        int64_t steps = layout->shape.values[axis] - 1;
        if (stride != 0 && steps > room[stride > 0] / fyi_abs(stride))
            return false;
        room[stride > 0] -= steps * fyi_abs(stride);
    }
    return true;
}

/* Whether each axis steps over all that the finer ones reach, so that no element comes twice. */
static bool is_nested(fyi_layout layout) {
    fyi_axes axes = {(int)layout.shape.count, layout.shape.values, 1,
                     (int64_t *[]){layout.strides}};
    fyi_axes_sort(&axes, axes.rank, 0);
    int64_t reach = 0;
    for (int axis = axes.rank - 1; axis >= 0; axis--) {
        if (layout.shape.values[axis] > 1 && fyi_abs(layout.strides[axis]) <= reach)
            return false;
        reach += (layout.shape.values[axis] - 1) * fyi_abs(layout.strides[axis]);
    }
    return true;
}

static fy_status choose_strides(const fy_tensor *x, const fy_dims *strides, fyi_layout *layout) {
    for (int64_t axis = 0; axis < strides->count; axis++) {
        if (layout->shape.values[axis] == 1)
            continue;
        layout->strides[axis] = strides->values[axis];
        if (fyi_record_of(x)->is_part && strides->values[axis] % 2 != 0)
            return fyi_fail(FY_ERR_ARGUMENT, "as_strided: strides %s mix real and imaginary parts",
                            FYI_DIMS_TEXT(strides));
    }
    if (stays_within(layout, x))
        return FY_OK;
    return fyi_fail(FY_ERR_SHAPE, "as_strided: shape %s at strides %s reaches beyond the tensor",
                    FYI_DIMS_TEXT(&layout->shape), FYI_DIMS_TEXT(strides));
}

fy_tensor *fy_as_strided(const fy_tensor *x, fy_dims shape, fy_dims strides,
                         const fy_strided_options *options) {
    fy_strided_options chosen;
    if (!fyi_present("as_strided", x) ||
        fyi_options_read("as_strided", options, &chosen, sizeof chosen) != FY_OK ||
        fyi_shape_check("as_strided", &shape, fyi_dtype_of(x)) != FY_OK ||
        fyi_dims_check("as_strided", "strides", &strides) != FY_OK)
        return NULL;
    if (strides.count != shape.count)
        return fyi_fail_null(FY_ERR_SHAPE, "as_strided: shape %s and strides %s differ in length",
                             FYI_DIMS_TEXT(&shape), FYI_DIMS_TEXT(&strides));
    fyi_layout layout;
    fyi_layout_init(&layout, &shape);
    layout.offset = fyi_layout_of(x)->offset;
    bool is_empty = fyi_shape_size(&shape) == 0;
    if (!is_empty && choose_strides(x, &strides, &layout) != FY_OK)
        return NULL;
    fy_tensor *view = fyi_view(x, &layout);
    /* The seal passes to every later view. */
    if (view && (chosen.read_only || !(is_empty || is_nested(layout))))
        fyi_slot_record(view)->is_sealed = true;
    return view;
}

bool fy_is_writable(const fy_tensor *x) {
    return fyi_present("is_writable", x) && !fyi_is_read_only(x);
}

bool fy_same_origin(const fy_tensor *a, const fy_tensor *b) {
    return fyi_present("same_origin", a) && fyi_present("same_origin", b) && !fyi_is_weak(a) &&
           fyi_storage_of(a) == fyi_storage_of(b);
}

/* Whether the two may lie in one piece of memory, and how many bytes after the storage of `a` that
 * of `b` begins. Storages that merely share a buffer until one is written do not count. */
static bool find_distance(const fy_tensor *a, const fy_tensor *b, int64_t *distance) {
    *distance = 0;
    if (fyi_storage_of(a) == fyi_storage_of(b))
        return true;
    fy_device *device = fyi_device_of(a);
    fyi_graph_lock(device);
    bool is_shared = fyi_is_pinned(a) && fyi_is_pinned(b);
    if (is_shared)
        *distance = (int64_t)((uintptr_t)fyi_storage_of(b)->buffer->memory -
                              (uintptr_t)fyi_storage_of(a)->buffer->memory);
    fyi_graph_unlock(device);
    return is_shared && (*distance == 0 || device->capabilities.host_memory);
}

static void find_bytes(const fy_tensor *x, int64_t start, int64_t *first, int64_t *end) {
    int64_t size = (int64_t)fy_dtype_size(fyi_dtype_of(x));
    fyi_layout_span(fyi_layout_of(x), first, end);
    *first = start + *first * size;
    *end = start + (*end + 1) * size;
}

fy_overlap fy_overlap_of(const fy_tensor *a, const fy_tensor *b) {
    if (!fyi_present("overlap_of", a) || !fyi_present("overlap_of", b))
        return FY_OVERLAP_FAILED;
    int64_t distance;
    if (fyi_is_weak(a) || fyi_device_of(a) != fyi_device_of(b) || fy_size(a) == 0 ||
        fy_size(b) == 0 || !find_distance(a, b, &distance))
        return FY_OVERLAP_NONE;
    int64_t a_first, a_end, b_first, b_end;
    find_bytes(a, 0, &a_first, &a_end);
    find_bytes(b, distance, &b_first, &b_end);
    if (a_end <= b_first || b_end <= a_first)
        return FY_OVERLAP_NONE;
    int64_t size = (int64_t)fy_dtype_size(fyi_dtype_of(b));
    fyi_layout moved = *fyi_layout_of(b);
    moved.offset += distance / size;
    bool meet = distance % size != 0 ||
                fyi_views_overlap(fyi_layout_of(a), fyi_dtype_of(a), &moved, fyi_dtype_of(b));
    return meet ? FY_OVERLAP_ELEMENTS : FY_OVERLAP_INTERLEAVED;
}
