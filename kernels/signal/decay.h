/* After its input ends, a filter's state would circle among the denormal numbers for ever, where a
 * CPU may be a hundred times slower. A section's state is cleared only once all of it is there:
 * clearing a part would excite the filter again. */
#include "signal/arguments.h"

#undef LEAST_NORMAL
#if FY_CODE == FY_CODE_f64 || FY_CODE == FY_CODE_c128
#define LEAST_NORMAL 0x1p-1022
#else
#define LEAST_NORMAL 0x1p-126f
#endif

/* A macro, as the reals may lie in any address space. Each section has `count`, `apart` apart. */
#ifndef END_DECAYS
#define END_DECAYS(reals, sections, count, apart)                                           \
    for (int64_t first = 0; first < (sections) * (count); first += (count)) {               \
        int64_t tiny = 0;                                                                   \
        while (tiny < (count) && M(fabs)((reals)[(first + tiny) * (apart)]) < LEAST_NORMAL) \
            tiny++;                                                                         \
        for (int64_t k = 0; tiny == (count) && k < tiny; k++)                               \
            (reals)[(first + k) * (apart)] = 0;                                             \
    }
#endif
