/* Checking the operands of a call, and finding the device and the type that they share. */
#include "tensor/tensor.h"

fy_status fyi_refuse_devices(const char *operation, const fy_device *a, const fy_device *b) {
    return fyi_fail(FY_ERR_DEVICE, "%s: the operands are on %s and %s; move one with fy_to",
                    operation, a->name, b->name);
}

fy_device *fyi_common_device(const char *operation, size_t count,
                             const fy_tensor *const *operands) {
    fy_device *device = NULL;
    const fy_device *other = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!fyi_present(operation, operands[i]))
            return NULL;
        fy_device *own = fyi_device_of(operands[i]);
        if (!device)
            device = own;
        else if (own != device && !other)
            other = own;
    }
    if (other) {
        fyi_refuse_devices(operation, device, other);
        return NULL;
    }
    return device ? device : fy_device_current();
}

static int rank_of_kind(fy_dtype dtype) {
    fyi_kind kind = fyi_kind_of(dtype);
    return (int)(kind == FYI_KIND_UNSIGNED ? FYI_KIND_SIGNED : kind);
}

fy_status fyi_common_type(const char *operation, size_t count, const fy_tensor *const *operands,
                          fy_dtype *result) {
    *result = fyi_dtype_of(operands[0]);
    size_t alike = 1;
    while (alike < count && fyi_dtype_of(operands[alike]) == *result)
        alike++;
    if (alike == count)
        return FY_OK;
    fy_dtype strong = FY_DEFAULT_TYPE;
    fy_dtype weak = FY_DEFAULT_TYPE;
    bool inexact = false;
    for (size_t i = 0; i < count; i++)
        inexact |= fyi_storage_of(operands[i]) && fyi_is_inexact(fyi_dtype_of(operands[i]));
    for (size_t i = 0; i < count; i++) {
        fy_dtype dtype = fyi_dtype_of(operands[i]);
        if (fyi_is_weak(operands[i]))
            weak = (fy_dtype)fyi_max(weak, dtype);
        else if (inexact && !fyi_is_inexact(dtype))
            continue; /* so that the order of u64, i64 and f32 does not matter */
        else if (strong == FY_DEFAULT_TYPE || strong == dtype)
            strong = dtype;
        else
            FYI_TRY(fyi_promote(operation, strong, dtype, &strong));
    }
    *result = strong;
    if (strong == FY_DEFAULT_TYPE || rank_of_kind(weak) > rank_of_kind(strong))
        *result = inexact ? fyi_complex_type(strong) : weak;
    return FY_OK;
}

fy_dtype fyi_inexact_type(fy_dtype dtype) {
    return fyi_is_inexact(dtype) ? dtype : fy_default_float();
}

fy_dtype fyi_product_type(fy_dtype common, size_t count, const fy_tensor *const *operands) {
    for (size_t i = 0; i < count && fyi_is_half(common); i++)
        if (fyi_digits_of(fyi_dtype_of(operands[i])) > fyi_digits_of(common) &&
            fyi_is_integer(fyi_dtype_of(operands[i])))
            return FY_F32;
    return common;
}

fy_status fyi_check_pair(const char *operation, const fy_tensor *a, const fy_tensor *b,
                         fy_dtype *dtype) {
    const fy_tensor *operands[] = {a, b};
    return fyi_common_device(operation, 2, operands)
               ? fyi_common_type(operation, 2, operands, dtype)
               : fyi_last_failure();
}

fy_status fyi_check_list(const char *operation, const char *what, size_t count,
                         fy_tensor *const *tensors) {
    if (count > 0 && !tensors)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the list of %zu %s is NULL", operation, count, what);
    for (size_t i = 0; i < count; i++)
        if (!fyi_present(operation, tensors[i]))
            return fyi_last_failure();
    return FY_OK;
}

fy_optional fy_given(const fy_tensor *x) {
    return (fy_optional){1, x};
}

fy_status fyi_check_optional(const char *operation, fy_optional operand) {
    bool is_absent = operand.given == 0 && !operand.tensor;
    return is_absent || fyi_present(operation, operand.tensor) ? FY_OK : fyi_last_failure();
}

fy_status fy_result_type(size_t count, fy_tensor *const *tensors, fy_dtype *result) {
    if (count == 0 || !tensors || !result)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "result_type: it needs a tensor and a place for the result");
    FYI_TRY(fyi_check_list("result_type", "tensors", count, tensors));
    return fyi_common_type("result_type", count, (const fy_tensor *const *)tensors, result);
}
