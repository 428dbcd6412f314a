#include "device/queue.h"

#include "device/interrupt.h"
#include "device/watchdog.h"
#include "memory/pool.h"
#include "platform/float_mode.h"
#include "trace/log.h"
#include "trace/trace.h"

#include <stdlib.h>

/* After this many submissions, the caller waits for those before the last such point. */
#define SUBMISSIONS_PER_FENCE 256
/* Work is estimated in units of this many steps. */
#define STEPS_PER_UNIT 1e7
/* A wait for no more submissions than this, and little work, is left to the driver. */
#define FEW_SUBMISSIONS 16
#define SPINNING_NANOSECONDS 200000
#define LONGEST_NAP_NANOSECONDS 5000000
#define STAGING_BYTES ((size_t)16 << 20)

typedef struct mark {
    void *fence;
    uint64_t position;
} mark;

struct fyi_queue {
    atomic_uint_least64_t submitted;
    atomic_uint_least64_t flushed;
    atomic_uint_least64_t completed;
    atomic_uint_least64_t expected; /* units of work that are about to be submitted */
    atomic_uint_least64_t backlog;  /* those submitted since the queue was last seen empty */
    fyi_mutex mutex;                /* guards the marks; never held while waiting */
    mark throttle;
    mark poll;
};

struct fyi_queue *fyi_queue_new(void) {
    struct fyi_queue *queue = fyi_allocate_zeroed(1, sizeof *queue);
    if (queue)
        fyi_mutex_init(&queue->mutex);
    return queue;
}

void fyi_queue_release_fences(fy_device *device) {
    if (device->queue->throttle.fence)
        device->backend->fence_release(device, device->queue->throttle.fence);
    if (device->queue->poll.fence)
        device->backend->fence_release(device, device->queue->poll.fence);
}

uint64_t fyi_queue_position(fy_device *device) {
    return device->queue->submitted;
}

static void complete(struct fyi_queue *queue, uint64_t position) {
    uint_least64_t known = queue->completed;
    while (known < position && !atomic_compare_exchange_weak(&queue->completed, &known, position))
        continue;
    if (position == queue->submitted)
        queue->backlog = 0;
}

static fy_status place_mark(fy_device *device, mark *placed) {
    *placed = (mark){.position = device->queue->submitted};
    return device->backend->fence(device, &placed->fence);
}

/* Releases the mark's fence once it has been reached, or has failed. */
static fy_status check_mark(fy_device *device, mark *placed, bool wait) {
    bool reached = false;
    fy_status status = device->backend->fence_reached(device, placed->fence, wait, &reached);
    if (status == FY_OK && reached)
        complete(device->queue, placed->position);
    if (status != FY_OK || reached) {
        device->backend->fence_release(device, placed->fence);
        placed->fence = NULL;
    }
    return status;
}

static fy_status count_submission(fy_device *device, const fyi_error *before) {
    struct fyi_queue *queue = device->queue;
    if (!device->backend->fence || ++queue->submitted % SUBMISSIONS_PER_FENCE != 0)
        return FY_OK;
    mark fresh;
    if (place_mark(device, &fresh) != FY_OK) {
        /* The work is queued and will have its effect, so the call must not fail for this. */
        fyi_error_restore(before);
        return fyi_queue_finish(device);
    }
    fyi_lock(&queue->mutex);
    mark previous = queue->throttle;
    queue->throttle = fresh;
    fyi_unlock(&queue->mutex);
    return previous.fence ? check_mark(device, &previous, true) : FY_OK;
}

fy_status fyi_queue_flush(fy_device *device) {
    struct fyi_queue *queue = device->queue;
    uint64_t position = queue->submitted;
    if (queue->flushed == position || queue->completed >= position)
        return FY_OK;
    FYI_TRY(fyi_device_ready(device));
    FYI_TRY(device->backend->flush(device));
    queue->flushed = position;
    return FY_OK;
}

bool fyi_queue_reached(fy_device *device, uint64_t position) {
    struct fyi_queue *queue = device->queue;
    if (queue->completed >= position)
        return true;
    if (fyi_device_ready(device) != FY_OK)
        return false;
    fyi_lock(&queue->mutex);
    if (queue->poll.fence)
        check_mark(device, &queue->poll, false);
    if (!queue->poll.fence && queue->completed < position &&
        place_mark(device, &queue->poll) == FY_OK)
        check_mark(device, &queue->poll, false);
    fyi_unlock(&queue->mutex);
    return queue->completed >= position;
}

void fyi_queue_expect(fy_device *device, double steps) {
    if (steps >= STEPS_PER_UNIT && device->backend->fence)
        device->queue->expected += (uint64_t)(steps / STEPS_PER_UNIT);
}

/* The units of work that take the device up to about a second. */
static uint64_t most_backlog(const fy_device *device) {
    if (!device->identity.is_gpu)
        return 1000 * (uint64_t)device->capabilities.compute_units;
    return device->identity.is_integrated ? 100000 : 1000000;
}

/* A driver's own wait cannot be cut short, so a long one is spent asking after the fence. The naps
 * are a small share of the time so far, which bounds what they add to it. */
fy_status fyi_queue_await(fy_device *device, const char *operation, void *fence) {
    uint64_t start = fyi_nanoseconds();
    for (;;) {
        bool reached = false;
        FYI_TRY(device->backend->fence_reached(device, fence, !fyi_interrupt_is_set(), &reached));
        if (reached)
            return FY_OK;
        FYI_TRY(fyi_interrupt_ask(operation));
        uint64_t waited = fyi_nanoseconds() - start;
        if (waited < SPINNING_NANOSECONDS)
            fyi_thread_yield();
        else
            fyi_thread_sleep((uint64_t)fyi_min((int64_t)waited / 64, LONGEST_NAP_NANOSECONDS));
    }
}

/* Releases the mark's fence. */
static fy_status await_mark(fy_device *device, const char *operation, mark placed) {
    fy_status status = fyi_queue_await(device, operation, placed.fence);
    if (status == FY_OK)
        complete(device->queue, placed.position);
    device->backend->fence_release(device, placed.fence);
    return status;
}

/* Waits for the queue if that may take long and the thread may be interrupted. */
static fy_status await_interruptibly(fy_device *device, const char *operation) {
    struct fyi_queue *queue = device->queue;
    if (!device->backend->fence || !fyi_interrupt_is_set() ||
        (queue->submitted - queue->completed <= FEW_SUBMISSIONS &&
         queue->backlog < most_backlog(device) / 16))
        return FY_OK;
    FYI_TRY(fyi_device_ready(device));
    mark end;
    FYI_TRY(place_mark(device, &end));
    return await_mark(device, operation, end);
}

/* Takes over the wait that would follow the next submission, when it is too late to stop. */
static fy_status await_throttle(fy_device *device, const char *operation) {
    struct fyi_queue *queue = device->queue;
    fyi_lock(&queue->mutex);
    mark previous = queue->throttle;
    queue->throttle.fence = NULL;
    fyi_unlock(&queue->mutex);
    return previous.fence ? await_mark(device, operation, previous) : FY_OK;
}

/* Where a call may be stopped: nothing of the next piece of work has happened yet. */
static fy_status admit(fy_device *device, const char *label) {
    struct fyi_queue *queue = device->queue;
    uint64_t units = queue->expected > 0 ? atomic_exchange(&queue->expected, 0) : 0;
    FYI_TRY(fyi_interrupt_ask(label));
    if (queue->backlog > 0 && queue->backlog >= most_backlog(device))
        FYI_TRY(await_interruptibly(device, label));
    if ((queue->submitted + 1) % SUBMISSIONS_PER_FENCE == 0 && fyi_interrupt_is_set())
        FYI_TRY(await_throttle(device, label));
    if (units > 0)
        queue->backlog += units;
    return FY_OK;
}

fy_status fy_synchronize(fy_device *device) {
    if (!fyi_present("synchronize", device))
        return fyi_last_failure();
    if (device->opened)
        FYI_TRY(await_interruptibly(device, "synchronize"));
    return fyi_queue_finish(device);
}

fy_status fyi_queue_finish(fy_device *device) {
    if (!device->opened || !device->backend->synchronize)
        return FY_OK;
    FYI_TRY(fyi_device_ready(device));
    uint64_t position = device->queue->submitted;
    FYI_TRY(device->backend->synchronize(device));
    complete(device->queue, position);
    fyi_trace_collect(device);
    return FY_OK;
}

/* `bytes` is 0 for a launch. Some drivers find that memory is short only when it is first used. */
static fy_status attempt(fy_device *device, const char *label, size_t bytes,
                         fy_status (*start)(void *context), void *context) {
    FYI_TRY(fyi_device_ready(device));
    FYI_TRY(admit(device, label));
    fyi_error before;
    fyi_error_save(&before);
    fyi_span span = fyi_span_begin(device, bytes > 0 ? FYI_TRANSFERRING : FYI_LAUNCHING);
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fy_status status = start(context);
    if (status == FY_ERR_MEMORY && fyi_pool_empty(device) && fyi_queue_finish(device) == FY_OK) {
        fyi_log(FY_LOG_WARNING, "%s: out of memory; trying %s again with the cached blocks freed",
                device->name, label);
        fyi_error_restore(&before);
        status = start(context);
    }
    fyi_float_mode_leave(&mode);
    fyi_span_end(&span, status == FY_OK ? label : NULL, bytes);
    if (status == FY_ERR_MEMORY)
        return fyi_pool_explain_failure(device);
    return status == FY_OK ? count_submission(device, &before) : status;
}

fy_status fyi_queue_submit(fy_device *device, const char *label, fy_status (*start)(void *context),
                           void *context) {
    FYI_TRY(attempt(device, label, 0, start, context));
    if (++device->counters.launches % FYI_LAUNCHES_PER_BATCH == 0)
        fyi_watchdog_note(device, device->capabilities.launch_steps);
    return FY_OK;
}

typedef struct transfer {
    fy_device *device;
    fyi_address address;
    size_t bytes;
    const void *source;
    void *destination;
    fy_device *peer;
    fyi_address peer_address;
} transfer;

static fy_status start_transfer(void *context) {
    const transfer *t = context;
    const fyi_backend *backend = t->device->backend;
    if (t->peer)
        return backend->copy_from_peer(t->device, t->address, t->peer, t->peer_address, t->bytes);
    if (t->source)
        return backend->write(t->device, t->address, t->source, t->bytes);
    return backend->read(t->device, t->address, t->destination, t->bytes);
}

static void count_upload(fy_device *device, size_t bytes) {
    device->counters.uploads++;
    device->counters.uploaded_bytes += bytes;
}

static void count_download(fy_device *device, size_t bytes) {
    device->counters.downloads++;
    device->counters.downloaded_bytes += bytes;
}

fy_status fyi_queue_write(fy_device *device, fyi_address to, const void *data, size_t bytes) {
    if (bytes == 0)
        return FY_OK;
    FYI_TRY(attempt(device, "upload", bytes, start_transfer,
                    &(transfer){device, to, bytes, .source = data}));
    count_upload(device, bytes);
    return FY_OK;
}

fy_status fyi_queue_read(fy_device *device, fyi_address from, void *data, size_t bytes) {
    if (bytes == 0)
        return FY_OK;
    FYI_TRY(await_interruptibly(device, "download"));
    uint64_t position = device->queue->submitted;
    FYI_TRY(attempt(device, "download", bytes, start_transfer,
                    &(transfer){device, from, bytes, .destination = data}));
    complete(device->queue, position);
    device->queue->backlog = 0;
    count_download(device, bytes);
    fyi_trace_collect(device);
    return FY_OK;
}

static fy_status move_through_host(fy_device *device, fyi_address to, fy_device *source,
                                   fyi_address from, size_t bytes) {
    void *staging = fyi_allocate(bytes < STAGING_BYTES ? bytes : STAGING_BYTES);
    fy_status status = staging ? FY_OK : FY_ERR_MEMORY;
    while (status == FY_OK && bytes > 0) {
        size_t piece = bytes < STAGING_BYTES ? bytes : STAGING_BYTES;
        status = fyi_queue_read(source, from, staging, piece);
        if (status == FY_OK)
            status = fyi_queue_write(device, to, staging, piece);
        from.offset += piece;
        to.offset += piece;
        bytes -= piece;
    }
    free(staging);
    return status;
}

fy_status fyi_queue_move(fy_device *device, fyi_address to, fy_device *source, fyi_address from,
                         size_t bytes) {
    if (bytes == 0)
        return FY_OK;
    if (source->capabilities.host_memory) {
        FYI_TRY(fyi_queue_write(device, to, (char *)from.memory + from.offset, bytes));
        count_download(source, bytes);
    } else if (device->capabilities.host_memory) {
        FYI_TRY(fyi_queue_read(source, from, (char *)to.memory + to.offset, bytes));
        count_upload(device, bytes);
    } else if (source->backend == device->backend && device->backend->copy_from_peer) {
        transfer copy = {device, to, bytes, .peer = source, .peer_address = from};
        FYI_TRY(attempt(device, "peer_copy", bytes, start_transfer, &copy));
        count_download(source, bytes);
        count_upload(device, bytes);
    } else {
        return move_through_host(device, to, source, from, bytes);
    }
    return FY_OK;
}
