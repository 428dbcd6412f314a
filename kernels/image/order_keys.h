/* Keys, as a template over the signed integers, which are what vector instructions compare. */
#include "image/border.h"
#include "image/order_arguments.h"

#ifndef FY_IMAGE_ORDER_KEYS_H
#define FY_IMAGE_ORDER_KEYS_H

/* Takes the last digit, in base `length`, off an index. Division is far quicker in 32 bits. */
FY_FUNCTION int64_t order_peel(int64_t *index, int64_t length) {
    int64_t whole = *index;
    if (length == 1)
        return 0;
    if (whole < length)
        *index = 0;
    else
        *index = whole >> 32 ? whole / length : (int64_t)((uint32_t)whole / (uint32_t)length);
    return whole - *index * length;
}

#define ORDER_MIN FY_NAME(order_lesser)
#define ORDER_MAX FY_NAME(order_greater)

/* Puts two variables of type T in order. */
#define ORDER_EXCHANGE(low, high)       \
    {                                   \
        T least = ORDER_MIN(low, high); \
        (high) = ORDER_MAX(low, high);  \
        (low) = least;                  \
    }

#endif

/* With a conditional expression, Clang would widen narrow keys to int in every lane. */
FY_FUNCTION T FY_NAME(order_lesser)(T a, T b) {
    if (a < b)
        return a;
    return b;
}

FY_FUNCTION T FY_NAME(order_greater)(T a, T b) {
    if (a > b)
        return a;
    return b;
}

FY_FUNCTION T FY_NAME(order_unfold)(order_keys keys, T bits) {
    return FY_BITS == 8 ? bits : (T)(bits ^ ((bits >> (FY_BITS - 1)) & (T)keys.magnitude));
}

FY_FUNCTION T FY_NAME(order_key)(order_keys keys, T bits) {
    U shift = FY_BITS == 8 ? 0 : (U)keys.shift;
    return (T)((U)(FY_NAME(order_unfold)(keys, bits) ^ (T)keys.flip) + shift);
}

FY_FUNCTION T FY_NAME(order_value)(order_keys keys, T key) {
    U shift = FY_BITS == 8 ? 0 : (U)keys.shift;
    return FY_NAME(order_unfold)(keys, (T)((T)((U)key - shift) ^ (T)keys.flip));
}

/* Heights are added to floats as they are, so these two take the bits of floats. No float that
 * takes heights is narrower than 32 bits. */
#undef ORDER_FLOAT
#undef ORDER_BITS
#if FY_BITS == 64 && FY_FP64
#define ORDER_FLOAT(bits) fy_f64_of_bits((uint64_t)(bits))
#define ORDER_BITS(value) fy_bits_of_f64(value)
#else
#define ORDER_FLOAT(bits) fy_f32_of_bits((uint32_t)(bits))
#define ORDER_BITS(value) fy_bits_of_f32(value)
#endif

FY_FUNCTION T FY_NAME(order_float_sum)(T a, T b) {
    return (T)ORDER_BITS(ORDER_FLOAT(a) + ORDER_FLOAT(b));
}

FY_FUNCTION T FY_NAME(order_float_least)(T a, T b) {
    return (T)ORDER_BITS((ORDER_FLOAT(b) < ORDER_FLOAT(a)) | (ORDER_FLOAT(b) != ORDER_FLOAT(b))
                             ? ORDER_FLOAT(b)
                             : ORDER_FLOAT(a));
}
