/* Products on GPUs move four elements at a time, which make a quad. A quad is whole if it is one
 * aligned access. The launcher defines GEMM_INDEX, the signed type of a distance within one task's
 * part of an operand, and GEMM_WHOLE, which tells whether the operands' quads are.
 *
 * Loads lie in no branch, as compilers wait for them where branches meet. A lane beyond an edge
 * repeats an element within, and is made zero at its use.
 *
 * With GEMM_A_FORM and GEMM_B_FORM, T is f32 or u32, and the operands may be narrower. */
#include "matmul/task.h"
#ifdef GEMM_A_FORM
#include "matmul/forms.h"
#endif

#define EACH_LANE FY_UNROLL for (int lane = 0; lane < 4; lane++)
#define QUAD_ALIGNMENT FY_MIN(16, FY_BITS / 2)

typedef struct FY_ALIGNED(QUAD_ALIGNMENT) {
    T lanes[4];
} whole_quad;

/* As it was loaded. Short elements of a whole quad stay packed until their use, so that nothing
 * waits for the load before then. */
#if FY_BITS < 32
typedef struct FY_ALIGNED(QUAD_ALIGNMENT) {
    uint32_t words[FY_BITS / 8];
} packed_quad;
#endif

typedef struct {
    whole_quad plain;
#if FY_BITS < 32
    packed_quad packed;
#elif defined(GEMM_A_FORM)
    /* Packed if whole. Of blocks: two pairs of bytes, the scale, and the place. */
    uint32_t narrow[4];
#endif
} quad;

/* Some lines of a matrix: rows of the left operand, or columns of the right. A step is a position
 * along the inner axis. */
typedef struct {
    FY_GLOBAL const T *next; /* step 0 of the first line */
    GEMM_INDEX line_stride;
    GEMM_INDEX step_stride;
    int lines;       /* that exist */
    int along_steps; /* its quads run along those, and not across the lines */
    int is_whole;    /* a constant */
#ifdef GEMM_A_FORM
    int form; /* likewise. Unless it is plain, the next two stand for `next` */
    FY_GLOBAL const uint8_t *bytes;
    int place; /* in the block that begins there */
#endif
} operand;

FY_FUNCTION operand operand_at(FY_GLOBAL const T *first, int64_t line_stride, int64_t step_stride,
                               int64_t lines, int along_steps, int is_whole) {
    operand x;
    x.next = first;
    x.line_stride = (GEMM_INDEX)line_stride;
    x.step_stride = (GEMM_INDEX)step_stride;
    x.lines = (int)lines;
    x.along_steps = along_steps;
    x.is_whole = is_whole;
    return x;
}

#ifdef GEMM_A_FORM
#include "matmul/narrow_quads.h"
#else
FY_FUNCTION operand moved_to(operand x, int64_t index, int is_b) {
    x.next += index;
    return x;
}
#endif

FY_FUNCTION void advance(operand *x, int64_t elements) {
#ifdef GEMM_A_FORM
    if (x->form != GEMM_PLAIN) {
        advance_narrow(x, elements);
        return;
    }
#endif
    x->next += elements;
}

/* Starts to load the quad that begins at a line and a step. If no step is left, the operand must
 * have had some before. */
FY_FUNCTION void load_quad(quad *q, const operand *x, int line, int step, int steps_left) {
    const int extent = x->is_whole ? 4 : 1;
    line = FY_MIN(line, x->lines - (x->along_steps ? 1 : extent));
    step = FY_MIN(step, steps_left - (x->along_steps ? extent : 1));
    const GEMM_INDEX at = line * x->line_stride + step * x->step_stride;
    const int last = (x->along_steps ? steps_left - step : x->lines - line) - 1;
    const GEMM_INDEX stride = x->along_steps ? x->step_stride : x->line_stride;
#ifdef GEMM_A_FORM
    if (x->form != GEMM_PLAIN) {
        load_narrow(q, x, at, stride, last);
        return;
    }
#endif
    if (x->is_whole) {
#if FY_BITS < 32
        q->packed = ((FY_GLOBAL const packed_quad *)x->next)[at >> 2];
#else
        q->plain = ((FY_GLOBAL const whole_quad *)x->next)[at >> 2];
#endif
        return;
    }
    EACH_LANE q->plain.lanes[lane] = x->next[at + FY_MIN(lane, last) * stride];
}

/* Of the quad that was loaded from `step`. A line that does not exist may give anything. */
FY_FUNCTION A lane_of(const quad *q, int lane, const operand *x, int step, int steps_left) {
#if FY_BITS < 32
    const T element = x->is_whole ? (T)(q->packed.words[lane * FY_BITS / 32] >> lane * FY_BITS % 32)
                                  : q->plain.lanes[lane];
#elif defined(GEMM_A_FORM)
    const T element = x->form != GEMM_PLAIN ? narrow_lane(q, lane, x) : q->plain.lanes[lane];
#else
    const T element = q->plain.lanes[lane];
#endif
    A value = FY_WIDEN(element);
    if (step + (x->along_steps && !x->is_whole ? lane : 0) >= steps_left)
        value = FY_ZERO;
    return value;
}

/* Whether quads of results from x on are whole, in rows that lie `pitch` apart. */
FY_FUNCTION int has_whole_quads(FY_GLOBAL const T *x, GEMM_INDEX pitch) {
    return (pitch & 3) == 0 && ((size_t)x & (QUAD_ALIGNMENT - 1)) == 0;
}

FY_FUNCTION FY_GLOBAL whole_quad *whole_quad_at(FY_GLOBAL T *x, GEMM_INDEX at) {
    return (FY_GLOBAL whole_quad *)x + (at >> 2);
}

/* gemm_store for up to four neighbours in a row of a task, which begins at c[task.c]. Zeros that
 * pad the inner axis turn a sum of -0 into +0, so all such sums become that. */
FY_FUNCTION void store_results(const gemm_arguments *g, FY_GLOBAL T *c, gemm_task task, int row,
                               int column, const A *sums) {
    const GEMM_INDEX near = (GEMM_INDEX)g->c.column;
    const GEMM_INDEX at = row * (GEMM_INDEX)g->c.row + column * near;
    const int count = row < (int)task.rows ? (int)task.columns - column : 0;
    const R beta = FY_NAME(gemm_factor)(g->beta);
    const int is_whole = near == 1 && has_whole_quads(c + task.c, (GEMM_INDEX)g->c.row);
    /* Partial sums of halves are not of the type T. */
    if (is_whole && count >= 4 && (sizeof(T) == sizeof(A) || !g->staged)) {
        A values[4];
        EACH_LANE values[lane] =
            FY_NAME(gemm_scale)(FY_ADD(sums[lane], FY_ZERO), FY_NAME(gemm_factor)(g->alpha));
        if (beta != 0) {
            const whole_quad old = *whole_quad_at(c + task.c, at);
            EACH_LANE values[lane] =
                FY_ADD(values[lane], FY_NAME(gemm_scale)(FY_WIDEN(old.lanes[lane]), beta));
        }
        whole_quad results;
        EACH_LANE results.lanes[lane] = FY_NARROW(values[lane]);
        *whole_quad_at(c + task.c, at) = results;
        return;
    }
    EACH_LANE {
        const int64_t index = task.c + (at + lane * near);
        if (lane < count)
            FY_NAME(gemm_store)(g, c, index, FY_ADD(sums[lane], FY_ZERO), beta);
    }
}
