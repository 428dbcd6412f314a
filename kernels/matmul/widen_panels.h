/* Packs an operand that must be widened into the panels of packed.cl, a square of WIDE lines by
 * WIDE steps at a time. */
#ifndef FY_GEMM_WIDEN_PANELS_H
#define FY_GEMM_WIDEN_PANELS_H

#include "matmul/gather.h"

typedef struct {
    FY_GLOBAL const uint8_t *first; /* element 0 */
    int64_t index;                  /* of the first line's first step */
    gemm_lines lines;
    int form;
    int floats;
} narrow_lines;

/* Up to WIDE lines from `line` on, whose steps are neighbours, as far as squares reach. The last
 * line stands in for those that are missing. */
FY_FUNCTION void turn_squares(FY_GLOBAL uint32_t *to, const narrow_lines *x, int64_t line,
                              int width, int form) {
    const int64_t depth = x->lines.depth;
    const int floats = x->floats;
    const int64_t ahead = FORM_OFFSET(form, 2 * WIDE * x->lines.line_stride);
    FY_GLOBAL const uint8_t *from[WIDE];
    FY_UNROLL for (int i = 0; i < WIDE; i++) {
        const int64_t own = FY_MIN(line + i, x->lines.count - 1);
        from[i] = x->first + FORM_OFFSET(form, x->index + own * x->lines.line_stride);
    }
    for (int64_t step = 0; step + WIDE <= depth; step += WIDE) {
        wide square[WIDE];
        if (step % BLOCK_VALUES == 0) {
            FY_UNROLL for (int i = 0; i < WIDE; i++)
                fy_prefetch(from[i], ahead + FORM_OFFSET(form, step));
        }
        FY_UNROLL for (int i = 0; i < WIDE; i++) {
            square[i] = load_widened(from[i], step, form, floats);
        }
        transpose_square(square);
        FY_UNROLL for (int i = 0; i < WIDE; i++) store_wide(to + (step + i) * width, square[i]);
    }
}

/* The same for any lines, from step `begin` on. */
FY_FUNCTION void gather_lines(FY_GLOBAL uint32_t *to, const narrow_lines *x, int64_t line,
                              int width, int64_t begin) {
    const gemm_lines lines = x->lines;
    if (line >= lines.count) {
        for (int64_t step = begin; step < lines.depth; step++)
            store_wide(to + step * width, SPREAD(0u));
        return;
    }
    const int64_t index = x->index + line * lines.line_stride + begin * lines.depth_stride;
    const scattered rest = {x->first + FORM_OFFSET(x->form, index), lines.count - line,
                            FORM_OFFSET(x->form, lines.line_stride), lines.depth - begin,
                            FORM_OFFSET(x->form, lines.depth_stride)};
    gather_steps(to + begin * width, width, &rest, x->form, x->floats);
}

/* Whole panels of lines that are neighbours: a few steps at a time, across all the panels. */
FY_FUNCTION void copy_panels(FY_GLOBAL uint32_t *to, const narrow_lines *x, int64_t count,
                             int width, int form) {
    const gemm_lines lines = x->lines;
    const int floats = x->floats;
    for (int64_t begin = 0; begin < lines.depth; begin += 8) {
        for (int64_t line = 0; line < count; line += width) {
            for (int64_t step = begin; step < FY_MIN(begin + 8, lines.depth); step++) {
                FY_GLOBAL const uint8_t *from =
                    x->first + FORM_OFFSET(form, x->index + step * lines.depth_stride + line);
                fy_prefetch(from, FORM_OFFSET(form, 8 * lines.depth_stride));
                for (int i = 0; i < width; i += WIDE)
                    store_wide(to + line * lines.depth + step * width + i,
                               load_widened(from, i, form, floats));
            }
        }
    }
}

/* Where `width` is no multiple of WIDE, a vector overruns its step into the next, which is stored
 * later. So the last panel needs WIDE spare words after it. */
FY_SLOW_FUNCTION NO_VECTORS void widen_panels(FY_GLOBAL uint32_t *to, const narrow_lines *x,
                                              int width) {
    const gemm_lines lines = x->lines;
    const int turns = lines.depth_stride == 1;
    const int copies = !turns && lines.line_stride == 1 && width % WIDE == 0;
    const int64_t copied = copies ? lines.count - lines.count % width : 0;
#define COPY_PANELS(form) copy_panels(to, x, copied, width, form)
    WITH_HALF_FORM(x->form, COPY_PANELS)
    WITH_INTEGER_FORM(x->form, COPY_PANELS)
    /* Squares leave nothing of blocks. */
    const int64_t turned = turns ? lines.depth - lines.depth % WIDE : 0;
    for (int64_t line = copied; line < lines.count; line += width) {
        FY_GLOBAL uint32_t *panel = to + line * lines.depth;
        /* Backwards, so that no overrun meets lines that are done. */
        for (int i = (width - 1) / WIDE * WIDE; i >= 0; i -= WIDE) {
#define TURN_SQUARES(form) turn_squares(panel + i, x, line + i, width, form)
            if (turned > 0) {
                WITH_HALF_FORM(x->form, TURN_SQUARES)
                WITH_INTEGER_FORM(x->form, TURN_SQUARES)
                WITH_BLOCK_FORM(x->form, TURN_SQUARES)
            }
            if (turned < lines.depth)
                gather_lines(panel + i, x, line + i, width, turned);
        }
    }
}

#endif
