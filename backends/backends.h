/* The tables of the backends. src/registry/drivers.c lists those besides the host. */
#ifndef FYI_BACKENDS_H
#define FYI_BACKENDS_H

#include "codegen/operation.h"
#include "device/backend.h"

extern const fyi_backend fyi_host_backend;
extern const fyi_backend fyi_opencl_backend;
extern const fyi_backend fyi_cuda_backend; /* if FERRY_CUDA is defined */

/* See registry/fft_libraries.h. */
extern const struct fyi_fft_library fyi_vkfft_library; /* if the build found VkFFT */
extern const struct fyi_fft_library fyi_cufft_library; /* if FERRY_CUDA is defined */

/* One operation on single elements of `dtype`, by the host's loops. Of three inputs, it uses as
 * many as the operation takes. False if it has no loop for the type. */
bool fyi_host_calculate(fyi_operation operation, fy_dtype dtype, const fyi_element *inputs,
                        fyi_element *result);

#endif
