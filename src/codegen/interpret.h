/* Running a job with the interpreter kernel. */
#ifndef FYI_INTERPRET_H
#define FYI_INTERPRET_H

#include "codegen/job.h"

/* Takes a simplified job that is not custom, and its fyi_job_work. Leaves `*done` false, and
 * succeeds, where the job's own kernel is the better way: the job is too long, or the interpreter
 * would take longer to compile. */
fy_status fyi_job_interpret(fy_device *device, fyi_job *job, int64_t work, fyi_job_use use,
                            const char *label, bool *done);

#endif
