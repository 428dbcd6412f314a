/* Random numbers in either kernel shape. The words of consecutive Philox blocks form one sequence,
 * and element i of a draw is made from the words that begin at i * words. */
/* host types: u8 u16 u32 u64 f16 bf16 f32 f64 */
/* widest types: f32 f64 */
#include "random/arguments.h"

#include "random/philox.h"

#if FY_IS_INTEGER

/* Scales a fraction of 64 bits, or of 128 for more than 2^32 values, to the range. No value is then
 * likelier than another by more than 2^-32 of its probability, and nothing is ever rejected. */
FY_FUNCTION void FY_NAME(transform)(const random_arguments *r, const uint32_t *words, T *values) {
#if FY_BITS == 64
    if (r->words == 4) {
        for (int i = 0; i < BLOCKS; i++)
            values[i] = r->lowest + scaled_block(words, i, r->span);
        return;
    }
#endif
    uint32_t span = (uint32_t)r->span;
    for (int i = 0; i < 2 * BLOCKS; i++) {
        uint64_t low = (uint64_t)words[2 * i] * span + words[2 * i];
        uint64_t high = (uint64_t)words[2 * i + 1] * span + words[2 * i + 1];
        values[i] = (T)(r->lowest + ((high + (low >> 32)) >> 32));
    }
}

#else

#include "random/floats.h"

FY_FUNCTION void FY_NAME(transform)(const random_arguments *r, const uint32_t *words, T *values) {
    const int count = 4 * BLOCKS / (FY_BITS == 64 ? 2 : 1);
    if (r->normal) {
        for (int pair = 0; pair < count / 2; pair++)
            FY_NAME(normal_pair)(words, 2 * pair, values);
    } else {
        for (int i = 0; i < count; i++)
            values[i] = FY_NARROW(FY_NAME(uniform)(r, words, i));
    }
}

#endif

#if FY_GPU_SHAPED
/* The values of one block go out in one access, so that neighbouring work-items coalesce. */
#define FY_STORED (FY_IS_INTEGER || FY_BITS == 64 ? 2 : 4)
typedef struct FY_ALIGNED(FY_STORED * sizeof(T)) {
    T lanes[FY_STORED];
} FY_NAME(stored);
#endif

FY_ENTRY(random_fill)(fy_work work, random_arguments r, FY_GLOBAL T *out) {
    int each = 4 * BLOCKS / r.words;
    for (int64_t turn = 0; turn < r.turns; turn++) {
        int64_t batch = (work.group * r.turns + turn) * work.items + work.item;
        int64_t left = r.count - batch * each;
        if (left <= 0)
            return;
        uint32_t words[4 * BLOCKS];
        T values[4 * BLOCKS];
        philox(&r, r.counter + (uint64_t)batch * BLOCKS, words);
        FY_NAME(transform)(&r, words, values);
        FY_GLOBAL T *to = out + batch * each;
        int count = (int)FY_MIN(each, left);
#if FY_GPU_SHAPED
        /* rusticl 22.3's compiler crashes on such a store of bytes. */
#if FY_BITS > 8
        if (count == FY_STORED && (size_t)to % sizeof(FY_NAME(stored)) == 0) {
            FY_NAME(stored) whole;
            FY_UNROLL for (int i = 0; i < FY_STORED; i++) {
                whole.lanes[i] = values[i];
            }
            *(FY_GLOBAL FY_NAME(stored) *)to = whole;
            continue;
        }
#endif
        /* Constant indices keep the values in registers. */
        FY_UNROLL for (int i = 0; i < 4; i++) {
            if (i < count)
                to[i] = values[i];
        }
#else
        for (int i = 0; i < count; i++)
            to[i] = values[i];
#endif
    }
}
