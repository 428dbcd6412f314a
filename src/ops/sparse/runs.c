/* Drafting a CSR matrix in runs, and packing them. */
#include "ops/sparse/runs.h"

/* Below it, no sum of a draft's parts overflows. */
#define MOST_ROOM (INT64_MAX / 64)

fy_status fyi_run_items(fyi_kernel_call call, int64_t items, size_t count,
                        const fy_tensor *const *operands) {
    for (size_t i = 0; i < count; i++) {
        if (!operands[i])
            return fyi_last_failure();
        call.addresses[i] = fyi_address_or(operands[i], operands[0]);
    }
    fy_device *device = fyi_device_of(operands[0]);
    size_t size = 1;
    if (device->capabilities.gpu_shaped) {
        call.group_size = fyi_usual_group(device);
        FYI_TRY(fyi_kernel_group_size(device, &call, &size));
    }
    call.groups = fyi_divide_up(items, (int64_t)size);
    return fyi_kernel_run(device, &call);
}

/* Signs do not count, nor the bits that the cast to a narrower integer will drop. */
static uint64_t telling_bits(fy_dtype dtype, fy_dtype drafted) {
    if (fyi_is_inexact(drafted))
        return fyi_needs_fp64(drafted) ? UINT64_MAX >> 1 : UINT64_C(0x7fffffff7fffffff);
    return dtype == FY_BOOL ? UINT64_MAX : UINT64_MAX >> (64 - 8 * fy_dtype_size(dtype));
}

static fy_tensor *make_draft(fy_device *device, fyi_drafting *d) {
    sparse_runs_arguments *a = &d->arguments;
    a->rows = d->shape.values[0];
    if (d->room > MOST_ROOM || a->rows > MOST_ROOM)
        return fyi_fail_null(FY_ERR_MEMORY, "%s: a result of shape %s has too many entries or rows",
                             d->operation, FYI_DIMS_TEXT(&d->shape));
    a->runs = fyi_max(1, fyi_divide_up(d->steps, a->share));
    a->mask = telling_bits(d->dtype, d->drafted);
    a->words = fyi_words_in(d->drafted);
    a->wide = fyi_index_type(d->shape.values[1]) == FY_I64;
    a->columns_at = fyi_divide_up(d->room * a->words, 2);
    a->ends_at = a->columns_at + fyi_divide_up(d->room << a->wide, 2);
    a->records_at = a->ends_at + fyi_divide_up(a->rows, 2);
    fy_tensor *draft =
        fyi_empty(d->operation, device, FY_I64, &(fy_dims){1, {a->records_at + 3 * a->runs}});
    fyi_kernel_call call = {d->file, d->entry, d->kernel_type,
                            FYI_ARGUMENTS(sparse_runs_arguments, a),
                            .steps = (double)(d->room + a->rows) * d->work * FYI_STEPS_PER_ACCESS};
    d->operands[0] = draft;
    return fyi_run_items(call, a->runs, d->count, d->operands) == FY_OK ? draft : NULL;
}

fy_csr *fyi_csr_finish_drafted(fy_scope scope, fy_device *device, fyi_drafting *d) {
    const sparse_runs_arguments *a = &d->arguments;
    fy_tensor *draft = make_draft(device, d);
    fy_tensor *lengths = fy_slice(draft, 0, a->records_at, a->records_at + a->runs, 1);
    fy_tensor *offsets = fyi_contiguous(fy_cumulative_sum(lengths, 0, true), FY_I64);
    fy_dims count = {1, {0}};
    if (fy_item_int(fy_select(offsets, 0, -1), &count.values[0]) != FY_OK)
        return fyi_parts_finish(scope, NULL);
    fy_tensor *starts = fyi_empty(d->operation, device, FY_I64, &(fy_dims){1, {a->rows + 1}});
    fy_tensor *columns = fyi_empty(d->operation, device, a->wide ? FY_I64 : FY_I32, &count);
    fy_tensor *values = fyi_empty(d->operation, device, d->drafted, &count);
    fyi_kernel_call call = {
        "sparse/entries.cl", "sparse_pack", FY_U32, FYI_ARGUMENTS(sparse_runs_arguments, a),
        .steps = (double)(4 * count.values[0] + a->rows) * FYI_STEPS_PER_ACCESS};
    int64_t items = a->runs * (device->capabilities.gpu_shaped ? RUNS_GPU_LANES : 1);
    const fy_tensor *operands[] = {draft, offsets, starts, columns, values};
    if (fyi_run_items(call, items, FYI_COUNT(operands), operands) != FY_OK)
        return fyi_parts_finish(scope, NULL);
    return fyi_csr_finish(scope, &d->shape, fyi_in_type(values, d->dtype), columns, starts, true);
}
