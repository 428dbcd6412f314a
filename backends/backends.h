/* The tables of the backends. src/registry/drivers.c lists those besides the host. */
#ifndef FYI_BACKENDS_H
#define FYI_BACKENDS_H

#include "device/backend.h"

extern const fyi_backend fyi_host_backend;
extern const fyi_backend fyi_opencl_backend;
extern const fyi_backend fyi_cuda_backend; /* if FERRY_CUDA is defined */

#endif
