/* Single values on the host, converted by the casts that the kernels use. */
#include "base/dtype.h"
#include "base/float_mode.h"
#include "base/kernel_math.h"

#include <math.h>

fyi_number fyi_number_from(fy_dtype dtype, const void *element) {
    fyi_number number = {.kind = fyi_kind_of(dtype)};
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    switch (dtype) {
#define READ(enumerator, suffix)                               \
    case enumerator: {                                         \
        fy##suffix##_t value;                                  \
        memcpy(&value, element, sizeof value);                 \
        number.integer = fy_cast##suffix##_u64(value);         \
        number.real = fy_cast##suffix##_c128(value).real;      \
        number.imaginary = fy_cast##suffix##_c128(value).imag; \
        break;                                                 \
    }
        FYI_ALL_TYPES(READ)
    default:
        break;
    }
    fyi_float_mode_leave(&mode);
    return number;
}

static fyi_element wrapped(uint64_t integer, size_t size) {
    fyi_element element = {.words = {size == 8 ? integer : 0}};
    if (size == 4)
        memcpy(element.bytes, &(uint32_t){(uint32_t)integer}, 4);
    else if (size == 2)
        memcpy(element.bytes, &(uint16_t){(uint16_t)integer}, 2);
    else if (size == 1)
        element.bytes[0] = (unsigned char)integer;
    return element;
}

/* The first two cases round nothing, and are spared the floating-point mode. */
fyi_element fyi_number_as(const fyi_number *number, fy_dtype dtype) {
    fyi_element element = {{0}};
    if (number->kind < FYI_KIND_REAL && fyi_is_integer(dtype))
        return wrapped(number->integer, fy_dtype_size(dtype));
    if (number->kind == FYI_KIND_REAL && dtype == FY_F64) {
        memcpy(element.bytes, &number->real, sizeof number->real);
        return element;
    }
    fy_c128_t wide = {number->real, number->kind == FYI_KIND_COMPLEX ? number->imaginary : 0};
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    switch (dtype) {
#define WRITE(enumerator, suffix)                                                         \
    case enumerator: {                                                                    \
        fy##suffix##_t value = number->kind >= FYI_KIND_REAL ? fy_cast_c128##suffix(wide) \
                               : number->kind == FYI_KIND_SIGNED                          \
                                   ? fy_cast_i64##suffix((int64_t)number->integer)        \
                                   : fy_cast_u64##suffix(number->integer);                \
        memcpy(element.bytes, &value, sizeof value);                                      \
        break;                                                                            \
    }
        FYI_ALL_TYPES(WRITE)
    default:
        break;
    }
    fyi_float_mode_leave(&mode);
    return element;
}

static bool is_negative(const fyi_number *integer) {
    return integer->kind == FYI_KIND_SIGNED && (int64_t)integer->integer < 0;
}

#define RELATION(a, b) \
    ((a) < (b) ? FYI_BELOW : (a) > (b) ? FYI_ABOVE : (a) == (b) ? FYI_SAME : FYI_UNORDERED)

static fyi_relation compare_integers(const fyi_number *a, const fyi_number *b) {
    if (is_negative(a) != is_negative(b))
        return is_negative(a) ? FYI_BELOW : FYI_ABOVE;
    return RELATION(a->integer, b->integer);
}

static fyi_relation compare_with_real(const fyi_number *a, double b) {
    if (a->kind == FYI_KIND_REAL)
        return RELATION(a->real, b);
    if (!(b >= -0x1p63 && b < 0x1p64))
        return RELATION(0, b);
    fyi_number whole = {b < 0 ? FYI_KIND_SIGNED : FYI_KIND_UNSIGNED,
                        b < 0 ? (uint64_t)(int64_t)b : (uint64_t)b};
    fyi_relation relation = compare_integers(a, &whole);
    return relation == FYI_SAME ? RELATION(trunc(b), b) : relation;
}

fyi_relation fyi_number_compare(const fyi_number *a, const fyi_number *b) {
    if (a->kind != FYI_KIND_REAL && b->kind != FYI_KIND_REAL)
        return compare_integers(a, b);
    bool exchanged = b->kind != FYI_KIND_REAL;
    fyi_relation relation;
    FYI_IN_DEFAULT_FLOAT_MODE(relation = exchanged ? compare_with_real(b, a->real)
                                                   : compare_with_real(a, b->real));
    if (exchanged && (relation == FYI_BELOW || relation == FYI_ABOVE))
        return relation == FYI_BELOW ? FYI_ABOVE : FYI_BELOW;
    return relation;
}

fyi_number fyi_number_neighbour(const fyi_number *number, fy_dtype dtype) {
    if (number->kind == FYI_KIND_REAL || fyi_is_inexact(dtype))
        return fyi_number_from(dtype, fyi_number_as(number, dtype).bytes);
    fyi_number end = is_negative(number) ? fyi_number_lowest(dtype) : fyi_number_highest(dtype);
    bool beyond = compare_integers(number, &end) == (is_negative(number) ? FYI_BELOW : FYI_ABOVE);
    return beyond ? end : *number;
}

bool fyi_number_is_value_of(const fyi_number *number, fy_dtype dtype) {
    if (number->kind != FYI_KIND_REAL && number->integer <= INT8_MAX && dtype != FY_BOOL)
        return true;
    fyi_number neighbour = fyi_number_neighbour(number, dtype);
    return fyi_number_compare(&neighbour, number) == FYI_SAME;
}
