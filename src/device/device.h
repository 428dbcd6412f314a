/* A device as the rest of the library sees it. */
#ifndef FYI_DEVICE_H
#define FYI_DEVICE_H

#include "device/backend.h"
#include "device/tuning.h"
#include "device/users.h"
#include "platform/platform.h"

#include <ferry/config.h>
#include <ferry/device.h>

#include <stdatomic.h>

/* All that code under src/ may base a decision on. The backend fills it when listing. */
typedef struct fyi_capabilities {
    bool host_memory; /* memory handles are pointers that the host may use at once */
    bool gpu_shaped;  /* takes the GPU shape of each kernel */
    bool fp64;
    bool divides_exactly;    /* its quotients and square roots of f32 are correctly rounded */
    bool repeats_first_item; /* kernels/dialect/opencl.h has these two faults and their remedies */
    bool repeats_loads;
    bool compiler_forks; /* and may do so while another compilation waits for it */
    bool shuffles; /* work-items can pass values within a subgroup (kernels/dialect/subgroups.h) */
    int compute_units;
    size_t max_group_size; /* a kernel's own limit may be lower */
    size_t local_bytes;
    size_t argument_bytes; /* for all the arguments of one kernel */
    int max_memories;      /* that one kernel takes; 0 if only `argument_bytes` limits them */
    uint64_t memory_bytes;
    uint64_t max_allocation;
} fyi_capabilities;

typedef enum fyi_family {
    FYI_FAMILY_OTHER,
    FYI_FAMILY_HOST,
    FYI_FAMILY_NVIDIA,
    FYI_FAMILY_AMD,
    FYI_FAMILY_INTEL,
    FYI_FAMILY_APPLE,
    FYI_FAMILY_POCL
} fyi_family;

/* What the device is, for selection and display. The backend fills it when listing. */
typedef struct fyi_identity {
    char name[128];
    char vendor[64];
    char platform[64];
    char platform_version[128];
    char driver_version[64];
    char architecture[32];
    char uuid[40];        /* 32 lower-case hex digits; "" if unknown */
    char pci_address[16]; /* "0000:65:00.0"; "" if unknown */
    /* Why a listed device cannot be opened, such as a compiler too new for it; "" if it can. */
    char unusable[256];
    fyi_family family;
    bool is_gpu;
    bool is_cpu;
    bool is_integrated;
    bool has_generic_driver; /* Mesa or PoCL, which yield to the maker's driver for the same card */
    int platform_index;
    int index;         /* in its platform, or in the driver's order */
    int compute_major; /* NVIDIA's compute capability; 0 elsewhere */
    int compute_minor;
} fyi_identity;

typedef struct fyi_counters {
    atomic_uint_least64_t launches;
    atomic_uint_least64_t compilations;
    atomic_uint_least64_t uploads;
    atomic_uint_least64_t uploaded_bytes;
    atomic_uint_least64_t downloads;
    atomic_uint_least64_t downloaded_bytes;
    atomic_uint_least64_t computed_bytes;
    atomic_uint_least64_t allocations;
    atomic_uint_least64_t cache_loads;
} fyi_counters;

struct fy_device {
    const fyi_backend *backend;
    void *state; /* the backend's own */
    fyi_capabilities capabilities;
    fyi_identity identity;
    fyi_tuning tuning;
    fyi_choices choices;

    /* Filled by the registry. */
    char name[48];
    char id[160];
    char selectors[256];

    fyi_mutex open_mutex;
    atomic_bool opened;
    _Atomic(const void *) user; /* device/users.h */
    atomic_bool shares_queue;   /* with the application, which can tell when work joins it */
    unsigned generation;        /* of the process that listed it */
    fy_device *older;           /* in the list of all devices */
    atomic_uint_least64_t epochs_ended; /* device/epochs.h has these three */
    atomic_uint_least64_t epochs_finished;
    atomic_uint_least64_t unknown_use;
    atomic_size_t timer_count;
    atomic_size_t recording_count;
    fyi_counters counters;
    _Atomic(fy_compile_mode) compile_mode;

    /* Its parts, which registry/parts.c opens, trims and closes. */
    struct fyi_timeline *timeline;
    struct fyi_queue *queue;
    struct fyi_batch *batch;
    struct fyi_pool *pool;
    struct fyi_regions *regions;
    struct fyi_flights *flights;
    struct fyi_kernel_cache *kernels;
    struct fyi_hot *hot;
    struct fyi_recent *recent;
    struct fyi_part_choice *part_choice;
    struct fyi_graph *graph;
    struct fyi_setups *setups;
    /* For the pool: has the parts drop the device memory that they keep for reuse, and tells
     * whether there was any. No lock of a part may be held. */
    bool (*give_back_memory)(fy_device *device);
    /* Likewise for work that counts as queued but is held back: the first submits it, and the
     * second drops it if nobody wants its result. */
    fy_status (*catch_up)(fy_device *device);
    bool (*drop_unwanted)(fy_device *device);
};

/* A closed device with no parts, and empty capabilities and identity, for a backend to list. */
fy_device *fyi_device_new(const fyi_backend *backend);

/* The head of the list of the devices that have their parts, or NULL. They live until fy_shutdown.
 */
extern _Atomic(fy_device *) fyi_newest_device;

/* For a number that only grows. */
static inline void fyi_raise(atomic_uint_least64_t *number, uint64_t least) {
    uint_least64_t known = *number;
    while (known < least && !atomic_compare_exchange_weak(number, &known, least))
        continue;
}

static inline void fyi_count_upload(fy_device *device, size_t bytes) {
    device->counters.uploads++;
    device->counters.uploaded_bytes += bytes;
}

static inline void fyi_count_download(fy_device *device, size_t bytes) {
    device->counters.downloads++;
    device->counters.downloaded_bytes += bytes;
}

/* Opens the device if it is not open yet; cheap when it is. Fails for a driver's device in a child
 * forked after the driver was loaded. */
fy_status fyi_device_open(fy_device *device);

/* Also counts this thread among its users. It takes no call for a device with no driver. */
static inline fy_status fyi_device_ready(fy_device *device) {
    const void *user = atomic_load_explicit(&device->user, memory_order_acquire);
    bool is_counted = user == &fyi_is_guest || user == device;
    return is_counted && device->capabilities.host_memory ? FY_OK : fyi_device_join(device);
}

/* Whether the device's driver was loaded before a fork, and so must not be called. */
bool fyi_device_is_inherited(const fy_device *device);

/* Fails, naming the cast to make, if the device cannot hold the type. */
fy_status fyi_device_check_type(const char *operation, const fy_device *device, fy_dtype dtype);

#endif
