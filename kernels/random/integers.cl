/* Integers with a range for each element, and long permutations, in either shape. */
/* host types: u64 */
#include "random/arguments.h"

#include "random/philox.h"

/* Element i is made from block i. Here a turn is one element, and on a CPU they come in BLOCKS. */
FY_ENTRY(random_up_to)
(fy_work work, sampler_arguments a, const FY_GLOBAL T *spans, FY_GLOBAL T *out) {
    int64_t start = work.group * a.draw.turns * work.items;
    int64_t end = FY_MIN(a.draw.count, start + a.draw.turns * work.items);
    for (int64_t at = start + work.item; at < end; at += BLOCKS * work.items) {
        uint32_t words[4 * BLOCKS];
        philox(&a.draw, a.draw.counter + (uint64_t)at, words);
        for (int i = 0; i < BLOCKS && at + i < end; i++)
            out[at + i] = scaled_block(words, i, spans[(at + i) & -a.strides[0]]);
    }
}

/* Its leading bits depend on every bit of the part and of the two keys. */
FY_FUNCTION uint32_t scrambled(uint32_t part, const uint32_t *keys) {
    uint32_t x = (part + keys[0]) * 0x9E3779B1u;
    x = ((x ^ x >> 16) + keys[1]) * 0x85EBCA6Bu;
    return (x ^ x >> 15) * 0xC2B2AE35u;
}

/* A Feistel network, which is a bijection whatever its keys are. It adds to each part in turn,
 * because with exclusive or every permutation would be even. */
FY_FUNCTION void encipher(const permutation_arguments *a, const uint32_t *keys, int count,
                          T *values) {
    uint32_t mask = 0xFFFFFFFFu >> (32 - a->low_bits);
    uint32_t low[BLOCKS];
    uint32_t high[BLOCKS];
    for (int i = 0; i < count; i++) {
        low[i] = (uint32_t)values[i] & mask;
        high[i] = (uint32_t)(values[i] >> a->low_bits);
    }
    FY_UNROLL for (int block = 0; block < PERMUTATION_BLOCKS; block++) {
        for (int i = 0; i < count; i++) {
            low[i] = (low[i] + (scrambled(high[i], keys + 4 * block) >> (32 - a->low_bits))) & mask;
            uint64_t shift = (uint64_t)scrambled(low[i], keys + 4 * block + 2) * a->high_range;
            uint32_t sum = high[i] + (uint32_t)(shift >> 32);
            high[i] = FY_MIN(sum, sum - a->high_range);
        }
    }
    for (int i = 0; i < count; i++)
        values[i] = (T)high[i] << a->low_bits | low[i];
}

/* The two parts can express a few values beyond the length. One of those is enciphered again, and
 * its cycle must lead back below the length before it has passed them all. */
FY_ENTRY(random_permutation)(fy_work work, permutation_arguments a, FY_GLOBAL T *out) {
    int64_t row = work.group / a.groups_a_row;
    int64_t start = work.group % a.groups_a_row * a.draw.turns * work.items;
    int64_t end = FY_MIN(a.width, start + a.draw.turns * work.items);
    uint32_t keys[4 * FY_MAX(BLOCKS, PERMUTATION_BLOCKS)];
    FY_UNROLL for (int block = 0; block < PERMUTATION_BLOCKS; block += BLOCKS) {
        philox(&a.draw, a.draw.counter + (uint64_t)(row * PERMUTATION_BLOCKS + block),
               keys + 4 * block);
    }
    for (int64_t at = start + work.item; at < end; at += BLOCKS * work.items) {
        T values[BLOCKS];
        for (int i = 0; i < BLOCKS; i++)
            values[i] = (T)(at + i);
        encipher(&a, keys, BLOCKS, values);
        for (int i = 0; i < BLOCKS && at + i < end; i++) {
            for (T walked = 0; values[i] >= (T)a.length && !(walked >> a.low_bits); walked++)
                encipher(&a, keys, 1, values + i);
            out[row * a.width + at + i] = values[i];
        }
    }
}
