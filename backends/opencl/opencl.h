/* What the files of the OpenCL backend share. device/backend.h has the functions' contracts. */
#ifndef FYI_OPENCL_H
#define FYI_OPENCL_H

#include "base/dtype.h"
#include "base/text.h"
#include "device/device.h"
#include "opencl/api.h"

#define FYI_CL_SEGMENTS 4

/* Host memory that transfers pass through: a ring of segments, each filled front to back. */
typedef struct fyi_cl_staging {
    fyi_mutex mutex;
    char *memory;  /* NULL until a transfer needs it */
    cl_mem pinned; /* the mapped buffer behind `memory`, or NULL for ordinary pages */
    size_t segment_bytes;
    size_t segment;
    size_t used;                      /* of the present segment */
    cl_event in_use[FYI_CL_SEGMENTS]; /* completes when the device is done with the segment */
} fyi_cl_staging;

/* A device's dealings with CLBlast. */
typedef struct fyi_cl_blas {
    fyi_mutex mutex;
    uint32_t checked[FYI_DTYPE_COUNT]; /* a bit for each route that gave the known answer */
    atomic_bool distrusted[FYI_DTYPE_COUNT];
    cl_mem workspace;
    size_t workspace_bytes;
    uint32_t programs; /* a bit for each that CLBlast has compiled */
} fyi_cl_blas;

typedef enum fyi_cl_queue_kind {
    FYI_CL_PLAIN,
    FYI_CL_TIMED,
    FYI_CL_UPLOADS,
    FYI_CL_DOWNLOADS,
    FYI_CL_QUEUE_KINDS
} fyi_cl_queue_kind;

typedef struct fyi_cl_queues {
    fyi_mutex mutex;                          /* held while one is made, or takes over */
    cl_command_queue all[FYI_CL_QUEUE_KINDS]; /* NULL until needed */
    int time_keepers;
    bool is_timed;    /* the device's queue is */
    atomic_int users; /* the threads that have entered that */
    atomic_bool is_changing;
} fyi_cl_queues;

typedef struct fyi_cl_fence {
    cl_event event;
    atomic_int references;           /* the owner's, and the callback's until it has run */
    atomic_uint_least64_t host_time; /* of completion, for a driver with no clock; 0 until known */
} fyi_cl_fence;

typedef struct fyi_cl_device {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /* for use between fyi_cl_enter and fyi_cl_leave */
    fyi_cl_queues queues;
    bool is_adopted; /* the context and the queue are the application's */

    cl_mem fence_words; /* two, between which a timed fence copies; NULL where it is a marker */

    char build_options[192];
    uint64_t ordinary_allocation; /* the driver's limit; Intel's takes more with a flag */
    double seconds_per_tick;      /* of event times */
    size_t shared_page_bytes; /* of the host's pages that it works on directly; 0 if it does not */
    bool runs_in_host_memory; /* kernels work directly on pages that the host gives */
    bool needs_host_clock;    /* its event times may be made up */
    bool is_discrete;
    bool is_pocl_cpu;
    bool shuffles_in_3_0; /* its subgroups are hidden from programs in OpenCL C 1.2 */
    bool has_usable_binaries;
    bool reports_free_memory;

    fyi_cl_staging staging;
    fyi_cl_blas blas;
} fyi_cl_device;

static inline fyi_cl_device *fyi_cl_state(const fy_device *device) {
    return device->state;
}

/* Turns a result of OpenCL into a status. `action` completes "pocl:0 failed to ...". */
fy_status fyi_cl_check(const fy_device *device, const char *action, cl_int code);

/* The callbacks that drivers have been given and have not finished. Each lowers it last of all. */
extern atomic_int fyi_cl_awaited_callbacks;

fy_status fyi_cl_list(void (*add)(fy_device *device));
/* A closed device, described as the driver reports it. */
fy_device *fyi_cl_new_device(cl_platform_id platform, cl_device_id id);

fy_status fyi_cl_open_queues(fy_device *device);
void fyi_cl_close_queues(fy_device *device);
/* The device keeps its queue between these two, of which the second returns `status`. */
void fyi_cl_enter(const fy_device *device);
fy_status fyi_cl_leave(const fy_device *device, fy_status status);
/* A queue that has, or waits for, all the work so far. */
cl_command_queue fyi_cl_present_queue(const fy_device *device);
fy_status fyi_cl_keep_time(fy_device *device, bool wanted);
fy_status fyi_cl_copy_queue(fy_device *device, bool uploads, cl_command_queue *queue);

/* Makes a buffer of pinned memory, and maps it. A failure leaves both results as they were. */
cl_int fyi_cl_pin(const fyi_cl_device *state, cl_command_queue queue, size_t bytes, cl_mem *buffer,
                  char **pointer);

extern const struct fyi_host_access fyi_cl_host_access;
extern const struct fyi_sharing fyi_cl_sharing;

fy_status fyi_cl_allocate(fy_device *device, size_t bytes, void **memory);
void fyi_cl_free(fy_device *device, void *memory, size_t bytes);
uint64_t fyi_cl_free_memory(fy_device *device);
fy_status fyi_cl_borrow(fy_device *device, void *pointer, size_t bytes, void **memory);
fy_status fyi_cl_give_back(fy_device *device, void *memory, size_t bytes);

fy_status fyi_cl_write(fy_device *device, fyi_address to, const void *data, size_t bytes);
fy_status fyi_cl_read(fy_device *device, fyi_address from, void *data, size_t bytes);
/* The ring stays if the queue cannot be drained, unless the device is `closing`. */
void fyi_cl_release_staging(fy_device *device, bool closing);

fy_status fyi_cl_prepare_fences(fy_device *device);
fy_status fyi_cl_place_fence(fy_device *device, void **handle);
fy_status fyi_cl_fence_reached(fy_device *device, void *handle, bool wait, bool *reached);
fy_status fyi_cl_fence_seconds(fy_device *device, void *from, void *to, double *seconds);
void fyi_cl_fence_release(fy_device *device, void *handle);

fy_status fyi_cl_compile(fy_device *device, const fyi_program *program, fyi_compiled *compiled);
fy_status fyi_cl_export_kernel(fy_device *device, void *handle, void **binary, size_t *bytes);
void fyi_cl_release_kernel(fy_device *device, void *handle);
fy_status fyi_cl_launch(fy_device *device, void *handle, const fyi_launch *launch);

/* Writes a copy of a binary of PoCL's whose machine code also serves groups of this size. It writes
 * nothing if the binary has code for them, or is not understood. */
void fyi_pocl_share_code(const void *binary, size_t bytes, size_t group_size, fyi_text *shared);

fy_status fyi_cl_gemm(fy_device *device, const fyi_gemm *gemm, bool *done);
const char *fyi_cl_gemm_provider(fy_device *device);
void fyi_cl_release_blas(fy_device *device);

/* Call after a build. PoCL and Mesa finish compiling on their own threads at a launch, and
 * crash if the process runs LLVM's destructors meanwhile; so their queues are drained before those
 * run. */
void fyi_cl_drain_at_exit(fy_device *device);

#endif
