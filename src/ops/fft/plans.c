#include "ops/fft/plans.h"

#include "device/pool.h"

#include <ferry/tensor.h>

#include <stdlib.h>

#define MOST_BYTES ((uint64_t)256 << 20)

/* Guards the list and the counts of users. No other lock is taken under it. */
static fyi_mutex mutex = FYI_MUTEX_INIT;
static fyi_fft_plan *newest;

static void lock(void) {
    fyi_lock(&mutex);
}

static void unlock(void) {
    fyi_unlock(&mutex);
}

static void watch_forks(void) {
    fyi_at_fork(lock, unlock, unlock);
}

static void enter(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, watch_forks);
    lock();
}

uint64_t fyi_fft_plan_budget(const fy_device *device) {
    uint64_t share = fyi_pool_budget(device) / 16;
    return share < MOST_BYTES ? share : MOST_BYTES;
}

static uint64_t bytes_of(const fyi_fft_plan *plan) {
    uint64_t bytes = plan->library.held_bytes;
    for (size_t i = 0; i < FYI_COUNT(plan->tables); i++)
        bytes += plan->tables[i] ? (uint64_t)fy_nbytes(plan->tables[i]) : 0;
    return bytes;
}

void fyi_fft_plan_release(fyi_fft_plan *plan) {
    lock();
    bool unused = --plan->users == 0;
    unlock();
    if (!unused)
        return;
    if (plan->library.handle)
        plan->device->backend->fft->release(plan->device, plan->library.handle);
    for (size_t i = 0; i < FYI_COUNT(plan->tables); i++)
        fy_free(plan->tables[i]);
    free(plan);
}

/* Keeps the device's newest plans that fit both bounds. */
static void trim(fy_device *device, int count, uint64_t bytes) {
    fyi_fft_plan *dropped = NULL;
    enter();
    for (fyi_fft_plan **link = &newest; *link;) {
        fyi_fft_plan *plan = *link;
        if (plan->device != device) {
            link = &plan->older;
        } else if (count > 0 && bytes_of(plan) <= bytes) {
            count--;
            bytes -= bytes_of(plan);
            link = &plan->older;
        } else {
            *link = plan->older;
            plan->older = dropped;
            dropped = plan;
        }
    }
    unlock();
    while (dropped) {
        fyi_fft_plan *plan = dropped;
        dropped = plan->older;
        fyi_fft_plan_release(plan);
    }
}

void fyi_fft_plans_clear(fy_device *device) {
    if (!fyi_device_is_inherited(device))
        trim(device, 0, 0);
}

static bool is_same(const fyi_fft_problem *a, const fyi_fft_problem *b) {
    return a->dtype == b->dtype && a->outer == b->outer && a->length == b->length &&
           a->inner == b->inner && a->inverse == b->inverse;
}

/* Makes the cached plan, or else `fresh`, the newest, and gives it one more user. */
static fyi_fft_plan *use(const fy_device *device, fyi_fft_method method,
                         const fyi_fft_problem *problem, fyi_fft_plan *fresh) {
    enter();
    fyi_fft_plan **link = &newest;
    while (*link && !((*link)->device == device && (*link)->method == method &&
                      is_same(&(*link)->problem, problem)))
        link = &(*link)->older;
    fyi_fft_plan *plan = *link ? *link : fresh;
    if (*link)
        *link = plan->older;
    if (plan) {
        plan->older = newest;
        newest = plan;
        plan->users++;
    }
    unlock();
    return plan;
}

fyi_fft_plan *fyi_fft_plan_acquire(fy_device *device, fyi_fft_method method,
                                   const fyi_fft_problem *problem,
                                   fy_status (*make)(fyi_fft_plan *plan)) {
    fyi_fft_plan *plan = use(device, method, problem, NULL);
    if (plan)
        return plan;
    fyi_fft_plan *fresh = fyi_allocate(sizeof *fresh);
    if (!fresh)
        return NULL;
    *fresh = (fyi_fft_plan){device, method, *problem, .users = 1};
    fyi_mutex_init(&fresh->running);
    fy_scope scope = fy_scope_begin();
    if (make(fresh) == FY_OK)
        plan = use(device, method, problem, fresh);
    fy_scope_end(scope, NULL);
    /* Another thread may have made the same plan meanwhile. */
    if (plan != fresh)
        fyi_fft_plan_release(fresh);
    trim(device, FYI_FFT_MOST_PLANS, fyi_fft_plan_budget(device));
    return plan;
}
