/* Facts about element types, and single values of them on the host. */
#ifndef FYI_DTYPE_H
#define FYI_DTYPE_H

#include <ferry/dtype.h>

#define FYI_DTYPE_COUNT 16

/* X(enumerator, suffix) for every type. */
#define FYI_ALL_TYPES(X) \
    X(FY_BOOL, _bool)    \
    X(FY_I8, _i8)        \
    X(FY_I16, _i16)      \
    X(FY_I32, _i32)      \
    X(FY_I64, _i64)      \
    X(FY_U8, _u8)        \
    X(FY_U16, _u16)      \
    X(FY_U32, _u32)      \
    X(FY_U64, _u64)      \
    X(FY_F16, _f16)      \
    X(FY_BF16, _bf16)    \
    X(FY_F32, _f32)      \
    X(FY_F64, _f64)      \
    X(FY_C64, _c64)      \
    X(FY_C128, _c128)

/* In promotion order; the two kinds of integer rank alike. */
typedef enum fyi_kind {
    FYI_KIND_BOOL,
    FYI_KIND_SIGNED,
    FYI_KIND_UNSIGNED,
    FYI_KIND_REAL,
    FYI_KIND_COMPLEX
} fyi_kind;

typedef struct fyi_type_facts {
    const char *name;
    uint32_t size;
    fyi_kind kind;
} fyi_type_facts;

extern const fyi_type_facts fyi_types[FYI_DTYPE_COUNT];

/* A small call asks dozens of these questions, so they are inline. */
static inline size_t fyi_dtype_size(fy_dtype dtype) {
    return fyi_types[(unsigned)dtype < FYI_DTYPE_COUNT ? dtype : 0].size;
}
#define fy_dtype_size(dtype) fyi_dtype_size(dtype)

/* The rest take one of the 15 types. */

static inline fyi_kind fyi_kind_of(fy_dtype dtype) {
    return fyi_types[dtype].kind;
}

static inline bool fyi_is_integer(fy_dtype dtype) {
    return dtype >= FY_I8 && dtype <= FY_U64;
}

/* Real or complex. */
static inline bool fyi_is_inexact(fy_dtype dtype) {
    return dtype >= FY_F16;
}

static inline bool fyi_is_half(fy_dtype dtype) {
    return dtype == FY_F16 || dtype == FY_BF16;
}

static inline bool fyi_needs_fp64(fy_dtype dtype) {
    return dtype == FY_F64 || dtype == FY_C128;
}

static inline fy_dtype fyi_compute_type(fy_dtype dtype) {
    return fyi_is_half(dtype) ? FY_F32 : dtype;
}

/* The type of a complex number's parts, else itself. */
static inline fy_dtype fyi_real_type(fy_dtype dtype) {
    return dtype == FY_C64 ? FY_F32 : dtype == FY_C128 ? FY_F64 : dtype;
}

static inline fy_dtype fyi_complex_type(fy_dtype real) {
    return fyi_needs_fp64(real) ? FY_C128 : FY_C64;
}

fy_dtype fyi_unsigned_type(size_t bytes); /* of 1, 2, 4 or 8 bytes */
/* The bits of an integer's magnitude, or of a float's significand. */
int fyi_digits_of(fy_dtype dtype);

/* Checks a caller's type, and replaces FY_DEFAULT_TYPE with the default float. */
fy_status fyi_dtype_resolve(const char *operation, fy_dtype *dtype);

/* fy_promote_types with the operation's name in the error. */
fy_status fyi_promote(const char *operation, fy_dtype a, fy_dtype b, fy_dtype *result);

/* Refuses the cast that would drop an imaginary part. */
fy_status fyi_check_cast(const char *operation, fy_dtype from, fy_dtype to);

/* The bytes of one element of any type. */
typedef union fyi_element {
    unsigned char bytes[16];
    uint64_t words[2];
} fyi_element;

/* A number of any kind at full width, as a weak scalar holds it. */
typedef struct fyi_number {
    fyi_kind kind;
    uint64_t integer; /* bool, signed (in two's complement) and unsigned */
    double real;
    double imaginary;
} fyi_number;

fyi_number fyi_number_from(fy_dtype dtype, const void *element);

/* Converts by the rules of fy_astype; a complex number gives its real part to a real type. */
fyi_element fyi_number_as(const fyi_number *number, fy_dtype dtype);

typedef enum fyi_relation {
    FYI_BELOW,
    FYI_SAME,
    FYI_ABOVE,
    FYI_UNORDERED
} fyi_relation;

/* These three take neither complex numbers nor complex types. */

/* Where `a` lies beside `b`, exactly. */
fyi_relation fyi_number_compare(const fyi_number *a, const fyi_number *b);

/* A value of the type with no other between it and the number; 0 for NaN as an integer. */
fyi_number fyi_number_neighbour(const fyi_number *number, fy_dtype dtype);

bool fyi_number_is_value_of(const fyi_number *number, fy_dtype dtype);

/* Fails if an integer is outside the range of an integer type. */
fy_status fyi_number_check_fits(const char *operation, const fyi_number *number, fy_dtype dtype);

/* The least and the greatest value of a bool, integer or real type; infinite for a real one. */
fyi_number fyi_number_lowest(fy_dtype dtype);
fyi_number fyi_number_highest(fy_dtype dtype);

#endif
