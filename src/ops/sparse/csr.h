/* Making CSR matrices from arrays that are known to be right. Any of them may be NULL after a
 * failure. Temporaries and results that are tensors belong to the caller's scope. */
#ifndef FYI_SPARSE_CSR_H
#define FYI_SPARSE_CSR_H

#include "ops/sparse/parts.h"

fy_status fyi_check_matrix(const char *operation, const fy_dims *shape);

/* Ends the scope with a matrix. Waits for the length of its longest row. */
fy_csr *fyi_csr_finish(fy_scope scope, const fy_dims *shape, fy_tensor *values, fy_tensor *columns,
                       fy_tensor *starts, bool is_tidy);

/* The same from row-major positions of type i64, in any order. Values at one place are added. */
fy_csr *fyi_csr_finish_merged(fy_scope scope, const fy_dims *shape, const fy_tensor *values,
                              const fy_tensor *positions, bool drops_zeros);

/* The row of each entry, and its row-major position, as i64. */
fy_tensor *fyi_csr_rows(const fyi_parts *a);
fy_tensor *fyi_csr_positions(const fyi_parts *a);

fy_tensor *fyi_flat_positions(const fy_tensor *rows, const fy_tensor *columns, int64_t length);

/* Adds up one value for each entry by rows. */
fy_tensor *fyi_sums_of_rows(const fyi_parts *a, fy_tensor *values);

/* A vector of zeros, with each value added at its position. */
fy_tensor *fyi_added_up(const fy_tensor *values, fy_tensor *positions, int64_t length);

#endif
