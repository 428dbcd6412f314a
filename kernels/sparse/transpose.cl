/* Transposing in the CPU shape, by a stable counting sort. The entries are cut into parts. A part's
 * row of the table first counts its entries in each column, and then says where its next one goes.
 */
/* host types: u32; host code: compact, scalar */
#include "sparse/runs.h"

#include "compiler.h"
#include "sparse/indices.h"
#include "sparse/words.h"

NO_VECTORS FY_ENTRY(sparse_transpose)(fy_work work, sparse_transpose_arguments a,
                                      const FY_GLOBAL int64_t *starts,
                                      const FY_GLOBAL int32_t *columns, const FY_GLOBAL T *values,
                                      FY_GLOBAL int32_t *table, FY_GLOBAL int64_t *new_starts,
                                      FY_GLOBAL int32_t *new_columns, FY_GLOBAL T *new_values) {
    FY_GLOBAL int32_t *own = table + work.group * a.columns;
    int64_t at = starts[a.rows] * work.group / a.parts;
    const int64_t end = starts[a.rows] * (work.group + 1) / a.parts;
    if (a.stage == TRANSPOSE_COUNT) {
        for (int64_t column = 0; column < a.columns; column++)
            own[column] = 0;
        for (; at < end; at++)
            own[columns[at]]++;
    } else if (a.stage == TRANSPOSE_SCAN) {
        int32_t total = 0;
        new_starts[0] = 0;
        for (int64_t column = 0; column < a.columns; column++) {
            for (int64_t i = column; i < a.parts * a.columns; i += a.columns) {
                const int32_t count = table[i];
                table[i] = total;
                total += count;
            }
            new_starts[column + 1] = total;
        }
    } else {
        for (int64_t row = sparse_bisect(1, starts, 0, a.rows, 0, at + 1) - 1; at < end; row++)
            for (const int64_t stop = FY_MIN(end, starts[row + 1]); at < stop; at++) {
                const int32_t to = own[columns[at]]++;
                new_columns[to] = (int32_t)row;
                move_value(a.words, new_values, to, values, at);
            }
    }
}
