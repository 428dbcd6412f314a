#include "kernel/hot.h"

#include "base/hash.h"
#include "platform/exit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SET_COUNT 256
#define WAYS 4
#define MOST_WAITING 64
/* A large kernel takes about as long to compile as so many jobs' kernels. */
#define LARGE_IN_JOBS 4
/* One call with this many times `hot_work` waits for its kernel. */
#define WORTH_A_WAIT 8
/* A fork waits no longer, as it may be an unknown driver's own, for which the compiler waits. */
#define FORK_PATIENCE_NANOSECONDS (UINT64_C(60) * 1000000000)

typedef enum state {
    UNSEEN,
    COUNTING,
    ORDERED,
    FAILED
} state;

/* Two keys with one hash share a count, which changes only when they are compiled. */
typedef struct tally {
    uint64_t hash;
    uint64_t last_use;
    int64_t work;
    state state;
} tally;

typedef struct order {
    struct order *next;
    fyi_text source;
    char label[64];
    size_t group_size;
    size_t key_bytes;
    unsigned char key[];
} order;

struct fyi_hot {
    fyi_mutex mutex;
    fyi_condition idle;
    bool is_working;
    bool is_compiling;
    bool is_paused;
    bool has_thread; /* which may have ended */
    fyi_thread thread;
    order *first;
    int waiting;
    uint64_t clock;
    tally (*sets)[WAYS]; /* NULL until the first is needed */
};

static atomic_bool exiting;
static _Thread_local bool is_background;

fy_status fyi_hot_open(fy_device *device) {
    device->hot = fyi_allocate_zeroed(1, sizeof *device->hot);
    if (!device->hot)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&device->hot->mutex);
    fyi_condition_init(&device->hot->idle);
    return FY_OK;
}

static order *take_order(struct fyi_hot *hot) {
    order *taken = hot->first;
    if (taken) {
        hot->first = taken->next;
        hot->waiting--;
    }
    return taken;
}

static void free_order(order *done) {
    fyi_text_free(&done->source);
    free(done);
}

static void join(struct fyi_hot *hot) {
    if (hot->has_thread)
        fyi_thread_join(hot->thread);
    hot->has_thread = false;
}

void fyi_hot_clear(fy_device *device) {
    struct fyi_hot *hot = device->hot;
    fyi_lock(&hot->mutex);
    for (;;) {
        for (order *dropped; (dropped = take_order(hot));)
            free_order(dropped);
        if (!hot->is_working)
            break;
        fyi_wait(&hot->idle, &hot->mutex);
    }
    join(hot);
    free((void *)hot->sets);
    hot->sets = NULL;
    fyi_unlock(&hot->mutex);
}

void fyi_hot_close(fy_device *device) {
    fyi_hot_clear(device);
    free(device->hot);
}

static bool pauses(const fy_device *device) {
    return device->backend->compile && !device->capabilities.compiler_forks && !is_background &&
           !fyi_device_is_inherited(device);
}

void fyi_hot_pause(fy_device *device) {
    struct fyi_hot *hot = device->hot;
    if (!pauses(device))
        return;
    uint64_t deadline = fyi_nanoseconds() + FORK_PATIENCE_NANOSECONDS;
    fyi_lock(&hot->mutex);
    hot->is_paused = true;
    while (hot->is_compiling && fyi_nanoseconds() < deadline)
        fyi_wait_briefly(&hot->idle, &hot->mutex, 500);
    fyi_unlock(&hot->mutex);
}

void fyi_hot_resume(fy_device *device) {
    struct fyi_hot *hot = device->hot;
    if (!pauses(device))
        return;
    fyi_lock(&hot->mutex);
    hot->is_paused = false;
    fyi_wake_all(&hot->idle);
    fyi_unlock(&hot->mutex);
}

/* A compiler must not be at work while the process destroys its tables. */
static void stop_all(void) {
    exiting = true;
    for (fy_device *device = fyi_newest_device; device; device = device->older)
        if (device->backend->compile && !fyi_device_is_inherited(device))
            fyi_hot_clear(device);
}

/* Takes the place of the one unused for longest, if the key has none. */
static tally *tally_of(struct fyi_hot *hot, const void *key, size_t bytes) {
    uint64_t hash = fyi_hash(key, bytes);
    tally *set = hot->sets[hash % SET_COUNT];
    tally *found = set;
    for (tally *each = set; each < set + WAYS && found->hash != hash; each++)
        if (each->hash == hash || each->last_use < found->last_use)
            found = each;
    if (found->hash != hash)
        *found = (tally){hash};
    found->last_use = ++hot->clock;
    return found;
}

static void copy_source(fyi_text *source, const fy_device *device, const void *context) {
    const fyi_text *written = context;
    (void)device;
    fyi_text_append(source, written->data, written->length);
}

static void *fill_orders(void *context) {
    fy_device *device = context;
    struct fyi_hot *hot = device->hot;
    is_background = true;
    fyi_lock(&hot->mutex);
    for (order *next; (next = take_order(hot));) {
        while (hot->is_paused)
            fyi_wait(&hot->idle, &hot->mutex);
        hot->is_compiling = true;
        fyi_unlock(&hot->mutex);
        fyi_kernel_request request = {next->label, next->key,     next->key_bytes,
                                      copy_source, &next->source, next->group_size};
        fyi_kernel *kernel = fyi_kernel_acquire(device, &request);
        fyi_kernel_release(kernel);
        fyi_lock(&hot->mutex);
        hot->is_compiling = false;
        fyi_wake_all(&hot->idle);
        tally *entry = tally_of(hot, next->key, next->key_bytes);
        entry->state = kernel ? UNSEEN : FAILED;
        entry->work = 0;
        free_order(next);
    }
    hot->is_working = false;
    fyi_wake_all(&hot->idle);
    fyi_unlock(&hot->mutex);
    return NULL;
}

/* Tells whether it did. The work goes on without the kernel if not, so that is no error. */
static bool place_order(fy_device *device, const fyi_kernel_request *request) {
    struct fyi_hot *hot = device->hot;
    if (exiting || hot->waiting == MOST_WAITING)
        return false;
    order *placed = fyi_allocate_zeroed(1, sizeof *placed + request->key_bytes);
    if (!placed)
        return false;
    snprintf(placed->label, sizeof placed->label, "%s", request->label);
    placed->group_size = request->group_size;
    placed->key_bytes = request->key_bytes;
    memcpy(placed->key, request->key, request->key_bytes);
    request->write_source(&placed->source, device, request->context);
    if (!placed->source.failed && !hot->is_working) {
        join(hot);
        fyi_at_exit_first(FYI_EXIT_COMPILING, stop_all);
        hot->is_working = hot->has_thread = fyi_thread_start(&hot->thread, fill_orders, device);
    }
    if (placed->source.failed || !hot->is_working) {
        free_order(placed);
        return false;
    }
    order **end = &hot->first;
    while (*end)
        end = &(*end)->next;
    *end = placed;
    hot->waiting++;
    return true;
}

/* Returns the state that the key had. One that was unseen is looked for on disk before it counts.
 */
static state count_work(fy_device *device, const fyi_kernel_request *request, int64_t work) {
    struct fyi_hot *hot = device->hot;
    fyi_error before;
    fyi_error_save(&before);
    fyi_lock(&hot->mutex);
    if (!hot->sets)
        hot->sets = fyi_allocate_zeroed(SET_COUNT, sizeof *hot->sets);
    state had = COUNTING;
    if (hot->sets) {
        tally *entry = tally_of(hot, request->key, request->key_bytes);
        had = entry->state;
        entry->state = had == UNSEEN ? COUNTING : had;
        entry->work += had == COUNTING ? work : 0;
        if (had == COUNTING && entry->work >= device->tuning.hot_work &&
            place_order(device, request))
            entry->state = ORDERED;
    }
    fyi_unlock(&hot->mutex);
    fyi_error_restore(&before);
    return had;
}

int64_t fyi_launch_work(const fy_device *device, bool is_large) {
    return device->tuning.hot_work / (device->tuning.hot_launches * (is_large ? LARGE_IN_JOBS : 1));
}

fy_status fyi_kernel_if_hot(fy_device *device, const fyi_kernel_request *request, int64_t work,
                            fyi_kernel **kernel) {
    *kernel = fyi_kernel_find(device, request);
    if (*kernel)
        return FY_OK;
    state had =
        work / WORTH_A_WAIT >= device->tuning.hot_work ? FAILED : count_work(device, request, work);
    if (had == UNSEEN && !(*kernel = fyi_kernel_find_or_load(device, request)))
        count_work(device, request, work);
    if (had != FAILED)
        return FY_OK;
    *kernel = fyi_kernel_acquire(device, request);
    return *kernel ? FY_OK : fyi_last_failure();
}
