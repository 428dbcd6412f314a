/* Loops that move blocks. */
#include "host/isa/isa.h"

#include "fused/tile.h"

#define FYI_TEMPLATE "host/isa/moves_template.h"
#include "base/each_type.h"

#define MOVES(enumerator, suffix) [enumerator] = &moves##suffix,
const fyi_type_moves *const FYI_FOR_ISA(fyi_moves)[FYI_DTYPE_COUNT] = {FYI_ALL_TYPES(MOVES)};
