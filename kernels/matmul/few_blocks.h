/* The dot products of few_dots.h with quantised blocks, on processors that multiply 16-bit integers
 * in pairs, which is twice as fast as widening the weights. Each BLOCK_VALUES elements of a row are
 * rounded to such integers times a power of two, so that the largest has 15 bits.
 *
 * A vector of a block's bytes gives two pieces: the even bytes, and the odd ones. */
#if WIDE > 1 && defined(FY_HOST) && defined(__AVX2__)
#define MULTIPLY_PAIRS(x, y) ((wide_words)_mm256_madd_epi16((__m256i)(x), (__m256i)(y)))
#define REPEAT_16_BYTES(from) \
    ((wide_pairs)_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(from))))
#elif WIDE > 1 && defined(FY_HOST) && defined(__aarch64__)
#define MULTIPLY_PAIRS(x, y) \
    ((wide_words)vmlal_high_s16(vmull_s16(vget_low_s16(x), vget_low_s16(y)), x, y))
#define REPEAT_16_BYTES(from) AS_STORED(stored_pairs, from)
#elif WIDE == 8 && defined(__AVX2__)
#define MULTIPLY_PAIRS(x, y) ((wide_words)__builtin_ia32_pmaddwd256(x, y))
typedef uint64_t stored_16_bytes WIDE_OF(uint64_t, 2) ANYWHERE;
#define REPEAT_16_BYTES(from)                                                                    \
    ((wide_pairs)SHUFFLED(AS_STORED(stored_16_bytes, from), AS_STORED(stored_16_bytes, from), 0, \
                          1, 0, 1))
#endif

#ifndef MULTIPLY_PAIRS
#define MULTIPLIES_PAIRS 0
#else
#define MULTIPLIES_PAIRS 1

#define PIECES (BLOCK_VALUES / (2 * WIDE))
#define EACH_PIECE FY_UNROLL for (int piece = 0; piece < PIECES; piece++)

/* Between these biased exponents, the product of the scales is a normal number. */
#define LEAST_EXPONENT (127 - 80)
#define GREATEST_EXPONENT (127 + 100)

typedef int16_t wide_pairs WIDE_OF(int16_t, 2 * WIDE);
typedef int16_t stored_pairs WIDE_OF(int16_t, 2 * WIDE) ANYWHERE;

/* It takes the place of the floats that it is made from. */
typedef struct __attribute__((may_alias)) {
    wide_pairs pieces[PIECES];
    wide_words offset; /* the products with the 8 that a 4-bit weight has too much */
    wide scale;
} rounded_block;

/* Where a vector holds 16 bytes twice, the second time is for their upper halves. Those stay in
 * place, and so count 16 times. */
FY_FUNCTION wide_words nibble_shifts(void) {
    wide_words shifts = EACH_WORD(0u);
    FY_UNROLL for (int lane = 4; lane < WIDE; lane++) shifts[lane] = 4;
    return shifts;
}

FY_FUNCTION void unpack_block(wide_pairs *weights, FY_GLOBAL const uint8_t *block, int form) {
    FY_GLOBAL const uint8_t *bytes = block + BLOCK_SCALE_BYTES;
    const wide_pairs mask = (wide_pairs)(EACH_WORD(0x000f000fu) << nibble_shifts());
    EACH_PIECE {
        const int is_odd = piece % 2;
        if (form == GEMM_Q8)
            weights[piece] = AS_STORED(stored_pairs, bytes + piece / 2 * 4 * WIDE - !is_odd) >> 8;
        else
            weights[piece] = REPEAT_16_BYTES(bytes) >> (8 * is_odd + piece / 2 * 4) & mask;
    }
}

/* Of the largest magnitude once it is rounded, and 0 only for zeros. */
FY_FUNCTION uint32_t exponent_of_block(FY_GLOBAL const uint32_t *x) {
    uint32_t largest = 0;
    KEEP_AS_LOOP for (int i = 0; i < BLOCK_VALUES; i++) {
        largest = FY_MAX(largest, x[i] & 0x7fffffffu);
    }
    return largest == 0 ? 0 : FY_MAX(1, (largest + 0x100u) >> 23);
}

/* Rounds a block in place, and tells whether its magnitude allowed that. */
FY_FUNCTION int round_block(FY_GLOBAL uint32_t *x, int form) {
    const uint32_t exponent = exponent_of_block(x);
    const uint32_t allowed = FY_MIN(FY_MAX(exponent, LEAST_EXPONENT), GREATEST_EXPONENT);
    const float inverse = fy_f32_of_bits((2 * 127 + 14 - allowed) << 23);
    union {
        int16_t values[BLOCK_VALUES];
        wide_pairs pieces[PIECES];
    } rounded;
    FY_UNROLL for (int first = 0; first < BLOCK_VALUES; first += 4 * WIDE) {
        KEEP_AS_LOOP for (int i = 0; i < 2 * WIDE; i++) {
            FY_UNROLL for (int is_odd = 0; is_odd < 2; is_odd++) {
                /* The last place of the sum is 1, and its low bits are the integer. */
                const float sum = fy_f32_of_bits(x[first + 2 * i + is_odd]) * inverse + 12582912.0f;
                rounded.values[first + is_odd * 2 * WIDE + i] = (int16_t)fy_bits_of_f32(sum);
            }
        }
    }
    FY_GLOBAL rounded_block *block = (FY_GLOBAL rounded_block *)x;
    const wide_words shifts = form == GEMM_Q4 ? nibble_shifts() : EACH_WORD(0u);
    wide_words offset = EACH_WORD(0u);
    EACH_PIECE {
        block->pieces[piece] = rounded.pieces[piece];
        offset += MULTIPLY_PAIRS(rounded.pieces[piece], (wide_pairs)EACH_WORD(0x00080008u));
    }
    wide alike[STREAMS];
    EACH_STREAM alike[stream] = OF_WORDS(offset << shifts);
    block->offset = WORDS_OF(total_fours(alike, 0));
    block->scale = OF_WORDS((allowed - 14 - shifts) << 23);
    return exponent == 0 || exponent == allowed;
}

/* If it fails, the rows are spoilt. */
FY_SLOW_FUNCTION ONE_VERSION int round_rows(const few_task *task, int form) {
    int succeeded = 1;
    for (int64_t row = 0; row < task->rows; row++)
        for (int64_t step = 0; step < task->depth; step += BLOCK_VALUES)
            succeeded &= round_block(task->x + row * task->x_pitch + step, form);
    return succeeded;
}

/* Lane i of each four is that of stream i. */
FY_FUNCTION wide scales_of_streams(const few_pass *pass, int64_t at) {
    typedef uint64_t four_halves WIDE_OF(uint64_t, WIDE / 4);
    uint64_t bits = 0;
    EACH_STREAM bits |= (uint64_t)AS_STORED(stored_half, pass->columns[stream] + at) << 16 * stream;
#if WIDE == 8
    return widen_f16((stored_halves)(four_halves){bits, bits});
#else
    return widen_f16((stored_halves)(four_halves){bits});
#endif
}

/* A row's sums have the lanes of total_fours. */
FY_FUNCTION void add_pairs(wide *sums, const few_task *task, const few_pass *pass, int rows,
                           int form) {
    int64_t ahead = pass->ahead;
    int64_t at = 0;
    for (int64_t step = 0; step < task->depth; step += BLOCK_VALUES) {
        ask_ahead(pass, ahead, form);
        wide_pairs weights[STREAMS][PIECES];
        EACH_STREAM unpack_block(weights[stream], pass->columns[stream] + at, form);
        const wide scales = scales_of_streams(pass, at);
        EACH_ROW {
            FY_GLOBAL const rounded_block *x =
                (FY_GLOBAL const rounded_block *)(pass->x + row * task->x_pitch + step);
            wide products[STREAMS];
            EACH_STREAM {
                wide_words sum = EACH_WORD(0u);
                EACH_PIECE sum += MULTIPLY_PAIRS(weights[stream][piece], x->pieces[piece]);
                products[stream] = OF_WORDS(sum);
            }
            wide_words totals = WORDS_OF(total_fours(products, 0));
            if (form == GEMM_Q4)
                totals -= x->offset;
            sums[row] =
                add_product(sums[row], TO_FLOATS((wide_integers)totals), scales * x->scale, 1);
        }
        at += FORM_OFFSET(form, BLOCK_VALUES);
        ahead += pass->pace;
    }
}

#endif
