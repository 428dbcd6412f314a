#include "base/dtype.h"

#include "base/base.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

const fyi_type_facts fyi_types[FYI_DTYPE_COUNT] = {
    [FY_DEFAULT_TYPE] = {"invalid", 0, FYI_KIND_BOOL},
    [FY_BOOL] = {"bool", 1, FYI_KIND_BOOL},
    [FY_I8] = {"i8", 1, FYI_KIND_SIGNED},
    [FY_I16] = {"i16", 2, FYI_KIND_SIGNED},
    [FY_I32] = {"i32", 4, FYI_KIND_SIGNED},
    [FY_I64] = {"i64", 8, FYI_KIND_SIGNED},
    [FY_U8] = {"u8", 1, FYI_KIND_UNSIGNED},
    [FY_U16] = {"u16", 2, FYI_KIND_UNSIGNED},
    [FY_U32] = {"u32", 4, FYI_KIND_UNSIGNED},
    [FY_U64] = {"u64", 8, FYI_KIND_UNSIGNED},
    [FY_F16] = {"f16", 2, FYI_KIND_REAL},
    [FY_BF16] = {"bf16", 2, FYI_KIND_REAL},
    [FY_F32] = {"f32", 4, FYI_KIND_REAL},
    [FY_F64] = {"f64", 8, FYI_KIND_REAL},
    [FY_C64] = {"c64", 8, FYI_KIND_COMPLEX},
    [FY_C128] = {"c128", 16, FYI_KIND_COMPLEX},
};

static atomic_int default_float = FY_F32;

const char *fy_dtype_name(fy_dtype dtype) {
    return fyi_types[(unsigned)dtype < FYI_DTYPE_COUNT ? dtype : 0].name;
}

size_t(fy_dtype_size)(fy_dtype dtype) {
    return fyi_dtype_size(dtype);
}

fy_dtype fyi_unsigned_type(size_t bytes) {
    return bytes == 1 ? FY_U8 : bytes == 2 ? FY_U16 : bytes == 4 ? FY_U32 : FY_U64;
}

fy_dtype fy_default_float(void) {
    return (fy_dtype)atomic_load_explicit(&default_float, memory_order_relaxed);
}

fy_status fy_set_default_float(fy_dtype dtype) {
    if (fy_dtype_size(dtype) == 0 || fyi_kind_of(dtype) != FYI_KIND_REAL)
        return fyi_fail(FY_ERR_TYPE, "set_default_float: %s is not f16, bf16, f32 or f64",
                        fy_dtype_name(dtype));
    default_float = (int)dtype;
    return FY_OK;
}

fy_status fyi_dtype_resolve(const char *operation, fy_dtype *dtype) {
    if (*dtype == FY_DEFAULT_TYPE)
        *dtype = fy_default_float();
    if (fy_dtype_size(*dtype) == 0)
        return fyi_fail(FY_ERR_TYPE, "%s: %d is not a type", operation, (int)*dtype);
    return FY_OK;
}

fy_status fyi_promote(const char *operation, fy_dtype a, fy_dtype b, fy_dtype *result) {
    /* The enumerators rise with the kind, and with the width inside each kind. */
    fy_dtype low = a < b ? a : b;
    fy_dtype high = a < b ? b : a;
    *result = high;
    if (low == FY_F16 && high == FY_BF16)
        *result = FY_F32;
    if (low == FY_F64 && high == FY_C64)
        *result = FY_C128;
    if (fyi_kind_of(low) == FYI_KIND_SIGNED && fyi_kind_of(high) == FYI_KIND_UNSIGNED) {
        if (high == FY_U64)
            return fyi_fail(FY_ERR_TYPE, "%s: no integer type holds both %s and %s; cast one",
                            operation, fy_dtype_name(a), fy_dtype_name(b));
        *result = (fy_dtype)fyi_max(low, FY_I16 + (high - FY_U8));
    }
    return FY_OK;
}

fy_status fy_promote_types(fy_dtype a, fy_dtype b, fy_dtype *result) {
    if (!result)
        return fyi_fail(FY_ERR_ARGUMENT, "promote_types: the result pointer is NULL");
    FYI_TRY(fyi_dtype_resolve("promote_types", &a));
    FYI_TRY(fyi_dtype_resolve("promote_types", &b));
    return fyi_promote("promote_types", a, b, result);
}

fy_status fyi_check_cast(const char *operation, fy_dtype from, fy_dtype to) {
    if (fyi_kind_of(from) != FYI_KIND_COMPLEX || fyi_kind_of(to) == FYI_KIND_COMPLEX ||
        to == FY_BOOL)
        return FY_OK;
    return fyi_fail(FY_ERR_TYPE,
                    "%s: %s as %s would lose the imaginary part; use fy_real or fy_abs", operation,
                    fy_dtype_name(from), fy_dtype_name(to));
}

int fyi_digits_of(fy_dtype dtype) {
    switch (fyi_real_type(dtype)) {
    case FY_BOOL:
        return 1;
    case FY_F16:
        return 11;
    case FY_BF16:
        return 8;
    case FY_F32:
        return 24;
    case FY_F64:
        return 53;
    default:
        return 8 * (int)fyi_types[dtype].size - (fyi_kind_of(dtype) == FYI_KIND_SIGNED);
    }
}

fyi_number fyi_number_highest(fy_dtype dtype) {
    fyi_number number = {.kind = fyi_kind_of(dtype), .integer = 1, .real = (double)INFINITY};
    if (fyi_is_integer(dtype))
        number.integer =
            UINT64_MAX >> (64 - 8 * fyi_types[dtype].size + (number.kind == FYI_KIND_SIGNED));
    return number;
}

fyi_number fyi_number_lowest(fy_dtype dtype) {
    fyi_number number = fyi_number_highest(dtype);
    number.integer = number.kind == FYI_KIND_SIGNED ? ~number.integer : 0;
    number.real = -number.real;
    return number;
}

fy_status fyi_number_check_fits(const char *operation, const fyi_number *number, fy_dtype dtype) {
    if (number->kind > FYI_KIND_UNSIGNED || !fyi_is_integer(dtype))
        return FY_OK;
    bool negative = number->kind == FYI_KIND_SIGNED && (int64_t)number->integer < 0;
    if (negative ? (int64_t)number->integer >= (int64_t)fyi_number_lowest(dtype).integer
                 : number->integer <= fyi_number_highest(dtype).integer)
        return FY_OK;
    return fyi_fail(FY_ERR_OVERFLOW, "%s: the integer %s%" PRIu64 " does not fit %s", operation,
                    negative ? "-" : "", negative ? 0 - number->integer : number->integer,
                    fy_dtype_name(dtype));
}
