#include "kernel/cache.h"

#include "base/float_mode.h"
#include "device/queue.h"
#include "device/watchdog.h"
#include "kernel/disk.h"
#include "trace/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKET_COUNT 512
/* Beyond this many kernels, the one unused for longest is dropped. */
#define MAX_KERNELS 2048
/* AMD refuses a grid of 2^32 work-items, and NVIDIA's OpenCL has numbered them wrongly from 2^31.
 */
#define MAX_SLICE_ITEMS ((int64_t)1 << 30)

struct fyi_kernel {
    fy_device *device;
    fyi_compiled compiled; /* without a handle while it is being compiled */
    atomic_int references; /* one is the cache's */
    atomic_bool unsaved;   /* whoever clears it saves the kernel under `disk_key` */
    fyi_text disk_key;
    uint64_t last_use;
    fyi_kernel *next;
    char label[64];
    size_t key_bytes;
    unsigned char key[];
};

struct fyi_kernel_cache {
    fyi_mutex mutex;
    fyi_condition compiled;
    uint64_t clock;
    int count;
    fyi_kernel *buckets[BUCKET_COUNT];
};

struct fyi_kernel_cache *fyi_kernel_cache_new(void) {
    struct fyi_kernel_cache *cache = fyi_allocate_zeroed(1, sizeof *cache);
    if (cache) {
        fyi_mutex_init(&cache->mutex);
        fyi_condition_init(&cache->compiled);
    }
    return cache;
}

/* The link that points to the key's kernel, or the one that ends its bucket. */
static fyi_kernel **find(struct fyi_kernel_cache *cache, const void *key, size_t bytes) {
    uint32_t hash = 0;
    for (size_t i = 0; i < bytes; i++)
        hash = hash * 33 + ((const unsigned char *)key)[i];
    fyi_kernel **link = &cache->buckets[(hash ^ hash >> 16) % BUCKET_COUNT];
    while (*link && ((*link)->key_bytes != bytes || memcmp((*link)->key, key, bytes) != 0))
        link = &(*link)->next;
    return link;
}

void fyi_kernel_release(fyi_kernel *kernel) {
    if (!kernel || --kernel->references > 0)
        return;
    if (kernel->compiled.handle)
        kernel->device->backend->release_kernel(kernel->device, kernel->compiled.handle);
    fyi_text_free(&kernel->disk_key);
    free(kernel);
}

static void drop(struct fyi_kernel_cache *cache, fyi_kernel **link) {
    fyi_kernel *kernel = *link;
    if (!kernel)
        return;
    *link = kernel->next;
    cache->count--;
    fyi_kernel_release(kernel);
}

static void drop_stalest(struct fyi_kernel_cache *cache) {
    fyi_kernel **stalest = NULL;
    for (int i = 0; i < BUCKET_COUNT; i++)
        for (fyi_kernel **link = &cache->buckets[i]; *link; link = &(*link)->next)
            if ((*link)->compiled.handle && (!stalest || (*link)->last_use < (*stalest)->last_use))
                stalest = link;
    if (stalest)
        drop(cache, stalest);
}

static void save(fyi_kernel *kernel, void *handle, bool settle) {
    if (!atomic_load_explicit(&kernel->unsaved, memory_order_relaxed) ||
        !atomic_exchange(&kernel->unsaved, false))
        return;
    fyi_span span = fyi_span_begin(kernel->device, FYI_SAVING);
    fyi_disk_save(kernel->device, kernel->label, &kernel->disk_key, handle, settle);
    fyi_span_end(&span, kernel->label, 0);
    fyi_text_free(&kernel->disk_key);
}

static bool load(fyi_kernel *kernel, fyi_compiled *compiled) {
    fyi_span span = fyi_span_begin(kernel->device, FYI_LOADING);
    bool loaded = fyi_disk_load(kernel->device, kernel->label, &kernel->disk_key, compiled);
    fyi_span_end(&span, loaded ? kernel->label : NULL, 0);
    kernel->device->counters.cache_loads += loaded;
    return loaded;
}

static fy_status compile(fyi_kernel *kernel, const char *source, fyi_compiled *compiled) {
    fy_device *device = kernel->device;
    fyi_span span = fyi_span_begin(device, FYI_COMPILING);
    fyi_program program = {.label = kernel->label, .source = source};
    fy_status status = device->backend->compile(device, &program, compiled);
    fyi_span_end(&span, status == FY_OK ? kernel->label : NULL, 0);
    device->counters.compilations += status == FY_OK;
    return status;
}

static fy_status load_or_compile(fyi_kernel *kernel, const fyi_kernel_request *request,
                                 fyi_compiled *compiled) {
    fy_device *device = kernel->device;
    fyi_text *key = &kernel->disk_key;
    fyi_disk_begin_key(key, device);
    size_t source_start = key->length;
    request->write_source(key, device, request->context);
    if (key->failed)
        return FY_ERR_MEMORY;
    bool cached = fyi_disk_is_enabled();
    if (!cached || !load(kernel, compiled)) {
        FYI_TRY(compile(kernel, key->data + source_start, compiled));
        kernel->unsaved = cached;
    }
    /* A binary is worth most once it holds the machine code, so some wait for the first launch. */
    if (!device->capabilities.compiles_at_launch)
        save(kernel, compiled->handle, false);
    if (!kernel->unsaved)
        fyi_text_free(key);
    return FY_OK;
}

/* Enters the key at `link`, so that other threads wait for this compilation and do not repeat it.
 */
static fyi_kernel *add(fy_device *device, const fyi_kernel_request *request, fyi_kernel **link) {
    struct fyi_kernel_cache *cache = device->kernels;
    fyi_kernel *kernel = fyi_allocate_zeroed(1, sizeof *kernel + request->key_bytes);
    if (!kernel)
        return NULL;
    kernel->device = device;
    kernel->references = 1;
    kernel->key_bytes = request->key_bytes;
    memcpy(kernel->key, request->key, request->key_bytes);
    snprintf(kernel->label, sizeof kernel->label, "%s", request->label);
    *link = kernel;
    if (++cache->count > MAX_KERNELS)
        drop_stalest(cache);

    fyi_unlock(&cache->mutex);
    fyi_compiled compiled = {0};
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fy_status status = load_or_compile(kernel, request, &compiled);
    fyi_float_mode_leave(&mode);
    fyi_lock(&cache->mutex);

    fyi_wake_all(&cache->compiled);
    if (status != FY_OK) {
        link = find(cache, request->key, request->key_bytes);
        if (*link)
            drop(cache, link);
        return NULL;
    }
    kernel->compiled = compiled;
    return kernel;
}

fyi_kernel *fyi_kernel_acquire(fy_device *device, const fyi_kernel_request *request) {
    struct fyi_kernel_cache *cache = device->kernels;
    if (fyi_device_ready(device) != FY_OK)
        return NULL;
    fyi_lock(&cache->mutex);
    fyi_kernel **link = find(cache, request->key, request->key_bytes);
    while (*link && !(*link)->compiled.handle) {
        fyi_wait(&cache->compiled, &cache->mutex);
        link = find(cache, request->key, request->key_bytes);
    }
    fyi_kernel *kernel = *link ? *link : add(device, request, link);
    if (kernel) {
        kernel->references++;
        kernel->last_use = ++cache->clock;
    }
    fyi_unlock(&cache->mutex);
    return kernel;
}

const fyi_compiled *fyi_kernel_limits(const fyi_kernel *kernel) {
    return &kernel->compiled;
}

size_t fyi_kernel_fit_group(const fyi_kernel *kernel, size_t wanted) {
    while (wanted > 1 && (wanted > kernel->compiled.max_group_size ||
                          wanted > kernel->device->capabilities.max_group_size))
        wanted /= 2;
    return wanted;
}

typedef struct submission {
    const fyi_kernel *kernel;
    const fyi_launch *launch;
} submission;

static fy_status start(void *context) {
    const submission *s = context;
    fy_device *device = s->kernel->device;
    return device->backend->launch(device, s->kernel->compiled.handle, s->launch);
}

fy_status fyi_kernel_launch(fyi_kernel *kernel, const fyi_launch *launch, double steps) {
    fyi_queue_expect(kernel->device, steps);
    if (steps == 0)
        fyi_queue_expect_unknown(kernel->device);
    FYI_TRY(fyi_queue_submit(kernel->device, kernel->label, start, &(submission){kernel, launch}));
    save(kernel, kernel->compiled.handle, true);
    return FY_OK;
}

typedef struct slicing {
    const fyi_kernel *kernel;
    fyi_launch slice;
    int64_t groups;
    int64_t each;
    double group_steps;
    uint64_t *first_group;
} slicing;

/* One submission, so that nothing but a failure stops it midway. Tried again, it goes on from the
 * slice that failed. */
static fy_status start_slices(void *context) {
    slicing *s = context;
    for (int64_t left; (left = s->groups - (int64_t)*s->first_group) > 0;) {
        s->slice.groups[0] = (size_t)fyi_min(left, s->each);
        FYI_TRY(start(&(submission){s->kernel, &s->slice}));
        fyi_watchdog_note(s->kernel->device, s->group_steps * (double)s->slice.groups[0]);
        *s->first_group += s->slice.groups[0];
    }
    return FY_OK;
}

fy_status fyi_kernel_launch_in_slices(fyi_kernel *kernel, const fyi_launch *launch, double steps,
                                      uint64_t *first_group) {
    const fyi_capabilities *can = &kernel->device->capabilities;
    int64_t groups = (int64_t)launch->groups[0];
    int64_t each = MAX_SLICE_ITEMS / (int64_t)launch->group_size[0];
    double most_steps = (double)kernel->device->tuning.launch_steps;
    if (steps > most_steps) {
        each = fyi_min(each, fyi_max(1, (int64_t)((double)groups * (most_steps / steps))));
        /* The units end a slice together if they have as many groups each. */
        if (each > can->compute_units)
            each -= each % can->compute_units;
    }
    *first_group = 0;
    slicing s = {kernel, *launch, groups, each, steps / (double)groups, first_group};
    fyi_queue_expect(kernel->device, steps);
    FYI_TRY(fyi_queue_submit(kernel->device, kernel->label, start_slices, &s));
    save(kernel, kernel->compiled.handle, true);
    return FY_OK;
}

fy_status fyi_kernel_warm_up(fyi_kernel *kernel, const fyi_launch *idle) {
    fy_device *device = kernel->device;
    if (device->capabilities.compiles_at_launch && idle)
        FYI_TRY(device->backend->warm_up(device, kernel->compiled.handle, idle));
    save(kernel, kernel->compiled.handle, false);
    return FY_OK;
}

void fyi_kernel_cache_clear(fy_device *device) {
    struct fyi_kernel_cache *cache = device->kernels;
    fyi_lock(&cache->mutex);
    for (int i = 0; i < BUCKET_COUNT; i++) {
        fyi_kernel **link = &cache->buckets[i];
        while (*link) {
            if ((*link)->compiled.handle)
                drop(cache, link);
            else
                link = &(*link)->next;
        }
    }
    fyi_unlock(&cache->mutex);
}
