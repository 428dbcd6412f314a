/* Stacks of matrices, as the linear algebra functions take them. These work inside a scope. */
#ifndef FYI_LINALG_STACK_H
#define FYI_LINALG_STACK_H

#include "device/factoring.h"
#include "tensor/tensor.h"

/* Matrices in memory, one after the other, each stored by rows or by columns. */
typedef struct fyi_stack {
    const char *operation;
    fy_tensor *tensor; /* of (..., rows, columns) */
    int64_t batch;
    int64_t rows;
    int64_t columns;
    fyi_matrices at;
    const fy_tensor *source; /* what it is a copy of, if anything */
} fyi_stack;

/* Fails unless `x` is there and has two axes or more, of which the last are equal if `square`. */
fy_status fyi_check_matrices(const char *operation, const fy_tensor *x, bool square);

/* Bools and integers as f64, whose digits a factorisation's differences need: on their device, or
 * on the host if that has no fp64. Anything else, NULL too, comes back as it is. */
const fy_tensor *fyi_precise(const fy_tensor *x);

/* The type in which a caller gets a real or complex result that was computed from `x`; and the
 * result, which may be NULL, in that type and on the device of `x`. */
fy_dtype fyi_result_type(const fy_tensor *x, const fy_tensor *result);
fy_tensor *fyi_result_for(const fy_tensor *x, fy_tensor *result);

/* The axes before the matrices, and those followed by up to two more. */
fy_dims fyi_stack_shape(const fy_tensor *x);
fy_dims fyi_stack_shape_with(const fy_tensor *x, fy_dims more);

/* A pending tensor with ones on the diagonal of each matrix. */
fy_tensor *fyi_identities(fy_device *device, fy_dtype dtype, fy_dims shape);

/* A new stack, stored by columns, that holds nothing yet or a copy of `x`. */
fy_status fyi_stack_new(const char *operation, fy_device *device, fy_dtype dtype, fy_dims shape,
                        fyi_stack *stack);
fy_status fyi_stack_copy(const char *operation, const fy_tensor *x, fy_dtype dtype,
                         fyi_stack *stack);

/* Checks a caller's matrices, and copies them in the type that they are factored in. */
fy_status fyi_stack_to_factor(const char *operation, const fy_tensor *x, bool square,
                              fyi_stack *stack);

/* Stacks for reading, which share the memory of `x` if they can. */
fy_status fyi_stack_by_rows(const char *operation, const fy_tensor *x, fy_dtype dtype,
                            fyi_stack *stack);
fy_status fyi_stack_read(const char *operation, const fy_tensor *x, fy_dtype dtype,
                         fyi_stack *stack);

/* Fails with "operation: matrix (1, 2) of the stack " and the complaint. */
fy_status fyi_stack_refuse(const fyi_stack *stack, int64_t index, const char *complaint);

/* The first element of a stored tensor on a device with host memory. NULL gives NULL. */
void *fyi_host_pointer(const fy_tensor *x);

/* fyi_stack_refuse in the words for a fault. */
fy_status fyi_stack_report(const fyi_stack *stack, int64_t index, fyi_fault fault);

/* Fills in the task's matrices. */
void fyi_stack_describe(const fyi_stack *stack, fyi_factoring *task);

/* Runs the backend's `factor` on a stack in host memory. */
fy_status fyi_stack_hand_over(const fyi_stack *stack, fyi_factoring task);

#endif
