/* Single values on the host, converted by the casts that the kernels use. */
#include "base/dtype.h"
#include "base/kernel_math.h"
#include "platform/float_mode.h"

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

fyi_element fyi_number_as(const fyi_number *number, fy_dtype dtype) {
    fyi_element element = {{0}};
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
