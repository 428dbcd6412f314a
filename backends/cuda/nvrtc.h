/* Choosing among the installed releases of NVRTC, and compiling with one. Needs no driver. */
#ifndef FYI_CUDA_NVRTC_H
#define FYI_CUDA_NVRTC_H

#include "cuda/api.h"

/* Versions are written as the driver writes them, 12080 for 12.8; architectures as 75 for 7.5. */
#define FYI_CUDA_MAJOR(version) ((version) / 1000)
#define FYI_CUDA_MINOR(version) ((version) % 1000 / 10)

typedef struct fyi_cuda_target {
    const fyi_nvrtc_api *nvrtc;
    int version; /* of that NVRTC */
    int architecture;
    bool ptx; /* the card is unknown to NVRTC, so the driver finishes the compilation */
} fyi_cuda_target;

/* A CUBIN, or PTX. One zero byte follows the `bytes`, as PTX needs. Release `data` with free(). */
typedef struct fyi_cuda_image {
    char *data;
    size_t bytes;
} fyi_cuda_image;

/* Finds how to compile for a card under a driver. Sets no error; `reason` says why it cannot. */
bool fyi_nvrtc_choose(int architecture, int driver_version, fyi_cuda_target *target,
                      fyi_reason *reason);

/* fyi_backend's `architectures`: those of every installed NVRTC. */
fy_status fyi_nvrtc_architectures(int *architectures, size_t capacity, size_t *count);

fy_status fyi_nvrtc_compile(const fyi_cuda_target *target, const char *label, const char *source,
                            fyi_cuda_image *image);

#endif
