/* A simpler pattern than that of tensor.h, for an operation that fills one new result from a few
 * inputs, and whose kernel can take an ending. */
#ifndef FYI_TASK_H
#define FYI_TASK_H

#include "fusion/deferred.h"
#include "tensor/tensor.h"

/* `x` in memory and in the type given, as an input of a task. It may be `x` itself. */
const fy_tensor *fyi_task_input(const fy_tensor *x, fy_dtype dtype);

/* The task's result, whose type and shape have been checked and which has elements. With
 * `takes_ending` it may be deferred. */
fy_tensor *fyi_task_result(const fyi_task *task, const fy_tensor *const *inputs, fy_dtype dtype,
                           const fy_dims *shape, bool takes_ending);

#endif
