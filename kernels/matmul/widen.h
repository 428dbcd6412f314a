/* Vectors of widened elements on a CPU. They have WIDE lanes, and the type of floats even when they
 * hold integers. A compiler without GCC's vectors gets one lane. */
#ifndef FY_GEMM_WIDEN_H
#define FY_GEMM_WIDEN_H

#include "compiler.h"
#include "matmul/forms.h"

#if (defined(__clang__) && (defined(__GNUC__) || defined(FY_OPENCL))) || \
    (defined(__GNUC__) && __GNUC__ >= 9)
#if FY_VECTOR_BYTES >= 32
#define WIDE 8
#else
#define WIDE 4
#endif
#else
#define WIDE 1
#endif

#if WIDE == 1

typedef float wide;

FY_FUNCTION wide load_wide(FY_GLOBAL const uint32_t *from) {
    return fy_f32_of_bits(*from);
}

FY_FUNCTION void store_wide(FY_GLOBAL uint32_t *to, wide value) {
    *to = fy_bits_of_f32(value);
}

FY_FUNCTION wide load_widened(FY_GLOBAL const uint8_t *line, int64_t step, int form, int floats) {
    return fy_f32_of_bits(widened_element(line, step, form, floats));
}

#define WORDS_OF(value) fy_bits_of_f32(value)
#define OF_WORDS(words) fy_f32_of_bits(words)
#define SPREAD(word) fy_f32_of_bits(word)

#else

#define WIDE_OF(Type, count) __attribute__((vector_size((count) * sizeof(Type))))
#define ANYWHERE __attribute__((aligned(1), may_alias))
typedef float wide WIDE_OF(float, WIDE);
typedef uint32_t wide_words WIDE_OF(uint32_t, WIDE);
typedef int32_t wide_integers WIDE_OF(int32_t, WIDE);
typedef float stored_wide WIDE_OF(float, WIDE) ANYWHERE;
typedef uint16_t stored_halves WIDE_OF(uint16_t, WIDE) ANYWHERE;
typedef uint16_t stored_half ANYWHERE;
typedef int8_t stored_i8 WIDE_OF(int8_t, WIDE) ANYWHERE;
typedef uint8_t stored_u8 WIDE_OF(uint8_t, WIDE) ANYWHERE;

#define WORDS_OF(value) ((wide_words)(value))
#define OF_WORDS(words) ((wide)(words))
#if WIDE == 8
#define IN_EACH_LANE(Type, x) ((Type){x, x, x, x, x, x, x, x})
#else
#define IN_EACH_LANE(Type, x) ((Type){x, x, x, x})
#endif
#define EACH_WORD(word) IN_EACH_LANE(wide_words, word)
#define SPREAD(word) OF_WORDS(EACH_WORD(word))
#define AS_STORED(Type, from) (*(FY_GLOBAL const Type *)(from))
#define TO_FLOATS(integers) __builtin_convertvector(integers, wide)

#if defined(FY_HOST) && defined(__aarch64__)
#include <arm_neon.h>
#endif

/* GCC makes several instructions of a conversion that one can do. */
#if defined(FY_HOST) && defined(__AVX2__)
#define WIDEN_I8(from) ((wide_integers)_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)(from))))
#define WIDEN_U8(from) ((wide_integers)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(from))))
#define WIDEN_U16(halves) ((wide_words)_mm256_cvtepu16_epi32((__m128i)(halves)))
#define WIDEN_F16(halves) ((wide)_mm256_cvtph_ps((__m128i)(halves)))
#elif defined(FY_HOST) && defined(__aarch64__)
#define FOUR_BYTES(from) vcreate_u8((uint32_t)AS_STORED(stored_u8, from))
#define WIDEN_I8(from) \
    ((wide_integers)vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)FOUR_BYTES(from)))))
#define WIDEN_U8(from) ((wide_integers)vmovl_u16(vget_low_u16(vmovl_u8(FOUR_BYTES(from)))))
#define WIDEN_U16(halves) ((wide_words)vmovl_u16((uint16x4_t)(halves)))
#define WIDEN_F16(halves) ((wide)vcvt_f32_f16((float16x4_t)(halves)))
#else
#define WIDEN_I8(from) __builtin_convertvector(AS_STORED(stored_i8, from), wide_integers)
#define WIDEN_U8(from) __builtin_convertvector(AS_STORED(stored_u8, from), wide_integers)
#define WIDEN_U16(halves) __builtin_convertvector(halves, wide_words)
#if defined(__F16C__) && defined(__has_builtin) && WIDE == 8
#if __has_builtin(__builtin_ia32_vcvtph2ps256)
typedef int16_t signed_halves WIDE_OF(int16_t, WIDE);
#define WIDEN_F16(halves) __builtin_ia32_vcvtph2ps256((signed_halves)(halves))
#endif
#endif
#endif

FY_FUNCTION wide widen_f16(stored_halves halves) {
#ifdef WIDEN_F16
    return WIDEN_F16(halves);
#else
    /* fy_widen_f16 in each lane. */
    const wide_words bits = WIDEN_U16(halves);
    const wide_integers magnitude = (wide_integers)(bits & 0x7fffu);
    const wide_words bias = ((wide_words)(magnitude >= 0x7c00) & 0x38000000u) + 0x38000000u;
    const wide_words normal = ((wide_words)magnitude << 13) + bias;
    const wide_words subnormal = WORDS_OF(TO_FLOATS(magnitude) * 5.9604644775390625e-8f);
    const wide_words is_small = (wide_words)(magnitude < 0x400);
    return OF_WORDS((bits & 0x8000u) << 16 | (subnormal & is_small) | (normal & ~is_small));
#endif
}

FY_FUNCTION wide load_wide(FY_GLOBAL const uint32_t *from) {
    return AS_STORED(stored_wide, from);
}

FY_FUNCTION void store_wide(FY_GLOBAL uint32_t *to, wide value) {
    *(FY_GLOBAL stored_wide *)to = value;
}

/* The elements of a line from `step` on, which in blocks is a multiple of WIDE. */
FY_FUNCTION wide load_widened(FY_GLOBAL const uint8_t *line, int64_t step, int form, int floats) {
    FY_GLOBAL const uint8_t *at = line + FORM_OFFSET(form, step);
    if (form == GEMM_PLAIN)
        return AS_STORED(stored_wide, at);
    if (form == GEMM_F16)
        return widen_f16(AS_STORED(stored_halves, at));
    if (form == GEMM_BF16)
        return OF_WORDS(WIDEN_U16(AS_STORED(stored_halves, at)) << 16);
    if (!GEMM_IN_BLOCKS(form)) {
        const wide_integers values = form == GEMM_I8 ? WIDEN_I8(at) : WIDEN_U8(at);
        return floats ? TO_FLOATS(values) : OF_WORDS(values);
    }
    const int place = (int)(step & (BLOCK_VALUES - 1));
    FY_GLOBAL const uint8_t *bytes = at + BLOCK_SCALE_BYTES + BLOCK_BYTE_OF(FORM_BITS(form), place);
    const wide_integers values =
        form == GEMM_Q8 ? WIDEN_I8(bytes) : (WIDEN_U8(bytes) >> (place & 16) / 4 & 15) - 8;
    return widen_f16(IN_EACH_LANE(stored_halves, AS_STORED(stored_half, at))) * TO_FLOATS(values);
}

#ifdef __clang__
#define SHUFFLED(x, y, ...) __builtin_shufflevector(x, y, __VA_ARGS__)
#else
#define SHUFFLED(x, y, ...) __builtin_shuffle(x, y, (wide_integers){__VA_ARGS__})
#endif
/* Takes lanes a to d of each four, where those of y are numbered from WIDE. */
#if WIDE == 8
#define IN_FOURS(x, y, a, b, c, d) SHUFFLED(x, y, a, b, c, d, (a) + 4, (b) + 4, (c) + 4, (d) + 4)
#else
#define IN_FOURS SHUFFLED
#endif

/* Transposes each square of four lanes of four vectors. */
FY_FUNCTION void transpose_fours(wide *v) {
    wide low[2];
    wide high[2];
    FY_UNROLL for (int i = 0; i < 2; i++) {
        low[i] = IN_FOURS(v[2 * i], v[2 * i + 1], 0, WIDE, 1, WIDE + 1);
        high[i] = IN_FOURS(v[2 * i], v[2 * i + 1], 2, WIDE + 2, 3, WIDE + 3);
    }
    v[0] = IN_FOURS(low[0], low[1], 0, 1, WIDE, WIDE + 1);
    v[1] = IN_FOURS(low[0], low[1], 2, 3, WIDE + 2, WIDE + 3);
    v[2] = IN_FOURS(high[0], high[1], 0, 1, WIDE, WIDE + 1);
    v[3] = IN_FOURS(high[0], high[1], 2, 3, WIDE + 2, WIDE + 3);
}

#endif

/* Of WIDE vectors. */
FY_FUNCTION void transpose_square(wide *v) {
#if WIDE > 1
    transpose_fours(v);
#endif
#if WIDE == 8
    transpose_fours(v + 4);
    FY_UNROLL for (int i = 0; i < 4; i++) {
        const wide first = SHUFFLED(v[i], v[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        v[i + 4] = SHUFFLED(v[i], v[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
        v[i] = first;
    }
#endif
    (void)v;
}

/* Runs DO(form) with a constant. A driver's kernel has only the forms of its operands. */
#ifdef FY_HOST
#define FORM_OF(g, operand, OPERAND) ((g)->operand##_form)
#define MAY_HAVE(form) 1
#else
#define FORM_OF(g, operand, OPERAND) GEMM_##OPERAND##_FORM
#define MAY_HAVE(form) ((form) == GEMM_A_FORM || (form) == GEMM_B_FORM)
#endif
#define IF_FORM(form, constant, DO)                 \
    if (MAY_HAVE(constant) && (form) == (constant)) \
        DO(constant);
#define WITH_INTEGER_FORM(form, DO) IF_FORM(form, GEMM_I8, DO) IF_FORM(form, GEMM_U8, DO)
#define WITH_HALF_FORM(form, DO) IF_FORM(form, GEMM_F16, DO) IF_FORM(form, GEMM_BF16, DO)
#define WITH_BLOCK_FORM(form, DO) IF_FORM(form, GEMM_Q8, DO) IF_FORM(form, GEMM_Q4, DO)

#endif
