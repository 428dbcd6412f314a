/* A thread for each device. */
#include "parallel/parallel.h"

#include "device/interrupt.h"

#include <fenv.h>
#include <stdlib.h>

#define MILLISECONDS_BETWEEN_CHECKS 5

typedef struct team {
    fyi_mutex mutex;
    fy_device *const *devices;
    fy_parallel_task task;
    void *context;
    fenv_t environment;  /* the caller's, which not every system passes to a new thread */
    bool complete;       /* every thread has started, so tasks may wait for each other */
    size_t failed_index; /* the lowest so far; SIZE_MAX for none */
    fyi_error failure;
    size_t running;
    fyi_condition ended;
    bool interruptible;      /* the caller has an interrupt check */
    atomic_bool interrupted; /* and it has said to stop */
} team;

typedef struct member {
    team *team; /* NULL unless its thread has started */
    size_t index;
    fyi_thread thread;
} member;

fy_status fyi_devices_check(const char *operation, size_t count, fy_device *const *devices) {
    if (count == 0 || !devices)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the list of devices is %s", operation,
                        count == 0 ? "empty" : "NULL");
    for (size_t i = 0; i < count; i++)
        if (!fyi_present(operation, devices[i]))
            return fyi_last_failure();
    for (size_t i = 0; i < count; i++)
        FYI_TRY(fyi_device_ready(devices[i]));
    return FY_OK;
}

static bool is_interrupted(void *context) {
    team *t = context;
    return t->interrupted;
}

static fy_status perform(team *t, size_t index) {
    fesetenv(&t->environment);
    if (t->interruptible)
        fy_set_interrupt_check(is_interrupted, t);
    FYI_TRY(fy_device_set_current(t->devices[index]));
    fy_status status = t->task(index, t->context);
    /* The thread ends here, and with it any scope that the task left open. */
    fyi_finish((fy_scope){.depth = 1}, NULL);
    if (status != FY_OK && fy_error_code() != status)
        fyi_set_error(status, "the function returned %s", fy_status_name(status));
    return status;
}

static void *serve(void *argument) {
    fyi_is_guest = true;
    const member *self = argument;
    team *t = self->team;
    /* The caller holds the lock until it knows whether the team is complete. */
    fyi_lock(&t->mutex);
    bool complete = t->complete;
    fyi_unlock(&t->mutex);
    fy_status status = complete ? perform(t, self->index) : FY_OK;
    fyi_lock(&t->mutex);
    if (status != FY_OK && self->index < t->failed_index) {
        t->failed_index = self->index;
        fyi_error_save(&t->failure);
    }
    if (--t->running == 0)
        fyi_wake_all(&t->ended);
    fyi_unlock(&t->mutex);
    return NULL;
}

/* Asks the caller's interrupt check on behalf of the threads, for as long as any runs. */
static fy_status watch(const char *operation, team *t) {
    for (bool running = t->interruptible; running;) {
        fyi_lock(&t->mutex);
        if (t->running > 0)
            fyi_wait_briefly(&t->ended, &t->mutex, MILLISECONDS_BETWEEN_CHECKS);
        running = t->running > 0;
        fyi_unlock(&t->mutex);
        if (running && fyi_interrupt_ask(operation) != FY_OK) {
            t->interrupted = true;
            return FY_ERR_INTERRUPTED;
        }
    }
    return FY_OK;
}

fy_status fyi_run_on_each(const char *operation, size_t count, fy_device *const *devices,
                          fy_parallel_task task, void *context) {
    member *members = fyi_allocate_zeroed(count, sizeof *members);
    if (!members)
        return FY_ERR_MEMORY;
    team t = {FYI_MUTEX_INIT, devices, task, context, .complete = true, .failed_index = SIZE_MAX};
    fyi_condition_init(&t.ended);
    t.interruptible = fyi_interrupt_is_set();
    fegetenv(&t.environment);
    fyi_guests_arrive();
    fyi_lock(&t.mutex);
    for (size_t i = 0; i < count && t.complete; i++) {
        if (!devices[i])
            continue;
        members[i] = (member){&t, i};
        t.complete = fyi_thread_start(&members[i].thread, serve, &members[i]);
        if (!t.complete)
            members[i].team = NULL;
        t.running += t.complete;
    }
    fyi_unlock(&t.mutex);
    fy_status watched = watch(operation, &t);
    for (size_t i = 0; i < count; i++)
        if (members[i].team)
            fyi_thread_join(members[i].thread);
    fyi_guests_leave();
    free(members);
    FYI_TRY(watched);
    if (!t.complete)
        return fyi_fail(FY_ERR_MEMORY,
                        "%s: the system would not start a thread for each of %zu devices",
                        operation, count);
    if (t.failed_index == SIZE_MAX)
        return FY_OK;
    return fyi_fail(t.failure.code, "%s: part %zu, on %s: %s", operation, t.failed_index,
                    devices[t.failed_index]->name, t.failure.message);
}

fy_status fy_parallel_run(size_t count, fy_device *const *devices, fy_parallel_task task,
                          void *context) {
    FYI_TRY(fyi_devices_check("parallel_run", count, devices));
    if (!task)
        return fyi_fail(FY_ERR_ARGUMENT, "parallel_run: the task is NULL");
    return fyi_run_on_each("parallel_run", count, devices, task, context);
}
