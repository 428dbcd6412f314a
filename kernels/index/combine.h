/* The arithmetic of the scatters that keep every value, as a template over T. */
#include "index/arguments.h"

FY_FUNCTION A FY_NAME(index_combine)(int action, int is_signed, A held, A value) {
#if FY_IS_REAL
    if (action >= INDEX_MAXIMUM)
        return (held != held) | (action == INDEX_MAXIMUM ? held > value : held < value) ? held
                                                                                        : value;
#elif !FY_IS_COMPLEX
    const T flip = (T)((T)is_signed << (FY_BITS - 1));
    if (action >= INDEX_MAXIMUM)
        return ((held ^ flip) > (value ^ flip)) == (action == INDEX_MAXIMUM) ? held : value;
#endif
    (void)is_signed;
    return action == INDEX_MULTIPLY ? FY_MUL(held, value) : FY_ADD(held, value);
}
