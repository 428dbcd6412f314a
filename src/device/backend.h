/* What a backend provides. Pooling, caching, counting, validation and empty tensors are handled
 * above it: a backend never sees a size of zero. Each device has one in-order queue, and any thread
 * may call any function at any time. A failure sets the thread's error; running out of device
 * memory is FY_ERR_MEMORY from whichever call finds it. */
#ifndef FYI_BACKEND_H
#define FYI_BACKEND_H

#include "base/base.h"
#include "device/resource.h"

#include <ferry/dtype.h>

struct fyi_conv_library;
struct fyi_factoring;
struct fyi_host_access;
struct fyi_job;
struct fyi_kernel_family;
struct fyi_provider;
struct fyi_sequencer;
struct fyi_sharing;

/* A place in device memory. */
typedef struct fyi_address {
    void *memory;        /* the backend's handle; a plain pointer if the device has host memory */
    size_t offset;       /* in bytes */
    fyi_resource *owner; /* that keeps the memory alive; a backend ignores it */
} fyi_address;

/* The name of every kernel's entry point. */
#define FYI_KERNEL_SYMBOL "fy_main"

typedef struct fyi_program {
    const char *label;  /* for messages and traces */
    const char *source; /* complete, with the backend's prelude in front */
    const void *binary; /* if not NULL, load this earlier result of `export_kernel` instead */
    size_t binary_bytes;
    /* Launches with groups of this many along axis 0, halved until they fit, will compile nothing
     * more. With 0, a driver may make code for each size of group as it meets it. */
    size_t group_size;
    bool is_all_ferrys; /* no part of the source is a user's */
} fyi_program;

typedef struct fyi_compiled {
    void *handle;
    size_t max_group_size; /* for this kernel on this device */
    uint64_t local_bytes;  /* that it needs; may be 0 where the compiler itself refuses too many */
} fyi_compiled;

/* A kernel takes `memory_count` pointers to global memory, then one struct by value. */
typedef struct fyi_launch {
    void *const *memories;
    size_t memory_count;
    void *arguments;
    size_t argument_bytes;
    size_t groups[3];     /* each at least 1 */
    size_t group_size[3]; /* each at least 1 */
    size_t ending_word;   /* where the arguments hold a job, for a built-in kernel; else 0 */
} fyi_launch;

/* Element (batch, row, column) lies at the address plus the strides, counted in elements. */
typedef struct fyi_matrices {
    fyi_address address;
    int64_t batch_stride; /* 0 repeats one matrix */
    int64_t row_stride;
    int64_t column_stride;
} fyi_matrices;

/* c = alpha * a @ b + beta * c, with a of m by k and b of k by n, and no size 0. When beta is 0 the
 * old c is never read. c has column_stride 1. Each of a and b has one stride of exactly 1, and the
 * other is a valid leading dimension: at least the length of the axis with stride 1. Both strides
 * are 1 only when the matrix has one column. */
typedef struct fyi_gemm {
    fy_dtype dtype;
    int64_t batch;
    int64_t m;
    int64_t n;
    int64_t k;
    double alpha;
    double beta;
    fyi_matrices a;
    fyi_matrices b;
    fyi_matrices c;
    bool allow_tf32;
} fyi_gemm;

typedef struct fyi_backend {
    const char *name;
    const char *prelude; /* the file under kernels/ that defines the dialect; NULL for the host */

    /* Loads the driver and passes each device, made by fyi_device_new, to `add`, which may close
     * it. With no driver or no device it fails with FY_ERR_UNAVAILABLE and says what to install.
     * Called again only once the devices that it made have been closed. */
    fy_status (*list)(void (*add)(fy_device *device));
    /* Makes the context and the queue. Called until it succeeds once, never concurrently. */
    fy_status (*open)(fy_device *device);
    /* Frees the state of a device, open or not, whose blocks, kernels and fences are gone. It does
     * so even if the device is lost, and fails only if the driver may still call into Ferry. */
    fy_status (*close)(fy_device *device);

    fy_status (*allocate)(fy_device *device, size_t bytes, void **memory);
    /* Queued work may still use the memory. Never sets an error. */
    void (*free)(fy_device *device, void *memory, size_t bytes);
    /* FY_UNKNOWN_BYTES where the driver cannot say. */
    uint64_t (*free_memory)(fy_device *device);

    /* `data` is free for reuse when `write` returns, and filled when `read` returns. */
    fy_status (*write)(fy_device *device, fyi_address to, const void *data, size_t bytes);
    fy_status (*read)(fy_device *device, fyi_address from, void *data, size_t bytes);
    /* Optional: a copy from another device of this backend, ordered in both queues. */
    fy_status (*copy_from_peer)(fy_device *device, fyi_address to, fy_device *peer,
                                fyi_address from, size_t bytes);

    /* A backend either compiles source... */
    fy_status (*compile)(fy_device *device, const fyi_program *program, fyi_compiled *kernel);
    /* Optional: what it tells the compiler, where the device's identity does not settle that. */
    const char *(*compiler_options)(const fy_device *device);
    /* Optional, for a device that shares the host's memory: a handle on the host's own bytes. The
     * second waits for the queue, leaves what it wrote in the first `bytes`, which are all or none,
     * and ends the handle. */
    fy_status (*borrow)(fy_device *device, void *pointer, size_t bytes, void **memory);
    fy_status (*give_back)(fy_device *device, void *memory, size_t bytes);
    /* The caller frees `*binary`. */
    fy_status (*export_kernel)(fy_device *device, void *kernel, void **binary, size_t *bytes);
    /* Queued work may still use the kernel. */
    void (*release_kernel)(fy_device *device, void *kernel);

    /* ...or runs jobs and kernel files with code built into the library. The first leaves the job
     * as it was, also after a failure. The second finds an entry point with vectors no wider than
     * asked, as a kernel that lasts for ever, and gives NULL without an error if there is none. */
    fy_status (*run_job)(fy_device *device, struct fyi_job *job);
    void *(*built_in_kernel)(const struct fyi_kernel_family *family, const char *file,
                             const char *entry, fy_dtype dtype, int vector_bytes);

    fy_status (*launch)(fy_device *device, void *kernel, const fyi_launch *launch);
    /* Optional; see device/sequencer.h. */
    const struct fyi_sequencer *sequencer;

    /* These are NULL if work is done by the time the call that starts it returns. A fence marks the
     * present end of the queue, and sends what is queued to the device. */
    fy_status (*synchronize)(fy_device *device);
    /* Sends what is queued to the device, which a driver need not do until something waits. */
    fy_status (*flush)(fy_device *device);
    fy_status (*fence)(fy_device *device, void **fence);
    fy_status (*fence_reached)(fy_device *device, void *fence, bool wait, bool *reached);
    /* Optional: counts who wants fences to have times, which otherwise they need not. Only wanting
     * them can fail. */
    fy_status (*keep_time)(fy_device *device, bool wanted);
    /* The device's time between two fences that have been reached. */
    fy_status (*fence_seconds)(fy_device *device, void *from, void *to, double *seconds);
    void (*fence_release)(fy_device *device, void *fence);

    /* Optional. Leaves `*done` false, and succeeds, where the built-in kernel should run instead:
     * the library is absent, lacks the type, or cannot take the sizes. */
    fy_status (*gemm)(fy_device *device, const fyi_gemm *gemm, bool *done);
    /* The library that `gemm` uses, or NULL if none. It may load one, but compiles nothing. */
    const char *(*gemm_provider)(fy_device *device);
    /* Optional, where there is a provider: whether `gemm` leaves all products of the type undone.
     */
    bool (*gemm_declines)(const fy_device *device, fy_dtype dtype);
    /* Optional; see device/factoring.h. Without its library it fails with FY_ERR_UNAVAILABLE. After
     * FY_ERR_MEMORY the matrices are as they were. */
    fy_status (*factor)(fy_device *device, struct fyi_factoring *task);
    /* The library, if there is one that beats the built-in kernels; else NULL. It may load one, and
     * needs no open device. */
    struct fyi_provider *(*factor_library)(fy_device *device);
    /* Only where `factor` queues its work, and has a library: sets the task's `workspace_bytes` by
     * its sizes, or declines it with FY_ERR_UNAVAILABLE. */
    fy_status (*factor_workspace)(fy_device *device, struct fyi_factoring *task);
    /* Optional; see device/conv_library.h. */
    const struct fyi_conv_library *conv;
    /* Optional: drops what the backend and its libraries keep for reuse. */
    void (*release_caches)(fy_device *device);
    /* Optional, and needs no driver or device: the compute capabilities (10 * major + minor) that
     * the installed compilers can target, rising. Stores up to `capacity`, and counts them all.
     * With no compiler it fails with FY_ERR_UNAVAILABLE and says what to install. */
    fy_status (*architectures)(int *architectures, size_t capacity, size_t *count);
    /* See device/sharing.h and device/host_access.h. NULL if the device has host memory. */
    const struct fyi_sharing *sharing;
    const struct fyi_host_access *host_access;
} fyi_backend;

#endif
