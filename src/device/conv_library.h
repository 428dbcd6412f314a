/* A vendor's library of convolutions, as a backend offers it. It sums each window's products in
 * f32, or f64 for f64, in an order that is the same in every run. Layouts, the bias, the cache of
 * plans and the check against a known answer are handled above it. */
#ifndef FYI_CONV_LIBRARY_H
#define FYI_CONV_LIBRARY_H

#include "device/backend.h"

/* The input, the weights and the result are row-major, start at multiples of this many bytes, and
 * have at most INT32_MAX elements each. */
#define FYI_CONV_ALIGNMENT 16

/* How a window moves along an axis, which has as much padding after it as before. */
typedef struct fyi_conv_sweep {
    int input;
    int output;
    int taps;
    int stride;
    int padding;
    int dilation;
} fyi_conv_sweep;

typedef struct fyi_conv_request {
    fy_dtype dtype; /* f16, bf16, f32 or f64 */
    int batch;
    int channels;
    int filters;
    int groups;
    fyi_conv_sweep rows;
    fyi_conv_sweep columns;
    size_t most_workspace_bytes;
} fyi_conv_request;

typedef struct fyi_conv_operands {
    const char *operation;
    fyi_address out;
    fyi_address x;
    fyi_address weights;
    fyi_address workspace;
    bool accumulates; /* the sums start from what `out` holds, which is otherwise never read */
} fyi_conv_operands;

typedef struct fyi_conv_library {
    /* NULL if the device has no library. It may load one, and needs no open device. */
    struct fyi_provider *(*find)(fy_device *device);
    /* Chooses a method by the request alone, and declines with FY_ERR_UNAVAILABLE. */
    fy_status (*prepare)(fy_device *device, const char *operation, const fyi_conv_request *request,
                         void **handle, size_t *workspace_bytes);
    /* Queues the work. After FY_ERR_MEMORY it may be called again with `out` as it stands. */
    fy_status (*run)(fy_device *device, void *handle, const fyi_conv_operands *operands);
    /* Queued work may still use the handle. Never sets an error. */
    void (*release)(fy_device *device, void *handle);
} fyi_conv_library;

#endif
