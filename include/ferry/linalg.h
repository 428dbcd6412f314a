/* Linear algebra on the matrices in the last two axes; any axes before them make a stack.
 *
 * Functions that divide or take roots give the default float for bools and integers, and compute
 * f16 and bf16 in f32. Matrices of bools and integers are factored in f64, on the host if the
 * device has no fp64. A result may be stored by columns: fy_copy gives row-major order. A call with
 * several results stores new handles, or NULLs if it fails, and any of its output pointers may be
 * NULL.
 *
 * A matrix that is singular, is not positive definite, or defeats an iteration fails the call with
 * FY_ERR_NUMERIC. The message names the matrix and the pivot, both counted from 0, so these calls
 * wait for the device. Singular means a pivot of exactly zero: a matrix that is only nearly so
 * gives large or infinite results. */
#ifndef FERRY_LINALG_H
#define FERRY_LINALG_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

/* What the device's large factorisations are offered to: "cuSOLVER", "LAPACK" or "built-in". It may
 * load the library. */
FY_API const char *fy_linalg_provider(fy_device *device);

/* ---- Systems of equations. These run on the operands' device, and need no library. ---- */

/* The x with a @ x = b, by LU with partial pivoting. `a` is (..., n, n). `b` is one vector (n) or
 * matrices (..., n, k), whose stack broadcasts with that of `a`. */
FY_API fy_tensor *fy_solve(const fy_tensor *a, const fy_tensor *b);

typedef struct fy_triangular_options {
    size_t size;
    bool upper FY_OR_ZERO; /* the triangle that is read; the lower one by default */
    /* take the diagonal as ones, without reading it and without waiting */
    bool unit_diagonal FY_OR_ZERO;
} fy_triangular_options;

/* fy_solve for a triangular `a`. For the transposed system pass fy_transpose(a). */
FY_API fy_tensor *fy_solve_triangular(const fy_tensor *a, const fy_tensor *b,
                                      const fy_triangular_options *options);

/* The inverse of each square matrix. To solve a system, fy_solve is faster and more accurate. */
FY_API fy_tensor *fy_inv(const fy_tensor *x);

/* The lower triangular l with x = l @ conj(l)', or the upper triangular u with x = conj(u)' @ u.
 * Only that triangle of `x` is read. */
FY_API fy_tensor *fy_cholesky(const fy_tensor *x, bool upper);

/* LU with partial pivoting of (..., m, n). `factors` has that shape, and holds u on and above the
 * diagonal and l, whose diagonal is ones, below it. `pivots` is i32 of (..., min(m, n)): swapping
 * row i of `x` with row pivots[i], for i = 0, 1, ... in turn, gives l @ u. */
FY_API fy_status fy_lu_factor(const fy_tensor *x, fy_tensor **factors, fy_tensor **pivots);

/* The same for any matrix. The u of a singular one has zeros on its diagonal. */
FY_API fy_status fy_lu(const fy_tensor *x, fy_tensor **factors, fy_tensor **pivots);

/* fy_solve with the results of fy_lu_factor. The pivots may have any integer type. */
FY_API fy_tensor *fy_lu_solve(const fy_tensor *factors, const fy_tensor *pivots,
                              const fy_tensor *b);

/* The determinant, which is 0 for a singular matrix and whole for integers. It does not wait. */
FY_API fy_tensor *fy_det(const fy_tensor *x);

/* The determinant as sign * exp(logarithm), which does not overflow. The sign has magnitude 1 and
 * the logarithm is real; a singular matrix gives 0 and -infinity. It does not wait. */
FY_API fy_status fy_slogdet(const fy_tensor *x, fy_tensor **sign, fy_tensor **logarithm);

/* Repeated products of a square matrix, or of its inverse for a negative exponent. Otherwise
 * integers keep their type. */
FY_API fy_tensor *fy_matrix_power(const fy_tensor *x, int64_t exponent);

/* ---- Decompositions. A GPU computes QR itself, and the SVD and fy_eigh of small matrices. What
 * no library of the device takes either, LAPACK computes on the host, and without it that fails
 * with FY_ERR_UNAVAILABLE. The results are on the device of `x`. All but fy_qr refuse infinities
 * and NaNs, with FY_ERR_NUMERIC. Below, `x` is (..., m, n) and k is min(m, n). ---- */

/* x = q @ r, where q has orthonormal columns and r is upper triangular. They are (m, k) and (k, n),
 * or (m, m) and (m, n) if `complete`. */
FY_API fy_status fy_qr(const fy_tensor *x, bool complete, fy_tensor **q, fy_tensor **r);

/* x = u @ diag(values) @ vh, with k real values in descending order. u and vh are (m, k) and
 * (k, n), or (m, m) and (n, n) with `full_matrices`. */
FY_API fy_status fy_svd(const fy_tensor *x, bool full_matrices, fy_tensor **u, fy_tensor **values,
                        fy_tensor **vh);
FY_API fy_tensor *fy_svdvals(const fy_tensor *x);

/* The real eigenvalues, ascending, of a symmetric or Hermitian matrix whose lower triangle is read.
 * Column i of `vectors` belongs to value i, and the columns are orthonormal. */
FY_API fy_status fy_eigh(const fy_tensor *x, fy_tensor **values, fy_tensor **vectors);
FY_API fy_tensor *fy_eigvalsh(const fy_tensor *x);

/* The same for any square matrix. Both results are complex, the values come in no particular order,
 * and each column has length 1. */
FY_API fy_status fy_eig(const fy_tensor *x, fy_tensor **values, fy_tensor **vectors);
FY_API fy_tensor *fy_eigvals(const fy_tensor *x);

typedef struct fy_rank_options {
    size_t size;
    /* Singular values up to this share of the largest count as zero. It is a weak scalar, or a real
     * tensor that broadcasts with the stack. The default is max(m, n) times the epsilon of the type
     * that the matrix is computed in. */
    fy_optional relative_tolerance FY_OR_ZERO;
} fy_rank_options;

/* The i64 count of singular values that are not zero, and the (..., n, m) pseudo-inverse. */
FY_API fy_tensor *fy_matrix_rank(const fy_tensor *x, const fy_rank_options *options);
FY_API fy_tensor *fy_pinv(const fy_tensor *x, const fy_rank_options *options);

/* The `solution` x that brings a @ x closest to b, and the shortest of them if there are several.
 * `a` is one matrix (m, n), and `b` is (m) or (m, k), which gives (n) or (n, k). `residuals` has
 * the sum of |b - a @ x|^2 for each column, (1) or (k). `rank` and `values` are as fy_matrix_rank
 * and fy_svdvals give them. A column of `b` that is not finite gives NaNs. */
FY_API fy_status fy_lstsq(const fy_tensor *a, const fy_tensor *b, fy_tensor **solution,
                          fy_tensor **residuals, fy_tensor **rank, fy_tensor **values,
                          const fy_rank_options *options);

/* ---- Norms, which are real. The largest of nothing is 0, and the smallest is infinity. ---- */

/* sum(|x| ** order) ** (1 / order) over the axes. Only the norm must fit the type, not the powers;
 * to see whether they did, the call may wait for a large tensor. Order 0 counts the elements that
 * are not zero; INFINITY and -INFINITY give the largest and the smallest magnitude. */
FY_API fy_tensor *fy_vector_norm(const fy_tensor *x, fy_dims axes, double order, bool keepdims);

/* The last three go through fy_svdvals. */
typedef enum fy_matrix_norm_kind {
    FY_NORM_FROBENIUS = 0,
    FY_NORM_MAX_COLUMN_SUM = 1, /* order 1 */
    FY_NORM_MIN_COLUMN_SUM = 2, /* order -1 */
    FY_NORM_MAX_ROW_SUM = 3,    /* order infinity */
    FY_NORM_MIN_ROW_SUM = 4,    /* order -infinity */
    FY_NORM_MAX_SINGULAR = 5,   /* order 2 */
    FY_NORM_MIN_SINGULAR = 6,   /* order -2 */
    FY_NORM_NUCLEAR = 7         /* the sum of the singular values */
} fy_matrix_norm_kind;

/* The norm of each matrix; `keepdims` leaves the last two axes in place with length 1. */
FY_API fy_tensor *fy_matrix_norm(const fy_tensor *x, fy_matrix_norm_kind kind, bool keepdims);

/* ---- Diagonals and products of vectors, for every type ---- */

/* A view of one diagonal of each matrix. Offset 0 is the main one; positive ones lie above it. */
FY_API fy_tensor *fy_diagonal(const fy_tensor *x, int64_t offset);

/* The sum of that diagonal, in the type that fy_sum gives. */
FY_API fy_tensor *fy_trace(const fy_tensor *x, int64_t offset);

/* result[i, j] = a[i] * b[j], for two vectors. */
FY_API fy_tensor *fy_outer(const fy_tensor *a, const fy_tensor *b);

/* The cross product of numbers along an axis of length 3, broadcasting the others. The axis is
 * found in each operand and in the result by itself, so a negative one suits different ranks. */
FY_API fy_tensor *fy_cross(const fy_tensor *a, const fy_tensor *b, int axis);

FY_END_DECLARATIONS

#endif
