/* The self-test's user kernels. They are checked against built-in operations, as "cpu" may be
 * unable to run them. */
#include "cli/selftest.h"

#include "base/base.h"

static fy_tensor *grid_of(fy_device *device) {
    return fy_reshape(fy_arange_int(device, FY_I32, 0, 1200, 1), FY_DIMS(30, 40));
}

fy_tensor *fyi_check_user_elementwise(fy_device *device, fy_dtype dtype) {
    fy_kernel *kernel =
        fy_elementwise_kernel("T *in, T scale, T *out", "out[i] = scale * in[i];", "scaled", NULL);
    fy_tensor *out = fy_empty(device, dtype, FY_DIMS(40, 30));
    fy_status status =
        fy_kernel_run(kernel, FY_LIST(fy_transpose(grid_of(device)), fy_int(3), out));
    fy_kernel_free(kernel);
    return status == FY_OK ? out : NULL;
}

fy_tensor *fyi_check_user_elementwise_answer(fy_device *cpu) {
    return fy_mul(fy_transpose(grid_of(cpu)), fy_int(3));
}

fy_tensor *fyi_check_user_reduction(fy_device *device, fy_dtype dtype) {
    const fy_reduction squares = {sizeof squares, fy_dtype_name(dtype), "x[i] * x[i]", "a + b",
                                  "0"};
    fy_kernel *kernel = fy_reduction_kernel("int *x", &squares, "squares", NULL);
    fy_tensor *sums = fy_kernel_reduce(kernel, FY_DIMS(1), false, FY_LIST(grid_of(device)));
    fy_kernel_free(kernel);
    return sums;
}

fy_tensor *fyi_check_user_reduction_answer(fy_device *cpu) {
    return fy_sum(fy_square(grid_of(cpu)), FY_DIMS(1), false);
}

fy_tensor *fyi_check_user_raw(fy_device *device, fy_dtype dtype) {
    static const char body[] = "FY_SHARED T row[40];\n"
                               "for (int k = fy_local_id(0); k < 40; k += fy_local_size(0))\n"
                               "    row[k] = in[40 * fy_group_id(0) + k];\n"
                               "fy_barrier();\n"
                               "for (int k = fy_local_id(0); k < 40; k += fy_local_size(0))\n"
                               "    out[40 * fy_group_id(0) + k] = row[39 - k];";
    fy_kernel *kernel = fy_raw_kernel("T *in, T *out", body, "mirror", NULL);
    fy_tensor *out = fy_empty(device, dtype, FY_DIMS(30, 40));
    /* Some devices refuse all but the smallest groups. */
    fy_status status = FY_ERR_ARGUMENT;
    for (int size = 32; size >= 1 && status == FY_ERR_ARGUMENT; size /= 2)
        status =
            fy_kernel_launch(kernel, FY_DIMS(30), FY_DIMS(size), FY_LIST(grid_of(device), out));
    fy_kernel_free(kernel);
    return status == FY_OK ? out : NULL;
}

fy_tensor *fyi_check_user_raw_answer(fy_device *cpu) {
    return fy_flip(grid_of(cpu), FY_DIMS(1));
}

/* A driver that turns a group into a loop can repeat a work-item at a branch like this. */
fy_tensor *fyi_check_user_counts(fy_device *device, fy_dtype dtype) {
    static const char body[] = "if (steps < 0)\n"
                               "    counts[fy_group_id(0)] += 1;\n"
                               "else\n"
                               "    for (int k = 0; k < steps; k++) counts[k] *= 3;";
    fy_kernel *kernel = fy_raw_kernel("int steps, T *counts", body, "count", NULL);
    fy_tensor *counts = fy_zeros(device, dtype, FY_DIMS(30));
    fy_status status =
        fy_kernel_launch(kernel, FY_DIMS(30), FY_DIMS(1), FY_LIST(fy_int(-1), counts));
    fy_kernel_free(kernel);
    return status == FY_OK ? counts : NULL;
}

fy_tensor *fyi_check_user_counts_answer(fy_device *cpu) {
    return fy_ones(cpu, FY_I32, FY_DIMS(30));
}

/* It can also read local memory again after a barrier, when a neighbour has overwritten it. */
fy_tensor *fyi_check_user_exchange(fy_device *device, fy_dtype dtype) {
    static const char body[] = "FY_SHARED T row[2];\n"
                               "row[fy_local_id(0)] = x[fy_global_id(0)];\n"
                               "fy_barrier();\n"
                               "T other = row[1 - fy_local_id(0)];\n"
                               "fy_barrier();\n"
                               "row[fy_local_id(0)] = other;\n"
                               "fy_barrier();\n"
                               "x[fy_global_id(0)] = row[fy_local_id(0)];";
    fy_kernel *kernel = fy_raw_kernel("T *x", body, "exchange", NULL);
    fy_tensor *x = fy_reshape(fy_arange_int(device, dtype, 0, 60, 1), FY_DIMS(30, 2));
    fy_status status = fy_kernel_launch(kernel, FY_DIMS(30), FY_DIMS(2), FY_LIST(x));
    fy_kernel_free(kernel);
    if (status == FY_ERR_ARGUMENT)
        return fyi_fail_null(FY_ERR_UNAVAILABLE, "the device takes no group of two work-items");
    return status == FY_OK ? x : NULL;
}

fy_tensor *fyi_check_user_exchange_answer(fy_device *cpu) {
    return fy_flip(fy_reshape(fy_arange_int(cpu, FY_I32, 0, 60, 1), FY_DIMS(30, 2)), FY_DIMS(1));
}
