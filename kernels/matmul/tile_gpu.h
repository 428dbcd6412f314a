/* A tile of a product on a GPU, for matrices and for convolutions. Each of GEMM_DOWN by GEMM_ACROSS
 * work-items holds GEMM_EACH_ROWS by GEMM_EACH_COLUMNS sums in registers. They take GEMM_DEPTH
 * steps along the inner axis at a time, from a strip of each operand in local memory. Meanwhile the
 * next strips are on their way to the other half of it, so one barrier a turn is enough.
 *
 * The launcher defines the five
 * numbers, which are powers of two, the last three from 4 up. None changes the order of a sum. */
#include "matmul/quads.h"
#include "matmul/tile_sizes.h"

#define ITEMS (GEMM_DOWN * GEMM_ACROSS)
#define ROWS (GEMM_DOWN * GEMM_EACH_ROWS)
#define COLUMNS (GEMM_ACROSS * GEMM_EACH_COLUMNS)
#define SUMS (GEMM_EACH_ROWS * GEMM_EACH_COLUMNS)
/* Of a strip, and the most of them that one work-item brings. */
#define QUADS(lines) ((lines) * (GEMM_DEPTH / 4))
#define SHARE(lines) ((QUADS(lines) + ITEMS - 1) / ITEMS)

/* Two groups of the largest tile should share a compute unit, which leaves each work-item 128
 * registers. NVIDIA's compiler can be told so. AMD's for CDNA 2 and later reads all the unrolled
 * steps before it multiplies any. For all, a loop over the steps keeps the multiplications between
 * the next strips' loads and their use. */
#if defined(FY_CUDA) && ITEMS * SUMS == 128 * 128
#undef FY_KERNEL
#define FY_KERNEL extern "C" __global__ void __launch_bounds__(ITEMS, 2)
#endif
#if (SUMS == 64 || FY_BITS > 32) && \
    (defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__))
#define UNROLL_STEPS FY_NO_UNROLL
#else
#define UNROLL_STEPS FY_UNROLL_BY_4
#endif

/* ---- Local memory ---- */

typedef struct FY_ALIGNED(FY_MIN(16, 4 * sizeof(A))) {
    A lanes[4];
} local_quad;

FY_FUNCTION FY_LOCAL A *left_strip(fy_work work, int turn) {
    return (FY_LOCAL A *)work.shared +
           (turn & 1) * (GEMM_TILE_ELEMENTS(ROWS, COLUMNS, GEMM_DEPTH) / 2);
}

FY_FUNCTION FY_LOCAL A *right_strip(fy_work work, int turn) {
    return left_strip(work, turn) + GEMM_STRIP_ELEMENTS(ROWS, GEMM_DEPTH);
}

/* Where a step begins in a strip. Each four are shifted by some banks, so that work-items that have
 * read along the inner axis write to different ones. */
FY_FUNCTION uint32_t step_place(uint32_t step, uint32_t lines) {
    return step * lines + step / 4 * (GEMM_BANKS / (GEMM_DEPTH / 4));
}

/* ---- An operand with strides ---- */

/* Where a quad of a strip begins. Neighbouring work-items have neighbouring slots. */
FY_FUNCTION int line_of(const operand *x, uint32_t slot, uint32_t lines) {
    return (int)(x->along_steps ? slot / (GEMM_DEPTH / 4) : slot % (lines / 4) * 4);
}

FY_FUNCTION int step_of(const operand *x, uint32_t slot, uint32_t lines) {
    return (int)(x->along_steps ? slot % (GEMM_DEPTH / 4) * 4 : slot / (lines / 4));
}

/* Starts to load a work-item's share of the next strip. One that has none repeats another's. */
FY_FUNCTION void fetch_strip(quad *share, operand *x, uint32_t item, uint32_t lines,
                             int steps_left) {
    FY_UNROLL for (uint32_t i = 0; i < SHARE(lines); i++) {
        const uint32_t slot = (item + i * ITEMS) % QUADS(lines);
        load_quad(&share[i], x, line_of(x, slot, lines), step_of(x, slot, lines), steps_left);
    }
    advance(x, GEMM_DEPTH * x->step_stride);
}

FY_FUNCTION void deposit_strip(FY_LOCAL A *strip, const quad *share, const operand *x,
                               uint32_t item, uint32_t lines, int steps_left) {
    if (QUADS(lines) < ITEMS && item >= QUADS(lines))
        return;
    FY_UNROLL for (uint32_t i = 0; i < SHARE(lines); i++) {
        const uint32_t slot = (item + i * ITEMS) % QUADS(lines);
        const int step = step_of(x, slot, lines);
        const uint32_t place = step_place(step, lines) + line_of(x, slot, lines);
        local_quad values;
        EACH_LANE values.lanes[lane] = lane_of(&share[i], lane, x, step, steps_left);
        if (x->along_steps) {
            /* Backwards, or LLVM joins the last lanes of both branches and splits the vector. */
            EACH_LANE strip[place + (3 - lane) * lines] = values.lanes[3 - lane];
        } else {
            ((FY_LOCAL local_quad *)strip)[place / 4] = values;
        }
    }
}

/* ---- The sums ---- */

/* 32 neighbouring work-items stand 4 by 8, so that each of their reads of a strip fits the banks,
 * and their stores fill lines of the cache. */
#define ABREAST FY_MIN(8, GEMM_ACROSS)

/* The row and the column in the tile of a work-item's sums. They come in runs of four. */
FY_FUNCTION int own_row(uint32_t item, uint32_t i) {
    return (int)((i / 4 * GEMM_DOWN + item / ABREAST % GEMM_DOWN) * 4 + i % 4);
}

FY_FUNCTION int own_column(uint32_t item, uint32_t j) {
    const uint32_t across = item / (ABREAST * GEMM_DOWN) * ABREAST + item % ABREAST;
    return (int)((j / 4 * GEMM_ACROSS + across) * 4 + j % 4);
}

FY_FUNCTION void multiply_strips(A *sums, fy_work work, int turn) {
    FY_LOCAL const local_quad *a =
        (FY_LOCAL const local_quad *)left_strip(work, turn) + own_row(work.item, 0) / 4;
    FY_LOCAL const local_quad *b =
        (FY_LOCAL const local_quad *)right_strip(work, turn) + own_column(work.item, 0) / 4;
    UNROLL_STEPS for (uint32_t step = 0; step < GEMM_DEPTH; step++) {
        local_quad left[GEMM_EACH_ROWS / 4];
        local_quad right[GEMM_EACH_COLUMNS / 4];
        FY_UNROLL for (int i = 0; i < GEMM_EACH_ROWS / 4; i++) {
            left[i] = a[step_place(step, ROWS) / 4 + i * GEMM_DOWN];
        }
        FY_UNROLL for (int j = 0; j < GEMM_EACH_COLUMNS / 4; j++) {
            right[j] = b[step_place(step, COLUMNS) / 4 + j * GEMM_ACROSS];
        }
        FY_UNROLL for (int i = 0; i < GEMM_EACH_ROWS; i++) {
            FY_UNROLL for (int j = 0; j < GEMM_EACH_COLUMNS; j++) {
                sums[i * GEMM_EACH_COLUMNS + j] =
                    FY_NAME(gemm_step)(sums[i * GEMM_EACH_COLUMNS + j], left[i / 4].lanes[i % 4],
                                       right[j / 4].lanes[j % 4]);
            }
        }
    }
}

/* Moves the other rows of sums up by one. A loop over the rows then needs no index into registers,
 * and so no unrolling, which would cost compilers time and registers. */
FY_FUNCTION void drop_first_row(A *sums) {
    FY_UNROLL for (int i = GEMM_EACH_COLUMNS; i < SUMS; i++) sums[i - GEMM_EACH_COLUMNS] = sums[i];
}
