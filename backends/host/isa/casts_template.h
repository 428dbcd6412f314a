/* The casts to one type. */
#include "type.h"

FYI_ALL_TYPES(CAST_LOOP)

static const fyi_loop FY_NAME(casts)[FYI_DTYPE_COUNT] = {FYI_ALL_TYPES(CAST_ENTRY)};
