#include "ops/linalg/blocks.h"

#include "base/float_mode.h"
#include "ops/matmul/matmul.h"

#include <float.h>
#include <math.h>

/* The multiplications that are worth waking a CPU's thread for. */
#define CPU_GRAIN 65536

fyi_matrices fyi_block_at(const fyi_stack *a, fyi_matrices x, int64_t row, int64_t column) {
    int64_t elements = row * x.row_stride + column * x.column_stride;
    x.address.offset += (size_t)elements * fy_dtype_size(fyi_dtype_of(a->tensor));
    return x;
}

int64_t fyi_half_of(int64_t length) {
    return fyi_divide_up(length / 2, LINALG_BLOCK) * LINALG_BLOCK;
}

bool fyi_suits_library(const fyi_stack *a) {
    fy_device *device = fyi_device_of(a->tensor);
    return fyi_min(a->rows, a->columns) > LINALG_BLOCK && device->capabilities.host_memory &&
           device->backend->factor_library && device->backend->factor_library(device);
}

/* The sum of the magnitudes of an element's parts, in host memory. */
static double size_at(const void *elements, fy_dtype dtype, int64_t index) {
    int64_t parts = fyi_kind_of(dtype) == FYI_KIND_COMPLEX ? 2 : 1;
    double size = 0;
    for (int64_t i = index * parts; i < (index + 1) * parts; i++)
        size += fyi_needs_fp64(dtype) ? fabs(((const double *)elements)[i])
                                      : fabsf(((const float *)elements)[i]);
    return size;
}

/* Libraries multiply by a pivot's reciprocal where the kernels divide, so the reciprocal of each
 * element of the diagonals must be a normal number. A zero is singular either way. */
bool fyi_library_can_divide(const fyi_stack *a) {
    fy_dtype dtype = fyi_dtype_of(a->tensor);
    const void *elements = fyi_host_pointer(a->tensor);
    double least = fyi_needs_fp64(dtype) ? DBL_MIN : FLT_MIN;
    int64_t step = a->at.row_stride + a->at.column_stride;
    bool can = true;
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    for (int64_t index = 0; index < a->batch && can; index++) {
        for (int64_t i = 0; i < fyi_min(a->rows, a->columns); i++) {
            double size = size_at(elements, dtype, index * a->at.batch_stride + i * step);
            can &= size == 0 || (size >= 2 * least && size <= 1 / least);
        }
    }
    fyi_float_mode_leave(&mode);
    return can;
}

fy_status fyi_linalg_run(const fyi_stack *a, fyi_kernel_call call, linalg_tasks *tasks,
                         int64_t cost) {
    fy_device *device = fyi_device_of(a->tensor);
    size_t items = 1;
    call.dtype = fyi_dtype_of(a->tensor);
    if (device->capabilities.gpu_shaped) {
        call.group_size = (size_t)device->tuning.small_group_size;
        FYI_TRY(fyi_kernel_group_size(device, &call, &items));
        tasks->each = 1;
    } else {
        int64_t share = fyi_divide_up(tasks->count, 4 * device->capabilities.compute_units);
        tasks->each = fyi_max(share, fyi_divide_up(CPU_GRAIN, cost + 16));
    }
    call.steps = (double)tasks->count * (double)cost * FYI_STEPS_PER_ACCESS;
    call.groups = fyi_divide_up(tasks->count, tasks->each * (int64_t)items);
    return fyi_kernel_run(device, &call);
}

fyi_gemm fyi_product_of(const fyi_stack *a, fyi_matrices c, fyi_matrices left, fyi_matrices right,
                        fy_dims sizes) {
    return (fyi_gemm){.dtype = fyi_dtype_of(a->tensor),
                      .batch = a->batch,
                      .m = sizes.values[0],
                      .n = sizes.values[1],
                      .k = sizes.values[2],
                      .alpha = 1,
                      .a = left,
                      .b = right,
                      .c = c};
}

fy_status fyi_subtract_product(const fyi_stack *a, fyi_matrices c, fyi_matrices left,
                               fyi_matrices right, fy_dims sizes) {
    fyi_gemm gemm = fyi_product_of(a, c, left, right, sizes);
    gemm.alpha = -1;
    gemm.beta = 1;
    return fyi_gemm_run(fyi_device_of(a->tensor), &gemm);
}
