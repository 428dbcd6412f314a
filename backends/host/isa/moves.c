/* Loops that move blocks. Real types move as the unsigned integers of their width. */
#include "host/isa/isa.h"

#include "fused/tile.h"

#define FYI_TEMPLATE "host/isa/moves_template.h"
#include "base/each_type.h"

const fyi_type_moves *const FYI_FOR_ISA(fyi_moves)[FYI_DTYPE_COUNT] = {
    [FY_BOOL] = &moves_u8, [FY_I8] = &moves_u8,   [FY_U8] = &moves_u8,    [FY_I16] = &moves_u16,
    [FY_U16] = &moves_u16, [FY_F16] = &moves_u16, [FY_BF16] = &moves_u16, [FY_I32] = &moves_u32,
    [FY_U32] = &moves_u32, [FY_F32] = &moves_u32, [FY_I64] = &moves_u64,  [FY_U64] = &moves_u64,
    [FY_F64] = &moves_u64, [FY_C64] = &moves_c64, [FY_C128] = &moves_c128};
