#include "kernel/cache.h"

#include "base/float_mode.h"
#include "base/hash.h"
#include "device/interrupt.h"
#include "device/queue.h"
#include "device/span.h"
#include "kernel/disk.h"
#include "kernel/prune.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKET_COUNT 512
/* Beyond this many kernels, the one unused for longest is dropped. */
#define MAX_KERNELS 2048

struct fyi_kernel {
    fyi_resource resource;
    fyi_compiled compiled; /* without a handle while it is being compiled */
    atomic_int references; /* one is the cache's */
    uint64_t last_use;
    int64_t team_form; /* of the tuning, which every source depends on and no key holds */
    fyi_kernel *next;
    char label[64];
    size_t key_bytes;
    unsigned char key[];
};

/* How far a caller will go for a kernel that is not ready. */
typedef enum effort {
    LOOK,
    LOAD,
    COMPILE
} effort;

struct fyi_kernel_cache {
    fyi_mutex mutex;
    fyi_condition compiled;
    uint64_t clock;
    int count;
    fyi_kernel *buckets[BUCKET_COUNT];
};

fy_status fyi_kernel_cache_open(fy_device *device) {
    device->kernels = fyi_allocate_zeroed(1, sizeof *device->kernels);
    if (!device->kernels)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&device->kernels->mutex);
    fyi_condition_init(&device->kernels->compiled);
    return FY_OK;
}

void fyi_kernel_cache_close(fy_device *device) {
    free(device->kernels);
}

/* The link that points to the key's kernel, or the one that ends its bucket. */
static fyi_kernel **find(struct fyi_kernel_cache *cache, const fyi_kernel_request *request,
                         int64_t team_form) {
    size_t bytes = request->key_bytes;
    fyi_kernel **link = &cache->buckets[fyi_hash(request->key, bytes) % BUCKET_COUNT];
    while (*link && ((*link)->key_bytes != bytes || (*link)->team_form != team_form ||
                     memcmp((*link)->key, request->key, bytes) != 0))
        link = &(*link)->next;
    return link;
}

void fyi_kernel_release(fyi_kernel *kernel) {
    if (!kernel || --kernel->references > 0)
        return;
    if (kernel->compiled.handle)
        kernel->resource.device->backend->release_kernel(kernel->resource.device,
                                                         kernel->compiled.handle);
    free(kernel);
}

static void hold(fyi_resource *resource, bool held) {
    fyi_kernel *kernel = (fyi_kernel *)resource;
    if (held)
        kernel->references++;
    else
        fyi_kernel_release(kernel);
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

static void save(const fyi_kernel *kernel, const fyi_text *key, void *handle) {
    fyi_span span = fyi_span_begin(kernel->resource.device, FYI_SAVING);
    fyi_disk_save(kernel->resource.device, kernel->label, key, handle);
    fyi_span_end(&span, kernel->label, 0);
}

static bool load(const fyi_kernel *kernel, const fyi_text *key, fyi_compiled *compiled) {
    fyi_span span = fyi_span_begin(kernel->resource.device, FYI_LOADING);
    bool loaded = fyi_disk_load(kernel->resource.device, kernel->label, key, compiled);
    fyi_span_end(&span, loaded ? kernel->label : NULL, 0);
    kernel->resource.device->counters.cache_loads += loaded;
    return loaded;
}

static fy_status compile(const fyi_kernel *kernel, const char *source, size_t group_size,
                         fyi_compiled *compiled) {
    fy_device *device = kernel->resource.device;
    fyi_span span = fyi_span_begin(device, FYI_COMPILING);
    fyi_program program = {.label = kernel->label,
                           .source = source,
                           .group_size = group_size,
                           .is_all_ferrys = !fyi_source_users_part(source)};
    fy_status status = device->backend->compile(device, &program, compiled);
    fyi_span_end(&span, status == FY_OK ? kernel->label : NULL, 0);
    device->counters.compilations += status == FY_OK;
    return status;
}

/* `key` is room for the disk cache's key, which ends with the source. */
static fy_status load_or_compile(const fyi_kernel *kernel, const fyi_kernel_request *request,
                                 effort most, fyi_text *key, fyi_compiled *compiled) {
    fy_device *device = kernel->resource.device;
    fyi_disk_begin_key(key, device);
    size_t source_start = key->length;
    request->write_source(key, device, request->context);
    fyi_source_prune(key, source_start, device);
    if (key->failed)
        return FY_ERR_MEMORY;
    bool cached = fyi_disk_is_enabled();
    if (cached && load(kernel, key, compiled))
        return FY_OK;
    if (most < COMPILE)
        return FY_ERR_UNAVAILABLE;
    FYI_TRY(compile(kernel, key->data + source_start, request->group_size, compiled));
    if (cached)
        save(kernel, key, compiled->handle);
    return FY_OK;
}

/* Enters the key at `link`, so that other threads wait for this compilation and do not repeat it.
 */
static fyi_kernel *add(fy_device *device, const fyi_kernel_request *request, effort most,
                       fyi_kernel **link) {
    struct fyi_kernel_cache *cache = device->kernels;
    fyi_kernel *kernel = fyi_allocate_zeroed(1, sizeof *kernel + request->key_bytes);
    if (!kernel)
        return NULL;
    kernel->resource = (fyi_resource){device, hold};
    kernel->references = 1;
    kernel->team_form = device->tuning.team_form;
    kernel->key_bytes = request->key_bytes;
    memcpy(kernel->key, request->key, request->key_bytes);
    snprintf(kernel->label, sizeof kernel->label, "%s", request->label);
    *link = kernel;
    cache->count++;

    fyi_unlock(&cache->mutex);
    fyi_compiled compiled = {0};
    fyi_text key = {0};
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fy_status status = load_or_compile(kernel, request, most, &key, &compiled);
    fyi_float_mode_leave(&mode);
    fyi_text_free(&key);
    fyi_lock(&cache->mutex);

    fyi_wake_all(&cache->compiled);
    if (status != FY_OK) {
        link = find(cache, request, kernel->team_form);
        if (*link)
            drop(cache, link);
        return NULL;
    }
    if (cache->count > MAX_KERNELS)
        drop_stalest(cache);
    kernel->compiled = compiled;
    return kernel;
}

static fyi_kernel *acquire(fy_device *device, const fyi_kernel_request *request, effort most) {
    struct fyi_kernel_cache *cache = device->kernels;
    fyi_lock(&cache->mutex);
    fyi_kernel **link = find(cache, request, device->tuning.team_form);
    if (most > LOOK && !(*link && (*link)->compiled.handle))
        fyi_notice_delay();
    while (most == COMPILE && *link && !(*link)->compiled.handle) {
        fyi_wait(&cache->compiled, &cache->mutex);
        link = find(cache, request, device->tuning.team_form);
    }
    fyi_kernel *kernel = *link && (*link)->compiled.handle ? *link : NULL;
    if (!*link && most > LOOK)
        kernel = add(device, request, most, link);
    if (kernel) {
        kernel->references++;
        kernel->last_use = ++cache->clock;
    }
    fyi_unlock(&cache->mutex);
    return kernel;
}

/* The thread that compiles hot kernels comes here, and is no user of the device. */
fyi_kernel *fyi_kernel_acquire(fy_device *device, const fyi_kernel_request *request) {
    return fyi_device_open(device) == FY_OK ? acquire(device, request, COMPILE) : NULL;
}

fyi_kernel *fyi_kernel_find(fy_device *device, const fyi_kernel_request *request) {
    return acquire(device, request, LOOK);
}

fyi_kernel *fyi_kernel_find_or_load(fy_device *device, const fyi_kernel_request *request) {
    fyi_error earlier;
    fyi_error_save(&earlier);
    bool may_load = fyi_disk_is_enabled() && fyi_device_ready(device) == FY_OK;
    fyi_kernel *kernel = acquire(device, request, may_load ? LOAD : LOOK);
    fyi_error_restore(&earlier);
    return kernel;
}

const fyi_compiled *fyi_kernel_limits(const fyi_kernel *kernel) {
    return &kernel->compiled;
}

size_t fyi_kernel_fit_group(const fyi_kernel *kernel, size_t wanted) {
    while (wanted > 1 && (wanted > kernel->compiled.max_group_size ||
                          wanted > kernel->resource.device->capabilities.max_group_size))
        wanted /= 2;
    return wanted;
}

fy_status fyi_kernel_launch(fyi_kernel *kernel, fyi_command *command) {
    command->label = command->label ? command->label : kernel->label;
    command->handle = kernel->compiled.handle;
    command->code = &kernel->resource;
    return fyi_queue_submit(kernel->resource.device, command);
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
