/* The ABI of DLPack 1, declared here so that Ferry builds without its header. */
#ifndef FYI_DLPACK_H
#define FYI_DLPACK_H

#include <stdint.h>

#define FYI_DL_MAJOR_VERSION 1
#define FYI_DL_MINOR_VERSION 0

enum {
    FYI_DL_CPU = 1,
    FYI_DL_CUDA = 2,
    FYI_DL_CUDA_HOST = 3,
    FYI_DL_OPENCL = 4,
    FYI_DL_ROCM_HOST = 11,
    FYI_DL_CUDA_MANAGED = 13
};

enum {
    FYI_DL_INT = 0,
    FYI_DL_UINT = 1,
    FYI_DL_FLOAT = 2,
    FYI_DL_BFLOAT = 4,
    FYI_DL_COMPLEX = 5,
    FYI_DL_BOOL = 6
};

enum {
    FYI_DL_READ_ONLY = 1,
    FYI_DL_IS_COPIED = 2
};

typedef struct fyi_dl_tensor {
    void *data;
    int32_t device_type;
    int32_t device_id;
    int32_t rank;
    uint8_t code;
    uint8_t bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides;
    uint64_t byte_offset;
} fyi_dl_tensor;

struct DLManagedTensor {
    fyi_dl_tensor tensor;
    void *manager;
    void (*deleter)(struct DLManagedTensor *self);
};

/* The fields before `flags` are the same in every major version. */
struct DLManagedTensorVersioned {
    uint32_t major;
    uint32_t minor;
    void *manager;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    fyi_dl_tensor tensor;
};

#endif
