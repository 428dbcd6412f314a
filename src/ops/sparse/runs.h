/* Launching the kernels that make CSR matrices; kernels/sparse/runs.h has the method. Temporaries
 * belong to the caller's scope. */
#ifndef FYI_SPARSE_RUNS_H
#define FYI_SPARSE_RUNS_H

#include "kernel/kernel.h"
#include "ops/sparse/csr.h"

#include "sparse/runs.h"

/* The steps of a work-item, for kernels that do little in each. */
static inline int64_t fyi_run_share(const fy_device *device) {
    return device->capabilities.gpu_shaped ? 16 : 16384;
}

/* A type that loses nothing, and whose values are whole words. */
static inline fy_dtype fyi_type_of_words(fy_dtype dtype) {
    return fy_dtype_size(dtype) >= 4 ? dtype : fyi_is_inexact(dtype) ? FY_F32 : FY_I32;
}

static inline int32_t fyi_words_in(fy_dtype dtype) {
    return (int32_t)(fy_dtype_size(dtype) / 4);
}

/* Runs the call with at least so many work-items, on tensors in memory. One that is NULL fails it.
 * The first has elements. */
fy_status fyi_run_items(fyi_kernel_call call, int64_t items, size_t count,
                        const fy_tensor *const *operands);

typedef struct fyi_drafting {
    const char *operation;
    fy_dims shape;
    fy_dtype dtype;   /* of the result */
    fy_dtype drafted; /* of the values that the kernel writes */
    const char *file;
    const char *entry;
    fy_dtype kernel_type;
    int64_t steps;                   /* to share out among the runs */
    int64_t room;                    /* the most entries that there could be */
    double work;                     /* accesses to memory, for each of those */
    sparse_runs_arguments arguments; /* the share, and what only this kernel reads */
    size_t count;
    const fy_tensor *operands[FYI_MAX_KERNEL_ADDRESSES]; /* the first is left for the draft */
} fyi_drafting;

/* Ends the scope with the tidy matrix that the kernel drafts. Waits for its size. */
fy_csr *fyi_csr_finish_drafted(fy_scope scope, fy_device *device, fyi_drafting *drafting);

#endif
