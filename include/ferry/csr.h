/* Sparse matrices of any type in compressed sparse row (CSR) form, kept on a device.
 *
 * A fy_csr never changes, and any thread may use it. Like a tensor's handle it belongs to the
 * thread's innermost scope, or to the caller when none is open, and a NULL one fails the call and
 * keeps the error that made it. */
#ifndef FERRY_CSR_H
#define FERRY_CSR_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

typedef struct fy_csr fy_csr;

/* These three take tensors on one device, keep nothing that a later write could change, and wait.
 * Indices have any integer type. One out of range, as every negative one is, is FY_ERR_INDEX. */

/* The entries are the elements of a matrix that are not zero, NaN included. */
FY_API fy_csr *fy_csr_from_dense(const fy_tensor *x);

/* From three vectors of one length: values[i] lies at (rows[i], columns[i]). They come in any
 * order. Those at one place are added into one entry, as by fy_scatter_add; zeros stay entries. */
FY_API fy_csr *fy_csr_from_coo(const fy_tensor *values, const fy_tensor *rows,
                               const fy_tensor *columns, fy_dims shape);

/* From SciPy's data, indices and indptr: row r has the entries from starts[r] up to starts[r + 1].
 * `starts` goes from 0 to the number of entries and never falls. The entries are kept as they are:
 * a row's columns may be in any order, and the values of a repeated one add up. */
FY_API fy_csr *fy_csr_from_arrays(const fy_tensor *values, const fy_tensor *columns,
                                  const fy_tensor *starts, fy_dims shape);

/* Has diagonals[i] at the places (r, r + offsets[i]), where the offsets ascend. Each is a vector as
 * long as its diagonal, or one value for all of it, and they are promoted to one type. Zeros do not
 * become entries. Waits for their number. */
FY_API fy_csr *fy_csr_from_diagonals(size_t count, fy_tensor *const *diagonals,
                                     const int64_t *offsets, fy_dims shape);

/* The matrix in a file of scipy.sparse.save_npz, in any of its formats: csr, csc, coo, bsr or dia.
 * FY_ERR_IO if the file cannot be read, and FY_ERR_FORMAT if it holds no such matrix. */
FY_API fy_csr *fy_csr_load(fy_device *device, const char *path);

/* Frees it now; NULL is ignored. One that a scope owns must be freed on that scope's thread. */
FY_API void fy_csr_free(fy_csr *a);

/* The same value, sharing its memory, that no scope owns: to outlive one, or for another thread. */
FY_API fy_csr *fy_csr_retain(const fy_csr *a);

/* The same value on a device. */
FY_API fy_csr *fy_csr_to(const fy_csr *a, fy_device *device);

/* The whole matrix as a new tensor. */
FY_API fy_tensor *fy_csr_dense(const fy_csr *a);

/* The arrays of fy_csr_from_arrays as new tensors, the last two of type i64. From a dense matrix or
 * from coordinates, the columns of each row ascend. */
FY_API fy_tensor *fy_csr_values(const fy_csr *a);
FY_API fy_tensor *fy_csr_columns(const fy_csr *a);
FY_API fy_tensor *fy_csr_starts(const fy_csr *a);

/* The row of each entry, as a new i64 vector. With the first two above, it gives coordinates. */
FY_API fy_tensor *fy_csr_rows(const fy_csr *a);

/* Properties, which never wait. On failure the numbers are -1, the type is FY_DEFAULT_TYPE, and a
 * list fails the call that receives it. */
FY_API fy_device *fy_csr_device(const fy_csr *a);
FY_API fy_dtype fy_csr_dtype(const fy_csr *a);
FY_API fy_dims fy_csr_shape(const fy_csr *a);
FY_API int64_t fy_csr_count(const fy_csr *a);  /* of entries */
FY_API int64_t fy_csr_nbytes(const fy_csr *a); /* on the device */

/* a @ b for a dense vector or matrix, with the types and the arithmetic of fy_matmul. Only entries
 * are multiplied, so an infinity or NaN in `b` that meets none has no effect. The order of the
 * additions is fixed, so a run on one device repeats bit for bit. The work is queued at once. */
FY_API fy_tensor *fy_csr_matmul(const fy_csr *a, const fy_tensor *b);

/* These three keep the entries of `a`, share its indices, and do not wait. */

/* With other values, of any type: a vector in the order of fy_csr_values. */
FY_API fy_csr *fy_csr_with_values(const fy_csr *a, const fy_tensor *values);

/* With each value cast as by fy_astype. */
FY_API fy_csr *fy_csr_astype(const fy_csr *a, fy_dtype dtype);

/* With each value multiplied, as by fy_mul, by its element of a factor that broadcasts to the shape
 * of `a`: a scalar, a vector to scale the columns, or one of shape (rows, 1) to scale the rows. */
FY_API fy_csr *fy_csr_scale(const fy_csr *a, const fy_tensor *factor);

/* These four wait. The columns of each row of the result ascend. */

/* It does not conjugate, and keeps zeros and repeated entries. */
FY_API fy_csr *fy_csr_transpose(const fy_csr *a);

/* a + b and a - b for matrices of one shape, and a @ b, in their common type. The result has one
 * entry for each element that is not zero. The workspace is a few words for each term. The terms
 * are sorted, which is much slower, for a sum if a row's columns do not ascend strictly, and for a
 * product if a row could have more than some hundreds. */
FY_API fy_csr *fy_csr_add(const fy_csr *a, const fy_csr *b);
FY_API fy_csr *fy_csr_sub(const fy_csr *a, const fy_csr *b);
FY_API fy_csr *fy_csr_product(const fy_csr *a, const fy_csr *b);

/* The elements at (r, r + offset) as a vector, which is empty if the matrix has none. */
FY_API fy_tensor *fy_csr_diagonal(const fy_csr *a, int64_t offset);

/* The sums of the rows for axis 1, and of the columns for axis 0, in the type that fy_sum gives. */
FY_API fy_tensor *fy_csr_sum(const fy_csr *a, int axis);

FY_END_DECLARATIONS

#endif
