/* How a CPU finds a rank in every window of a patch. Small windows go through networks of minima
 * and maxima, a pixel in each lane of a vector, and large ones slide (order_slide.h). */
#include "image/order_slide.h"

#ifndef ORDER_SORT_3
#define ORDER_SORT_3(v) \
    ORDER_EXCHANGE(v[0], v[1]) ORDER_EXCHANGE(v[1], v[2]) ORDER_EXCHANGE(v[0], v[1])
/* clang-format off */
#define ORDER_SORT_5(v)                                                              \
    ORDER_EXCHANGE(v[0], v[3]) ORDER_EXCHANGE(v[1], v[4]) ORDER_EXCHANGE(v[0], v[2]) \
    ORDER_EXCHANGE(v[1], v[3]) ORDER_EXCHANGE(v[0], v[1]) ORDER_EXCHANGE(v[2], v[4]) \
    ORDER_EXCHANGE(v[1], v[2]) ORDER_EXCHANGE(v[3], v[4]) ORDER_EXCHANGE(v[2], v[3])
/* clang-format on */
/* Without an instruction for it, the squares' code is long and gains little on their networks. */
#if defined(__SSE2__) && !defined(__SSE4_1__)
#define ORDER_HAS_MINIMUM 0
#else
#define ORDER_HAS_MINIMUM (FY_BITS < 64)
#endif
/* Between the rows of a chunk's sorted columns, in keys. The last windows reach past the chunk. */
#define ORDER_CHUNK_PITCH (ORDER_CHUNK_KEYS + 4 * ORDER_MOST_UNIT + ORDER_BLOCK_KEYS)
#endif

/* The median of three sorted rows of three is that of their greatest least, their middle middle and
 * their least greatest. */
FY_FUNCTION T FY_NAME(order_middle_of_9)(const T *first, const T *second, const T *third) {
    T middles[3] = {first[1], second[1], third[1]};
    ORDER_SORT_3(middles)
    T low = ORDER_MAX(first[0], second[0]);
    T high = ORDER_MIN(first[2], second[2]);
    T three[3] = {ORDER_MAX(low, third[0]), ORDER_MIN(high, third[2]), middles[1]};
    ORDER_SORT_3(three)
    return three[1];
}

/* Two rows of results at a time, whose windows share two rows. */
FY_SLOW_FUNCTION void FY_NAME(order_median_3)(const order_arguments *a, FY_GLOBAL T *scratch,
                                              order_ahead *ahead) {
    const int64_t down = a->strides[0];
    const int64_t across = a->strides[1];
    for (int64_t row = 0; row < a->span; row += 2 * down) {
        for (int64_t at = 0; at < down; at += ORDER_CHUNK_KEYS / 4) {
            const FY_GLOBAL T *from = scratch + row + at;
            FY_GLOBAL T *results = scratch + a->result + row + at;
            order_fetch(ahead);
            ORDER_EACH(i, FY_MIN(down - at, ORDER_CHUNK_KEYS / 4)) {
                T rows[4][3];
                FY_UNROLL for (int j = 0; j < 4; j++) {
                    FY_UNROLL for (int k = 0; k < 3; k++) rows[j][k] =
                        from[j * down + k * across + i];
                    ORDER_SORT_3(rows[j])
                }
                results[i] = FY_NAME(order_middle_of_9)(rows[1], rows[2], rows[0]);
                results[down + i] = FY_NAME(order_middle_of_9)(rows[1], rows[2], rows[3]);
            }
        }
    }
}

/* The compiler drops what the caller does not use. */
FY_FUNCTION void FY_NAME(order_sorted_5)(const FY_GLOBAL T *from, int64_t stride, T *keys) {
    FY_UNROLL for (int i = 0; i < 5; i++) keys[i] = from[i * stride];
    ORDER_SORT_5(keys)
}

/* Once a square's columns and then its rows are sorted, its median is that of three keys: the
 * median of the diagonal that runs across the order, the greatest of the one before, and the least
 * of the one after. */
FY_FUNCTION T FY_NAME(order_middle_of_25)(const FY_GLOBAL T *columns, int64_t stride) {
    T diagonal[5];
    T three[3];
    FY_UNROLL for (int i = 0; i < 5; i++) {
        T row[5];
        FY_NAME(order_sorted_5)(columns + i * ORDER_CHUNK_PITCH, stride, row);
        diagonal[i] = row[4 - i];
        if (i < 4)
            three[0] = i == 0 ? row[3] : ORDER_MAX(three[0], row[3 - i]);
        if (i > 0)
            three[2] = i == 1 ? row[4] : ORDER_MIN(three[2], row[5 - i]);
    }
    ORDER_SORT_5(diagonal)
    three[1] = diagonal[2];
    ORDER_SORT_3(three)
    return three[1];
}

/* Each column is sorted once, for all the windows that hold it. */
FY_SLOW_FUNCTION void FY_NAME(order_median_5)(const order_arguments *a, FY_GLOBAL T *scratch,
                                              order_ahead *ahead) {
    const int64_t down = a->strides[0];
    const int64_t across = a->strides[1];
    FY_GLOBAL T *columns = scratch + a->spare;
    for (int64_t at = 0; at < a->span; at += ORDER_CHUNK_KEYS) {
        const int64_t count = FY_MIN(a->span - at, ORDER_CHUNK_KEYS);
        FY_GLOBAL T *results = scratch + a->result + at;
        order_fetch(ahead);
        ORDER_EACH(i, count + 4 * across) {
            T column[5];
            FY_NAME(order_sorted_5)(scratch + at + i, down, column);
            FY_UNROLL for (int j = 0; j < 5; j++) columns[j * ORDER_CHUNK_PITCH + i] = column[j];
        }
        order_fetch(ahead);
        ORDER_EACH(i, count) {
            results[i] = FY_NAME(order_middle_of_25)(columns + i, across);
        }
    }
}

/* Each pair in the table is the places of two keys, and the slots for the lesser and the greater.
 * A place in the patch or among the results moves with the pixels, and one of a slot does not. */
FY_SLOW_FUNCTION void FY_NAME(order_network)(const order_arguments *a,
                                             const FY_GLOBAL int64_t *table, FY_GLOBAL T *scratch) {
    const int64_t spare = a->spare;
    const FY_GLOBAL int64_t *end = table + 4 * a->entries;
    for (int64_t at = 0; at < a->span; at += ORDER_SLOT * 8 / FY_BITS) {
        for (const FY_GLOBAL int64_t *pair = table; pair < end; pair += 4) {
            const FY_GLOBAL T *first = scratch + pair[0] + (pair[0] < spare ? at : 0);
            const FY_GLOBAL T *second = scratch + pair[1] + (pair[1] < spare ? at : 0);
            FY_GLOBAL T *lesser = scratch + pair[2] + (pair[2] < spare ? at : 0);
            FY_GLOBAL T *greater = scratch + pair[3] + (pair[3] < spare ? at : 0);
            ORDER_VECTORS for (int i = 0; i < ORDER_SLOT * 8 / FY_BITS; i++) {
                T low = first[i];
                T high = second[i];
                ORDER_EXCHANGE(low, high)
                lesser[i] = low;
                greater[i] = high;
            }
        }
    }
}

FY_FUNCTION void FY_NAME(order_rank_patch)(const order_arguments *a, int64_t method,
                                           const FY_GLOBAL int64_t *table, FY_GLOBAL T *scratch,
                                           order_ahead *ahead) {
    if (method == ORDER_SLIDE)
        order_slide(a, table, (FY_GLOBAL uint8_t *)scratch, FY_BITS / 8);
    else if (method == ORDER_HISTOGRAMS)
        order_histograms(a, (FY_GLOBAL int8_t *)scratch);
    else if (method == ORDER_MEDIAN_3 && ORDER_HAS_MINIMUM)
        FY_NAME(order_median_3)(a, scratch, ahead);
    else if (method == ORDER_MEDIAN_5 && ORDER_HAS_MINIMUM)
        FY_NAME(order_median_5)(a, scratch, ahead);
    else
        FY_NAME(order_network)(a, table, scratch);
}
