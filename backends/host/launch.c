/* Does what kernels/entry.h and kernels/fused/end.h do on a driver's device. The grid is never
 * sliced. */
#include "host/launch.h"

#include "dialect/host.h"
#include "host/kernel_files.h"
#include "host/program.h"
#include "host/workers.h"
#include "kernel/kernel.h"

#include "common.h"
#include "fused/boxes.h"

#include <stdlib.h>

typedef struct kernel_run {
    fy_device *device;
    const fyi_host_entry *entry;
    int64_t groups;
    const void *arguments;
    void *pointers[FYI_MAX_KERNEL_ADDRESSES];
    const fyi_job *ending; /* optional, and cut short after its last operand */
    char *scratch;         /* for the ending, so that no part of it can fail */
    size_t scratch_bytes;  /* of each worker */
} kernel_run;

typedef struct ender {
    fy_ender base;
    const kernel_run *run;
    char *scratch;
} ender;

static void end_area(const fy_ender *base, fy_area area) {
    const ender *e = (const ender *)base;
    const fyi_job *whole = e->run->ending;
    fyi_job part;
    memcpy(&part, whole, offsetof(fyi_job, operands));
    part.rank = 2;
    for (int64_t done = 0; area.rows > 0;) {
        int64_t origin[FY_MAX_RANK];
        fy_box box = fy_take_box(&area, &done, INT64_MAX, whole->shape, whole->rank, origin);
        part.shape[0] = box.rows;
        part.shape[1] = box.columns;
        for (int i = 0; i < whole->operand_count; i++) {
            const fyi_operand *operand = &whole->operands[i];
            part.operands[i] = *operand;
            for (int axis = 0; axis < whole->rank; axis++)
                part.operands[i].offset += origin[axis] * operand->strides[axis];
            part.operands[i].strides[0] = fy_box_row_stride(box, operand->strides, whole->rank);
            part.operands[i].strides[1] = operand->strides[whole->rank - 1];
        }
        fyi_job_simplify(&part);
        fyi_host_run_alone(e->run->device, &part, e->scratch);
    }
}

static void run_group(void *context, int64_t group, int worker) {
    const kernel_run *r = context;
    ender e = {{end_area}, r, r->ending ? r->scratch + (size_t)worker * r->scratch_bytes : NULL};
    r->entry->run(group, r->groups, r->arguments, r->pointers, r->ending ? &e : NULL);
}

fy_status fyi_host_launch(fy_device *device, void *kernel, const fyi_launch *grid) {
    const uint64_t *words = grid->arguments;
    kernel_run r = {device, kernel, (int64_t)grid->groups[0], words + grid->memory_count + 2};
    for (size_t i = 0; i < grid->memory_count && i < FYI_MAX_KERNEL_ADDRESSES; i++)
        r.pointers[i] = (char *)grid->memories[i] + words[i];
    char *scratch = NULL;
    if (grid->ending_word > 0) {
        r.ending = (const fyi_job *)(words + grid->ending_word);
        r.scratch_bytes = fyi_host_most_scratch(device, r.ending);
        scratch = fyi_allocate(r.scratch_bytes * (size_t)fyi_worker_count() + 64);
        if (!scratch)
            return FY_ERR_MEMORY;
        r.scratch = scratch + (0 - (uintptr_t)scratch) % 64;
    }
    fyi_run_tasks(r.groups, run_group, &r);
    free(scratch);
    return FY_OK;
}
