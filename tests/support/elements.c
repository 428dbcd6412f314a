/* Elements in host memory. The 16-bit floats are converted by arithmetic, so that they share no
 * code and no method with the library's. */
#include "support/support.h"

typedef struct float_format {
    int fraction_bits;
    int exponent_bias;
} float_format;

static float_format format_of(fy_dtype dtype) {
    switch (type_of_part(dtype)) {
    case FY_F16:
        return (float_format){10, 15};
    case FY_BF16:
        return (float_format){7, 127};
    case FY_F32:
        return (float_format){23, 127};
    default:
        return (float_format){52, 1023};
    }
}

bool type_is_signed(fy_dtype dtype) {
    return dtype >= FY_I8 && dtype <= FY_I64;
}

bool type_is_unsigned(fy_dtype dtype) {
    return dtype >= FY_U8 && dtype <= FY_U64;
}

bool type_is_integer(fy_dtype dtype) {
    return type_is_signed(dtype) || type_is_unsigned(dtype);
}

bool type_is_float(fy_dtype dtype) {
    return dtype >= FY_F16 && dtype <= FY_F64;
}

bool type_is_complex(fy_dtype dtype) {
    return dtype == FY_C64 || dtype == FY_C128;
}

fy_dtype type_of_part(fy_dtype dtype) {
    if (!type_is_complex(dtype))
        return dtype;
    return dtype == FY_C64 ? FY_F32 : FY_F64;
}

size_t type_parts(fy_dtype dtype) {
    return type_is_complex(dtype) ? 2 : 1;
}

double type_epsilon(fy_dtype dtype) {
    return ldexp(1, -format_of(dtype).fraction_bits);
}

double type_tiny(fy_dtype dtype) {
    return ldexp(1, 1 - format_of(dtype).exponent_bias);
}

double type_huge(fy_dtype dtype) {
    return ldexp(2 - type_epsilon(dtype), format_of(dtype).exponent_bias);
}

double round_to_type(fy_dtype dtype, long double value) {
    if (!isfinite(value) || value == 0)
        return (double)value;
    float_format format = format_of(dtype);
    int exponent = ilogbl(value);
    if (exponent < 1 - format.exponent_bias)
        exponent = 1 - format.exponent_bias;
    int last_place = exponent - format.fraction_bits;
    long double rounded = ldexpl(rintl(ldexpl(value, -last_place)), last_place);
    return (double)(fabsl(rounded) > type_huge(dtype) ? copysignl(INFINITY, value) : rounded);
}

static double decode_short_float(fy_dtype dtype, uint16_t bits) {
    float_format format = format_of(dtype);
    int one = 1 << format.fraction_bits;
    int fraction = bits % one;
    int exponent = (bits & 0x7fff) / one;
    double magnitude = ldexp(one + fraction, exponent - format.exponent_bias) / one;
    if (exponent == 0)
        magnitude = type_tiny(dtype) * fraction / one;
    else if (exponent == 2 * format.exponent_bias + 1)
        magnitude = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -magnitude : magnitude;
}

static uint16_t encode_short_float(fy_dtype dtype, double value) {
    float_format format = format_of(dtype);
    int one = 1 << format.fraction_bits;
    double magnitude = fabs(round_to_type(dtype, value));
    int bits;
    if (!isfinite(magnitude)) {
        bits = (2 * format.exponent_bias + 1) * one + (isnan(value) ? one / 2 : 0);
    } else if (magnitude < type_tiny(dtype)) {
        bits = (int)(magnitude / type_tiny(dtype) * one);
    } else {
        int exponent = ilogb(magnitude);
        int fraction = (int)((ldexp(magnitude, -exponent) - 1) * one);
        bits = (exponent + format.exponent_bias) * one + fraction;
    }
    return (uint16_t)(signbit(value) ? bits | 0x8000 : bits);
}

uint64_t load_integer(fy_dtype dtype, const void *data, size_t index) {
    switch (dtype) {
    case FY_I8:
        return (uint64_t)((const int8_t *)data)[index];
    case FY_I16:
        return (uint64_t)((const int16_t *)data)[index];
    case FY_I32:
        return (uint64_t)((const int32_t *)data)[index];
    case FY_BOOL:
    case FY_U8:
        return ((const uint8_t *)data)[index];
    case FY_U16:
        return ((const uint16_t *)data)[index];
    case FY_U32:
        return ((const uint32_t *)data)[index];
    default:
        return ((const uint64_t *)data)[index];
    }
}

void store_integer(fy_dtype dtype, void *data, size_t index, uint64_t value) {
    switch (fy_dtype_size(dtype)) {
    case 1:
        ((uint8_t *)data)[index] = dtype == FY_BOOL ? value != 0 : (uint8_t)value;
        break;
    case 2:
        ((uint16_t *)data)[index] = (uint16_t)value;
        break;
    case 4:
        ((uint32_t *)data)[index] = (uint32_t)value;
        break;
    default:
        ((uint64_t *)data)[index] = value;
    }
}

double load_part(fy_dtype dtype, const void *data, size_t index) {
    if (type_of_part(dtype) == FY_F32)
        return ((const float *)data)[index];
    if (type_of_part(dtype) == FY_F64)
        return ((const double *)data)[index];
    if (type_is_float(dtype))
        return decode_short_float(dtype, ((const uint16_t *)data)[index]);
    uint64_t value = load_integer(dtype, data, index);
    return type_is_signed(dtype) ? (double)(int64_t)value : (double)value;
}

void store_part(fy_dtype dtype, void *data, size_t index, double value) {
    if (type_of_part(dtype) == FY_F32)
        ((float *)data)[index] = (float)value;
    else if (type_of_part(dtype) == FY_F64)
        ((double *)data)[index] = value;
    else if (type_is_float(dtype))
        ((uint16_t *)data)[index] = encode_short_float(dtype, value);
    else
        store_integer(dtype, data, index, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
}
