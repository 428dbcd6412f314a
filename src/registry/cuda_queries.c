/* The public questions about NVIDIA GPUs. */
#include "registry/registry.h"

#include <ferry/cuda.h>

size_t fy_cuda_device_count(void) {
    int count = 0;
    while (!fy_is_cpu_forced() && fyi_numbered_device(FYI_DEVICE_CUDA, count))
        count++;
    return (size_t)count;
}

bool fy_cuda_is_available(void) {
    size_t count = fy_cuda_device_count();
    for (size_t i = 0; i < count; i++) {
        const fy_device *device = fyi_numbered_device(FYI_DEVICE_CUDA, (int)i);
        if (!device->identity.unusable[0] && !fyi_device_is_inherited(device))
            return true;
    }
    return false;
}

fy_status fy_cuda_compute_capability(const fy_device *device, int *major, int *minor) {
    if (!fyi_present("cuda_compute_capability", device))
        return fyi_last_failure();
    if (!major || !minor)
        return fyi_fail(FY_ERR_ARGUMENT, "cuda_compute_capability: a result pointer is NULL");
    if (device->identity.compute_major == 0)
        return fyi_fail(FY_ERR_DEVICE, "cuda_compute_capability: %s (%s) has none", device->name,
                        device->identity.name);
    *major = device->identity.compute_major;
    *minor = device->identity.compute_minor;
    return FY_OK;
}

fy_status fy_cuda_architectures(int *architectures, size_t capacity, size_t *count) {
    if (!count || (!architectures && capacity > 0))
        return fyi_fail(FY_ERR_ARGUMENT, "cuda_architectures: a result pointer is NULL");
    *count = 0;
    const fyi_backend *cuda = fyi_driver_of(FYI_DEVICE_NVCUDA)->backend;
    if (cuda->architectures)
        return cuda->architectures(architectures, capacity, count);
    return fyi_fail(FY_ERR_UNAVAILABLE, "cuda_architectures: this build of Ferry has no native "
                                        "CUDA; build it with FERRY_CUDA=ON");
}
