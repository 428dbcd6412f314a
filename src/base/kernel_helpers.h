/* All the helpers for FY_TYPE. A complex type needs those of its real type first. */
#include "type.h"

#if FY_IS_INTEGER
#include "math/integer.h"
#elif FY_IS_COMPLEX
#include "math/complex.h"
#elif FY_IS_REAL && !FY_IS_HALF
#include "math/real.h"
#endif
#include "math/cast.h"
