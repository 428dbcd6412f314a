/* Includes FYI_TEMPLATE once for each of the 15 types, the real ones before the complex. */
#undef FY_TYPE
#define FY_TYPE _bool
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _i8
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _i16
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _i32
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _i64
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _u8
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _u16
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _u32
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _u64
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _f32
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _f64
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _f16
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _bf16
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _c64
#include FYI_TEMPLATE
#undef FY_TYPE
#define FY_TYPE _c128
#include FYI_TEMPLATE
#undef FYI_TEMPLATE
