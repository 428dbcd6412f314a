/* Gather and scatter. A scatter keeps the order of values that may meet in one element: one
 * work-item takes them all, or where that would leave a GPU idle they are sorted by index first. */
#include "ops/index/index.h"

#include "index/arguments.h"

#define CPU_TURNS 16384
#define GPU_TURNS 4
/* Rows of this many bytes are worth reading every index once for each processor. */
#define OWNED_ROW_BYTES 64
/* A GPU work-item takes up to FEW_STEPS in order, or SOME_STEPS if the lanes fill the device. */
#define FEW_STEPS 64
#define SOME_STEPS 4096
#define MANY_LANES 32768

_Static_assert(INDEX_AXES == FY_MAX_RANK, "the kernels take every rank");

fy_status fyi_run_in_turns(fy_device *device, fyi_kernel_call *call, int64_t count,
                           int64_t *turns) {
    bool gpu_shaped = device->capabilities.gpu_shaped;
    size_t items;
    call->group_size = fyi_usual_group(device);
    FYI_TRY(fyi_kernel_group_size(device, call, &items));
    *turns = gpu_shaped ? GPU_TURNS : fyi_even_share(device, count, CPU_TURNS);
    call->groups = fyi_divide_up(count, *turns * (int64_t)items);
    return fyi_kernel_run(device, call);
}

fy_status fyi_indices_within(const fy_tensor *indices, int64_t lowest, int64_t highest,
                             bool *within) {
    int32_t outside = 0;
    fy_tensor *flag = fy_from_host(fyi_device_of(indices), FY_I32, FY_NO_DIMS, &outside);
    if (!flag)
        return fyi_last_failure();
    check_arguments a = {fy_size(indices), lowest, highest};
    fyi_kernel_call call = {.file = "index/check.cl",
                            .entry = "check",
                            .dtype = fyi_dtype_of(indices),
                            FYI_ARGUMENTS(check_arguments, &a),
                            .addresses = {fyi_address_of(indices), fyi_address_of(flag)}};
    FYI_TRY(fyi_run_in_turns(fyi_device_of(indices), &call, a.count, &a.turns));
    FYI_TRY(fy_read(flag, &outside, sizeof outside));
    *within = !outside;
    return FY_OK;
}

static int64_t size_of_axes(const fy_dims *shape, int64_t first, int64_t end) {
    int64_t size = 1;
    for (int64_t axis = first; axis < end; axis++)
        size *= shape->values[axis];
    return size;
}

/* Lists the axes from the last, leaving out those of length 1 and merging those that continue. */
static void list_axes(index_arguments *a, const fyi_layout *x, const int64_t *index_strides,
                      const int64_t *value_strides) {
    for (int64_t axis = x->shape.count - 1; axis >= 0; axis--) {
        int64_t length = x->shape.values[axis];
        int last = a->rank - 1;
        if (length == 1)
            continue;
        if (last >= 0 && x->strides[axis] == a->x_strides[last] * a->shape[last] &&
            index_strides[axis] == a->index_strides[last] * a->shape[last] &&
            value_strides[axis] == a->value_strides[last] * a->shape[last]) {
            a->shape[last] *= length;
            continue;
        }
        a->shape[a->rank] = length;
        a->x_strides[a->rank] = x->strides[axis];
        a->index_strides[a->rank] = index_strides[axis];
        a->value_strides[a->rank++] = value_strides[axis];
    }
    while (a->rank < 2)
        a->shape[a->rank++] = 1;
}

static index_arguments describe(const fyi_selection *s, const fy_tensor *values) {
    const fy_dims *shape = &s->layout.shape;
    int end = s->first_axis + s->axis_count;
    index_arguments a = {.count = fyi_shape_size(shape),
                         .x_offset = s->layout.offset,
                         .length = s->length,
                         .stride = s->stride,
                         .lift = s->mode == FY_INDEX_CLIP ? 0 : s->length,
                         .steps = size_of_axes(shape, s->first_axis, end),
                         .inner = size_of_axes(shape, end, shape->count),
                         .owners = 1,
                         .near_bytes = fyi_device_of(values)->tuning.second_cache_bytes,
                         .wide = fyi_dtype_of(s->indices) == FY_I64};
    int64_t index_strides[FY_MAX_RANK];
    int64_t value_strides[FY_MAX_RANK];
    fyi_layout_broadcast_strides(fyi_layout_of(s->indices), shape->count, index_strides);
    fyi_layout_broadcast_strides(fyi_layout_of(values), shape->count, value_strides);
    list_axes(&a, &s->layout, index_strides, value_strides);
    a.index_step = s->axis_count > 0 ? index_strides[s->first_axis] : 0;
    return a;
}

/* A complex number is aligned only as its parts are, so no integer can stand in for it. */
static fy_dtype kernel_type(fy_dtype dtype, bool adding) {
    bool own = adding ? !fyi_is_integer(dtype) : fyi_kind_of(dtype) == FYI_KIND_COMPLEX;
    return own ? dtype : fyi_unsigned_type(fy_dtype_size(dtype));
}

static fyi_kernel_call call_on(const fy_tensor *x, const fyi_selection *s, const fy_tensor *values,
                               const index_arguments *arguments, const char *file,
                               const char *entry, bool adding) {
    bool many_axes = fyi_device_of(x)->capabilities.gpu_shaped && arguments->rank > INDEX_FEW_AXES;
    return (fyi_kernel_call){
        .file = file,
        .entry = entry,
        .dtype = kernel_type(fyi_dtype_of(x), adding),
        .defines = many_axes ? "#define INDEX_MANY_AXES" : NULL,
        FYI_ARGUMENTS(index_arguments, arguments),
        .addresses = {fyi_address_of(x), fyi_address_of(s->indices), fyi_address_of(values)}};
}

fy_tensor *fyi_gather(const fy_tensor *x, const fyi_selection *selection) {
    fyi_selection s = *selection;
    fy_tensor *out = fyi_empty(s.operation, fyi_device_of(x), fyi_dtype_of(x), &s.layout.shape);
    if (!out || fy_size(out) == 0)
        return out;
    fy_tensor *source = fyi_stored_to_move(x, out);
    s.indices = source ? fyi_stored(s.indices) : NULL;
    if (!s.indices)
        return NULL;
    index_arguments a = describe(&s, out);
    fyi_kernel_call call = call_on(source, &s, out, &a, "index/move.cl", "gather", false);
    return fyi_run_in_turns(fyi_device_of(x), &call, a.count, &a.turns) == FY_OK ? out : NULL;
}

/* The groups of a CPU take whole lanes. With too few of those, they share out the rows of x. */
static fy_status scatter_in_order(const fy_tensor *x, const fyi_selection *s,
                                  const fy_tensor *values, bool adding) {
    index_arguments a = describe(s, values);
    fyi_kernel_call call = adding ? call_on(x, s, values, &a, "index/add.cl", "scatter_add", true)
                                  : call_on(x, s, values, &a, "index/move.cl", "scatter", false);
    const fyi_capabilities *can = &fyi_device_of(x)->capabilities;
    call.steps = (double)a.count * 4 * FYI_STEPS_PER_ACCESS;
    if (can->gpu_shaped || a.steps == 1)
        return fyi_run_in_turns(fyi_device_of(x), &call, a.count / a.steps, &a.turns);
    int64_t slab = a.steps * a.inner;
    a.turns = fyi_divide_up(CPU_TURNS, slab) * slab;
    call.groups = fyi_divide_up(a.count, a.turns);
    int64_t row_bytes =
        a.index_strides[0] == 0 ? a.shape[0] * (int64_t)fy_dtype_size(fyi_dtype_of(x)) : 0;
    if (slab > CPU_TURNS && row_bytes >= OWNED_ROW_BYTES)
        a.owners = fyi_divide_up(fyi_max(can->compute_units, 1), call.groups);
    call.groups *= a.owners;
    return fyi_kernel_run(fyi_device_of(x), &call);
}

static fy_status scatter_sorted(const fy_tensor *x, const fyi_selection *s, const fy_tensor *values,
                                bool adding) {
    index_arguments a = describe(s, values);
    fyi_kernel_call call =
        adding ? call_on(x, s, values, &a, "index/add_sorted.cl", "add_sorted", true)
               : call_on(x, s, values, &a, "index/move.cl", "scatter_sorted", false);
    for (a.reach = 1;; a.reach *= INDEX_RADIX) {
        FYI_TRY(fyi_run_in_turns(fyi_device_of(x), &call, a.count, &a.turns));
        if (!adding || a.reach * INDEX_RADIX >= a.steps)
            return FY_OK;
    }
}

/* The selection's axes become one, on which the strides of `layout` are 0 if they were several. */
static fyi_layout with_one_axis(const fyi_selection *s, const fyi_layout *layout) {
    fyi_layout merged = *layout;
    int end = s->first_axis + s->axis_count;
    merged.shape.values[s->first_axis] = size_of_axes(&layout->shape, s->first_axis, end);
    merged.shape.count = s->first_axis + 1;
    for (int axis = end; axis < layout->shape.count; axis++) {
        merged.strides[merged.shape.count] = layout->strides[axis];
        merged.shape.values[merged.shape.count++] = layout->shape.values[axis];
    }
    return merged;
}

/* Puts the indices of each lane in stable order, and returns the values in that order, as a
 * contiguous tensor that nothing else uses. */
static fy_tensor *sort_lanes(fyi_selection *s, const fy_tensor *values, fy_dtype dtype) {
    fy_tensor *keys = fyi_indices_resolved(s->indices, s->length, s->mode);
    keys = fy_astype(keys, s->length <= INT32_MAX ? FY_I32 : FY_I64);
    keys = fy_reshape(keys, with_one_axis(s, fyi_layout_of(s->indices)).shape);
    fy_tensor *spread = fy_broadcast_to(fy_astype(values, dtype), s->layout.shape);
    s->layout = with_one_axis(s, &s->layout);
    s->axis_count = 1;
    fy_tensor *order = fy_argsort(keys, s->first_axis, false);
    s->indices = fy_take_along_axis(keys, order, s->first_axis, FY_INDEX_CLIP);
    if (!s->indices)
        return NULL;
    return fy_take_along_axis(fy_reshape(spread, s->layout.shape), order, s->first_axis,
                              FY_INDEX_CLIP);
}

static bool varies_in_lane(const fyi_selection *s, const fy_tensor *values) {
    int64_t strides[FY_MAX_RANK];
    fyi_layout_broadcast_strides(fyi_layout_of(values), s->layout.shape.count, strides);
    for (int axis = s->first_axis; axis < s->first_axis + s->axis_count; axis++)
        if (strides[axis] != 0 && s->layout.shape.values[axis] > 1)
            return true;
    return false;
}

static bool needs_sorting(const fy_tensor *x, const fyi_selection *s, bool adding) {
    int64_t steps = size_of_axes(&s->layout.shape, s->first_axis, s->first_axis + s->axis_count);
    /* Sums of f16 and bf16 are made in f32 and rounded once. */
    if (adding && fyi_is_half(fyi_dtype_of(x)))
        return steps > 1;
    int64_t lanes = fyi_shape_size(&s->layout.shape) / steps;
    return fyi_device_of(x)->capabilities.gpu_shaped &&
           steps > (lanes >= MANY_LANES ? SOME_STEPS : FEW_STEPS);
}

/* Holding on to the memory of `x` would make the write copy all of it. */
static fy_tensor *input_for(const fy_tensor *x, const fy_tensor *input) {
    return fyi_stored(fyi_storage_of(input) == fyi_storage_of(x) ? fy_copy(input)
                                                                 : fyi_apart_from(input, x));
}

fy_status fyi_scatter(fy_tensor *x, const fyi_selection *selection, const fy_tensor *values,
                      bool adding) {
    fyi_selection s = *selection;
    if (fyi_shape_size(&s.layout.shape) == 0) {
        FYI_TRY(fyi_write_begin(s.operation, x, false));
        return fyi_write_end(x, FY_OK);
    }
    /* Equal values may land in any order. */
    if (fyi_device_of(x)->capabilities.gpu_shaped && !adding && !varies_in_lane(&s, values))
        s.axis_count = 0;
    bool sorting = needs_sorting(x, &s, adding);
    bool widened = adding && fyi_is_half(fyi_dtype_of(x));
    if (sorting)
        values =
            sort_lanes(&s, values, adding ? fyi_compute_type(fyi_dtype_of(x)) : fyi_dtype_of(x));
    else if (widened)
        values = fyi_contiguous(fy_broadcast_to(values, s.layout.shape), FY_F32);
    else
        values = input_for(x, values);
    s.indices = values ? input_for(x, s.indices) : NULL;
    if (!s.indices)
        return fyi_last_failure();
    FYI_TRY(fyi_write_begin(s.operation, x, false));
    return fyi_write_end(x, sorting || widened ? scatter_sorted(x, &s, values, adding)
                                               : scatter_in_order(x, &s, values, adding));
}
