#include "ops/fft/plans.h"

#include "device/recorder.h"

#include <ferry/tensor.h>

#include <stdlib.h>

static uint64_t bytes_of(const fyi_fft_plan *plan) {
    uint64_t bytes = plan->library.held_bytes;
    for (size_t i = 0; i < FYI_COUNT(plan->tables); i++)
        bytes += plan->tables[i] ? (uint64_t)fy_nbytes(plan->tables[i]) : 0;
    return bytes;
}

static void destroy(fyi_setup *setup) {
    fyi_fft_plan *plan = (fyi_fft_plan *)setup;
    if (plan->library.handle)
        fyi_fft_library_of(plan->device)->release(plan->device, plan->library.handle);
    for (size_t i = 0; i < FYI_COUNT(plan->tables); i++)
        fy_free(plan->tables[i]);
    free(plan);
}

void fyi_fft_plan_release(fyi_fft_plan *plan) {
    fyi_setup_release(&plan->setup);
}

fyi_fft_plan *fyi_fft_plan_acquire(fy_device *device, fyi_fft_method method,
                                   const fyi_fft_problem *problem,
                                   fy_status (*make)(fyi_fft_plan *plan)) {
    const fyi_setup_key key = {{'F', method, problem->dtype, problem->outer, problem->length,
                                problem->inner, problem->inverse, problem->is_real}};
    fyi_setup *found = fyi_setup_find(device, &key);
    if (found)
        return (fyi_fft_plan *)found;
    fyi_fft_plan *plan = fyi_allocate(sizeof *plan);
    if (!plan)
        return NULL;
    *plan = (fyi_fft_plan){.device = device, .problem = *problem};
    fyi_setup_begin(&plan->setup, device, &key, destroy);
    fyi_mutex_init(&plan->running);
    /* A plan outlasts a recording, so it is made in earnest. */
    fyi_recorder *recorder = fyi_recorder_swap(NULL);
    fy_scope scope = fy_scope_begin();
    fy_status status = make(plan);
    fy_scope_end(scope, NULL);
    fyi_recorder_swap(recorder);
    if (status == FY_OK)
        return (fyi_fft_plan *)fyi_setup_keep(&plan->setup, bytes_of(plan));
    destroy(&plan->setup);
    return NULL;
}
