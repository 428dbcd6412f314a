/* Results of kernels that have not been launched yet, such as a matrix product's. The wait lets the
 * elementwise work that follows become the kernel's ending.
 *
 * Such work counts as queued, so a device holds back only the latest, and only until something
 * could tell: the next such call, a write to an input, a wait for the queue, or a look at the
 * counters. It runs then even if nobody wants the result. Unless its comment says otherwise, a
 * function here is called with the graph's lock held, and may drop it. */
#ifndef FYI_DEFERRED_H
#define FYI_DEFERRED_H

#include "fusion/graph.h"
#include "kernel/ending.h"

#define FYI_MAX_TASK_INPUTS 3

/* What an operation does to fill a row-major result. */
typedef struct fyi_task {
    /* Called without the lock. The result's address comes before those of the inputs. */
    fy_status (*run)(fy_device *device, const void *description, const fyi_address *addresses,
                     fyi_manner manner);
    const void *description; /* which points to nothing that may go away */
    size_t description_bytes;
    int input_count;
} fyi_task;

/* The inputs' owners are buffers, which keep their contents from the first call to the second. */
void fyi_task_claim(const fyi_task *task, const fyi_address *inputs);
void fyi_task_release(fy_device *device, const fyi_task *task, const fyi_address *inputs);

/* A reference to a node for the result of a task whose inputs are claimed. It claims them again. */
fyi_node *fyi_defer(fy_device *device, const fyi_task *task, const fyi_address *inputs,
                    fy_dtype dtype, const fy_dims *shape);

/* For a node that is freed or settled. It keeps the lock. */
void fyi_deferred_release(fy_device *device, struct fyi_deferred *deferred);

/* Runs what is held back: always, or only if it reads the buffer. */
fy_status fyi_deferred_run(fy_device *device);
fy_status fyi_deferred_run_reader(fy_device *device, const fyi_buffer *buffer);

/* Runs it if it reads memory that is not Ferry's and that no tensor has any longer, as the program
 * may then change the file behind that. A failure comes again at the value's use. */
void fyi_deferred_let_go(fy_device *device);

/* These are called without the lock. The first is fyi_deferred_run, but for a node that the program
 * has prepared, and so knows to be pending. The second drops what is held back if nobody wants it,
 * and tells whether it did. */
fy_status fyi_deferred_catch_up(fy_device *device);
bool fyi_deferred_abandon(fy_device *device);

/* Each leaves no deferred node in an expression, as a job needs. The second may evaluate the
 * expression on the way. The third may compute it into a view as fyi_evaluate_into does, and tells
 * whether it did. */
fy_status fyi_deferred_resolve(fy_device *device, fyi_node *root);
fy_status fyi_deferred_evaluate(fy_device *device, fyi_node *root);
fy_status fyi_deferred_evaluate_into(fy_device *device, fyi_node *root, const fyi_buffer *buffer,
                                     const fyi_layout *layout, bool *done);

/* If one launch would evaluate the node, compiles its kernel, and tells whether that was so. */
fy_status fyi_deferred_prepare(fy_device *device, fyi_node *root, bool *done);

#endif
