/* The programs of recent small jobs, which take longer to prepare than to run. */
#ifndef FYI_HOST_KEPT_H
#define FYI_HOST_KEPT_H

#include "host/program.h"

/* As fyi_host_prepare, for the caller alone until it gives the program back. It gives NULL, and
 * leaves the job as it was, if that is large or another thread has its place. */
const fyi_host_program *fyi_host_borrow_program(fy_device *device, fyi_job *job);
void fyi_host_return_program(const fyi_host_program *program);

#endif
