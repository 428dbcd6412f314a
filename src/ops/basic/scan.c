/* Cumulative sums, products and extremes. kernels/basic/scan_arguments.h describes the method. */
#include "kernel/kernel.h"
#include "ops/basic/reduce.h"

#include "basic/scan_arguments.h"

#define CPU_GROUP_ELEMENTS 65536
#define CPU_WHOLE_ROW 4096 /* the longest that one segment sums accurately */
#define CPU_ROW_SEGMENT 1024
#define COLUMN_SEGMENT 128
#define GPU_SHORT_ROW 16 /* the longest that is left to one work-item */

static void cut_into_segments(scan_arguments *s, int64_t segment) {
    s->segment = fyi_min(segment, s->length);
    s->segments = fyi_divide_up(s->length, s->segment);
}

static void plan_for_cpu(fyi_kernel_call *call, scan_arguments *s, int64_t outer) {
    bool rows = s->inner == 1;
    call->file = "basic/scan_cpu.cl";
    call->entry = rows ? "scan_rows" : "scan_columns";
    /* The product of a later segment alone could overflow where the running one does not, and
     * extremes take less time than reading the elements twice. */
    bool whole = s->kind != SCAN_SUM || (rows && s->length <= CPU_WHOLE_ROW);
    cut_into_segments(s, whole ? s->length : rows ? CPU_ROW_SEGMENT : COLUMN_SEGMENT);
    s->tasks = outer * s->segments * fyi_divide_up(s->inner, SCAN_CPU_COLUMNS);
    s->tasks_each =
        fyi_divide_up(CPU_GROUP_ELEMENTS, s->segment * fyi_min(s->inner, SCAN_CPU_COLUMNS));
    call->groups = fyi_divide_up(s->tasks, s->tasks_each);
}

static fy_status plan_for_gpu(fy_device *device, fyi_kernel_call *call, scan_arguments *s,
                              int64_t outer) {
    bool rows = s->inner == 1 && s->length > GPU_SHORT_ROW;
    size_t element_bytes = fy_dtype_size(call->dtype);
    int64_t each = SCAN_GPU_EACH(element_bytes);
    call->file = "basic/scan_gpu.cl";
    call->entry = rows ? "scan_rows" : "scan_columns";
    int64_t usual = fyi_rounding_tuning(device)->group_size;
    call->group_size = (size_t)usual;
    if (rows) {
        /* Every device has the 16 KB of local memory that this comes to. */
        int64_t most = fyi_max(1, usual / (element_bytes > 8 ? 2 : 1));
        int64_t least = fyi_min(device->tuning.subgroup_width, most);
        call->group_size = (size_t)(s->length <= each * least ? least : most);
        call->local_bytes = call->group_size * (size_t)(each + 1) * element_bytes;
    }
    size_t items;
    FYI_TRY(fyi_kernel_group_size(device, call, &items));
    cut_into_segments(s, rows ? (int64_t)items * each : COLUMN_SEGMENT);
    s->tasks = outer * s->segments * s->inner;
    call->groups = rows ? s->tasks : fyi_divide_up(s->tasks, (int64_t)items);
    return FY_OK;
}

/* `in` and `out` are contiguous, and `s` has the length and the inner size of `in`. */
static fy_status scan(const char *operation, const fy_tensor *in, fy_tensor *out,
                      scan_arguments s) {
    fy_device *device = fyi_device_of(in);
    int64_t outer = fy_size(in) / (s.length * s.inner);
    s.is_signed = fyi_dtype_of(in) == FY_I64;
    fyi_kernel_call call = {
        .dtype = s.is_signed ? FY_U64 : fyi_dtype_of(in),
        FYI_ARGUMENTS(scan_arguments, &s),
        .addresses = {fyi_address_of(in), fyi_address_of(in), fyi_address_of(out)}};
    if (device->capabilities.gpu_shaped)
        FYI_TRY(plan_for_gpu(device, &call, &s, outer));
    else
        plan_for_cpu(&call, &s, outer);
    if (s.segments == 1)
        return fyi_kernel_run(device, &call);

    fy_dims shape = {3, {outer, s.segments, s.inner}};
    fy_tensor *totals = fyi_empty(operation, device, fyi_dtype_of(in), &shape);
    fy_tensor *carries = totals ? fyi_empty(operation, device, fyi_dtype_of(in), &shape) : NULL;
    if (!carries)
        return fyi_last_failure();
    s.totals_only = 1;
    call.addresses[2] = fyi_address_of(totals);
    FYI_TRY(fyi_kernel_run(device, &call));
    FYI_TRY(scan(operation, totals, carries,
                 (scan_arguments){.length = s.segments, .inner = s.inner, .kind = s.kind}));
    s.totals_only = 0;
    call.addresses[1] = fyi_address_of(carries);
    call.addresses[2] = fyi_address_of(out);
    return fyi_kernel_run(device, &call);
}

static fy_tensor *accumulate(const char *operation, const fy_tensor *x, int axis, bool initial,
                             int kind) {
    if (!fyi_present(operation, x) || fyi_axis_resolve(operation, axis, fy_ndim(x), &axis) != FY_OK)
        return NULL;
    if (kind >= SCAN_MAXIMUM && fyi_holds_complex(x))
        return fyi_fail_null(FY_ERR_TYPE, "%s: it does not take %s", operation,
                             fy_dtype_name(fyi_dtype_of(x)));
    fy_dtype wide = fyi_total_type(fyi_dtype_of(x));
    fy_dtype dtype = kind >= SCAN_MAXIMUM ? fyi_dtype_of(x) : wide;
    fy_dims shape = *fyi_shape_of(x);
    scan_arguments s = {.length = shape.values[axis], .inner = 1, .kind = kind, .initial = initial};
    if (initial && s.length == INT64_MAX)
        return fyi_fail_null(FY_ERR_OVERFLOW, "%s: axis %d of shape %s can grow no longer",
                             operation, axis, FYI_DIMS_TEXT(&shape));
    shape.values[axis] += initial;
    fy_scope scope = fy_scope_begin();
    if (fy_size(x) == 0)
        return fyi_finish(scope, fy_full(fyi_device_of(x), dtype, shape, fy_bool(kind)));
    for (int after = axis + 1; after < shape.count; after++)
        s.inner *= shape.values[after];
    fy_tensor *in = fyi_contiguous(x, fyi_compute_type(wide));
    fy_tensor *out = in ? fyi_empty(operation, fyi_device_of(x), fyi_dtype_of(in), &shape) : NULL;
    if (!out || scan(operation, in, out, s) != FY_OK)
        return fyi_finish(scope, NULL);
    return fyi_finish(scope, fyi_dtype_of(out) == dtype ? out : fy_astype(out, dtype));
}

fy_tensor *fy_cumulative_sum(const fy_tensor *x, int axis, bool include_initial) {
    return accumulate("cumulative_sum", x, axis, include_initial, SCAN_SUM);
}

fy_tensor *fy_cumulative_prod(const fy_tensor *x, int axis, bool include_initial) {
    return accumulate("cumulative_prod", x, axis, include_initial, SCAN_PRODUCT);
}

fy_tensor *fy_cumulative_max(const fy_tensor *x, int axis) {
    return accumulate("cumulative_max", x, axis, false, SCAN_MAXIMUM);
}

fy_tensor *fy_cumulative_min(const fy_tensor *x, int axis) {
    return accumulate("cumulative_min", x, axis, false, SCAN_MINIMUM);
}
