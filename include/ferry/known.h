/* Single elements in the caller's own memory, for bindings and loops in which a handle for each
 * would cost more than the arithmetic.
 *
 * Each call that returns a bool is a shortcut. It gives exactly what the ordinary call would, or it
 * returns false, having changed nothing and set no error, and the caller makes the ordinary call.
 * None waits for a device, and all return false while the thread records on the device. */
#ifndef FERRY_KNOWN_H
#define FERRY_KNOWN_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

/* What a 0-d tensor holds. With no device it is a weak scalar, of FY_I64 or FY_F64. */
typedef struct fy_known {
    fy_device *device;
    fy_dtype dtype;
    uint64_t element[2]; /* its bytes as fy_read gives them, and then zeros */
} fy_known;

/* fy_element, where the host can see the element: in memory of "cpu", in a constant, or near one
 * that has been read from a device since the tensor was last written. */
FY_API bool fy_known_at(const fy_tensor *x, size_t count, const int64_t *indices, fy_known *result);

/* fy_assign_element, where that needs no kernel and no copy for a pending reader. */
FY_API bool fy_known_assign(fy_tensor *x, size_t count, const int64_t *indices,
                            const fy_known *source);

/* The number of an elementwise function of one or two operands, by its name without "fy_", such as
 * "add" or "exp". It is -1 for any other name, and may differ between releases. */
FY_API int fy_known_operation(const char *name);

/* That function of `a` and `b`, or of `a` alone, where `b` is NULL. On a device other than "cpu" it
 * is one of those that give the same bits on every device. `result` may be an operand. */
FY_API bool fy_known_apply(int operation, const fy_known *a, const fy_known *b, fy_known *result);

/* The value as a tensor. To a recording it is one from before, which each replay reads afresh. */
FY_API fy_tensor *fy_from_known(const fy_known *value);

FY_END_DECLARATIONS

#endif
