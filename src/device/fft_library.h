/* A vendor's FFT library, as a backend offers it. It only transforms along one axis:
 * padding, scaling and the cache of plans are handled above it. */
#ifndef FYI_FFT_LIBRARY_H
#define FYI_FFT_LIBRARY_H

#include "device/backend.h"

/* An unscaled transform along the middle axis of a row-major [outer][length][inner]. */
typedef struct fyi_fft_problem {
    fy_dtype dtype; /* c64 or c128 */
    int64_t outer;
    int64_t length; /* at least 2 */
    int64_t inner;
    bool inverse;
    /* From `length` reals to length / 2 + 1 complex numbers, or for an inverse back from those,
     * whose ends are then real. A library is asked for this only where `inner` is 1. */
    bool is_real;
} fyi_fft_problem;

/* These two describe the problem's input or output. */
static inline bool fyi_fft_side_is_real(const fyi_fft_problem *problem, bool is_output) {
    return problem->is_real && is_output == problem->inverse;
}

static inline int64_t fyi_fft_side_length(const fyi_fft_problem *problem, bool is_output) {
    return problem->is_real && is_output != problem->inverse ? problem->length / 2 + 1
                                                             : problem->length;
}

typedef struct fyi_fft_prepared {
    void *handle;
    size_t workspace_bytes; /* that each run needs; may be 0 */
    size_t held_bytes;      /* of device memory, as far as is known */
    bool needs_check;       /* it must give a known answer before it is trusted */
} fyi_fft_prepared;

typedef struct fyi_fft_library {
    /* NULL if the device has no library. It may load one. */
    const char *(*name)(fy_device *device);
    /* Leaves the handle NULL, and succeeds, if the library cannot take the problem. */
    fy_status (*prepare)(fy_device *device, const fyi_fft_problem *problem,
                         fyi_fft_prepared *prepared);
    /* Queues the transform, which leaves `from` as it is unless it is a real inverse. Both are
     * aligned to the size of a complex element. One thread at a time runs a handle. */
    fy_status (*run)(fy_device *device, void *handle, fyi_address from, fyi_address to,
                     fyi_address workspace);
    /* Queued work may still use the handle. Never sets an error. */
    void (*release)(fy_device *device, void *handle);
} fyi_fft_library;

#endif
