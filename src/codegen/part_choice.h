/* Which part of the interpreter runs a job. Consecutive jobs share a launch only if one part serves
 * them all, so the choice follows what the device has used. */
#ifndef FYI_PART_CHOICE_H
#define FYI_PART_CHOICE_H

#include "codegen/interpreter_parts.h"
#include "device/batch.h"

struct fyi_part_choice {
    atomic_bool used[FYI_PART_COUNT];
    atomic_bool failed[FYI_PART_COUNT]; /* to compile, so that the device does without */
    atomic_uint last;
};

fy_status fyi_part_choice_open(fy_device *device);
void fyi_part_choice_close(fy_device *device);

/* Fills what a piece with its `work` needs, and what the kernel serves. Gives no kernel, and
 * succeeds, where the job's own is the better way. */
fy_status fyi_part_acquire(fy_device *device, const fyi_job *job, fyi_piece *piece,
                           fyi_kernel **kernel);

#endif
