/* The host's thread pool. */
#ifndef FYI_WORKERS_H
#define FYI_WORKERS_H

#include <stdint.h>

/* Including the caller's. */
int fyi_worker_count(void);

/* Runs every task and returns when all are done. `worker` is below fyi_worker_count(), and no two
 * tasks run at once with the same one. If the pool is busy the caller does all the work. */
void fyi_run_tasks(int64_t count, void (*run)(void *context, int64_t task, int worker),
                   void *context);

/* Joins the threads, which the next tasks start again. No tasks may be running. */
void fyi_workers_stop(void);

#endif
