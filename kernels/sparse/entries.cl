/* Moving the entries of CSR matrices, whose values are here 1, 2 or 4 words of any type. */
/* host types: u32; host code: compact, scalar */
#include "sparse/runs.h"

#include "compiler.h"
#include "sparse/indices.h"
#include "sparse/words.h"

#if FY_GPU_SHAPED
#define PACK_LANES RUNS_GPU_LANES
#else
#define PACK_LANES 1
#endif

FY_FUNCTION void pack_words(int lane, FY_GLOBAL T *to, const FY_GLOBAL T *from, int64_t count) {
#ifdef FY_HOST
    memcpy(to + lane, from + lane, (size_t)count * sizeof(T));
#else
    for (int64_t i = lane; i < count; i += PACK_LANES)
        to[i] = from[i];
#endif
}

/* Closes the gaps in a draft. */
FY_ENTRY(sparse_pack)
(fy_work work, sparse_runs_arguments a, FY_GLOBAL int64_t *draft, const FY_GLOBAL int64_t *offsets,
 FY_GLOBAL int64_t *starts, FY_GLOBAL T *columns, FY_GLOBAL T *values) {
    /* The last runs are still in a cache. */
    const int64_t run = a.runs - 1 - RUNS_ITEM / PACK_LANES;
    const int lane = (int)(RUNS_ITEM % PACK_LANES);
    if (run < 0)
        return;
    const int64_t to = offsets[run];
    const int64_t from = RUNS_PLACES(draft)[run];
    const int64_t length = RUNS_LENGTHS(draft)[run];
    const int64_t finished = RUNS_FINISHED(draft)[run];
    pack_words(lane, values + to * a.words, (FY_GLOBAL T *)draft + from * a.words,
               length * a.words);
    pack_words(lane, columns + (to << a.wide),
               (FY_GLOBAL T *)(draft + a.columns_at) + (from << a.wide), length << a.wide);
    if (RUNS_ITEM == 0)
        starts[0] = 0;
    for (int64_t row = (run ? RUNS_FINISHED(draft)[run - 1] : 0) + lane; row < finished;
         row += PACK_LANES)
        starts[row + 1] = to + RUNS_ENDS(draft)[row];
}

/* A step is one diagonal in one row. */
FY_FUNCTION void draft_bands(int words, int wide, int64_t run, sparse_runs_arguments a,
                             FY_GLOBAL int64_t *draft, const FY_GLOBAL sparse_band *bands,
                             const FY_GLOBAL T *values) {
    FY_GLOBAL int64_t *columns = draft + a.columns_at;
    const int64_t place = run * a.share;
    int64_t row = place / a.bands;
    int64_t which = place % a.bands;
    int64_t at = place;
    for (int64_t left = FY_MIN(a.share, a.rows * a.bands - place); left > 0; left--) {
        const FY_GLOBAL sparse_band *band = bands + which;
        const int64_t along = row - band->first;
        if ((uint64_t)along < (uint64_t)band->length) {
            const int64_t column = row + band->offset;
            if (move_value(words, draft, at, values, band->base + band->step * along) & a.mask) {
                if (wide)
                    columns[at++] = column;
                else
                    ((FY_GLOBAL int32_t *)columns)[at++] = (int32_t)column;
            }
        }
        if (++which == a.bands) {
            which = 0;
            RUNS_ENDS(draft)[row++] = (int32_t)(at - place);
        }
    }
    RUNS_RECORD(draft, run, place, at, row);
}

/* The draft of a matrix of diagonals. The usual sizes get loops without tests for them. */
FY_ENTRY(sparse_bands)
(fy_work work, sparse_runs_arguments a, FY_GLOBAL int64_t *draft,
 const FY_GLOBAL sparse_band *bands, const FY_GLOBAL T *values) {
    if (RUNS_ITEM >= a.runs)
        return;
    if (a.words == 1 && !a.wide)
        draft_bands(1, 0, RUNS_ITEM, a, draft, bands, values);
    else if (a.words == 2 && !a.wide)
        draft_bands(2, 0, RUNS_ITEM, a, draft, bands, values);
    else
        draft_bands(a.words, a.wide, RUNS_ITEM, a, draft, bands, values);
}

#define DIAGONAL_NEAR 32 /* entries, among which a walk beats a bisection */

/* The columns of each row ascend strictly. */
NO_VECTORS FY_ENTRY(sparse_diagonal)(fy_work work, sparse_diagonal_arguments a,
                                     const FY_GLOBAL int64_t *starts, const FY_GLOBAL void *columns,
                                     const FY_GLOBAL T *values, FY_GLOBAL T *out) {
    const int64_t last = FY_MIN(a.length, (RUNS_ITEM + 1) * a.share);
    for (int64_t i = RUNS_ITEM * a.share; i < last; i++) {
        const int64_t column = a.first + i + a.offset;
        const int64_t end = starts[a.first + i + 1];
        int64_t at = starts[a.first + i];
        if (a.wide || end - at > DIAGONAL_NEAR)
            at = sparse_bisect(a.wide, columns, at, end, 0, column);
        else
            while (at < end && sparse_index(0, columns, at) < column)
                at++;
        if (at < end && sparse_index(a.wide, columns, at) == column)
            move_value(a.words, out, i, values, at);
        else
            for (int word = 0; word < a.words; word++)
                out[i * a.words + word] = 0;
    }
}
