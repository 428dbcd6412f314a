#include "device/queue.h"

#include "base/float_mode.h"
#include "device/batch.h"
#include "device/flight.h"
#include "device/interrupt.h"
#include "device/pool.h"
#include "device/span.h"
#include "device/watchdog.h"
#include "trace/log.h"

#include <stdlib.h>

/* After this many submissions, the caller waits for those before the last such point. */
#define SUBMISSIONS_PER_FENCE 256
/* A fence cuts a batch short, so this many pieces that share a launch count as one. */
#define PIECES_PER_SUBMISSION 4
/* Work is estimated in units of this many steps. */
#define STEPS_PER_UNIT 1e7
/* So many launches of unknown work are taken to be brief. */
#define FEW_UNKNOWN 16
#define SHORTEST_NAP_NANOSECONDS 20000
#define LONGEST_NAP_NANOSECONDS 5000000

struct fyi_queue {
    atomic_uint_least64_t submitted;
    atomic_uint_least64_t flushed;
    atomic_uint_least64_t completed;
    atomic_uint_least64_t expected;         /* units of work that are about to be submitted */
    atomic_uint_least64_t unthrottled_work; /* those behind the throttle that may be unfinished */
    atomic_uint_least64_t throttled_at;     /* the throttle's position, plus the uncounted */
    atomic_uint_least64_t unknown; /* launches with no estimate since the queue was last empty */
    fyi_mutex mutex;               /* guards the marks; never held while waiting */
    fyi_mark throttle;
    fyi_mark poll;
};

fy_status fyi_queue_open(fy_device *device) {
    device->queue = fyi_allocate_zeroed(1, sizeof *device->queue);
    if (!device->queue)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&device->queue->mutex);
    return FY_OK;
}

void fyi_queue_close(fy_device *device) {
    if (device->queue->throttle.fence)
        device->backend->fence_release(device, device->queue->throttle.fence);
    if (device->queue->poll.fence)
        device->backend->fence_release(device, device->queue->poll.fence);
    free(device->queue);
}

uint64_t fyi_queue_position(fy_device *device) {
    return device->queue->submitted;
}

bool fyi_queue_is_due_a_fence(const fy_device *device) {
    return device->queue->submitted + 1 >= device->queue->throttled_at + SUBMISSIONS_PER_FENCE;
}

static void complete(struct fyi_queue *queue, uint64_t position) {
    fyi_raise(&queue->completed, position);
    if (position == queue->submitted) {
        queue->unthrottled_work = 0;
        queue->unknown = 0;
    }
}

fy_status fyi_queue_launch_batch(fy_device *device) {
    FYI_TRY(fyi_device_ready(device));
    fyi_error before;
    fyi_error_save(&before);
    fy_status status = fyi_batch_launch(device);
    if (status == FY_ERR_MEMORY && fyi_pool_empty(device)) {
        fyi_error_restore(&before);
        status = fyi_queue_finish(device);
    }
    return status == FY_ERR_MEMORY ? fyi_pool_explain_failure(device) : status;
}

fy_status fyi_queue_mark(fy_device *device, fyi_mark *placed) {
    fyi_notice_delay();
    *placed = (fyi_mark){.position = device->queue->submitted};
    FYI_TRY(fyi_queue_launch_batch(device));
    return device->backend->fence(device, &placed->fence);
}

/* Releases the mark's fence once it has been reached, or has failed. */
static fy_status check_mark(fy_device *device, fyi_mark *placed, bool wait) {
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

/* Makes `*swapped` the mark that the next throttling waits for, and gives the one before it. */
static void swap_throttle(struct fyi_queue *queue, fyi_mark *swapped) {
    fyi_lock(&queue->mutex);
    fyi_mark previous = queue->throttle;
    queue->throttle = *swapped;
    queue->throttled_at = swapped->position;
    queue->unthrottled_work = 0;
    fyi_unlock(&queue->mutex);
    *swapped = previous;
}

static fy_status count_submission(fy_device *device, bool shares_launch, const fyi_error *before) {
    struct fyi_queue *queue = device->queue;
    if (!device->backend->fence)
        return FY_OK;
    uint64_t position = ++queue->submitted;
    if (shares_launch && position % PIECES_PER_SUBMISSION == 0)
        queue->throttled_at += PIECES_PER_SUBMISSION - 1;
    if (position < queue->throttled_at + SUBMISSIONS_PER_FENCE)
        return FY_OK;
    /* The work is queued and will have its effect, so the call must not fail for either of these.
     */
    if (fyi_queue_launch_batch(device) != FY_OK) {
        fyi_error_restore(before);
        return FY_OK;
    }
    fyi_mark point;
    if (fyi_queue_mark(device, &point) != FY_OK) {
        fyi_error_restore(before);
        queue->throttled_at = queue->submitted;
        return fyi_queue_finish(device);
    }
    swap_throttle(queue, &point);
    return point.fence ? check_mark(device, &point, true) : FY_OK;
}

fy_status fyi_queue_flush(fy_device *device) {
    struct fyi_queue *queue = device->queue;
    uint64_t position = queue->submitted;
    if (queue->flushed == position || queue->completed >= position)
        return FY_OK;
    FYI_TRY(fyi_queue_launch_batch(device));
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
        fyi_queue_mark(device, &queue->poll) == FY_OK)
        check_mark(device, &queue->poll, false);
    fyi_unlock(&queue->mutex);
    return queue->completed >= position;
}

void fyi_queue_expect(fy_device *device, double steps) {
    if (steps >= STEPS_PER_UNIT && device->backend->fence)
        device->queue->expected += (uint64_t)(steps / STEPS_PER_UNIT);
}

static uint64_t work_per_fence(const fy_device *device) {
    return (uint64_t)((double)device->tuning.fence_steps / STEPS_PER_UNIT);
}

/* Whether the last launch may take seconds. */
static bool is_behind_long_work(const fy_device *device) {
    return device->queue->unthrottled_work >= 4 * work_per_fence(device);
}

/* A driver's own wait cannot be cut short, so this one asks after the fence between naps, each of
 * which is a share of the time so far. */
static fy_status await_fence(fy_device *device, const char *operation, void *fence, int share) {
    uint64_t start = fyi_nanoseconds();
    for (;;) {
        bool reached = false;
        FYI_TRY(device->backend->fence_reached(device, fence, !fyi_interrupt_is_set(), &reached));
        if (reached)
            return FY_OK;
        FYI_TRY(fyi_interrupt_ask(operation));
        int64_t nap = (int64_t)(fyi_nanoseconds() - start) / share;
        fyi_thread_sleep(
            (uint64_t)fyi_min(nap + SHORTEST_NAP_NANOSECONDS, LONGEST_NAP_NANOSECONDS));
    }
}

fy_status fyi_queue_await(fy_device *device, const char *operation, fyi_mark placed) {
    FYI_TRY(await_fence(device, operation, placed.fence, 4));
    complete(device->queue, placed.position);
    return FY_OK;
}

fy_status fyi_queue_poll(fy_device *device, fyi_mark placed, bool *reached) {
    FYI_TRY(device->backend->fence_reached(device, placed.fence, false, reached));
    if (*reached)
        complete(device->queue, placed.position);
    return FY_OK;
}

/* Releases the mark's fence. Waking late costs nothing if the device has more work behind it. */
static fy_status await_mark(fy_device *device, const char *operation, fyi_mark placed) {
    bool is_last = placed.position == device->queue->submitted;
    fy_status status = await_fence(device, operation, placed.fence, is_last ? 32 : 2);
    if (status == FY_OK)
        complete(device->queue, placed.position);
    device->backend->fence_release(device, placed.fence);
    return status;
}

/* Waits for the queue if that may take long and the thread may be interrupted. A wait that is known
 * to be short is left to the driver, as waking often slows a device that shares the processors. */
static fy_status await_interruptibly(fy_device *device, const char *operation) {
    if (!device->backend->fence || !fyi_interrupt_is_set() ||
        (device->queue->unknown <= FEW_UNKNOWN && !is_behind_long_work(device)))
        return FY_OK;
    FYI_TRY(fyi_device_ready(device));
    fyi_mark end;
    FYI_TRY(fyi_queue_mark(device, &end));
    return await_mark(device, operation, end);
}

fy_status fyi_queue_make_room(fy_device *device, const char *operation) {
    struct fyi_queue *queue = device->queue;
    if (!device->backend->fence || !fyi_interrupt_is_set())
        return FY_OK;
    if (queue->unthrottled_work < work_per_fence(device) && !fyi_queue_is_due_a_fence(device))
        return FY_OK;
    /* Behind a launch that takes seconds, the device loses nothing by falling idle. */
    if (is_behind_long_work(device))
        return await_interruptibly(device, operation);
    fyi_mark point;
    FYI_TRY(fyi_queue_mark(device, &point));
    swap_throttle(queue, &point);
    return point.fence ? await_mark(device, operation, point) : FY_OK;
}

/* Where a call may be stopped: nothing of the next piece of work has happened yet. */
static fy_status admit(fy_device *device, const fyi_command *command) {
    struct fyi_queue *queue = device->queue;
    uint64_t units = queue->expected > 0 ? atomic_exchange(&queue->expected, 0) : 0;
    FYI_TRY(fyi_interrupt_ask(command->label));
    FYI_TRY(fyi_queue_make_room(device, command->label));
    if (units > 0 || (command->is_unbounded && device->backend->fence))
        fyi_flights_expect_long_work(device);
    if (units > 0)
        queue->unthrottled_work += units;
    return FY_OK;
}

fy_status fy_synchronize(fy_device *device) {
    if (!fyi_present("synchronize", device))
        return fyi_last_failure();
    FYI_TRY(device->catch_up(device));
    if (device->opened) {
        FYI_TRY(fyi_queue_launch_batch(device));
        FYI_TRY(await_interruptibly(device, "synchronize"));
    }
    FYI_TRY(fyi_queue_finish(device));
    FYI_TRY(fyi_flights_await(device, "synchronize", NULL, 0));
    return fyi_regions_hand_back(device);
}

fy_status fy_device_poll(fy_device *device, bool *idle) {
    if (!fyi_present("device_poll", device))
        return fyi_last_failure();
    if (!idle)
        return fyi_fail(FY_ERR_ARGUMENT, "device_poll: the place for the result is NULL");
    FYI_TRY(device->catch_up(device));
    *idle = true;
    if (!device->opened)
        return FY_OK;
    FYI_TRY(fyi_queue_launch_batch(device));
    *idle = fyi_queue_reached(device, fyi_queue_position(device)) && fyi_flights_poll(device);
    return fyi_device_ready(device);
}

/* The work before a batch that fails is waited for all the same, as its memory may be about to go.
 * That may also free the memory that the batch lacks. */
static fy_status launch_batch_or_wait(fy_device *device) {
    fyi_error before;
    fyi_error_save(&before);
    fy_status status = fyi_batch_launch(device);
    if (status == FY_OK)
        return FY_OK;
    FYI_TRY(device->backend->synchronize(device));
    if (status != FY_ERR_MEMORY)
        return status;
    fyi_error_restore(&before);
    return fyi_batch_launch(device);
}

fy_status fyi_queue_finish(fy_device *device) {
    if (!device->opened || !device->backend->synchronize)
        return FY_OK;
    FYI_TRY(fyi_device_ready(device));
    uint64_t position = device->queue->submitted;
    uint64_t epoch = fyi_epoch_end(device);
    fyi_notice_delay();
    FYI_TRY(launch_batch_or_wait(device));
    FYI_TRY(device->backend->synchronize(device));
    fyi_epoch_finish(device, epoch);
    complete(device->queue, position);
    fyi_timeline_collect(device);
    return FY_OK;
}

static size_t bytes_moved(const fyi_command *command) {
    if (command->kind == FYI_COMMAND_FETCH)
        return ((const fyi_fetch *)command->launch.arguments)->bytes;
    return fyi_command_is_transfer(command) ? command->launch.argument_bytes : 0;
}

static void count(fy_device *device, const fyi_command *command) {
    if (command->kind == FYI_COMMAND_FETCH)
        fyi_count_download(((const fyi_fetch *)command->launch.arguments)->peer,
                           bytes_moved(command));
    if (command->kind == FYI_COMMAND_DOWNLOAD)
        fyi_count_download(device, bytes_moved(command));
    else if (fyi_command_is_transfer(command))
        fyi_count_upload(device, bytes_moved(command));
    else if (!command->shares_launch && ++device->counters.launches % FYI_LAUNCHES_PER_BATCH == 0)
        fyi_watchdog_note(device, (double)device->tuning.launch_steps);
}

/* A sequence names no memory, as a replay sees to all of its own. */
static fy_status start_on(fy_device *device, fyi_command *command) {
    size_t count = command->launch.memory_count;
    fyi_resource *const *memories = command->owners;
    fyi_resource *const unknown = NULL;
    if ((count == 0 || !memories) && command->kind != FYI_COMMAND_SEQUENCE) {
        count = 1;
        memories = &unknown;
    }
    FYI_TRY(fyi_use_begin(device, count, memories));
    fy_status status = fyi_command_start(device, command);
    fyi_use_end(device, count, memories);
    return status;
}

/* Keeps a command in order with the copies beside the queue. */
static fy_status start(fy_device *device, fyi_command *command) {
    if (!device->backend->host_access)
        return fyi_command_start(device, command);
    if (command->kind != FYI_COMMAND_FETCH)
        return start_on(device, command);
    const fyi_fetch *fetch = command->launch.arguments;
    FYI_TRY(fyi_use_begin(fetch->peer, 1, &fetch->from.owner));
    fy_status status = start_on(device, command);
    fyi_use_end(fetch->peer, 1, &fetch->from.owner);
    return status;
}

/* Some drivers find that memory is short only when it is first used. */
static fy_status attempt(fy_device *device, fyi_command *command) {
    bool is_transfer = fyi_command_is_transfer(command);
    fyi_span span = fyi_span_begin(device, is_transfer ? FYI_TRANSFERRING : FYI_LAUNCHING);
    fyi_error before;
    fyi_error_save(&before);
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fyi_command_rewind(command);
    /* Whoever watches sees each piece under its own name. */
    command->runs_alone |= span.device != NULL;
    fy_status status = start(device, command);
    if (status == FY_ERR_MEMORY && fyi_pool_empty(device) && fyi_queue_finish(device) == FY_OK) {
        fyi_log(FY_LOG_WARNING, "%s: out of memory; trying %s again with the cached blocks freed",
                device->name, command->label);
        fyi_error_restore(&before);
        status = start(device, command);
    }
    fyi_float_mode_leave(&mode);
    if (span.device)
        fyi_span_end(&span, status == FY_OK ? command->label : NULL, bytes_moved(command));
    if (status != FY_OK)
        return status == FY_ERR_MEMORY ? fyi_pool_explain_failure(device) : status;
    FYI_TRY(count_submission(device, command->shares_launch, &before));
    count(device, command);
    return FY_OK;
}

/* A download returns once all the work before it is done. */
static fy_status download(fy_device *device, fyi_command *command) {
    FYI_TRY(await_interruptibly(device, command->label));
    uint64_t position = device->queue->submitted;
    FYI_TRY(admit(device, command));
    uint64_t epoch = fyi_epoch_end(device);
    FYI_TRY(attempt(device, command));
    fyi_epoch_finish(device, epoch);
    complete(device->queue, position);
    device->queue->unthrottled_work = 0;
    device->queue->unknown = 0;
    fyi_timeline_collect(device);
    fyi_flights_poll(device);
    return FY_OK;
}

fy_status fyi_queue_submit(fy_device *device, fyi_command *command) {
    FYI_TRY(fyi_device_ready(device));
    fyi_recorder *recorder = fyi_recorder_on(device);
    if (recorder)
        return fyi_recorder_add(recorder, command);
    if (!command->is_brief)
        fyi_notice_delay();
    if (command->kind == FYI_COMMAND_DOWNLOAD)
        return download(device, command);
    fyi_queue_expect(device, command->steps);
    if (command->is_unbounded && device->backend->fence)
        device->queue->unknown++;
    FYI_TRY(admit(device, command));
    return attempt(device, command);
}
