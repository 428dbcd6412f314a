/* What binary sparse tensors and CSR matrices share: their tensors, lifetime and indices.
 * Temporaries and results that are tensors belong to the caller's scope. */
#ifndef FYI_SPARSE_PARTS_H
#define FYI_SPARSE_PARTS_H

#include "tensor/tensor.h"

/* The tensors are vectors on one device that nothing can write. Kernels trust the indices. */
typedef struct fyi_parts {
    fy_dims shape;
    fy_tensor *indices; /* ascending positions, or for CSR columns; of fyi_index_type */
    fy_tensor *starts;  /* CSR only; i64 */
    fy_tensor *values;  /* CSR only */
    bool is_csr;
    bool is_tidy;        /* CSR only: each row's columns are known to ascend strictly */
    int64_t longest_row; /* CSR only; in entries */
} fyi_parts;

/* These take a fy_sparse or a fy_csr, and return one of the same kind. */

/* NULL, with an error, if the object is NULL or has been freed. */
const fyi_parts *fyi_parts_of(const char *operation, const void *object);

/* Ends the scope, and gives the enclosing one an object with the draft's tensors, evaluated. After
 * a failure the draft, or any tensor that it needs, may be NULL. */
void *fyi_parts_finish(fy_scope scope, const fyi_parts *draft);
void fyi_parts_free(const char *operation, void *object);
void *fyi_parts_retain(const char *operation, const void *object);
void *fyi_parts_to(const char *operation, const void *object, fy_device *device);

fy_device *fyi_parts_device(const char *operation, const void *object);
fy_dims fyi_parts_shape(const char *operation, const void *object);
int64_t fyi_parts_count(const char *operation, const void *object);
int64_t fyi_parts_bytes(const char *operation, const void *object);

/* The type that holds 0 to `limit`. */
static inline fy_dtype fyi_index_type(int64_t limit) {
    return limit <= INT32_MAX ? FY_I32 : FY_I64;
}

/* Sums of integers and bools are right in 64 bits, whatever they are cast back to. */
static inline fy_dtype fyi_type_of_sums(fy_dtype dtype) {
    return fyi_is_inexact(dtype) ? fyi_compute_type(dtype) : FY_I64;
}

/* A copy of a caller's vector of integers, of fyi_index_type(limit), after a check that each is
 * from 0 to limit - 1. `what` names them in errors. */
fy_tensor *fyi_checked_indices(const char *operation, const char *what, const fy_tensor *given,
                               int64_t limit);

/* The position of the first true element of a bool vector, or -1. Waits. */
fy_status fyi_first_true(const fy_tensor *flags, int64_t *position);

/* Where each row begins in ascending positions of fyi_index_type(rows * length) or wider, and then
 * their count. */
fy_tensor *fyi_row_starts(const fy_tensor *positions, int64_t rows, int64_t length);

/* Elements of a vector, at positions that are known to be in range. */
static inline fy_tensor *fyi_taken(const fy_tensor *x, const fy_tensor *positions) {
    return fy_take(x, positions, 0, FY_INDEX_CLIP);
}

/* The address of a tensor, or that of `spare` if it is NULL or empty, for a kernel that will not
 * read it. */
static inline fyi_address fyi_address_or(const fy_tensor *x, const fy_tensor *spare) {
    return fyi_address_of(x && fy_size(x) > 0 ? x : spare);
}

#endif
