/* A sparse matrix times a dense one, in either kernel shape. Each entry picks a row of the dense
 * matrix, and scales it if entries have values.
 *
 * The entries are cut into blocks without regard to rows. If some row is long, a first pass sums
 * each block that lies within one row, and the row then adds those partial sums in place of the
 * entries. So no work-item is left alone with a long row, and none needs an atomic. */
/* host types: i64 f32 f64 c64 c128 */
/* widest types: f32 f64 */
#include "sparse/arguments.h"

#include "compiler.h"
#include "sparse/indices.h"

#define ROWS_OPERANDS FY_NAME(rows_operands)
#define ROWS_UNIT FY_NAME(rows_unit)
#define ROWS_AHEAD 256 /* entries */
#define ROWS_LANES 4
#define ROWS_BLOCK ((int)(SPARSE_CPU_BLOCK_BYTES / sizeof(T)))

typedef struct {
    const FY_GLOBAL int64_t *starts;
    const FY_GLOBAL void *indices;
    const FY_GLOBAL T *values;
    const FY_GLOBAL T *dense;
    const FY_GLOBAL T *partials;
} ROWS_OPERANDS;

/* The entries from `begin` up to `end`, of which those from `skip` up to `resume` have partial
 * sums. If none have, `skip` is `end`. */
typedef struct {
    int64_t begin;
    int64_t skip;
    int64_t resume;
    int64_t end;
    int64_t base; /* to take from each index */
} ROWS_UNIT;

FY_FUNCTION ROWS_UNIT FY_NAME(rows_row)(sparse_rows_arguments a, ROWS_OPERANDS in, int64_t row) {
    ROWS_UNIT unit = {in.starts[row], in.starts[row + 1], 0, in.starts[row + 1],
                      row * a.row_length};
    if ((unit.end - unit.begin) >> a.shift > 1) {
        const int64_t mask = ((int64_t)1 << a.shift) - 1;
        unit.skip = (unit.begin + mask) & ~mask;
        unit.resume = unit.end & ~mask;
    }
    return unit;
}

/* A block that its row will not ask for is left empty. */
FY_FUNCTION ROWS_UNIT FY_NAME(rows_block)(sparse_rows_arguments a, ROWS_OPERANDS in,
                                          int64_t block) {
    const int64_t begin = block << a.shift;
    const int64_t row = sparse_bisect(1, in.starts, 0, a.rows, 0, begin + 1) - 1;
    ROWS_UNIT unit = FY_NAME(rows_row)(a, in, row);
    unit.end = begin >= unit.skip && begin < unit.resume ? (block + 1) << a.shift : begin;
    unit.begin = begin;
    unit.skip = unit.end;
    return unit;
}

/* Sums one member's share of a unit, for `count` columns from `column` on. */
FY_FUNCTION void FY_NAME(rows_sum)(sparse_rows_arguments a, ROWS_OPERANDS in, ROWS_UNIT unit,
                                   int member, int64_t column, int count, T *sums) {
    for (int j = 0; j < count; j++)
        sums[j] = FY_ZERO;
    for (int64_t from = unit.begin, to = unit.skip;; from = unit.resume, to = unit.end) {
        for (int64_t at = from + member; at < to; at += a.team) {
            const int64_t picked = sparse_index(a.wide, in.indices, at) - unit.base;
            const FY_GLOBAL T *terms = in.dense + (picked * a.width + column);
            if (a.has_values) {
                const T value = in.values[at];
                for (int j = 0; j < count; j++)
                    sums[j] = FY_ADD(sums[j], FY_MUL(value, terms[j]));
            } else {
                for (int j = 0; j < count; j++)
                    sums[j] = FY_ADD(sums[j], terms[j]);
            }
        }
        if (to == unit.end)
            return;
        for (int64_t at = (to >> a.shift) + member; at < unit.resume >> a.shift; at += a.team)
            for (int j = 0; j < count; j++)
                sums[j] = FY_ADD(sums[j], in.partials[at * a.width + column + j]);
    }
}

#if FY_GPU_SHAPED

/* A work-item's number counts lanes first, then the members of a team, then units. */
FY_FUNCTION void FY_NAME(rows_group)(fy_work work, sparse_rows_arguments a, ROWS_OPERANDS in,
                                     FY_GLOBAL T *out) {
    FY_LOCAL T *shared = (FY_LOCAL T *)work.shared;
    const int64_t tiles = (a.width + a.lanes - 1) / a.lanes;
    const int64_t column = work.group % tiles * a.lanes + work.item % a.lanes;
    const int member = work.item / a.lanes % a.team;
    const int each = a.lanes * a.team;
    const int64_t number = work.group / tiles * (work.items / each) + work.item / each;
    const int inside = number < a.units && column < a.width;
    T sum = FY_ZERO;
    if (inside) {
        const ROWS_UNIT unit =
            a.blocks ? FY_NAME(rows_block)(a, in, number) : FY_NAME(rows_row)(a, in, number);
        FY_NAME(rows_sum)(a, in, unit, member, column, 1, &sum);
    }
    shared[work.item] = sum;
    fy_barrier();
    for (int reach = a.team / 2; reach > 0; reach /= 2) {
        if (member < reach)
            shared[work.item] = FY_ADD(shared[work.item], shared[work.item + reach * a.lanes]);
        fy_barrier();
    }
    if (inside && member == 0)
        out[number * a.width + column] = shared[work.item];
}

#else

/* With a constant count, the sums stay in registers. */
FY_FUNCTION void FY_NAME(rows_store)(sparse_rows_arguments a, ROWS_OPERANDS in, ROWS_UNIT unit,
                                     int64_t column, int count, FY_GLOBAL T *out) {
    T sums[ROWS_BLOCK];
    FY_NAME(rows_sum)(a, in, unit, 0, column, count, sums);
    for (int j = 0; j < count; j++)
        out[column + j] = sums[j];
}

/* The usual case: a CSR matrix with i32 columns times a vector. It is bound by waits for memory, so
 * it asks for entries ahead, and works on short vectors so that more loads are in flight. */
FY_FUNCTION T FY_NAME(rows_dot)(ROWS_OPERANDS in, int64_t at, int64_t end) {
    const FY_GLOBAL int32_t *columns = (const FY_GLOBAL int32_t *)in.indices;
    T sum = FY_ZERO;
    if (at + ROWS_LANES <= end) {
        T lanes[ROWS_LANES];
        FY_UNROLL for (int i = 0; i < ROWS_LANES; i++) lanes[i] = FY_ZERO;
        for (; at + ROWS_LANES <= end; at += ROWS_LANES) {
            fy_prefetch(columns + at, ROWS_AHEAD * sizeof(int32_t));
            fy_prefetch(in.values + at, ROWS_AHEAD * sizeof(T));
            T picked[ROWS_LANES];
            FY_UNROLL for (int i = 0; i < ROWS_LANES; i++) picked[i] = in.dense[columns[at + i]];
            KEEP_AS_LOOP for (int i = 0; i < ROWS_LANES; i++) {
                lanes[i] = FY_ADD(lanes[i], FY_MUL(in.values[at + i], picked[i]));
            }
        }
        sum = FY_ADD(FY_ADD(lanes[0], lanes[2]), FY_ADD(lanes[1], lanes[3]));
    }
    for (; at < end; at++)
        sum = FY_ADD(sum, FY_MUL(in.values[at], in.dense[columns[at]]));
    return sum;
}

/* The same sums for rows of under two vectors, such as a stencil's, which would not repay the setup
 * of those loops. It gives the first row that is longer. */
FY_FUNCTION int64_t FY_NAME(rows_short)(ROWS_OPERANDS in, int64_t row, int64_t last,
                                        FY_GLOBAL T *out) {
#define ROWS_TERM(at) FY_MUL(in.values[at], in.dense[((const FY_GLOBAL int32_t *)in.indices)[at]])
    for (int64_t at = in.starts[row]; row < last; row++) {
        const int64_t end = in.starts[row + 1];
        if (end - at >= 2 * ROWS_LANES)
            break;
        fy_prefetch(in.values + at, ROWS_AHEAD * sizeof(T));
        T sum = FY_ZERO;
        if (end - at >= ROWS_LANES) {
            sum = FY_ADD(sum, FY_ADD(FY_ADD(ROWS_TERM(at), ROWS_TERM(at + 2)),
                                     FY_ADD(ROWS_TERM(at + 1), ROWS_TERM(at + 3))));
            at += ROWS_LANES;
        }
        FY_UNROLL for (int i = 0; i < ROWS_LANES - 1; i++) {
            if (at + i >= end)
                break;
            sum = FY_ADD(sum, ROWS_TERM(at + i));
        }
        out[row] = sum;
        at = end;
    }
    return row;
}

/* A group takes one block, or a run of rows that holds its share of the entries plus the rows. */
FY_FUNCTION void FY_NAME(rows_group)(fy_work work, sparse_rows_arguments a, ROWS_OPERANDS in,
                                     FY_GLOBAL T *out) {
    int64_t first = work.group;
    int64_t last = first + 1;
    if (!a.blocks) {
        first = sparse_bisect(1, in.starts, 0, a.rows, 1, work.group * a.share);
        last = sparse_bisect(1, in.starts, first, a.rows, 1, (work.group + 1) * a.share);
    }
    const int usual = a.width == 1 && a.has_values && !a.wide;
    if (usual && a.blocks) {
        const ROWS_UNIT block = FY_NAME(rows_block)(a, in, first);
        out[first] = FY_NAME(rows_dot)(in, block.begin, block.end);
        return;
    }
    for (int64_t number = first; number < last; number++) {
        for (; usual && (number = FY_NAME(rows_short)(in, number, last, out)) < last; number++) {
            const ROWS_UNIT row = FY_NAME(rows_row)(a, in, number);
            if (row.skip != row.end)
                break;
            out[number] = FY_NAME(rows_dot)(in, row.begin, row.end);
        }
        if (number == last)
            return;
        const ROWS_UNIT unit =
            a.blocks ? FY_NAME(rows_block)(a, in, number) : FY_NAME(rows_row)(a, in, number);
        FY_GLOBAL T *to = out + number * a.width;
        int64_t column = 0;
        for (; column + ROWS_BLOCK <= a.width; column += ROWS_BLOCK)
            FY_NAME(rows_store)(a, in, unit, column, ROWS_BLOCK, to);
        if (a.width - column == 1)
            FY_NAME(rows_store)(a, in, unit, column, 1, to);
        else if (column < a.width)
            FY_NAME(rows_store)(a, in, unit, column, (int)(a.width - column), to);
    }
}

#endif

FY_ENTRY(sparse_rows)
(fy_work work, sparse_rows_arguments a, const FY_GLOBAL int64_t *starts,
 const FY_GLOBAL void *indices, const FY_GLOBAL T *values, const FY_GLOBAL T *dense,
 const FY_GLOBAL T *partials, FY_GLOBAL T *out) {
    const ROWS_OPERANDS in = {starts, indices, values, dense, partials};
    FY_NAME(rows_group)(work, a, in, out);
}
