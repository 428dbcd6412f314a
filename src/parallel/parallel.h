/* What the calls on several devices share. Those that make handles leave them in the innermost
 * scope, even after a failure, so the caller has one open. */
#ifndef FYI_PARALLEL_H
#define FYI_PARALLEL_H

#include "tensor/scope.h"
#include "tensor/tensor.h"

/* Checks a list of at least one device, and opens each. */
fy_status fyi_devices_check(const char *operation, size_t count, fy_device *const *devices);

/* fy_parallel_run for a checked list. A NULL device leaves its task out. */
fy_status fyi_run_on_each(const char *operation, size_t count, fy_device *const *devices,
                          fy_parallel_task task, void *context);

/* Fills `count + 1` bounds, from 0 to `length`, between which the parts lie. */
fy_status fyi_split_bounds(const char *operation, int64_t length, size_t count,
                           const double *shares, int64_t *bounds);

/* Replaces each tensor with its value on the matching device. A NULL device leaves its tensor
 * alone; any other NULL tensor fails the call. */
fy_status fyi_move_each(const char *operation, size_t count, fy_tensor **tensors,
                        fy_device *const *devices);

fy_status fyi_combiner_check(const char *operation, fy_combiner combiner, bool may_concat);

/* fy_parallel_gather or fy_parallel_reduce, as a checked combiner says. */
fy_tensor *fyi_combine(const char *operation, size_t count, fy_tensor *const *parts,
                       fy_combiner combiner, int axis, fy_device *device);

#endif
