/* A job as the ending of the kernel that makes one of its inputs. */
#ifndef FYI_CODEGEN_ENDING_H
#define FYI_CODEGEN_ENDING_H

#include "codegen/job.h"
#include "kernel/ending.h"

/* Takes an elementwise job with one output and no tables, whose shape is that of the kernel's
 * result, and merges its axes. `words` has room for FYI_MAX_ENDING_BYTES. The ending borrows both,
 * and the caller frees its key. */
void fyi_ending_of_job(const fy_device *device, fyi_job *job, uint64_t *words, fyi_ending *ending);

#endif
