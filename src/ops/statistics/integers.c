#include "ops/statistics/integers.h"

/* A sum that may pass 64 bits, as whole * count + rest. */
typedef struct quotient {
    fy_tensor *whole; /* the integer nearest to the mean; i64 or u64 */
    fy_tensor *rest;  /* i64, at most half the count either way */
} quotient;

static int bit_length(int64_t value) {
    int bits = 0;
    while (bits < 63 && value >> bits != 0)
        bits++;
    return bits;
}

/* Long division. The elements are summed in digits so short that no step overflows: one for types
 * of up to 32 bits and two for the others, until there are 2^30 of them. */
static quotient divided_sum(const fy_tensor *x, fy_dims axes, bool keepdims, int64_t count) {
    int width = (int)fyi_max(62 - bit_length(count), 1);
    int top = (8 * (int)fy_dtype_size(fyi_dtype_of(x)) - 1) / width * width;
    fy_tensor *base = fy_int(INT64_C(1) << width);
    fy_tensor *divisor = fy_int(count);
    quotient q = {0};
    for (int shift = top; shift >= 0; shift -= width) {
        const fy_tensor *digits = shift > 0 ? fy_bitwise_right_shift(x, fy_int(shift)) : x;
        if (shift < top)
            digits = fy_bitwise_and(digits, fy_int((INT64_C(1) << width) - 1));
        fy_tensor *dividend = fy_sum(digits, axes, keepdims);
        if (shift < top)
            dividend = fy_add(dividend, fy_mul(q.rest, base));
        fy_tensor *digit = fy_floor_divide(dividend, divisor);
        q.whole = shift < top ? fy_add(digit, fy_mul(q.whole, base)) : digit;
        q.rest = fy_sub(dividend, fy_mul(digit, divisor));
    }
    fy_tensor *rest = fy_astype(q.rest, FY_I64);
    fy_tensor *rounds_up = fy_greater(rest, fy_int(count / 2));
    return (quotient){fy_add(q.whole, rounds_up), fy_sub(rest, fy_mul(rounds_up, divisor))};
}

static fy_tensor *over(const fy_tensor *integers, int64_t count, fy_dtype dtype) {
    return fy_div(fy_astype(integers, dtype), fy_float((double)count));
}

fy_tensor *fyi_integer_mean(const fy_tensor *x, fy_dims axes, bool keepdims, int64_t count,
                            fy_dtype dtype) {
    /* A total up to this is a value of the type, and one division rounds it. */
    int64_t exact = INT64_C(1) << fyi_digits_of(dtype);
    if (fyi_digits_of(fyi_dtype_of(x)) + bit_length(count - 1) <= fyi_digits_of(dtype))
        return fy_div(fy_sum(fy_astype(x, dtype), axes, keepdims), fy_float((double)count));
    quotient q = divided_sum(x, axes, keepdims, count);
    fy_tensor *whole = fy_astype(q.whole, FY_I64);
    fy_tensor *total = fy_add(fy_mul(whole, fy_int(count)), q.rest);
    fy_tensor *head = fy_astype(q.whole, dtype);
    fy_tensor *lost = fy_sub(whole, fy_astype(fy_astype(head, fy_dtype_of(q.whole)), FY_I64));
    fy_tensor *tail = fy_add(fy_astype(lost, dtype), over(q.rest, count, dtype));
    int64_t limit = exact / count;
    return fy_where(fy_less(fy_abs(head), fy_float((double)limit)), over(total, count, dtype),
                    fy_add(head, tail));
}

fy_tensor *fyi_integer_distance(const fy_tensor *a, const fy_tensor *b) {
    fy_tensor *wrapped = fy_sub(fy_maximum(a, b), fy_minimum(a, b));
    return wrapped ? fy_astype(wrapped, fyi_unsigned_type(fy_dtype_size(fyi_dtype_of(a)))) : NULL;
}

/* The squares about the nearest integer are too many by rest^2 / count, which is at most half of
 * them, so the subtraction costs one bit at most. */
fy_tensor *fyi_integer_squares(const fy_tensor *x, fy_dims axes, bool keepdims, int64_t count,
                               fy_dtype dtype, double scale) {
    if (fyi_dtype_of(x) == FY_BOOL && !(x = fy_astype(x, FY_U8)))
        return NULL;
    quotient q = divided_sum(x, axes, true, count);
    fy_tensor *centre = fy_astype(q.whole, fyi_dtype_of(x));
    fy_tensor *rest = fy_mul(fy_astype(q.rest, dtype), fy_float(scale));
    fy_tensor *excess = fy_mul(rest, fy_div(rest, fy_float((double)count)));
    if (fy_eval(FY_LIST(centre, excess)) != FY_OK)
        return NULL;
    fy_tensor *deviations = fy_astype(fyi_integer_distance(x, centre), dtype);
    if (scale != 1)
        deviations = fy_mul(deviations, fy_float(scale));
    fy_tensor *squares = fy_sum(fy_square(deviations), axes, keepdims);
    return fy_sub(squares, fy_reshape(excess, fy_shape(squares)));
}
