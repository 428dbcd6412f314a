/* Questions about NVIDIA GPUs. They can be asked on any machine, and in any build. */
#ifndef FERRY_CUDA_H
#define FERRY_CUDA_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* Whether some "cuda:N" is usable, natively or through OpenCL. fy_backend_check("cuda") asks about
 * the native path alone. Loads the drivers, opens no device and sets no error. */
FY_API bool fy_cuda_is_available(void);

/* How many cards "cuda:N" counts, usable or not; 0 while the CPU is forced. */
FY_API size_t fy_cuda_device_count(void);

/* Such as 7 and 5. Fails with FY_ERR_DEVICE for a device that has no compute capability. */
FY_API fy_status fy_cuda_compute_capability(const fy_device *device, int *major, int *minor);

/* The compute capabilities that the installed NVRTC can compile for, rising, with 75 for sm_75.
 * Stores up to `capacity` of them and sets `*count` to how many there are; `architectures` may be
 * NULL if `capacity` is 0. Needs no GPU. Fails with FY_ERR_UNAVAILABLE without NVRTC. */
FY_API fy_status fy_cuda_architectures(int *architectures, size_t capacity, size_t *count);

FY_END_DECLARATIONS

#endif
