/* Integer division by one divisor, as a multiplication by its reciprocal. */
#include "host/isa/isa.h"

/* Dividing such numbers needs a run-time library that Windows' compilers may lack. */
#if defined(__SIZEOF_INT128__) && !defined(_WIN32)
#define WIDEST_BITS 64
__extension__ typedef unsigned __int128 twice_64;
#define LOOPS_OF_64_BITS LOOPS(FY_I64, _i64) LOOPS(FY_U64, _u64)
#else
#define WIDEST_BITS 32
#define LOOPS_OF_64_BITS
#endif

#define FYI_TEMPLATE "host/isa/divisions_template.h"
#include "base/each_type.h"

#define LOOPS(enumerator, suffix) [enumerator] = {quotients##suffix, remainders##suffix},
const fyi_loop FYI_FOR_ISA(fyi_divisions)[FYI_DTYPE_COUNT][2] = {
    LOOPS(FY_I8, _i8) LOOPS(FY_I16, _i16) LOOPS(FY_I32, _i32) LOOPS(FY_U8, _u8) LOOPS(FY_U16, _u16)
        LOOPS(FY_U32, _u32) LOOPS_OF_64_BITS};
