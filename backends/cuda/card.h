/* One NVIDIA GPU under the CUDA driver, and what the files of this backend share. */
#ifndef FYI_CUDA_CARD_H
#define FYI_CUDA_CARD_H

#include "cuda/nvrtc.h"
#include "device/device.h"
#include "device/provider.h"

/* What every CUDA release and architecture takes. */
#define FYI_CUDA_ARGUMENT_BYTES 4096

/* Pinned host memory in two halves, so that the host fills or empties one while the card uses the
 * other. */
typedef struct fyi_staging {
    fyi_mutex mutex;
    char *memory;    /* NULL until the first transfer */
    CUevent idle[2]; /* follows the last copy through a half, except uploads in the current one */
    int half;        /* where the next upload goes */
    size_t used;     /* of that half, by uploads that may still be queued */
} fyi_staging;

/* One that the card can do without, and that is looked for when first wanted. */
typedef struct fyi_cuda_library {
    fyi_mutex mutex; /* held while it loads, and while its handle serves a thread */
    bool tried;
    fyi_provider provider; /* which has a name if it is usable */
} fyi_cuda_library;

/* Each handle is NULL until its first use, and after the caches have been released. */
typedef struct fyi_blas {
    fyi_cuda_library library;
    fyi_cublas_api api;
    cublasHandle_t handle;
} fyi_blas;

typedef struct fyi_cufft {
    fyi_cuda_library library;
    fyi_cufft_api api;
} fyi_cufft;

typedef struct fyi_cusolver {
    fyi_cuda_library library;
    fyi_cusolver_api api;
    cusolverDnHandle_t handle;
    cusolverDnParams_t options;
} fyi_cusolver;

typedef struct fyi_cudnn {
    fyi_cuda_library library;
    fyi_cudnn_api api;
    cudnnHandle_t handle;
} fyi_cudnn;

typedef struct fyi_card {
    CUdevice device;
    CUcontext context;
    CUstream stream;
    CUstream copy_streams[2]; /* for downloads and for uploads beside it; NULL until needed */
    fyi_cuda_target target;
    atomic_uint_least64_t peers_tried; /* a bit for each card that direct access was asked for */
    fyi_staging staging;
    fyi_blas blas;
    fyi_cufft cufft;
    fyi_cusolver cusolver;
    fyi_cudnn cudnn;
} fyi_card;

/* Filled before any card is listed. */
extern fyi_driver_api fyi_driver;

/* Returns a failure of the driver to the caller. */
#define FYI_CUDA_TRY(call)                  \
    do {                                    \
        CUresult result_of_call = (call);   \
        if (result_of_call != CUDA_SUCCESS) \
            return result_of_call;          \
    } while (0)

/* Turns the driver's result into the thread's error. `action` reads "launching a kernel". */
fy_status fyi_cuda_check(const fy_device *device, const char *action, CUresult result);

/* "CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected". */
fyi_reason fyi_cuda_describe(CUresult result);

/* The card's context is current between these two, and the thread's own afterwards. Make calls only
 * while `result` is CUDA_SUCCESS, and keep theirs in it; leaving returns it. */
typedef struct fyi_visit {
    CUresult result;
    bool pushed;
} fyi_visit;

fyi_visit fyi_cuda_enter(const fyi_card *card);
CUresult fyi_cuda_leave(fyi_visit visit);

/* Evaluates a call in the card's context, and stores its result. */
#define FYI_IN_CONTEXT(outcome, card, call)     \
    do {                                        \
        fyi_visit visit = fyi_cuda_enter(card); \
        if (visit.result == CUDA_SUCCESS)       \
            visit.result = (call);              \
        (outcome) = fyi_cuda_leave(visit);      \
    } while (0)

/* A fence at the end of a stream, whose context is current. */
CUresult fyi_cuda_record_event(CUstream stream, unsigned flags, void **fence);

static inline CUdeviceptr fyi_cuda_pointer(fyi_address address) {
    return (uintptr_t)address.memory + address.offset;
}

/* As the libraries take it, so many bytes further on. An address with no memory gives NULL. */
static inline void *fyi_cuda_memory_at(fyi_address address, size_t bytes) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return address.memory ? (void *)(uintptr_t)(fyi_cuda_pointer(address) + bytes) : NULL;
}

/* NULL unless `load` has found the library, for the toolkit of the card's NVRTC or an older one. A
 * newer library may have dropped the card, or be too new for the driver. The log says why not. */
fyi_provider *fyi_cuda_find(fy_device *device, fyi_cuda_library *library, const char *name,
                            bool (*load)(fyi_card *card, int toolkit, fyi_reason *reason));

/* A launch as the driver takes it, which points into the fyi_launch. */
typedef struct fyi_cuda_call {
    CUDA_KERNEL_NODE_PARAMS_v1 node;
    void *parameters[FYI_CUDA_ARGUMENT_BYTES / sizeof(CUdeviceptr) + 1];
} fyi_cuda_call;

/* Fails only if the arguments are too large. */
CUresult fyi_cuda_describe_call(const void *kernel, const fyi_launch *launch, fyi_cuda_call *call);

/* The members of fyi_backend that have files of their own. */
fy_status fyi_cuda_list(void (*add)(fy_device *device));

fy_status fyi_cuda_write(fy_device *device, fyi_address to, const void *data, size_t bytes);
fy_status fyi_cuda_read(fy_device *device, fyi_address from, void *data, size_t bytes);
fy_status fyi_cuda_copy_from_peer(fy_device *device, fyi_address to, fy_device *peer,
                                  fyi_address from, size_t bytes);
void fyi_cuda_release_staging(fyi_card *card);

fy_status fyi_cuda_compile(fy_device *device, const fyi_program *program, fyi_compiled *compiled);
fy_status fyi_cuda_export_kernel(fy_device *device, void *handle, void **binary, size_t *bytes);
void fyi_cuda_release_kernel(fy_device *device, void *handle);
fy_status fyi_cuda_launch(fy_device *device, void *handle, const fyi_launch *launch);

fy_status fyi_cuda_gemm(fy_device *device, const fyi_gemm *gemm, bool *done);
const char *fyi_cuda_gemm_provider(fy_device *device);
void fyi_cuda_release_blas(fyi_card *card);

fy_status fyi_cuda_factor(fy_device *device, struct fyi_factoring *task);
fyi_provider *fyi_cuda_factor_library(fy_device *device);
fy_status fyi_cuda_factor_workspace(fy_device *device, struct fyi_factoring *task);
void fyi_cuda_release_solver(fyi_card *card);

extern const struct fyi_conv_library fyi_cudnn_library;
void fyi_cuda_release_cudnn(fyi_card *card);

extern const struct fyi_sequencer fyi_cuda_graphs;
extern const struct fyi_host_access fyi_cuda_host_access;
extern const struct fyi_sharing fyi_cuda_sharing;

#endif
