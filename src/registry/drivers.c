#include "registry/drivers.h"

#include "backends.h"

#define KIND(name) (1u << FYI_DEVICE_##name)

#ifdef FERRY_CUDA
#define CUDA_BACKEND fyi_cuda_backend
#else
static fy_status list_none(void (*add)(fy_device *device)) {
    (void)add;
    return fyi_fail(FY_ERR_UNAVAILABLE,
                    "this build of Ferry has no native CUDA; build it with FERRY_CUDA=ON");
}

static const fyi_backend left_out = {.name = "cuda", .list = list_none};
#define CUDA_BACKEND left_out
#endif

fyi_driver_row fyi_drivers[] = {
    {&CUDA_BACKEND, FYI_DEVICE_NVCUDA, KIND(CUDA) | KIND(GPU)},
    {&fyi_opencl_backend, FYI_DEVICE_OPENCL,
     KIND(CUDA) | KIND(MPS) | KIND(ROCM) | KIND(XPU) | KIND(POCL) | KIND(GPU)},
    {NULL},
};

const fyi_driver_row *fyi_driver_of(fyi_device_kind kind) {
    const fyi_driver_row *row = fyi_drivers;
    while (row->kind != kind)
        row++;
    return row;
}
