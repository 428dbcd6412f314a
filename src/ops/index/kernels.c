/* Gather and scatter. A scatter keeps the order of values that may meet in one element: one
 * work-item takes them all, or where that would leave a GPU idle they are sorted by index first.
 * Sums of integers need no order. */
#include "ops/index/index.h"

#include "base/axes.h"
#include "device/recorder.h"
#include "ops/sort/sort.h"
#include "tensor/borrow.h"
#include "tensor/handle.h"
#include "tensor/interval.h"

#define CPU_TURNS 16384
#define GPU_TURNS 4
/* Reading so many indices in host memory costs less than a flag, its launch and its transfers. */
#define MOST_CHECKED_IN_PLACE 512
/* Rows of this many bytes are worth reading every index once for each processor. */
#define OWNED_ROW_BYTES 64
/* A GPU work-item takes up to FEW_STEPS in order, or SOME_STEPS if the lanes fill the device. */
#define FEW_STEPS 64
#define SOME_STEPS 4096
#define MANY_LANES 32768
/* A group that tallies more pays less for its table, but the groups must fill the device. */
#define MOST_TALLY_TURNS 32
#define TALLY_GROUPS_A_UNIT 4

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

static fy_status check_on_device(const fy_tensor *indices, fyi_address address, check_arguments *a,
                                 bool *within) {
    int32_t outside = 0;
    fy_tensor *flag = fy_from_host(fyi_device_of(indices), FY_I32, FY_NO_DIMS, &outside);
    if (!flag)
        return fyi_last_failure();
    fyi_kernel_call call = {.file = "index/check.cl",
                            .entry = "check",
                            .dtype = fyi_dtype_of(indices),
                            FYI_ARGUMENTS(check_arguments, a),
                            .addresses = {address, fyi_address_of(flag)}};
    FYI_TRY(fyi_run_in_turns(fyi_device_of(indices), &call, a->count, &a->turns));
    FYI_TRY(fy_read(flag, &outside, sizeof outside));
    *within = !outside;
    return FY_OK;
}

static bool check_in_place(fy_dtype dtype, fyi_address address, const check_arguments *a) {
    const void *indices = (const char *)address.memory + address.offset;
    for (int64_t i = 0; i < a->count; i++) {
        int64_t index =
            dtype == FY_I64 ? ((const int64_t *)indices)[i] : ((const int32_t *)indices)[i];
        if (index < a->lowest || index > a->highest)
            return false;
    }
    return true;
}

static fy_status check_recorded(fyi_recorder *recorder, const fy_tensor *indices,
                                fyi_address address, const check_arguments *a, bool *within) {
    const void *known = fyi_recorder_uploaded(recorder, address, (size_t)fy_nbytes(indices));
    if (!known)
        return fyi_recorder_refuse(recorder, "index check",
                                   "it must wait for data; the modes that clip and wrap do not");
    *within = check_in_place(fyi_dtype_of(indices), (fyi_address){(void *)known}, a);
    return FY_OK;
}

fy_status fyi_indices_within(const fy_tensor *indices, int64_t lowest, int64_t highest,
                             bool *within) {
    check_arguments a = {fyi_shape_size(fyi_shape_of(indices)), lowest, highest};
    fyi_borrowed memory;
    FYI_TRY(fyi_borrow(1, &indices, &memory));
    fy_status status = FY_OK;
    fyi_recorder *recorder = fyi_recorder_on(fyi_device_of(indices));
    if (recorder)
        status = check_recorded(recorder, indices, memory.address, &a, within);
    else if (fyi_device_of(indices)->capabilities.host_memory && a.count <= MOST_CHECKED_IN_PLACE)
        *within = check_in_place(fyi_dtype_of(indices), memory.address, &a);
    else
        status = check_on_device(indices, memory.address, &a, within);
    fyi_give_back(fyi_device_of(indices), 1, &memory);
    return status;
}

static int64_t size_of_axes(const fy_dims *shape, int64_t first, int64_t end) {
    int64_t size = 1;
    for (int64_t axis = first; axis < end; axis++)
        size *= shape->values[axis];
    return size;
}

/* The kernels take at least two axes, from the last, and are quickest with the fewest. */
static void list_axes(index_arguments *a, const fyi_selection *s, const fy_tensor *values) {
    int64_t rank = s->layout.shape.count;
    int64_t lengths[FY_MAX_RANK];
    int64_t x_strides[FY_MAX_RANK];
    int64_t index_strides[FY_MAX_RANK];
    int64_t value_strides[FY_MAX_RANK];
    for (int64_t axis = 0; axis < rank; axis++) {
        lengths[axis] = s->layout.shape.values[axis];
        x_strides[axis] = s->layout.strides[axis];
        index_strides[axis] = 0;
    }
    fyi_layout_broadcast_strides(fyi_layout_of(s->indices), s->index_rank, index_strides);
    fyi_layout_broadcast_strides(fyi_layout_of(values), rank, value_strides);
    a->index_step = s->axis_count > 0 ? index_strides[s->first_axis] : 0;
    fyi_axes axes = {(int)rank, lengths, 3, (int64_t *[]){x_strides, index_strides, value_strides}};
    for (int axis = fyi_axes_merge(&axes, 0, axes.rank) - 1; axis >= 0; axis--) {
        a->shape[a->rank] = lengths[axis];
        a->x_strides[a->rank] = x_strides[axis];
        a->index_strides[a->rank] = index_strides[axis];
        a->value_strides[a->rank++] = value_strides[axis];
    }
    while (a->rank < 2)
        a->shape[a->rank++] = 1;
}

static void describe(index_arguments *a, const fyi_selection *s, const fy_tensor *values) {
    const fy_dims *shape = &s->layout.shape;
    int end = s->first_axis + s->axis_count;
    *a = (index_arguments){.count = fyi_shape_size(shape),
                           .x_offset = s->layout.offset,
                           .length = s->length,
                           .stride = s->stride,
                           .lift = s->mode == FY_INDEX_CLIP ? 0 : s->length,
                           .steps = size_of_axes(shape, s->first_axis, end),
                           .inner = size_of_axes(shape, end, shape->count),
                           .owners = 1,
                           .near_bytes = fyi_device_of(values)->tuning.second_cache_bytes,
                           .wide = fyi_dtype_of(s->indices) == FY_I64,
                           .action = s->action,
                           .is_signed = fyi_kind_of(fyi_dtype_of(values)) == FYI_KIND_SIGNED};
    list_axes(a, s, values);
}

/* A complex number is aligned only as its parts are, so no integer can stand in for it. */
static fy_dtype kernel_type(fy_dtype dtype, bool combining) {
    bool own = combining ? !fyi_is_integer(dtype) : fyi_kind_of(dtype) == FYI_KIND_COMPLEX;
    return own ? dtype : fyi_unsigned_type(fy_dtype_size(dtype));
}

/* The addresses are left to the caller: those of x, the indices and the values. */
static fyi_kernel_call call_on(const fy_tensor *x, const index_arguments *arguments,
                               const char *file, const char *entry, bool combining) {
    bool many_axes = fyi_device_of(x)->capabilities.gpu_shaped && arguments->rank > INDEX_FEW_AXES;
    return (fyi_kernel_call){.file = file,
                             .entry = entry,
                             .dtype = kernel_type(fyi_dtype_of(x), combining),
                             .defines = many_axes ? "#define INDEX_MANY_AXES" : NULL,
                             FYI_ARGUMENTS(index_arguments, arguments)};
}

fy_tensor *fyi_gather(const fyi_selection *s) {
    fy_device *device = fyi_device_of(s->x);
    fy_tensor *out = fyi_empty(s->operation, device, fyi_dtype_of(s->x), &s->layout.shape);
    if (!out || fyi_shape_size(&s->layout.shape) == 0)
        return out;
    fyi_borrowed inputs[2];
    if (fyi_borrow(2, (const fy_tensor *[]){s->x, s->indices}, inputs) != FY_OK)
        return NULL;
    if (inputs[0].has_foreign_bools)
        fyi_note_foreign_bools(out);
    index_arguments a;
    describe(&a, s, out);
    fyi_kernel_call call = call_on(out, &a, "index/move.cl", "gather", false);
    call.addresses[0] = inputs[0].address;
    call.addresses[1] = inputs[1].address;
    call.addresses[2] = fyi_address_of(out);
    fy_status status = fyi_run_in_turns(device, &call, a.count, &a.turns);
    fyi_give_back(device, 2, inputs);
    return status == FY_OK ? fyi_known_within(out, inputs[0].interval) : NULL;
}

static fyi_kernel_call scatter_call(const fyi_selection *s, const fy_tensor *values,
                                    const index_arguments *arguments, const char *file,
                                    const char *entry, bool combining) {
    fyi_kernel_call call = call_on(s->x, arguments, file, entry, combining);
    call.addresses[0] = fyi_address_of(s->x);
    call.addresses[1] = fyi_address_of(s->indices);
    call.addresses[2] = fyi_address_of(values);
    return call;
}

/* The groups of a CPU take whole lanes. With too few of those, they share out the rows of x. */
static fy_status scatter_in_order(const fy_tensor *x, const fyi_selection *s,
                                  const fy_tensor *values, bool combining) {
    index_arguments a;
    describe(&a, s, values);
    const char *entry = s->action == INDEX_ADD ? "scatter_add" : "scatter_combine";
    fyi_kernel_call call = combining
                               ? scatter_call(s, values, &a, "index/add.cl", entry, true)
                               : scatter_call(s, values, &a, "index/move.cl", "scatter", false);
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

static fy_status add_unordered(const fy_tensor *x, const fyi_selection *s,
                               const fy_tensor *values) {
    fy_device *device = fyi_device_of(x);
    index_arguments a;
    describe(&a, s, values);
    fyi_kernel_call call = scatter_call(s, values, &a, "index/add_gpu.cl", "add_unordered", true);
    a.x_offset += fyi_layout_of(x)->offset;
    call.addresses[0].offset = 0;
    call.local_bytes = call.dtype == FY_BOOL ? 0 : TALLY_BYTES(fy_dtype_size(call.dtype));
    call.group_size = fyi_usual_group(device);
    call.steps = (double)a.count * 8 * FYI_STEPS_PER_ACCESS;
    size_t items;
    FYI_TRY(fyi_kernel_group_size(device, &call, &items));
    int64_t width = (int64_t)items * TALLY_GROUPS_A_UNIT * device->capabilities.compute_units;
    a.turns = fyi_max(GPU_TURNS, fyi_min(a.count / width, MOST_TALLY_TURNS));
    call.groups = fyi_divide_up(a.count, a.turns * (int64_t)items);
    return fyi_kernel_run(device, &call);
}

static fy_status scatter_sorted(const fy_tensor *x, const fyi_selection *s, const fy_tensor *values,
                                bool combining) {
    index_arguments a;
    describe(&a, s, values);
    fyi_kernel_call call =
        combining ? scatter_call(s, values, &a, "index/add_sorted.cl", "add_sorted", true)
                  : scatter_call(s, values, &a, "index/move.cl", "scatter_sorted", false);
    for (a.reach = 1;; a.reach *= INDEX_RADIX) {
        FYI_TRY(fyi_run_in_turns(fyi_device_of(x), &call, a.count, &a.turns));
        if (!combining || a.reach * INDEX_RADIX >= a.steps)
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
    fyi_layout lined_up;
    fyi_layout_init(&lined_up, &s->layout.shape);
    const fy_dims *own = fyi_shape_of(s->indices);
    for (int64_t axis = 0, at = own->count - s->index_rank; axis < lined_up.shape.count;
         axis++, at++)
        lined_up.shape.values[axis] = at >= 0 && at < own->count ? own->values[at] : 1;
    fy_tensor *keys = fyi_indices_resolved(s->indices, s->length, s->mode);
    keys = fyi_known_below(fy_astype(keys, s->length <= INT32_MAX ? FY_I32 : FY_I64), s->length);
    keys = fy_reshape(keys, with_one_axis(s, &lined_up).shape);
    fy_tensor *spread = fy_broadcast_to(fy_astype(values, dtype), s->layout.shape);
    s->layout = with_one_axis(s, &s->layout);
    s->axis_count = 1;
    s->index_rank = (int)s->layout.shape.count;
    fy_tensor *order;
    if (fyi_sort_with_positions(s->operation, keys, s->first_axis, &s->indices, &order) != FY_OK)
        return NULL;
    spread = fy_reshape(spread, s->layout.shape);
    return fyi_stored(fy_take_along_axis(spread, order, s->first_axis, FY_INDEX_CLIP));
}

static bool varies_in_lane(const fyi_selection *s, const fy_tensor *values) {
    int64_t strides[FY_MAX_RANK];
    fyi_layout_broadcast_strides(fyi_layout_of(values), s->layout.shape.count, strides);
    for (int axis = s->first_axis; axis < s->first_axis + s->axis_count; axis++)
        if (strides[axis] != 0 && s->layout.shape.values[axis] > 1)
            return true;
    return false;
}

static bool needs_sorting(const fy_tensor *x, const fyi_selection *s, bool combining) {
    int64_t steps = size_of_axes(&s->layout.shape, s->first_axis, s->first_axis + s->axis_count);
    /* Sums of f16 and bf16 are made in f32 and rounded once. */
    if (combining && fyi_is_half(fyi_dtype_of(x)))
        return steps > 1;
    int64_t lanes = fyi_shape_size(&s->layout.shape) / steps;
    return fyi_device_of(x)->capabilities.gpu_shaped &&
           steps > (lanes >= MANY_LANES ? SOME_STEPS : FEW_STEPS);
}

/* An atomic changes a whole word, and around narrow elements of someone else's memory that may not
 * be Ferry's to touch. */
static bool takes_atomics(const fy_tensor *x) {
    fy_dtype dtype = fyi_dtype_of(x);
    if (!fyi_is_integer(dtype) || fy_dtype_size(dtype) >= 4)
        return !fyi_is_inexact(dtype);
    fyi_graph_lock(fyi_device_of(x));
    bool is_shared = fyi_is_pinned(x);
    fyi_graph_unlock(fyi_device_of(x));
    return !is_shared;
}

/* Holding on to the memory of `x` would make the write copy all of it. */
static fy_tensor *input_for(const fy_tensor *x, const fy_tensor *input) {
    return fyi_stored(fyi_storage_of(input) == fyi_storage_of(x) ? fy_copy(input)
                                                                 : fyi_apart_from(input, x));
}

fy_status fyi_scatter(fy_tensor *x, const fyi_selection *selection, const fy_tensor *values,
                      int action) {
    fyi_selection s = *selection;
    s.action = action;
    bool combining = action != INDEX_SCATTER;
    if (fyi_shape_size(&s.layout.shape) == 0) {
        FYI_TRY(fyi_write_begin(s.operation, x, false));
        return fyi_write_end(x, FY_OK);
    }
    /* Equal values may land in any order. */
    if (fyi_device_of(x)->capabilities.gpu_shaped && !combining && !varies_in_lane(&s, values))
        s.axis_count = 0;
    bool sorting = needs_sorting(x, &s, combining);
    bool unordered = sorting && action == INDEX_ADD && takes_atomics(x);
    sorting &= !unordered;
    bool widened = combining && fyi_is_half(fyi_dtype_of(x));
    if (sorting)
        values =
            sort_lanes(&s, values, combining ? fyi_compute_type(fyi_dtype_of(x)) : fyi_dtype_of(x));
    else if (widened)
        values = fyi_contiguous(fy_broadcast_to(values, s.layout.shape), FY_F32);
    else
        values = input_for(x, values);
    s.indices = values ? input_for(x, s.indices) : NULL;
    if (!s.indices)
        return fyi_last_failure();
    FYI_TRY(fyi_write_begin(s.operation, x, false));
    if (unordered)
        return fyi_write_end(x, add_unordered(x, &s, values));
    return fyi_write_end(x, sorting || widened ? scatter_sorted(x, &s, values, combining)
                                               : scatter_in_order(x, &s, values, combining));
}
