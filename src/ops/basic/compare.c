#include "ops/basic/compare.h"

#include <math.h>

static bool holds_weak(fy_dtype dtype, const fy_tensor *weak) {
    if (fyi_is_inexact(fyi_dtype_of(weak)))
        return fyi_is_inexact(dtype);
    return dtype == FY_BOOL || fyi_number_is_value_of(FYI_NUMBER(weak), fyi_real_type(dtype));
}

bool fyi_meet_exactly(const fy_tensor *a, const fy_tensor *b) {
    fy_dtype first = fyi_dtype_of(a);
    fy_dtype second = fyi_dtype_of(b);
    if (first == second)
        return true;
    if (fyi_is_weak(a) != fyi_is_weak(b))
        return fyi_is_weak(a) ? holds_weak(second, a) : holds_weak(first, b);
    fy_dtype low = (fy_dtype)fyi_min(first, second);
    fy_dtype high = (fy_dtype)fyi_max(first, second);
    if (!fyi_is_inexact(high))
        return high != FY_U64 || fyi_kind_of(low) != FYI_KIND_SIGNED;
    return fyi_is_inexact(low) || (!fyi_is_weak(a) && fyi_digits_of(low) <= fyi_digits_of(high));
}

fy_tensor *fyi_weak_of(fyi_number number) {
    return number.kind == FYI_KIND_REAL     ? fy_float(number.real)
           : number.kind == FYI_KIND_SIGNED ? fy_int((int64_t)number.integer)
                                            : fy_uint(number.integer);
}

static fy_tensor *apply(fyi_operation operation, const fy_tensor *a, const fy_tensor *b) {
    return fyi_apply(operation, (const fy_tensor *[]){a, b});
}

static bool is_equality(fyi_operation operation) {
    return operation == FYI_OP_equal || operation == FYI_OP_not_equal;
}

static bool asks_less(fyi_operation operation) {
    return operation == FYI_OP_less || operation == FYI_OP_less_equal;
}

/* The same question with the operands exchanged. */
static fyi_operation mirrored(fyi_operation operation) {
    if (is_equality(operation))
        return operation;
    if (asks_less(operation))
        return operation == FYI_OP_less ? FYI_OP_greater : FYI_OP_greater_equal;
    return operation == FYI_OP_greater ? FYI_OP_less : FYI_OP_less_equal;
}

/* No element lies between the number and its neighbour in their type. */
static fy_tensor *with_number(fyi_operation operation, const fy_tensor *x, const fy_tensor *weak) {
    if (fyi_dtype_of(x) == FY_BOOL && !(x = fy_astype(x, FY_U8)))
        return NULL;
    fyi_number neighbour = fyi_number_neighbour(FYI_NUMBER(weak), fyi_dtype_of(x));
    fyi_relation side = fyi_number_compare(&neighbour, FYI_NUMBER(weak));
    if (side == FYI_UNORDERED || (side != FYI_SAME && is_equality(operation)))
        return fy_full(fyi_device_of(x), FY_BOOL, fy_shape(x),
                       fy_bool(operation == FYI_OP_not_equal));
    if (side == FYI_BELOW)
        operation = asks_less(operation) ? FYI_OP_less_equal : FYI_OP_greater;
    else if (side == FYI_ABOVE)
        operation = asks_less(operation) ? FYI_OP_less : FYI_OP_greater_equal;
    return apply(operation, x, fyi_weak_of(neighbour));
}

static fy_tensor *signed_with_u64(fyi_operation operation, const fy_tensor *a, const fy_tensor *b) {
    return fy_where(fy_less(a, fy_int(0)), apply(operation, a, fy_int(0)),
                    apply(operation, fy_astype(a, FY_U64), b));
}

/* Rounding keeps the order, so the rounded integer decides unless it equals the float. That is then
 * whole, and in range because the rounded integer is kept from passing the type's highest value. */
static fy_tensor *integer_with_real(fyi_operation operation, const fy_tensor *a,
                                    const fy_tensor *b) {
    int digits = fyi_digits_of(fyi_dtype_of(a));
    fy_dtype real = fyi_compute_type(fyi_dtype_of(b));
    if (digits > fyi_digits_of(real) && digits <= fyi_digits_of(FY_F64) &&
        fyi_device_of(a)->capabilities.fp64)
        real = FY_F64;
    fy_tensor *rounded = fy_astype(a, real);
    if (digits <= fyi_digits_of(real))
        return apply(operation, rounded, b);
    rounded =
        fy_minimum(rounded, fy_float(ldexp(1, digits) - ldexp(1, digits - fyi_digits_of(real))));
    return fy_where(fy_equal(rounded, b), apply(operation, a, fy_astype(b, fyi_dtype_of(a))),
                    apply(operation, rounded, b));
}

static const fy_tensor *part_of(const fy_tensor *x, bool imaginary) {
    if (!fyi_holds_complex(x))
        return imaginary ? fy_int(0) : x;
    if (fyi_is_weak(x))
        return fy_float(imaginary ? fyi_number_of(x).imaginary : fyi_number_of(x).real);
    return imaginary ? fy_imag(x) : fy_real(x);
}

static fy_tensor *by_parts(fyi_operation operation, const fy_tensor *a, const fy_tensor *b) {
    return (operation == FYI_OP_equal ? fy_logical_and : fy_logical_or)(
        apply(operation, part_of(a, false), part_of(b, false)),
        apply(operation, part_of(a, true), part_of(b, true)));
}

/* `a` has the lower type if both are weak or neither is; otherwise `b` is the weak one. */
static fy_tensor *compare(fyi_operation operation, const fy_tensor *a, const fy_tensor *b) {
    if (fyi_holds_complex(a) || fyi_holds_complex(b))
        return by_parts(operation, a, b);
    if (fyi_is_weak(a) && !(a = fy_copy(a)))
        return NULL;
    if (fyi_is_weak(b))
        return with_number(operation, a, b);
    return fyi_is_inexact(fyi_dtype_of(b)) ? integer_with_real(operation, a, b)
                                           : signed_with_u64(operation, a, b);
}

fy_tensor *fyi_compare(fyi_operation operation, const fy_tensor *a, const fy_tensor *b) {
    const char *name = fyi_operations[operation].name;
    fy_dims shape;
    if (!fyi_common_device(name, 2, (const fy_tensor *[]){a, b}) ||
        fyi_shape_broadcast(name, fyi_shape_of(a), fyi_shape_of(b), &shape) != FY_OK)
        return NULL;
    if (!is_equality(operation) && (fyi_holds_complex(a) || fyi_holds_complex(b)))
        return fyi_fail_null(FY_ERR_TYPE, "%s: it does not take %s", name,
                             fy_dtype_name(fyi_dtype_of(fyi_holds_complex(a) ? a : b)));
    bool exchange =
        fyi_is_weak(a) != fyi_is_weak(b) ? fyi_is_weak(a) : fyi_dtype_of(a) > fyi_dtype_of(b);
    fy_scope scope = fy_scope_begin();
    return fyi_finish(scope,
                      exchange ? compare(mirrored(operation), b, a) : compare(operation, a, b));
}

fy_tensor *fyi_neighbour(const fy_tensor *x, fy_device *device, fy_dtype dtype) {
    if (x && fyi_kind_of(dtype) != FYI_KIND_COMPLEX)
        x = part_of(x, false);
    if (!x)
        return NULL;
    if (fyi_is_weak(x) && fyi_is_integer(dtype))
        x = fyi_weak_of(fyi_number_neighbour(FYI_NUMBER(x), dtype));
    else if (fyi_is_integer(fyi_dtype_of(x)) && fyi_is_integer(dtype))
        x = fy_clip(x, fyi_weak_of(fyi_number_lowest(dtype)),
                    fyi_weak_of(fyi_number_highest(dtype)));
    return fy_full(device, dtype, fy_shape(x), x);
}

fy_tensor *fyi_bound_in_type(const fy_tensor *x, fy_device *device, fy_dtype dtype, bool up) {
    fy_tensor *close = fyi_neighbour(x, device, dtype);
    fy_tensor *end = fyi_weak_of(up ? fyi_number_highest(dtype) : fyi_number_lowest(dtype));
    fy_tensor *next = fyi_is_inexact(dtype)
                          ? fy_nextafter(close, end)
                          : (up ? fy_add : fy_sub)(close, fy_not_equal(close, end));
    return fy_where(up ? fy_less(close, x) : fy_greater(close, x), next, close);
}
