/* Roots of unity, for the tables of plans. */
#ifndef FYI_FFT_ROOTS_H
#define FYI_FFT_ROOTS_H

#include <ferry/dtype.h>

/* Stores exp(-2 pi i power / order), or for an inverse its conjugate, as element `index` of an
 * array of c64 or c128. The power is from 0 to less than the order. */
void fyi_store_root(fy_dtype dtype, void *array, int64_t index, int64_t power, int64_t order,
                    bool inverse);

#endif
