/* Integer arithmetic that never traps, as a template over T. */

FY_FUNCTION int FY_NAME(fy_is_negative)(T a) {
    return FY_IS_SIGNED & (int)((U)a >> (FY_BITS - 1));
}

/* 0 would trap, and so would -1 under the least value; 1 stands in for both. */
FY_FUNCTION T FY_NAME(fy_safe_divisor)(T b) {
    return b == 0 || (FY_IS_SIGNED && b == (T)-1) ? (T)1 : b;
}

/* CPUs divide doubles in vectors but not integers, and a double's quotient truncates exactly. */
FY_FUNCTION T FY_NAME(fy_truncated_quotient)(T a, T divisor) {
#if FY_FP64 && !FY_GPU_SHAPED && FY_BITS <= 32
    return (T)((double)a / (double)divisor);
#else
    return (T)(a / divisor);
#endif
}

FY_FUNCTION T FY_NAME(fy_floor_quotient)(T a, T b) {
    T divisor = FY_NAME(fy_safe_divisor)(b);
    T quotient = FY_NAME(fy_truncated_quotient)(a, divisor);
    int signs_differ = FY_NAME(fy_is_negative)((T)(a ^ divisor));
    T floored = (T)(quotient - (signs_differ & ((T)(quotient * divisor) != a)));
    return b == divisor ? floored : (T)((W)a * (W)b);
}

FY_FUNCTION T FY_NAME(fy_truncated_remainder)(T a, T b) {
    T divisor = FY_NAME(fy_safe_divisor)(b);
    return (T)(a - FY_NAME(fy_truncated_quotient)(a, divisor) * divisor);
}

FY_FUNCTION T FY_NAME(fy_floor_remainder)(T a, T b) {
    T divisor = FY_NAME(fy_safe_divisor)(b);
    T rest = FY_NAME(fy_truncated_remainder)(a, b);
    return (rest != 0) & FY_NAME(fy_is_negative)((T)(rest ^ divisor)) ? (T)(rest + divisor) : rest;
}

FY_FUNCTION T FY_NAME(fy_power)(T a, T b) {
    if (FY_NAME(fy_is_negative)(b))
        return a == 1 || a == (T)-1 ? (b & 1 ? a : (T)1) : (T)0;
    W result = 1;
    W base = (W)a;
    for (U rest = (U)b; rest != 0; rest >>= 1) {
        result *= rest & 1 ? base : 1;
        base *= base;
    }
    return (T)result;
}

FY_FUNCTION W FY_NAME(fy_unsigned_size)(T a) {
    return FY_NAME(fy_is_negative)(a) ? 0 - (W)a : (W)a;
}

FY_FUNCTION T FY_NAME(fy_common_divisor)(T a, T b) {
    W divisor = FY_NAME(fy_unsigned_size)(a);
    for (W rest = FY_NAME(fy_unsigned_size)(b); rest != 0;) {
        W next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return (T)divisor;
}

/* Counts within pairs of bits, then fours, then bytes, which the product adds up. */
FY_FUNCTION T FY_NAME(fy_count_ones)(T a) {
    W all = ~(W)0;
    W count = FY_NAME(fy_unsigned_size)(a);
    count -= count >> 1 & all / 3;
    count = (count & all / 5) + (count >> 2 & all / 5);
    count = (count + (count >> 4)) & all / 17;
    return (T)(count * (all / 255) >> (8 * sizeof(W) - 8));
}
