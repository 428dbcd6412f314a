/* Keys, as a template over the unsigned types. Elements are moved untouched and their keys made
 * whenever needed, so the signs of zeros and the payloads of NaNs survive, and a device that
 * flushes denormals still orders them. */
#include "sort/arguments.h"

#define SORT_LAST_KEY ((T) ~(T)0)

/* Ascends in the order wanted, is the same for elements that compare equal, and is the greatest for
 * NaN. */
FY_FUNCTION T FY_NAME(key_of)(sort_order order, T bits) {
    T flipped = bits ^ (T)order.flip;
    if (order.infinity == 0)
        return (T)(flipped - (T)order.least);
    T sign = (T)((T)1 << (FY_BITS - 1));
    T magnitude = bits & (T)(sign - 1);
    T negative = (T)(0 - (flipped >> (FY_BITS - 1)));
    T not_a_number = (T)(0 - (T)(magnitude > (T)order.infinity));
    return (T)(sign + (magnitude ^ negative) - negative) | not_a_number;
}

#ifndef FY_SORT_KEY_H
#define FY_SORT_KEY_H

/* The position that goes with element `i` of the row that begins at `row`. */
FY_FUNCTION int64_t sort_position(int kind, const FY_GLOBAL int64_t *given, int64_t row,
                                  int64_t i) {
    return kind == SORT_GIVEN_POSITIONS ? given[row + i] : i;
}

#endif
