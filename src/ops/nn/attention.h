/* Cutting attention into tasks, and launching them. */
#ifndef FYI_NN_ATTENTION_H
#define FYI_NN_ATTENTION_H

#include "tensor/tensor.h"

#include "nn/arguments.h"

/* In the order of the kernels' parameters. */
enum {
    FYI_QUERIES,
    FYI_KEYS,
    FYI_VALUES,
    FYI_MASK,
    FYI_LENGTHS,
    FYI_ATTENDED,
    FYI_ATTENTION_OPERANDS
};

/* Queues the work for `batches` along one axis. The arguments describe the operands, and nothing of
 * the tasks. `dtype` is f32 or f64, and there are keys and results. It needs an open scope. */
fy_status fyi_attention_run(fy_device *device, fy_dtype dtype, attention_arguments s,
                            int64_t batches, const fyi_address *addresses);

#endif
