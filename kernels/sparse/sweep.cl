/* All that an iterative solver does to its vectors, in one pass and in either shape: a linear
 * combination of a vector and some rows, and the result's inner products with itself and with rows.
 * Each group leaves its share of those for decide.cl to add up. */
/* host types: f32 f64 c64 c128 */
/* host code: compact */
#include "sparse/krylov.h"

#include "compiler.h"
#include "linalg/scalar.h"

/* On a GPU the loop has a constant length, which keeps the block in registers. */
#if FY_GPU_SHAPED
#include "team.h"
#define BLOCK KRYLOV_GPU_BLOCK
#define APART work.items
#define EACH_ELEMENT(i) FY_UNROLL for (int i = 0; i < BLOCK; i++) if (i * APART < left)
#else
#define BLOCK KRYLOV_CPU_BLOCK
#define APART 1
#define EACH_ELEMENT(i) for (int i = 0; i < left; i++)
#endif
#define LANES ((int)(64 / sizeof(T)))
#define DEPTH 4
#define ADD_PRODUCT(sum, a, b) sum = FY_ADD(sum, FY_MUL(FY_NAME(conjugate)(a), b))

/* Adds the block's product with others that lie `step` apart. It is a macro because OpenCL C has no
 * pointer to both private and global memory. */
#if FY_GPU_SHAPED
#define ADD_PRODUCTS(sum, others, step) \
    EACH_ELEMENT(i) ADD_PRODUCT(sum, (others)[i * (step)], block[i])
#else
/* The lanes are independent, so the loop over them vectorises without reordering any sum. */
#define ADD_PRODUCTS(sum, others, step)                                             \
    do {                                                                            \
        T lanes[LANES];                                                             \
        int i = 0;                                                                  \
        for (int lane = 0; lane < LANES; lane++)                                    \
            lanes[lane] = FY_ZERO;                                                  \
        for (; i + DEPTH * LANES <= left; i += DEPTH * LANES)                       \
            KEEP_AS_LOOP for (int lane = 0; lane < LANES; lane++) {                 \
                T part = FY_ZERO;                                                   \
                FY_UNROLL for (int j = 0; j < DEPTH * LANES; j += LANES)            \
                    ADD_PRODUCT(part, (others)[i + j + lane], block[i + j + lane]); \
                lanes[lane] = FY_ADD(lanes[lane], part);                            \
            }                                                                       \
        for (; i < left; i++)                                                       \
            ADD_PRODUCT(sum, (others)[i], block[i]);                                \
        for (int lane = 0; lane < LANES; lane++)                                    \
            sum = FY_ADD(sum, lanes[lane]);                                         \
    } while (0)
#endif

/* `out` may be the first vector or a row. */
FY_ENTRY(krylov_sweep)
(fy_work work, krylov_sweep_arguments a, const FY_GLOBAL int64_t *counts, const FY_GLOBAL T *table,
 const FY_GLOBAL T *first, const FY_GLOBAL T *rows, FY_GLOBAL T *out, FY_GLOBAL T *shares) {
    const int terms = (int)FY_MIN(a.terms, counts[a.gate]);
    const int64_t begin = work.group * a.chunk;
    const int64_t end = counts[a.gate] ? FY_MIN(a.length, begin + a.chunk) : begin;
    T FY_ALIGNED(64) block[BLOCK];
    for (int64_t from = begin; from < end; from += BLOCK * APART) {
        const int64_t at = from + work.item;
        const int left = (int)FY_MIN(BLOCK * APART, end - at);
        if (terms == 0) {
            EACH_ELEMENT(i) block[i] = first[at + i * APART];
        } else if (terms == 1) {
            const T factor = table[a.factors];
            EACH_ELEMENT(i) block[i] = FY_MUL(factor, first[at + i * APART]);
        } else { /* two streams from memory come faster together than in turn */
            const T factor = table[a.factors];
            const T second = table[a.factors + 1];
            EACH_ELEMENT(i)
            block[i] =
                FY_ADD(FY_MUL(factor, first[at + i * APART]), FY_MUL(second, rows[at + i * APART]));
        }
        for (int k = 2; k < terms; k++) {
            const T factor = table[a.factors + k];
            const FY_GLOBAL T *row = rows + (k - 1) * a.stride + at;
            EACH_ELEMENT(i) block[i] = FY_ADD(block[i], FY_MUL(factor, row[i * APART]));
        }
        if (terms > 0) {
            EACH_ELEMENT(i) out[at + i * APART] = block[i];
        }
        for (int k = a.skips_square; k < a.sums; k++) {
            T sum = FY_ZERO;
            if (k == 0) {
                ADD_PRODUCTS(sum, block, 1);
            } else {
                const FY_GLOBAL T *row = rows + (k - 1) * a.stride + at;
                ADD_PRODUCTS(sum, row, APART);
            }
#if FY_GPU_SHAPED
            FY_TEAM_REDUCE(T, sum, FY_ADD, work.items, (FY_LOCAL T *)work.shared);
#endif
            FY_GLOBAL T *share = shares + k * a.groups + work.group;
            if (work.item == 0)
                *share = from == begin ? sum : FY_ADD(*share, sum);
        }
    }
}
