/* Finding devices, and the current device. */
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* The device that a string names, opened and ready: "cpu", "cuda:0", "mps", "gpu", "auto", or a
 * list such as "cuda,mps,cpu" for the first that exists and opens. docs/devices.md has them all.
 * One device always has the same handle, which the caller never frees; only fy_shutdown ends it. */
FY_API fy_device *fy_device_get(const char *name);

/* Every device of the machine, for a picker. Index 0 is "cpu". Counting loads the drivers but opens
 * no device. While the CPU is forced, it is the only one. The count is 0 only if the host ran out
 * of memory, and the next call tries again. */
FY_API size_t fy_device_count(void);

/* The device at that place in the list, which opens on first use. FY_ERR_DEVICE past the end. */
FY_API fy_device *fy_device_at(size_t index);

/* The string that selects the device and stands for it in messages, such as "cuda:0". */
FY_API const char *fy_device_name(const fy_device *device);

/* The strings live as long as the device. */
typedef struct fy_device_properties {
    size_t size;
    const char *name FY_OR_ZERO; /* the product, such as "Apple M1" */
    const char *vendor FY_OR_ZERO;
    const char *backend FY_OR_ZERO; /* "host", "opencl" or "cuda" */
    const char *platform FY_OR_ZERO;
    const char *driver_version FY_OR_ZERO;
    const char *architecture FY_OR_ZERO; /* such as "avx2", "sm_90" or "gfx1035"; "" if unknown */
    const char *id FY_OR_ZERO; /* an "id:..." string that selects this device in later runs */
    const char *selectors FY_OR_ZERO;       /* every string that selects it, separated by spaces */
    const char *matmul_provider FY_OR_ZERO; /* such as "OpenBLAS", "CLBlast" or "built-in" */
    uint64_t memory_bytes FY_OR_ZERO;
    uint64_t max_allocation_bytes FY_OR_ZERO;
    int compute_units FY_OR_ZERO;
    bool is_gpu FY_OR_ZERO;
    bool has_fp64 FY_OR_ZERO;
    /* why the device cannot be opened; "" if nothing is known against it */
    const char *problem FY_OR_ZERO;
    const char *note FY_OR_ZERO; /* such as why "cuda:1" runs through OpenCL; "" if there is none */
    const char *platform_version FY_OR_ZERO;
    /* it runs the kernels made for GPUs, as under FERRY_KERNEL_SHAPE=gpu */
    bool is_gpu_shaped FY_OR_ZERO;
} fy_device_properties;

/* Describes a device, usable or not. For user kernels, see fy_device_check_user_kernels: on "cpu"
 * it has to load a driver. */
FY_API fy_status fy_device_info(fy_device *device, fy_device_properties *properties);

/* The name of a backend, from "host" at 0 to the most specific; NULL after the last. */
FY_API const char *fy_backend_name(size_t index);

/* Whether the backend "host", "opencl" or "cuda" (native) has a usable device. If not, it fails
 * with FY_ERR_UNAVAILABLE, and the message says why and what to install. */
FY_API fy_status fy_backend_check(const char *backend);

/* The device of threads that have set none: the one named by fy_configure or FERRY_DEVICE, else
 * "auto". */
FY_API fy_device *fy_device_default(void);

/* The calling thread's current device: the one that it set, else the default. Operations run where
 * their operands live; this only decides where new tensors go when no device is named. */
FY_API fy_device *fy_device_current(void);

/* Opens the device and makes it the calling thread's current one. A new thread starts with the
 * default. On failure the current device stays. */
FY_API fy_status fy_device_set_current(fy_device *device);

/* The same, until the matching pop brings back what was current before the push. Pushes nest up to
 * 128 deep. A push that fails needs no pop, and a pop with no push fails. */
FY_API fy_status fy_device_push(fy_device *device);
FY_API fy_status fy_device_pop(void);

/* While the CPU is forced, "auto", the default and every thread's current device are "cpu", no
 * driver is loaded except for user kernels, and asking for another device fails and says why.
 * Handles and tensors from before keep working. The call overrides fy_configure and
 * FERRY_FORCE_CPU, in either direction. */
FY_API void fy_set_force_cpu(bool force);
FY_API bool fy_is_cpu_forced(void);

/* Waits for all the work queued on the device. Pending tensors stay pending, so a timing calls
 * fy_eval_all first. */
FY_API fy_status fy_synchronize(fy_device *device);

/* Sets the device to work on what is queued, and says whether it has done all that. It does not
 * wait. */
FY_API fy_status fy_device_poll(fy_device *device, bool *idle);

/* Totals since the process began, or since fy_shutdown. */
typedef struct fy_counters {
    size_t size;
    /* kernels and library calls; jobs that share a launch count once */
    uint64_t launches FY_OR_ZERO;
    uint64_t compilations FY_OR_ZERO; /* kernels compiled from source, also in the background */
    uint64_t uploads FY_OR_ZERO;      /* transfers from host memory or another device */
    uint64_t uploaded_bytes FY_OR_ZERO;
    uint64_t downloads FY_OR_ZERO; /* transfers to host memory or another device */
    uint64_t downloaded_bytes FY_OR_ZERO;
    uint64_t computed_bytes FY_OR_ZERO; /* written by elementwise kernels, copies and reductions */
    uint64_t allocations FY_OR_ZERO;    /* requests for memory that reached the driver */
    uint64_t cache_loads FY_OR_ZERO;    /* kernels loaded from the cache on disk */
} fy_counters;

/* Reads them without waiting, so work that is still queued counts. */
FY_API fy_status fy_device_counters(const fy_device *device, fy_counters *counters);

FY_END_DECLARATIONS

#endif
