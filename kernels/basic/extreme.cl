/* The position of the first greatest element or NaN, in one pass, in the CPU shape. The elements'
 * bits are first XORed with `flip`, which turns a least into a greatest and unsigned into signed.
 */
/* host types: i8 i16 i32 i64 f32 f64 */
#include "basic/extreme_arguments.h"

#include "basic/extreme_lanes.h"
#include "compiler.h"

#define MOST_VECTORS 4
#define MANY_LANES (MOST_VECTORS * LANES)
#define LARGE_BLOCK (8192 / (int)sizeof(T))
/* Positions are counted in the elements' own type. */
#define SMALL_BLOCK (FY_BITS == 8 ? 128 : 1024 / (int)sizeof(T))
#define LONGEST_SEARCH (FY_BITS == 8 ? SMALL_BLOCK : 2 * SMALL_BLOCK)

#undef GREATER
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

/* Takes `vectors` at a turn, and needs that many. Here and below one turn overlaps another, as
 * elements that are seen twice change nothing. */
FY_FUNCTION VALUES FY_NAME(greatest)(const FY_GLOBAL T *x, int count, int vectors, U flip) {
    const FY_GLOBAL T *last = x + count - vectors * LANES;
    VALUES best[MOST_VECTORS];
    BITS nans = FY_NAME(zero_lanes)();
    FY_UNROLL for (int i = 0; i < MOST_VECTORS; i++) {
        if (i >= vectors)
            continue;
        best[i] = VALUES_OF(BITS_OF(FY_NAME(load_lanes)(last + i * LANES)) ^ flip);
        nans |= FY_NAME(nan_lanes)(best[i]);
    }
    for (; x < last; x += vectors * LANES) {
        FY_UNROLL for (int i = 0; i < MOST_VECTORS; i++) {
            if (i >= vectors)
                continue;
            if (i % 2 == 0)
                fy_prefetch(x + i * LANES, 2048);
            const VALUES values = VALUES_OF(BITS_OF(FY_NAME(load_lanes)(x + i * LANES)) ^ flip);
            best[i] = FY_NAME(greater_lanes)(best[i], values);
            nans |= FY_NAME(nan_lanes)(values);
        }
    }
    FY_UNROLL for (int i = 1; i < MOST_VECTORS; i++) {
        if (i < vectors)
            best[0] = FY_NAME(greater_lanes)(best[0], best[i]);
    }
    return FY_NAME(fold_lanes)(VALUES_OF(BITS_OF(best[0]) | nans), 1);
}

/* Where the greatest first lies, among LANES to LONGEST_SEARCH elements. Each match is scored by
 * how far it is from the end, so the first has the greatest score. */
FY_FUNCTION int FY_NAME(first_place)(const FY_GLOBAL T *x, int count, VALUES best, U flip) {
#if FY_IS_REAL
    if (isnan(LANE_OF(best, 0))) {
        int place = 0;
        while (place < count - 1 && !isnan(x[place]))
            place++;
        return place;
    }
#endif
    const VALUES wanted = VALUES_OF(BITS_OF(best) ^ flip);
    const FY_GLOBAL T *last = x + count - LANES;
    BITS distances = FY_NAME(zero_lanes)();
    /* As the low bits of a float near 1, distances keep their order. */
    const U base = LANE_OF(BITS_OF(VALUES_OF(distances) + (T)FY_IS_REAL), 0);
    FY_UNROLL for (int i = 0; i < LANES; i++) LANE_OF(distances, i) = (U)(base + LANES - 1 - i);
    VALUES scores = VALUES_OF(distances & MASK(FY_NAME(load_lanes)(last) == wanted));
    for (distances += (U)(count - LANES); x < last; x += LANES, distances -= (U)LANES) {
        const BITS matches = MASK(FY_NAME(load_lanes)(x) == wanted);
        scores = FY_NAME(greater_lanes)(scores, VALUES_OF(distances & matches));
    }
    /* Nothing matches only if outside code is writing x, and even then the place is within it. */
    const U score = LANE_OF(BITS_OF(FY_NAME(fold_lanes)(scores, 0)), 0);
    return count - 1 - (int)(FY_MAX(score, base) - base);
}

/* The winning block is read again, so it should be a small share; but each costs a fold. */
FY_FUNCTION int FY_NAME(block_size)(int64_t count) {
    if (count > FY_MAX(LARGE_BLOCK, 32 * LONGEST_SEARCH))
        return LARGE_BLOCK;
    if (count > LARGE_BLOCK)
        return LONGEST_SEARCH;
    return count > LONGEST_SEARCH ? SMALL_BLOCK : (int)count;
}

/* Of at least MANY_LANES elements. It closes in on the first block that holds the greatest, and
 * only there looks for a position. */
FY_SLOW_FUNCTION ONE_VERSION int64_t FY_NAME(search_run)(const FY_GLOBAL T *x, int64_t count,
                                                         U flip) {
    int64_t start = 0;
    for (;;) {
        const int size = FY_NAME(block_size)(count);
        const int64_t begin = start;
        VALUES best = VALUES_OF(FY_NAME(zero_lanes)());
        for (int64_t done = 0; done < count; done += size) {
            const int64_t from = begin + FY_MIN(done, count - size);
            const VALUES value = FY_NAME(greatest)(x + from, size, MOST_VECTORS, flip);
            if (done == 0 || FY_NAME(beats)(LANE_OF(value, 0), LANE_OF(best, 0))) {
                best = value;
                start = from;
            }
        }
        if (size <= LONGEST_SEARCH)
            return start + FY_NAME(first_place)(x + start, size, best, flip);
        count = size;
    }
}

/* Whole rows of LANES to MANY_LANES elements. */
FY_SLOW_FUNCTION ONE_VERSION void FY_NAME(search_short_rows)(const FY_GLOBAL T *x, int64_t rows,
                                                             int length, U flip,
                                                             FY_GLOBAL int64_t *out) {
    for (int64_t row = 0; row < rows; row++, x += length) {
        const VALUES best = FY_NAME(greatest)(x, length, 1, flip);
        out[row] = FY_NAME(first_place)(x, length, best, flip);
    }
}

/* Searches `columns` lists side by side, taking `fold` rows at a time as one long one. */
FY_FUNCTION void FY_NAME(scan_columns)(const FY_GLOBAL T *x, const extreme_arguments *a,
                                       int32_t length, int columns, int turned, T *FY_RESTRICT best,
                                       int32_t *FY_RESTRICT at) {
    const int64_t step = turned ? 1 : a->inner;
    const int64_t stride = turned ? length : 1;
    const int32_t fold = turned ? 1 : (int32_t)a->fold;
    const U flip = (U)a->flip;
    T packed[EXTREME_COLUMNS];
    for (int64_t i = 0; i < columns; i++) {
        best[i] = FY_NAME(flipped)(x[i * stride], flip);
        at[i] = 0;
    }
    for (int32_t row = 0; row < length - fold;) {
        row = FY_MIN(row + fold, length - fold);
        const FY_GLOBAL T *next = x + row * step;
        const int64_t ahead = turned ? ((int64_t)length + row) * columns : 2 * step * fold;
        for (int line = 0; line < columns * (int)sizeof(T); line += 64)
            fy_prefetch(next, ahead * (int64_t)sizeof(T) + line);
        /* Clang vectorises no loop that has a strided load. */
        for (int64_t i = 0; turned && i < columns; i++)
            packed[i] = next[i * stride];
        for (int i = 0; i < columns; i++) {
            T value = FY_NAME(flipped)(turned ? packed[i] : next[i], flip);
            at[i] = FY_MAX(at[i], row & -FY_NAME(beats)(value, best[i]));
            best[i] = GREATER(best[i], value);
        }
    }
}

/* The positions along `length` rows, counted from `first`. */
FY_SLOW_FUNCTION ONE_VERSION void FY_NAME(search_columns)(const FY_GLOBAL T *x,
                                                          const extreme_arguments *a, int64_t first,
                                                          int32_t length, int columns,
                                                          FY_GLOBAL int64_t *FY_RESTRICT out) {
    T best[EXTREME_COLUMNS];
    int32_t at[EXTREME_COLUMNS];
    if (a->turned)
        FY_NAME(scan_columns)(x, a, length, columns, 1, best, at);
    else
        FY_NAME(scan_columns)(x, a, length, columns * (int)a->fold, 0, best, at);
    for (int i = 0; a->fold > 1 && i < columns; i++) {
        for (int row = 1, other = columns + i; row < a->fold; row++, other += columns) {
            const int earlier = at[other] + row < at[i];
            if (earlier ? !FY_NAME(beats)(best[i], best[other])
                        : FY_NAME(beats)(best[other], best[i])) {
                best[i] = best[other];
                at[i] = at[other] + row;
            }
        }
    }
    for (int i = 0; i < columns; i++)
        out[i] = first + at[i];
}

/* The best of the positions that a column's pieces gave. */
FY_FUNCTION int64_t FY_NAME(merge)(const FY_GLOBAL T *x, const FY_GLOBAL int64_t *found,
                                   extreme_arguments a) {
    int64_t at = found[0];
    for (int64_t piece = 1; piece < a.pieces; piece++)
        if (FY_NAME(beats)(FY_NAME(flipped)(x[found[piece * a.inner] * a.inner], (U)a.flip),
                           FY_NAME(flipped)(x[at * a.inner], (U)a.flip)))
            at = found[piece * a.inner];
    return at;
}

/* `found` is read only when merging. */
FY_ENTRY(extreme)
(fy_work work, extreme_arguments a, const FY_GLOBAL T *x, const FY_GLOBAL int64_t *found,
 FY_GLOBAL int64_t *out) {
    const int64_t begin = work.group * a.each;
    const int64_t end = FY_MIN(begin + a.each, a.tasks);
    if (!a.turned && a.inner == 1 && a.length < MANY_LANES) {
        FY_NAME(search_short_rows)
        (x + begin * a.length, end - begin, (int)a.length, (U)a.flip, out + begin);
        return;
    }
    for (int64_t task = begin; task < end; task++) {
        const int64_t row = a.pieces == 1 || a.merging ? task : task / a.pieces;
        const int64_t start = a.merging ? 0 : (task - row * a.pieces) * a.piece;
        const int64_t part = FY_MIN(start, a.length - a.piece);
        const FY_GLOBAL T *first = x + row * a.length * a.inner;
        if (a.merging) {
            for (int64_t i = 0; i < a.inner; i++)
                out[row * a.inner + i] =
                    FY_NAME(merge)(first + i, found + row * a.pieces * a.inner + i, a);
        } else if (a.fold > 1) {
            FY_NAME(search_columns)
            (first + part * a.inner, &a, part, (int32_t)a.piece, (int)a.inner,
             out + task * a.inner);
        } else if (a.turned || a.inner > 1) {
            FY_NAME(search_columns)
            (first + start * (a.turned ? a.length : 1), &a, 0, (int32_t)a.length,
             (int)FY_MIN(a.piece, a.inner - start), out + row * a.inner + start);
        } else {
            out[task] = part + FY_NAME(search_run)(first + part, a.piece, (U)a.flip);
        }
    }
}
