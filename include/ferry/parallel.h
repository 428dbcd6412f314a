/* Work spread over several devices of one machine, of any vendors. docs/parallel.md has examples.
 *
 * A list of devices or parts has `count` entries, at least one, and may name a device twice. A call
 * with a list of `results` stores new handles there, or NULLs if it fails. Every result is a value:
 * later writes to it and to what it came from never change each other. */
#ifndef FERRY_PARALLEL_H
#define FERRY_PARALLEL_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

typedef struct fy_parallel_split_options {
    size_t size;
    /* The relative size of each part: finite, none negative and not all 0. With NULL the lengths
     * differ by at most one, and the longer parts come first. */
    const double *shares FY_OR_ZERO;
} fy_parallel_split_options;

/* Cuts `x` along an axis into consecutive parts, one on each device. Parts may be empty. */
FY_API fy_status fy_parallel_split(const fy_tensor *x, int axis, size_t count,
                                   fy_device *const *devices, fy_tensor **results,
                                   const fy_parallel_split_options *options);

/* The whole of `x` on each device. */
FY_API fy_status fy_parallel_broadcast(const fy_tensor *x, size_t count, fy_device *const *devices,
                                       fy_tensor **results);

/* Joins parts from any devices on one. They have one type, and their shapes differ only along the
 * axis. */
FY_API fy_tensor *fy_parallel_gather(size_t count, fy_tensor *const *parts, int axis,
                                     fy_device *device);

/* How the parts of a result become one. The last four act as fy_add, fy_mul, fy_minimum and
 * fy_maximum do, in the order of the list, and keep the type. f16 and bf16 are rounded once. */
typedef enum fy_combiner {
    FY_COMBINE_CONCAT = 0, /* along the batch axis; for fy_parallel_map only */
    FY_COMBINE_SUM = 1,
    FY_COMBINE_PROD = 2,
    FY_COMBINE_MIN = 3,
    FY_COMBINE_MAX = 4
} fy_combiner;

/* Combines parts of one shape and type, from any devices, element by element on one. */
FY_API fy_tensor *fy_parallel_reduce(size_t count, fy_tensor *const *parts, fy_combiner combiner,
                                     fy_device *device);

/* The same two with a result on the device of each part, all with the same bits. `results` may be
 * `parts` itself, which a failure then leaves as it was. */
FY_API fy_status fy_parallel_all_gather(size_t count, fy_tensor *const *parts, int axis,
                                        fy_tensor **results);
FY_API fy_status fy_parallel_all_reduce(size_t count, fy_tensor *const *parts, fy_combiner combiner,
                                        fy_tensor **results);

/* `index` is the device's position in the list. */
typedef fy_status (*fy_parallel_task)(size_t index, void *context);

/* Calls the task once for each device, all at the same time, and returns when every call has. Each
 * has a new thread, on which its device is current and no scope is open. Either all are called or
 * none is. If any fail, the error of the first in the list becomes the caller's. */
FY_API fy_status fy_parallel_run(size_t count, fy_device *const *devices, fy_parallel_task task,
                                 void *context);

/* `inputs` has this device's part of each batch, then the parameters. The function runs in a scope
 * of its own, and stores a handle in each place of `results`, where NULL is a failure. */
typedef fy_status (*fy_parallel_function)(size_t index, fy_tensor *const *inputs,
                                          fy_tensor **results, void *context);

typedef struct fy_parallel_map_options {
    size_t size;
    int axis FY_OR_ZERO;             /* along which batches are cut and results are joined */
    const double *shares FY_OR_ZERO; /* as in fy_parallel_split_options */
    /* Copied whole to each device. Weak scalars are passed as they are. */
    size_t parameter_count FY_OR_ZERO;
    fy_tensor *const *parameters FY_OR_ZERO;
    const fy_combiner *combiners FY_OR_ZERO; /* one for each result; NULL joins them all */
    fy_device *result_device FY_OR_ZERO;     /* by default that of the first batch */
} fy_parallel_map_options;

/* Splits one or more batches of one length over the devices, calls the function on all at once as
 * fy_parallel_run does, and gathers its results. A device whose part is empty is left out, except
 * that the first gets a batch of length 0. */
FY_API fy_status fy_parallel_map(size_t count, fy_device *const *devices,
                                 fy_parallel_function function, void *context, size_t batch_count,
                                 fy_tensor *const *batches, size_t result_count,
                                 fy_tensor **results, const fy_parallel_map_options *options);

FY_END_DECLARATIONS

#endif
