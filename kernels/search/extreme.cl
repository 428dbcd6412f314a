/* The position of the first greatest element or NaN, in one pass, in the CPU shape. The elements'
 * bits are first XORed with `flip`, which turns a least into a greatest and unsigned into signed.
 */
/* host types: i8 i16 i32 i64 f32 f64 */
#include "search/arguments.h"

#undef LANES
#undef BLOCK
#undef GREATER
#define LANES EXTREME_LANES((int)sizeof(T))
#define BLOCK (64 * LANES)

#if FY_IS_REAL
#define GREATER(best, value) FY_NAME(fy_unless_nan)(value, (value) > (best) ? (value) : (best))
#else
#define GREATER(best, value) ((value) > (best) ? (value) : (best))
#endif

FY_FUNCTION T FY_NAME(flipped)(T value, U flip) {
#if FY_IS_REAL
    return FY_NAME_OF_BITS(FY_NAME(fy_bits_of)(value) ^ flip);
#else
    return (T)((U)value ^ flip);
#endif
}

/* Whether a later value takes the place of the best so far. */
FY_FUNCTION int FY_NAME(beats)(T value, T best) {
#if FY_IS_REAL
    return (best == best) & !(value <= best);
#else
    return value > best;
#endif
}

FY_FUNCTION T FY_NAME(greatest_lane)(T *lanes) {
    FY_UNROLL
    for (int level = 6; level >= 0; level--)
        for (int lane = 0; lane < 1 << level && 1 << level < LANES; lane++)
            lanes[lane] = GREATER(lanes[lane], lanes[lane + (1 << level)]);
    return lanes[0];
}

/* The greatest of a whole block. */
FY_FUNCTION T FY_NAME(greatest)(const FY_GLOBAL T *x, U flip) {
    T lanes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = FY_NAME(flipped)(x[lane], flip);
    for (int done = LANES; done < BLOCK; done += LANES) {
        for (int line = 0; line < (int)sizeof lanes; line += 64)
            fy_prefetch(x + done, 2048 + line);
        for (int lane = 0; lane < LANES; lane++) {
            T value = FY_NAME(flipped)(x[done + lane], flip);
            lanes[lane] = GREATER(lanes[lane], value);
        }
    }
    return FY_NAME(greatest_lane)(lanes);
}

/* Searches LANES to BLOCK elements. The last turn reaches back, as elements that are seen twice
 * change nothing. */
FY_FUNCTION int FY_NAME(search_block)(const FY_GLOBAL T *x, int count, U flip) {
    T lanes[LANES];
    U turns[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        lanes[lane] = FY_NAME(flipped)(x[lane], flip);
        turns[lane] = 0;
    }
    for (int turn = 1; turn * LANES < count; turn++) {
        const FY_GLOBAL T *next = x + FY_MIN(turn * LANES, count - LANES);
        for (int lane = 0; lane < LANES; lane++) {
            T value = FY_NAME(flipped)(next[lane], flip);
            int beats = FY_NAME(beats)(value, lanes[lane]);
            turns[lane] = beats ? (U)turn : turns[lane];
            lanes[lane] = beats ? value : lanes[lane];
        }
    }
    T folded[LANES];
    for (int lane = 0; lane < LANES; lane++)
        folded[lane] = lanes[lane];
    const T best = FY_NAME(greatest_lane)(folded);
    int first = count;
    for (int lane = 0; lane < LANES; lane++) {
        int at = FY_MIN((int)turns[lane] * LANES, count - LANES) + lane;
        at |= FY_NAME(beats)(best, lanes[lane]) << 30;
        first = FY_MIN(first, at);
    }
    return first;
}

/* Of at least LANES elements. Only the block that holds the greatest is searched for positions. */
FY_FUNCTION int64_t FY_NAME(search_run)(const FY_GLOBAL T *x, int64_t count, U flip) {
    T best = 0;
    int64_t start = 0;
    for (int64_t done = 0; count > BLOCK && done < count; done += BLOCK) {
        int64_t from = FY_MIN(done, count - BLOCK);
        T value = FY_NAME(greatest)(x + from, flip);
        if (done == 0 || FY_NAME(beats)(value, best)) {
            best = value;
            start = from;
        }
    }
    return start + FY_NAME(search_block)(x + start, (int)FY_MIN(count, BLOCK), flip);
}

/* Searches `columns` lists side by side. */
FY_FUNCTION void FY_NAME(search_columns)(const FY_GLOBAL T *x, extreme_arguments a, int columns,
                                         int turned, FY_GLOBAL int64_t *out) {
    const int64_t step = turned ? 1 : a.inner;
    const int64_t stride = turned ? a.length : 1;
    T best[EXTREME_COLUMNS];
    T packed[EXTREME_COLUMNS];
    int32_t at[EXTREME_COLUMNS];
    for (int64_t i = 0; i < columns; i++) {
        best[i] = FY_NAME(flipped)(x[i * stride], (U)a.flip);
        at[i] = 0;
    }
    for (int32_t row = 1; row < a.length; row++) {
        x += step;
        for (int line = 0; line < columns * (int)sizeof(T); line += 64)
            fy_prefetch(x, (!turned ? 2 * step : (a.length + row) * columns) * (int64_t)sizeof(T) +
                               line);
        /* Clang vectorises no loop that has a strided load. */
        for (int64_t i = 0; turned && i < columns; i++)
            packed[i] = x[i * stride];
        for (int i = 0; i < columns; i++) {
            T value = FY_NAME(flipped)(turned ? packed[i] : x[i], (U)a.flip);
            at[i] = FY_MAX(at[i], row & -FY_NAME(beats)(value, best[i]));
            best[i] = GREATER(best[i], value);
        }
    }
    for (int i = 0; i < columns; i++)
        out[i] = at[i];
}

/* The best of the positions that a row's pieces gave. */
FY_FUNCTION int64_t FY_NAME(merge)(const FY_GLOBAL T *x, const FY_GLOBAL int64_t *found,
                                   extreme_arguments a) {
    int64_t at = found[0];
    for (int64_t piece = 1; piece < a.pieces; piece++)
        if (FY_NAME(beats)(FY_NAME(flipped)(x[found[piece]], (U)a.flip),
                           FY_NAME(flipped)(x[at], (U)a.flip)))
            at = found[piece];
    return at;
}

/* `found` is read only when merging. */
FY_ENTRY(extreme)
(fy_work work, extreme_arguments a, const FY_GLOBAL T *x, const FY_GLOBAL int64_t *found,
 FY_GLOBAL int64_t *out) {
    const int64_t end = FY_MIN((work.group + 1) * a.each, a.tasks);
    for (int64_t task = work.group * a.each; task < end; task++) {
        int64_t row = a.pieces == 1 || a.merging ? task : task / a.pieces;
        int64_t start = a.merging ? 0 : (task - row * a.pieces) * a.piece;
        const FY_GLOBAL T *first = x + row * a.length * a.inner;
        const int columns = (int)FY_MIN(a.piece, a.inner - start);
        if (a.merging) {
            out[row] = FY_NAME(merge)(first, found + row * a.pieces, a);
        } else if (a.turned) {
            FY_NAME(search_columns)(x + start * a.length, a, columns, 1, out + start);
        } else if (a.inner > 1) {
            FY_NAME(search_columns)
            (first + start, a, columns, 0, out + row * a.inner + start);
        } else {
            start = FY_MIN(start, a.length - a.piece);
            out[task] = start + FY_NAME(search_run)(first + start, a.piece, (U)a.flip);
        }
    }
}
