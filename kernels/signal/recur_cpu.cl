/* Real recursive filters on a CPU, with a line in each lane of a vector. The arithmetic is that of
 * recur.cl. A lone line has a vector too, as each sample waits for the one before in any case. */
/* host types: f32 f64 */
/* host code: compact */
#include "fft/lanes.h"
#include "signal/decay.h"

#ifndef TILE
#define TILE FY_NAME(recur_tile)
#define RUN FY_NAME(recur_run)
#define HELD 4
#endif

typedef union {
    V vectors[RECUR_TILE_STEPS];
    R reals[RECUR_TILE_STEPS * LANES];
} TILE;

/* The samples of some steps. They are a tile's, or else those of a lone line where they lie, which
 * spares it the copies. */
typedef struct {
    V *tile;
    const FY_GLOBAL R *from;
    FY_GLOBAL R *to;
    int is_lone;
    int steps;
} RUN;

FY_FUNCTION V FY_NAME(take_sample)(RUN run, int step) {
    return run.is_lone ? run.from[step] - ZERO_LANES : run.tile[step];
}

FY_FUNCTION void FY_NAME(give_sample)(RUN run, int step, V y) {
    union {
        V vector;
        R first;
    } lanes = {y};
    if (run.is_lone)
        run.to[step] = lanes.first;
    else
        run.tile[step] = y;
}

/* One section of any order. The elements that the next samples wait for stay in registers. */
FY_SLOW_FUNCTION void FY_NAME(run_section)(RUN run, V *FY_RESTRICT z,
                                           const FY_GLOBAL R *FY_RESTRICT b, int order) {
    const FY_GLOBAL R *a = b + order + 1;
    V held[HELD];
    FY_UNROLL for (int k = 0; k < HELD; k++) held[k] = z[k < order ? k : 0];
    for (int step = 0; step < run.steps; step++) {
        const V x = FY_NAME(take_sample)(run, step);
        const V y = held[0] + x * b[0];
        FY_NAME(give_sample)(run, step, y);
        FY_UNROLL for (int k = 1; k <= HELD; k++) {
            if (k < order)
                held[k - 1] = (k < HELD ? held[k % HELD] : z[k]) + x * b[k] - y * a[k];
            else if (k == order)
                held[k - 1] = x * b[k] - y * a[k];
        }
        for (int k = HELD + 1; k < order; k++)
            z[k - 1] = z[k] + x * b[k] - y * a[k];
        if (order > HELD)
            z[order - 1] = x * b[order] - y * a[order];
    }
    FY_UNROLL for (int k = 0; k < HELD; k++) {
        if (k < order)
            z[k] = held[k];
    }
}

/* Up to HELD sections of order 2, whose waits overlap. */
FY_SLOW_FUNCTION void FY_NAME(run_cascade)(RUN run, V *FY_RESTRICT states,
                                           const FY_GLOBAL R *FY_RESTRICT rows, int count) {
    V z[2 * HELD];
    FY_UNROLL for (int i = 0; i < 2 * HELD; i++) z[i] = states[i < 2 * count ? i : 0];
    for (int step = 0; step < run.steps; step++) {
        V x = FY_NAME(take_sample)(run, step);
        FY_UNROLL for (int i = 0; i < HELD; i++) {
            if (i < count) {
                const FY_GLOBAL R *row = rows + 6 * i;
                const V y = z[2 * i] + x * row[0];
                z[2 * i] = z[2 * i + 1] + x * row[1] - y * row[4];
                z[2 * i + 1] = x * row[2] - y * row[5];
                x = y;
            }
        }
        FY_NAME(give_sample)(run, step, x);
    }
    FY_UNROLL for (int i = 0; i < 2 * HELD; i++) {
        if (i < 2 * count)
            states[i] = z[i];
    }
}

FY_FUNCTION void FY_NAME(run_filter)(const recur_arguments *s, RUN run, V *z,
                                     const FY_GLOBAL R *coefficients) {
    if (s->order != 2)
        FY_NAME(run_section)(run, z, coefficients, (int)s->order);
    for (int64_t i = 0; s->order == 2 && i < s->sections; i += HELD) {
        FY_NAME(run_cascade)
        (run, z + 2 * i, coefficients + 6 * i, (int)FY_MIN(HELD, s->sections - i));
        run.from = run.to;
    }
}

/* The lanes' lines begin at `starts`, and their samples lie `apart`. Unused lanes get zeros. */
FY_SLOW_FUNCTION void FY_NAME(fill_tile)(TILE *tile, int steps, const FY_GLOBAL R *x,
                                         const int64_t *starts, int lanes, int64_t apart) {
    int done = 0;
    if (lanes < LANES) {
        for (int step = 0; step < steps; step++)
            tile->vectors[step] = ZERO_LANES;
    } else if (starts[LANES - 1] == starts[0] + LANES - 1) {
        for (; done < steps; done++)
            tile->vectors[done] = LOAD(x + starts[0] + done * apart);
    } else if (apart == 1) {
        for (; done + LANES <= steps; done += LANES) {
            V square[LANES];
            FY_UNROLL for (int i = 0; i < LANES; i++) square[i] = LOAD(x + starts[i] + done);
            FY_NAME(fft_transpose)(square);
            FY_UNROLL for (int i = 0; i < LANES; i++) tile->vectors[done + i] = square[i];
        }
    }
    for (int i = 0; i < lanes; i++) {
        const FY_GLOBAL R *line = x + starts[i];
        for (int step = done; step < steps; step++)
            tile->reals[step * LANES + i] = line[step * apart];
    }
}

FY_SLOW_FUNCTION void FY_NAME(drain_tile)(const TILE *tile, int steps, FY_GLOBAL R *y,
                                          const int64_t *starts, int lanes, int64_t apart) {
    int done = 0;
    if (lanes == LANES && starts[LANES - 1] == starts[0] + LANES - 1) {
        for (; done < steps; done++)
            STORE(y + starts[0] + done * apart, tile->vectors[done]);
    } else if (lanes == LANES && apart == 1) {
        for (; done + LANES <= steps; done += LANES) {
            V square[LANES];
            FY_UNROLL for (int i = 0; i < LANES; i++) square[i] = tile->vectors[done + i];
            FY_NAME(fft_transpose)(square);
            FY_UNROLL for (int i = 0; i < LANES; i++) STORE(y + starts[i] + done, square[i]);
        }
    }
    for (int i = 0; i < lanes; i++) {
        FY_GLOBAL R *line = y + starts[i];
        for (int step = done; step < steps; step++)
            line[step * apart] = tile->reals[step * LANES + i];
    }
}

FY_ENTRY(recur_lanes)
(fy_work work, recur_arguments s, const FY_GLOBAL T *coefficients, const FY_GLOBAL T *x,
 FY_GLOBAL T *states, FY_GLOBAL T *y) {
    const int64_t first_line = work.group * s.chunk;
    const int lines = (int)FY_MIN(s.chunk, s.lines - first_line);
    const int count = (int)(s.sections * s.order);
    TILE tile;
    union {
        V vectors[RECUR_STATE_BYTES / sizeof(V)];
        R reals[RECUR_STATE_BYTES / sizeof(R)];
    } held;
    states += first_line * count;
    for (int line = 0; line < (lines + LANES - 1) / LANES * LANES; line++)
        for (int k = 0; k < count; k++)
            held.reals[(line / LANES * count + k) * LANES + line % LANES] =
                states[FY_MIN(line, lines - 1) * count + k];
    for (int64_t step = s.begin; step < s.end; step += s.steps) {
        const int steps = (int)FY_MIN(s.steps, s.end - step);
        int64_t outer = first_line / s.inner;
        int64_t inner = first_line % s.inner;
        for (int line = 0; line < lines; line += LANES) {
            const int lanes = FY_MIN(LANES, lines - line);
            int64_t starts[LANES];
            for (int i = 0; i < LANES; i++) {
                starts[i] = (outer * s.length + step) * s.inner + inner;
                inner = inner + 1 < s.inner ? inner + 1 : 0;
                outer += inner == 0;
            }
            const RUN run = {tile.vectors, x + starts[0], y + starts[0], lanes == 1 && s.inner == 1,
                             steps};
            if (!run.is_lone)
                FY_NAME(fill_tile)(&tile, steps, x, starts, lanes, s.inner);
            FY_NAME(run_filter)(&s, run, held.vectors + line / LANES * count, coefficients);
            if (!run.is_lone)
                FY_NAME(drain_tile)(&tile, steps, y, starts, lanes, s.inner);
            for (int i = 0; i < LANES; i++)
                END_DECAYS(held.reals + (line * count + i), s.sections, s.order, LANES);
        }
    }
    for (int line = 0; line < lines; line++)
        for (int k = 0; k < count; k++)
            states[line * count + k] =
                held.reals[(line / LANES * count + k) * LANES + line % LANES];
}
