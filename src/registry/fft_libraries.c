#include "registry/fft_libraries.h"

#include "backends.h"
#include "device/device.h"

#include <string.h>

static const struct {
    const fyi_backend *backend;
    const fyi_fft_library *library;
} offers[] = {
#ifdef FERRY_CUDA
    {&fyi_cuda_backend, &fyi_cufft_library},
#endif
#ifdef FYI_VKFFT
    {&fyi_opencl_backend, &fyi_vkfft_library},
#endif
    {NULL},
};

const fyi_fft_library *fyi_fft_library_of(const fy_device *device) {
    size_t i = 0;
    while (offers[i].backend && strcmp(offers[i].backend->name, device->backend->name) != 0)
        i++;
    return offers[i].library;
}
