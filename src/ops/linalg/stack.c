#include "ops/linalg/stack.h"

#include "device/queue.h"

fy_status fyi_check_matrices(const char *operation, const fy_tensor *x, bool square) {
    if (!fyi_present(operation, x))
        return fyi_last_failure();
    if (fy_ndim(x) < 2)
        return fyi_fail(FY_ERR_SHAPE, "%s: shape %s has fewer than two axes", operation,
                        FYI_DIMS_TEXT(fyi_shape_of(x)));
    if (square && fy_dim(x, -2) != fy_dim(x, -1))
        return fyi_fail(FY_ERR_SHAPE, "%s: the matrices of shape %s are not square", operation,
                        FYI_DIMS_TEXT(fyi_shape_of(x)));
    return FY_OK;
}

const fy_tensor *fyi_precise(const fy_tensor *x) {
    if (!x || fyi_is_inexact(fyi_dtype_of(x)))
        return x;
    fy_device *device = fyi_device_of(x);
    return fy_to_as(x, device->capabilities.fp64 ? device : fy_device_get("cpu"), FY_F64);
}

fy_dtype fyi_result_type(const fy_tensor *x, const fy_tensor *result) {
    fy_dtype real = fyi_real_type(fyi_inexact_type(fyi_dtype_of(x)));
    return fyi_kind_of(fyi_dtype_of(result)) == FYI_KIND_COMPLEX ? fyi_complex_type(real) : real;
}

fy_tensor *fyi_result_for(const fy_tensor *x, fy_tensor *result) {
    if (!result)
        return NULL;
    result = fyi_in_type(result, fyi_result_type(x, result));
    return fyi_device_of(result) == fyi_device_of(x) ? result : fy_to(result, fyi_device_of(x));
}

fy_dims fyi_stack_shape(const fy_tensor *x) {
    fy_dims shape = *fyi_shape_of(x);
    shape.count = fyi_max(0, shape.count - 2);
    return shape;
}

fy_dims fyi_stack_shape_with(const fy_tensor *x, fy_dims more) {
    fy_dims shape = fyi_stack_shape(x);
    for (int i = 0; i < more.count; i++)
        shape.values[shape.count++] = more.values[i];
    return shape;
}

fy_tensor *fyi_identities(fy_device *device, fy_dtype dtype, fy_dims shape) {
    int64_t rows = shape.values[shape.count - 2];
    int64_t columns = shape.values[shape.count - 1];
    if (fyi_shape_size(&shape) == 0)
        return fy_zeros(device, dtype, shape);
    return fy_full(device, dtype, shape, fy_eye(device, dtype, rows, columns, 0));
}

static fy_status describe(const char *operation, fy_tensor *x, bool by_columns, fyi_stack *stack) {
    if (!x)
        return fyi_last_failure();
    fy_dims leading = fyi_stack_shape(x);
    int64_t rows = fy_dim(x, -2);
    int64_t columns = fy_dim(x, -1);
    fyi_matrices at = {fyi_address_of(x), rows * columns, by_columns ? 1 : columns,
                       by_columns ? rows : 1};
    *stack = (fyi_stack){operation, x, fyi_shape_size(&leading), rows, columns, at};
    return FY_OK;
}

fy_status fyi_stack_new(const char *operation, fy_device *device, fy_dtype dtype, fy_dims shape,
                        fyi_stack *stack) {
    fy_dims stored = shape;
    stored.values[shape.count - 2] = shape.values[shape.count - 1];
    stored.values[shape.count - 1] = shape.values[shape.count - 2];
    return describe(operation, fy_transpose(fyi_empty(operation, device, dtype, &stored)), true,
                    stack);
}

fy_status fyi_stack_copy(const char *operation, const fy_tensor *x, fy_dtype dtype,
                         fyi_stack *stack) {
    if (!x)
        return fyi_last_failure();
    FYI_TRY(fyi_stack_new(operation, fyi_device_of(x), dtype, fy_shape(x), stack));
    FYI_TRY(fy_assign(stack->tensor, x));
    stack->at.address = fyi_address_of(stack->tensor);
    stack->source = x;
    return FY_OK;
}

fy_status fyi_stack_to_factor(const char *operation, const fy_tensor *x, bool square,
                              fyi_stack *stack) {
    FYI_TRY(fyi_check_matrices(operation, x, square));
    x = fyi_precise(x);
    return x ? fyi_stack_copy(operation, x, fyi_compute_type(fyi_dtype_of(x)), stack)
             : fyi_last_failure();
}

fy_status fyi_stack_by_rows(const char *operation, const fy_tensor *x, fy_dtype dtype,
                            fyi_stack *stack) {
    return describe(operation, fyi_contiguous(x, dtype), false, stack);
}

fy_status fyi_stack_read(const char *operation, const fy_tensor *x, fy_dtype dtype,
                         fyi_stack *stack) {
    fy_tensor *transposed = fy_transpose(x);
    if (!transposed)
        return fyi_last_failure();
    if (fy_is_contiguous(transposed))
        return describe(operation, fy_transpose(fyi_contiguous(transposed, dtype)), true, stack);
    return fyi_stack_by_rows(operation, x, dtype, stack);
}

fy_status fyi_stack_refuse(const fyi_stack *stack, int64_t index, const char *complaint) {
    fy_dims place = fyi_stack_shape(stack->tensor);
    if (place.count == 0)
        return fyi_fail(FY_ERR_NUMERIC, "%s: the matrix %s", stack->operation, complaint);
    for (int64_t axis = place.count - 1; axis >= 0; axis--) {
        int64_t length = place.values[axis];
        place.values[axis] = index % length;
        index /= length;
    }
    return fyi_fail(FY_ERR_NUMERIC, "%s: matrix %s of the stack %s", stack->operation,
                    FYI_DIMS_TEXT(&place), complaint);
}

void *fyi_host_pointer(const fy_tensor *x) {
    if (!x)
        return NULL;
    fyi_address address = fyi_address_of(x);
    return (char *)address.memory + address.offset;
}

fy_status fyi_stack_report(const fyi_stack *stack, int64_t index, fyi_fault fault) {
    return fyi_stack_refuse(stack, index,
                            fault == FYI_NOT_FINITE ? "holds an infinity or a NaN"
                                                    : "kept the iteration from converging");
}

void fyi_stack_describe(const fyi_stack *stack, fyi_factoring *task) {
    task->operation = stack->operation;
    task->dtype = fyi_dtype_of(stack->tensor);
    task->batch = stack->batch;
    task->m = stack->rows;
    task->n = stack->columns;
    task->a = fyi_address_of(stack->tensor);
}

fy_status fyi_stack_hand_over(const fyi_stack *stack, fyi_factoring task) {
    fyi_stack_describe(stack, &task);
    fyi_command command = {FYI_COMMAND_FACTOR, .label = task.operation,
                           .launch = {.arguments = &task, .argument_bytes = sizeof task}};
    FYI_TRY(fyi_queue_submit(fyi_device_of(stack->tensor), &command));
    return task.fault == FYI_NO_FAULT ? FY_OK
                                      : fyi_stack_report(stack, task.faulty_matrix, task.fault);
}
