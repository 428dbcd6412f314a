#include "codegen/recent.h"

#include <stdlib.h>
#include <string.h>

#define MOST_JOBS 16

/* The jobs' memories may have been freed, and are only compared. */
struct fyi_recent {
    fyi_mutex mutex;
    uint64_t noted;
    _Atomic(void *) last_result; /* of a job that wants a kernel, or else no job's memory */
    fyi_job *jobs;               /* a ring; NULL until the first is noted */
};

fy_status fyi_recent_open(fy_device *device) {
    device->recent = fyi_allocate_zeroed(1, sizeof *device->recent);
    if (!device->recent)
        return FY_ERR_MEMORY;
    fyi_mutex_init(&device->recent->mutex);
    return FY_OK;
}

void fyi_recent_close(fy_device *device) {
    free(device->recent->jobs);
    free(device->recent);
}

/* Without the memory for it, the kernel is still compiled once it is hot. */
void fyi_recent_note(fy_device *device, const fyi_job *job, bool wants_kernel) {
    struct fyi_recent *recent = device->recent;
    if (!wants_kernel && job->operands[0].memory != recent->last_result)
        return;
    recent->last_result = wants_kernel ? job->operands[job->input_count].memory : recent;
    fyi_lock(&recent->mutex);
    if (!recent->jobs)
        recent->jobs = malloc(MOST_JOBS * sizeof *job);
    if (recent->jobs)
        memcpy(&recent->jobs[recent->noted++ % MOST_JOBS], job, fyi_job_bytes(job));
    fyi_unlock(&recent->mutex);
}

/* Copies the last of the first `*end` jobs that wrote to the memory, and ends there instead. */
static bool find(struct fyi_recent *recent, const void *memory, uint64_t *end, fyi_job *job) {
    bool found = false;
    fyi_lock(&recent->mutex);
    *end = *end < recent->noted ? *end : recent->noted;
    while (!found && *end > 0 && recent->noted - *end < MOST_JOBS) {
        const fyi_job *each = &recent->jobs[--*end % MOST_JOBS];
        found = each->operands[each->input_count].memory == memory;
        if (found)
            memcpy(job, each, fyi_job_bytes(each));
    }
    fyi_unlock(&recent->mutex);
    return found;
}

fy_status fyi_recent_compile(fy_device *device, const void *memory) {
    fyi_job job;
    for (uint64_t end = UINT64_MAX; memory && find(device->recent, memory, &end, &job);) {
        memory = job.input_count > 0 ? job.operands[0].memory : NULL;
        FYI_TRY(fyi_job_submit(device, &job, FYI_JOB_COMPILE));
    }
    return FY_OK;
}
