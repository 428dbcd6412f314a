/* Tensors as operations see them.
 *
 * An operation that needs more than other public calls follows one pattern: open a scope, take its
 * inputs with fyi_stored or fyi_contiguous, make its result with fyi_empty, run kernels on their
 * addresses, and end the scope with fyi_finish. */
#ifndef FYI_TENSOR_H
#define FYI_TENSOR_H

#include "device/device.h"
#include "tensor/record.h"
#include "tensor/scope.h"

#include <ferry/ferry.h>

/* The device that all the operands are on, which is the current one if they are all weak scalars.
 * Fails for a NULL operand, or for two devices. */
fy_device *fyi_common_device(const char *operation, size_t count, const fy_tensor *const *operands);

fy_status fyi_refuse_devices(const char *operation, const fy_device *a, const fy_device *b);

/* fy_result_type with the operation's name in the error, for operands that are present. */
fy_status fyi_common_type(const char *operation, size_t count, const fy_tensor *const *operands,
                          fy_dtype *result);

/* The type of a result that may be fractional. */
fy_dtype fyi_inexact_type(fy_dtype dtype);

/* `x`, which may be NULL, in the type given; a new handle only if that is another type. */
static inline fy_tensor *fyi_in_type(fy_tensor *x, fy_dtype dtype) {
    return !x || fyi_dtype_of(x) == dtype ? x : fy_astype(x, dtype);
}

/* The type in which to multiply operands whose common type is `common`: f32 if that is f16 or bf16
 * and does not hold the integers among them. */
fy_dtype fyi_product_type(fy_dtype common, size_t count, const fy_tensor *const *operands);

/* The common type of two operands, which must be on one device. */
fy_status fyi_check_pair(const char *operation, const fy_tensor *a, const fy_tensor *b,
                         fy_dtype *dtype);

/* Fails if the list or a tensor in it is NULL; `what` names the tensors. */
fy_status fyi_check_list(const char *operation, const char *what, size_t count,
                         fy_tensor *const *tensors);

/* Fails if the operand was given and is not present. After that, its tensor is NULL if absent. */
fy_status fyi_check_optional(const char *operation, fy_optional operand);

/* Checks the arguments of a call that makes a tensor, resolves FY_DEFAULT_TYPE, and opens the
 * device. */
fy_status fyi_check_new(const char *operation, fy_device *device, fy_dtype *dtype,
                        const fy_dims *shape);

/* fy_empty with the operation's name in errors. */
fy_tensor *fyi_empty(const char *operation, fy_device *device, fy_dtype dtype,
                     const fy_dims *shape);

/* A view of the same storage. The layout must stay within what the layout of `x` reaches. */
fy_tensor *fyi_view(const fy_tensor *x, const fyi_layout *layout);

/* `x` itself, or a weak scalar as a 0-d tensor on the current device. */
static inline const fy_tensor *fyi_placed(const fy_tensor *x) {
    return fyi_is_weak(x) ? fyi_view(x, fyi_layout_of(x)) : x;
}

/* fyi_view of a complex `x`, as real numbers: the layout counts in parts, its offset is odd for
 * the imaginary ones, and its strides are even. */
fy_tensor *fyi_view_of_parts(const fy_tensor *x, const fyi_layout *layout);

/* The value of `x` in memory: evaluated, with its strides, and safe from later writes to `x`. It
 * copies nothing that is stored already, except bools that outside code can write, which come back
 * as 0 or 1 in row-major order. */
fy_tensor *fyi_stored(const fy_tensor *x);

/* fyi_stored in row-major order and in the type given (FY_DEFAULT_TYPE keeps it), copied if needed.
 */
fy_tensor *fyi_contiguous(const fy_tensor *x, fy_dtype dtype);

/* Where the first element is, for a result of fyi_stored, fyi_contiguous or fyi_empty, a view of
 * one, or a tensor between fyi_write_begin and fyi_write_end. Tensors without elements may have no
 * memory. */
fyi_address fyi_address_of(const fy_tensor *x);

/* An input for a kernel that writes into `destination`: `x`, or a copy if both lie in memory shared
 * with outside code, where fyi_write_begin cannot keep them apart. */
fy_tensor *fyi_apart_from(const fy_tensor *x, const fy_tensor *destination);

/* Bracket a kernel that writes into a caller's tensor. Begin refuses a tensor that cannot be
 * written, evaluates it, and protects whatever still needs the old values; take the inputs before
 * it. With `overwrites`, every element of the view will be written and none read. End takes the
 * kernel's status and returns it; call it only if begin succeeded. */
fy_status fyi_write_begin(const char *operation, fy_tensor *x, bool overwrites);
fy_status fyi_write_end(fy_tensor *x, fy_status status);

/* fyi_write_begin for a kernel that may write any element of the tensor's storage. */
fy_status fyi_write_begin_anywhere(const char *operation, fy_tensor *x);

/* A pending i64 tensor whose element (i, j, ...) is the offset plus i, j, ... times the strides. It
 * fuses into whatever uses it. */
fy_tensor *fyi_indices(fy_device *device, const fyi_layout *layout);

/* The same as FY_I32 or FY_I64. */
fy_tensor *fyi_indices_as(fy_device *device, fy_dtype dtype, const fyi_layout *layout);

/* `x` cast and broadcast, as a value of its own on `device`, where `x` is unless it is weak. */
fy_tensor *fyi_convert(const char *operation, const fy_tensor *x, fy_device *device, fy_dtype dtype,
                       const fy_dims *shape);

/* Whether a call that reads `x` may leave its result pending. */
bool fyi_can_be_deferred(const fy_tensor *x);

/* A pending tensor of two that have elements, one type and one device, side by side along an axis
 * on which alone their shapes differ. The result's shape has been checked. Either may be NULL. */
fy_tensor *fyi_join(const fy_tensor *first, const fy_tensor *second, int axis);

/* A pending tensor of the elements of `x` that lie at the positions, which are i32 or i64, have
 * elements, and count from the lowest address that `x` reaches. Nothing checks them. It keeps all
 * that `x` spans unless it is computed `now`. */
fy_tensor *fyi_look_up(const fy_tensor *x, const fy_tensor *positions, bool now);

/* A pending tensor with the bits of `x` as another type of the same width; not bool or c128. */
fy_tensor *fyi_reinterpret(const fy_tensor *x, fy_dtype dtype);

#endif
