/* What the diagonal of a factored matrix tells: whether it is singular, and its determinant. */
#include "device/queue.h"
#include "ops/linalg/blocks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static diagonal_arguments diagonal_of(const fyi_stack *a) {
    return (diagonal_arguments){.tasks = {a->batch},
                                .matrix_stride = a->at.batch_stride,
                                .step = a->at.row_stride + a->at.column_stride,
                                .length = fyi_min(a->rows, a->columns)};
}

fy_status fyi_first_fault(const fy_tensor *faults, int64_t *index, int32_t *fault) {
    size_t bytes = (size_t)fy_nbytes(faults);
    int32_t *found = fyi_allocate(bytes);
    *fault = -1;
    if (!found)
        return FY_ERR_MEMORY;
    fy_status status = fyi_queue_read(fyi_device_of(faults), fyi_address_of(faults), found, bytes);
    for (int64_t i = 0, count = fy_size(faults); i < count && status == FY_OK && *fault < 0; i++) {
        *index = i;
        *fault = found[i];
    }
    free(found);
    return status;
}

fy_status fyi_check_pivots(const fyi_stack *a, bool positive) {
    if (fy_size(a->tensor) == 0)
        return FY_OK;
    fy_tensor *faults =
        fyi_empty(a->operation, fyi_device_of(a->tensor), FY_I32, &(fy_dims){1, {a->batch}});
    if (!faults)
        return fyi_last_failure();
    diagonal_arguments g = diagonal_of(a);
    g.positive = positive;
    fyi_kernel_call call = {.file = "linalg/diagonal.cl",
                            .entry = "linalg_check",
                            FYI_ARGUMENTS(diagonal_arguments, &g),
                            .addresses = {a->at.address, fyi_address_of(faults)}};
    FYI_TRY(fyi_linalg_run(a, call, &g.tasks, g.length));
    int64_t index = 0;
    int32_t pivot;
    FYI_TRY(fyi_first_fault(faults, &index, &pivot));
    if (pivot < 0)
        return FY_OK;
    char complaint[80];
    snprintf(complaint, sizeof complaint, "is %s: pivot %" PRId32 " is %s",
             positive ? "not positive definite" : "singular", pivot,
             positive ? "not positive" : "zero");
    return fyi_stack_refuse(a, index, complaint);
}

fy_status fyi_multiply_pivots(const fyi_stack *a, const fy_tensor *pivots, const fy_tensor *values,
                              const fy_tensor *logarithms) {
    if (a->batch == 0)
        return FY_OK;
    diagonal_arguments g = diagonal_of(a);
    g.logarithm = logarithms != NULL;
    /* The kernel needs an address even for what it does not touch. */
    fyi_address out = fyi_address_of(values);
    fyi_kernel_call call = {.file = "linalg/diagonal.cl",
                            .entry = "linalg_determinant",
                            FYI_ARGUMENTS(diagonal_arguments, &g),
                            .addresses = {g.length > 0 ? a->at.address : out,
                                          g.length > 0 ? fyi_address_of(pivots) : out, out,
                                          logarithms ? fyi_address_of(logarithms) : out}};
    return fyi_linalg_run(a, call, &g.tasks, 8 * g.length);
}

fy_status fyi_determinant_residues(const fyi_stack *a, fy_tensor **residues) {
    fy_dims shape = fyi_stack_shape(a->tensor);
    *residues = fyi_empty(a->operation, fyi_device_of(a->tensor), FY_U64, &shape);
    if (!*residues)
        return fyi_last_failure();
    diagonal_arguments g = diagonal_of(a);
    fyi_kernel_call call = {.file = "linalg/residue.cl",
                            .entry = "linalg_residue",
                            FYI_ARGUMENTS(diagonal_arguments, &g),
                            .addresses = {a->at.address, fyi_address_of(*residues)}};
    return fyi_linalg_run(a, call, &g.tasks, g.length * g.length * g.length);
}
