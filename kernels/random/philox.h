/* Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
 * Several blocks go through each round together, which vectorises and hides the multiplier's
 * latency. */
#ifndef FY_RANDOM_PHILOX_H
#define FY_RANDOM_PHILOX_H

#define BLOCKS (FY_GPU_SHAPED ? 1 : RANDOM_CPU_BLOCKS)

/* Half a round: high = the high half of x * factor, xor other and key; low = its low half. */
#if defined(FY_HOST) && defined(__AVX2__)
/* GCC's own vectors for this spend most of their time moving lanes. */
#include <immintrin.h>

#define STEP 8
typedef __m256i philox_lanes;
#define philox_load(from) _mm256_loadu_si256((const __m256i *)(from))
#define philox_store(to, value) _mm256_storeu_si256((__m256i *)(to), value)

FY_FUNCTION void philox_mix(philox_lanes x, uint32_t factor, philox_lanes other, uint32_t key,
                            uint32_t *high, uint32_t *low) {
    __m256i factors = _mm256_set1_epi32((int)factor);
    __m256i even = _mm256_mul_epu32(x, factors);
    __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(x, 32), factors);
    __m256i mask = _mm256_xor_si256(other, _mm256_set1_epi32((int)key));
    philox_store(
        high, _mm256_xor_si256(_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xaa), mask));
    philox_store(low, _mm256_mullo_epi32(x, factors));
}
#else
#define STEP 1
typedef uint32_t philox_lanes;
#define philox_load(from) (*(from))

FY_FUNCTION void philox_mix(philox_lanes x, uint32_t factor, philox_lanes other, uint32_t key,
                            uint32_t *high, uint32_t *low) {
    *high = (uint32_t)((uint64_t)x * factor >> 32) ^ other ^ key;
    *low = x * factor;
}
#endif

/* Turns BLOCKS counters, whose halves are in x[0] and x[1], into their blocks. */
FY_FUNCTION void philox_rounds(const random_arguments *r, uint32_t x[4][BLOCKS]) {
    for (int i = 0; i < BLOCKS; i++) {
        x[2][i] = (uint32_t)r->stream;
        x[3][i] = (uint32_t)(r->stream >> 32);
    }
    for (uint32_t turn = 0; turn < 10; turn++) {
        uint32_t first_key = (uint32_t)r->seed + turn * 0x9E3779B9u;
        uint32_t second_key = (uint32_t)(r->seed >> 32) + turn * 0xBB67AE85u;
        for (int i = 0; i < BLOCKS; i += STEP) {
            philox_lanes old[4];
            FY_UNROLL for (int word = 0; word < 4; word++) old[word] = philox_load(&x[word][i]);
            philox_mix(old[2], 0xCD9E8D57u, old[1], first_key, &x[0][i], &x[1][i]);
            philox_mix(old[0], 0xD2511F53u, old[3], second_key, &x[2][i], &x[3][i]);
        }
    }
}

/* The words of BLOCKS blocks, from the one at `counter`. */
FY_FUNCTION void philox(const random_arguments *r, uint64_t counter, uint32_t *words) {
    uint32_t x[4][BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        x[0][i] = (uint32_t)counter + (uint32_t)i;
        x[1][i] = (uint32_t)(counter >> 32) + (x[0][i] < (uint32_t)counter);
    }
    philox_rounds(r, x);
    for (int i = 0; i < BLOCKS; i++) {
        FY_UNROLL for (int word = 0; word < 4; word++) words[4 * i + word] = x[word][i];
    }
}

FY_FUNCTION uint64_t wide_word(const uint32_t *words, int index) {
    return words[2 * index] | (uint64_t)words[2 * index + 1] << 32;
}

/* From 0 to `span`: block `index` as a fraction of 128 bits, times the number of values. */
FY_FUNCTION uint64_t scaled_block(const uint32_t *words, int index, uint64_t span) {
    uint64_t range = span + 1;
    uint64_t high = wide_word(words, 2 * index + 1);
    uint64_t middle = fy_multiply_high_u64(wide_word(words, 2 * index), range);
    uint64_t scaled = fy_multiply_high_u64(high, range) + (high * range + middle < middle);
    return range == 0 ? high : scaled;
}

#endif
