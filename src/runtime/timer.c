/* A timer is two fences, or two readings of the host's clock on a device without a queue. */
#include "device/device.h"
#include "device/queue.h"
#include "tensor/eval_all.h"
#include "tensor/object.h"

#include <ferry/trace.h>

#include <stdlib.h>

typedef struct point {
    fyi_mark mark;
    uint64_t host_time;
} point;

typedef struct interval {
    fy_device *device;
    uint64_t tensors_before;
    point start;
    point end;
    bool stopped;
    bool is_running; /* and so wants the device to keep time */
} interval;

static fy_status set_running(interval *timer, bool running) {
    fy_device *device = timer->device;
    if (running != timer->is_running && device->backend->keep_time &&
        !fyi_device_is_inherited(device))
        FYI_TRY(device->backend->keep_time(device, running));
    timer->is_running = running;
    return FY_OK;
}

static fy_status mark(interval *timer, point *place) {
    fy_device *device = timer->device;
    FYI_TRY(fyi_device_ready(device));
    FYI_TRY(device->catch_up(device));
    FYI_TRY(set_running(timer, true));
    *place = (point){.host_time = fyi_nanoseconds()};
    return device->backend->fence ? fyi_queue_mark(device, &place->mark) : FY_OK;
}

static void forget(fy_device *device, const point *place) {
    if (place->mark.fence && !fyi_device_is_inherited(device))
        device->backend->fence_release(device, place->mark.fence);
}

static void destroy(void *object) {
    interval *timer = object;
    set_running(timer, false);
    forget(timer->device, &timer->start);
    forget(timer->device, &timer->end);
    timer->device->timer_count--;
    free(timer);
}

static const fyi_object_type timer_type = {"a timer", destroy};

fy_timer *fy_timer_start(fy_device *device) {
    if (!fyi_present("timer_start", device))
        return NULL;
    interval *timer = fyi_allocate_zeroed(1, sizeof *timer);
    if (!timer)
        return NULL;
    timer->device = device;
    device->timer_count++;
    if (mark(timer, &timer->start) != FY_OK) {
        destroy(timer);
        return NULL;
    }
    timer->tensors_before = fyi_eval_mark(device);
    return fyi_object_handle(&timer_type, timer);
}

fy_status fy_timer_stop(fy_timer *handle) {
    interval *timer = fyi_object_of("timer_stop", &timer_type, handle);
    if (!timer)
        return fyi_last_failure();
    point end;
    FYI_TRY(mark(timer, &end));
    forget(timer->device, &timer->end);
    timer->end = end;
    timer->stopped = true;
    return set_running(timer, false);
}

fy_status fy_timer_finish(fy_timer *handle) {
    const interval *timer = fyi_object_of("timer_finish", &timer_type, handle);
    if (!timer)
        return fyi_last_failure();
    FYI_TRY(fyi_eval_since(timer->device, timer->tensors_before));
    return fy_timer_stop(handle);
}

/* Waits for the later point. */
static fy_status measure(fy_device *device, const char *operation, const point *earlier,
                         const point *later, double *seconds) {
    if (!seconds)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the place for the result is NULL", operation);
    FYI_TRY(fyi_device_ready(device));
    if (!device->backend->fence) {
        *seconds = (double)(later->host_time - earlier->host_time) * 1e-9;
        return FY_OK;
    }
    FYI_TRY(fyi_queue_await(device, operation, later->mark));
    return device->backend->fence_seconds(device, earlier->mark.fence, later->mark.fence, seconds);
}

fy_status fy_timer_seconds(fy_timer *handle, double *seconds) {
    const interval *timer = fyi_object_of("timer_seconds", &timer_type, handle);
    if (!timer)
        return fyi_last_failure();
    if (seconds && !timer->stopped)
        FYI_TRY(fy_timer_stop(handle));
    return measure(timer->device, "timer_seconds", &timer->start, &timer->end, seconds);
}

static const interval *stopped_timer(const char *operation, fy_timer *handle) {
    const interval *timer = fyi_object_of(operation, &timer_type, handle);
    if (timer && !timer->stopped) {
        fyi_set_error(FY_ERR_ARGUMENT, "%s: the timer has not been stopped", operation);
        return NULL;
    }
    return timer;
}

fy_status fy_timer_between(fy_timer *first, fy_timer *second, double *seconds) {
    const interval *from = stopped_timer("timer_between", first);
    const interval *to = from ? stopped_timer("timer_between", second) : NULL;
    if (!to)
        return fyi_last_failure();
    if (from->device != to->device)
        return fyi_fail(FY_ERR_DEVICE, "timer_between: the timers are on %s and %s",
                        from->device->name, to->device->name);
    if (from->end.host_time <= to->end.host_time)
        return measure(to->device, "timer_between", &from->end, &to->end, seconds);
    FYI_TRY(measure(to->device, "timer_between", &to->end, &from->end, seconds));
    *seconds = -*seconds;
    return FY_OK;
}

fy_status fy_timer_poll(fy_timer *handle, bool *passed) {
    const interval *timer = stopped_timer("timer_poll", handle);
    if (!timer)
        return fyi_last_failure();
    if (!passed)
        return fyi_fail(FY_ERR_ARGUMENT, "timer_poll: the place for the result is NULL");
    fy_device *device = timer->device;
    FYI_TRY(fyi_device_ready(device));
    *passed = !device->backend->fence;
    return *passed ? FY_OK : fyi_queue_poll(device, timer->end.mark, passed);
}

void fy_timer_free(fy_timer *timer) {
    fyi_object_free("timer_free", &timer_type, timer);
}
