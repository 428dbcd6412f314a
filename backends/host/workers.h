/* The host's thread pool. */
#ifndef FYI_WORKERS_H
#define FYI_WORKERS_H

#include <stdbool.h>
#include <stdint.h>

/* Including the caller's. */
int fyi_worker_count(void);

/* Runs every task and returns when all are done. `worker` is below fyi_worker_count(), and no two
 * tasks run at once with the same one. If the pool is busy the caller does all the work. */
void fyi_run_tasks(int64_t count, void (*run)(void *context, int64_t task, int worker),
                   void *context);

/* The same for tasks that share a set-up, of which there is at least one. Each thread that joins in
 * calls `run`, which takes tasks until there are none. Those that it gets mostly follow each other.
 */
typedef struct fyi_tasks fyi_tasks;
void fyi_share_tasks(int64_t count, void (*run)(void *context, fyi_tasks *tasks, int worker),
                     void *context);
bool fyi_take_task(fyi_tasks *tasks, int64_t *task);

/* Joins the threads, which the next tasks start again. No tasks may be running. */
void fyi_workers_stop(void);

#endif
