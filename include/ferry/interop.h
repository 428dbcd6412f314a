/* Sharing memory with other code, without a copy. docs/interop.md has examples.
 *
 * Shared memory is pinned: it never moves, Ferry's writes go to it in place, and calls that read it
 * run at once instead of being fused, so that they see the values of that moment. */
#ifndef FERRY_INTEROP_H
#define FERRY_INTEROP_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

typedef struct fy_wrap_options {
    size_t size;
    /* in elements, one for each axis, of any sign; NULL for row-major */
    const int64_t *strides FY_OR_ZERO;
    size_t byte_offset FY_OR_ZERO; /* from the pointer or handle to element (0, 0, ...) */
    bool read_only FY_OR_ZERO;     /* Ferry refuses to write to it */
    /* read-only, and the owner will not write either: calls that read it fuse */
    bool immutable FY_OR_ZERO;
    /* Called once, on any thread, when no tensor and no queued work needs the memory any more. It
     * is not called if the wrapping fails. */
    void (*release)(void *context) FY_OR_ZERO;
    void *context FY_OR_ZERO;
} fy_wrap_options;

/* A tensor on "cpu" over the caller's memory, which must be aligned for the type and stay valid
 * until its release. Any non-zero byte is a true bool. */
FY_API fy_tensor *fy_wrap_host(fy_dtype dtype, fy_dims shape, void *data,
                               const fy_wrap_options *options);

/* The same for a tensor on any device. The memory must be unified memory that fy_host_allocate has
 * given for the device, or else the call fails unless the device can work on it where it lies.
 *
 * The host and the device take turns at the whole allocation: the host may touch it until a call
 * uses such a tensor, and again after fy_synchronize. A device that shares the host's memory copies
 * nothing. */
FY_API fy_tensor *fy_wrap_unified(fy_device *device, fy_dtype dtype, fy_dims shape, void *data,
                                  const fy_wrap_options *options);

/* The same for a device's own kind of memory: a host pointer, a CUDA device pointer, or a cl_mem of
 * the device's context, which Ferry retains. Work on other queues that writes to it must have
 * finished. */
FY_API fy_tensor *fy_wrap_native(fy_device *device, fy_dtype dtype, fy_dims shape, void *memory,
                                 const fy_wrap_options *options);

/* The values are DLPack's device types. */
typedef enum fy_native_api {
    FY_NATIVE_HOST = 1,
    FY_NATIVE_CUDA = 2,
    FY_NATIVE_OPENCL = 4
} fy_native_api;

/* Borrowed handles, which live as long as the device; NULL where the API has none. */
typedef struct fy_native_device {
    size_t size;
    fy_native_api api FY_OR_ZERO;
    /* DLPack's device id: CUDA's ordinal, or Ferry's number for an OpenCL context */
    int index FY_OR_ZERO;
    void *device FY_OR_ZERO;  /* cl_device_id */
    void *context FY_OR_ZERO; /* cl_context, or the primary CUcontext */
    /* the in-order cl_command_queue or CUstream that Ferry's work goes to */
    void *queue FY_OR_ZERO;
} fy_native_device;

/* Opens the device, and gives the handles that Ferry uses on it. From then on a product or a
 * convolution joins the queue at its call, and takes no later work into its launch. An OpenCL queue
 * of Ferry's own has profiling enabled. */
FY_API fy_status fy_device_native(fy_device *device, fy_native_device *native);

/* A device that works in the application's cl_context, on its in-order cl_command_queue. Ferry
 * retains both for the life of the process, and one queue always gives the same device. It differs
 * from the listed device for that hardware; fy_to moves tensors between the two. */
FY_API fy_device *fy_device_from_opencl(void *context, void *queue);

/* Where a pinned tensor's elements are. They lie at the strides that fy_strides gives. */
typedef struct fy_native_memory {
    size_t size;
    void *memory FY_OR_ZERO; /* a host pointer, a CUDA pointer or a cl_mem; NULL without elements */
    size_t byte_offset FY_OR_ZERO; /* from there to element (0, 0, ...) */
    bool read_only FY_OR_ZERO;
} fy_native_memory;

typedef struct fy_pin fy_pin;

/* Evaluates `x` and keeps its memory alive and in place until fy_unpin, even if `x` is freed.
 * Tensors computed from it earlier keep their values. It does not wait: put your work on the
 * device's queue, or call fy_synchronize first. The pin is the caller's until fy_scope_adopt. */
FY_API fy_pin *fy_pin_memory(const fy_tensor *x, fy_native_memory *native);

/* NULL is ignored. Work that uses the memory must have finished, or be on the device's queue. */
FY_API void fy_unpin(fy_pin *pin);

/* As <dlpack/dlpack.h> defines them. */
struct DLManagedTensorVersioned;
struct DLManagedTensor;

typedef struct fy_dlpack_export_options {
    size_t size;
    bool copy FY_OR_ZERO; /* export a copy, which the consumer alone owns */
    /* return before the device has finished; the consumer orders its own work */
    bool no_wait FY_OR_ZERO;
} fy_dlpack_export_options;

/* Pins `x` until the consumer calls the deleter, which any thread may do. The legacy form has no
 * read-only flag, so it refuses a read-only tensor or a broadcast view unless `copy` is set. */
FY_API struct DLManagedTensorVersioned *fy_to_dlpack(const fy_tensor *x,
                                                     const fy_dlpack_export_options *options);
FY_API struct DLManagedTensor *fy_to_dlpack_legacy(const fy_tensor *x,
                                                   const fy_dlpack_export_options *options);

typedef struct fy_dlpack_import_options {
    size_t size;
    /* as in fy_wrap_options; a versioned tensor's own flag also counts */
    bool read_only FY_OR_ZERO;
    bool immutable FY_OR_ZERO;
} fy_dlpack_import_options;

/* A tensor over a producer's memory. On taking ownership Ferry sets `*managed` to NULL, so a second
 * import fails, and calls the deleter once when done. After a failure the caller still owns it,
 * except that one of an unknown major version is deleted, as DLPack demands. A cl_mem must belong
 * to the context of one of Ferry's devices: see fy_device_from_opencl. */
FY_API fy_tensor *fy_from_dlpack(struct DLManagedTensorVersioned **managed,
                                 const fy_dlpack_import_options *options);
FY_API fy_tensor *fy_from_dlpack_legacy(struct DLManagedTensor **managed,
                                        const fy_dlpack_import_options *options);

/* The device that has DLPack's device type and id, such as a producer reports before it exports. */
FY_API fy_device *fy_device_from_dlpack(int device_type, int device_id);

FY_END_DECLARATIONS

#endif
