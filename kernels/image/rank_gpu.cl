/* Ranks on a GPU, a work-item for each element. With RANK_NETWORK, the exchanges that bring rank
 * RANK of RANK_TAPS keys to its place, a window is held in registers. Otherwise the result is built
 * two bits at a time, by counting the keys that are less than each candidate. */
#include "image/order_keys.h"

typedef struct {
    int64_t element;
    int64_t plane;
    int64_t first[3]; /* of its window */
    int64_t channel;
    int is_inside;
} rank_pixel;

FY_FUNCTION rank_pixel rank_locate(const rank_arguments *a, int64_t element) {
    rank_pixel pixel;
    pixel.element = element;
    pixel.channel = order_peel(&element, a->image.channels);
    pixel.is_inside = 1;
    FY_UNROLL for (int i = 2; i >= 0; i--) {
        int64_t first = order_peel(&element, a->image.lengths[i]) - a->window.before[i];
        pixel.is_inside &= (first >= 0) & (first + a->window.taps[i] <= a->image.lengths[i]);
        pixel.first[i] = first;
    }
    pixel.plane = element;
    return pixel;
}

FY_FUNCTION T rank_key_near_edge(const rank_arguments *a, const rank_pixel *pixel,
                                 const FY_GLOBAL T *x, const FY_GLOBAL rank_tap *tap) {
    int64_t offset = pixel->plane;
    int64_t signs = 0;
    FY_UNROLL for (int i = 0; i < 3; i++) {
        int64_t length = a->image.lengths[i];
        int64_t place = fy_border_index(pixel->first[i] + tap->at[i], length, a->window.borders[i]);
        signs |= place;
        offset = offset * length + place;
    }
    T bits = signs < 0 ? (T)a->keys.outside : x[offset * a->image.channels + pixel->channel];
    return FY_NAME(order_key)(a->keys, bits);
}

#ifdef RANK_NETWORK
#define X(low, high) ORDER_EXCHANGE(keys[low], keys[high])

FY_FUNCTION T rank_by_network(const rank_arguments *a, const rank_pixel *pixel,
                              const FY_GLOBAL T *x, const FY_GLOBAL rank_tap *taps) {
    T keys[RANK_TAPS];
    FY_UNROLL for (int i = 0; i < RANK_TAPS; i++) {
        T bits = x[pixel->element + (pixel->is_inside ? taps[i].offset : 0)];
        keys[i] = FY_NAME(order_key)(a->keys, bits);
    }
    /* Registers have no index, and the borders' code is too long to repeat, so the keys shift. */
    FY_NO_UNROLL for (int tap = pixel->is_inside ? RANK_TAPS : 0; tap < RANK_TAPS; tap++) {
        FY_UNROLL for (int i = RANK_TAPS - 1; i > 0; i--) keys[i] = keys[i - 1];
        keys[0] = rank_key_near_edge(a, pixel, x, taps + tap);
    }
    RANK_NETWORK
    return keys[RANK];
}
#endif

/* Between launches `out` holds the bits that are settled, counted from the least key. Only a launch
 * that has some of the taps uses `counts`, which has three for each element. */
FY_ENTRY(rank_pixels)
(fy_work work, rank_arguments a, const FY_GLOBAL T *x, const FY_GLOBAL rank_tap *taps,
 FY_GLOBAL T *out, FY_GLOBAL int *counts) {
    const int64_t element = work.group * work.items + work.item;
    if (element >= a.count)
        return;
    const rank_pixel pixel = rank_locate(&a, element);
#ifdef RANK_NETWORK
    out[element] = FY_NAME(order_value)(a.keys, rank_by_network(&a, &pixel, x, taps));
#else
    const U sign = (U)((U)1 << (FY_BITS - 1));
    U settled = a.high_bit == FY_BITS ? 0 : (U)out[element];
    for (int bit = (int)a.high_bit - 2; bit >= (int)a.low_bit; bit -= 2) {
        int less[3];
        FY_UNROLL for (int i = 0; i < 3; i++) less[i] =
            a.first_tap ? counts[i * a.count + element] : 0;
        for (int tap = (int)a.first_tap; tap < (int)a.end_tap; tap++) {
            T key = pixel.is_inside ? FY_NAME(order_key)(a.keys, x[element + taps[tap].offset])
                                    : rank_key_near_edge(&a, &pixel, x, taps + tap);
            FY_UNROLL for (int i = 0; i < 3; i++) {
                less[i] += (U)((U)key ^ sign) < (U)(settled | (U)(i + 1) << bit);
            }
        }
        if (a.end_tap < a.taps) {
            FY_UNROLL for (int i = 0; i < 3; i++) counts[i * a.count + element] = less[i];
            return;
        }
        settled |= (U)((U)((less[0] <= a.rank) + (less[1] <= a.rank) + (less[2] <= a.rank)) << bit);
    }
    out[element] = a.low_bit ? (T)settled : FY_NAME(order_value)(a.keys, (T)(settled ^ sign));
#endif
}
