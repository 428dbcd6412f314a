/* Matrix products. The operands are promoted to one type, which is also the result's. Integers wrap
 * around, bools use "and" and "or", and f16 and bf16 are summed in f32 and rounded once. An
 * operand of f16, bf16, i8 or u8 in a product of f32, i32 or u32 is widened as it is read. */
#ifndef FERRY_MATMUL_H
#define FERRY_MATMUL_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* The product over the last two axes, broadcasting the others. A vector acts as a row on the left
 * and as a column on the right. Views are read where they lie. The work counts as queued at once,
 * though its launch may wait for the elementwise calls that follow, to share a kernel with them. */
FY_API fy_tensor *fy_matmul(const fy_tensor *a, const fy_tensor *b);

typedef struct fy_matmul_options {
    size_t size;
    /* Lets an NVIDIA GPU with tensor cores round f32 operands to 11 significant bits, for speed.
     * Other devices ignore it. */
    bool allow_tf32 FY_OR_ZERO;
    size_t unused FY_OR_ZERO; /* keeps what follows out of an earlier version's padding */
    /* The result's type; by default the operands' common one. The product is computed in a type
     * that holds both, so f16 operands give unrounded sums in f32, and i8 ones give sums in i32
     * that are exact below 2^17 terms. */
    fy_dtype dtype FY_OR_ZERO;
} fy_matmul_options;

/* fy_matmul with options, which may be NULL for the defaults. */
FY_API fy_tensor *fy_matmul_with(const fy_tensor *a, const fy_tensor *b,
                                 const fy_matmul_options *options);

/* Sums the products over pairs of axes, a_axes[i] with b_axes[i], whose lengths must be equal. The
 * result has the other axes of `a`, then those of `b`. Empty lists give the outer product. */
FY_API fy_tensor *fy_tensordot(const fy_tensor *a, const fy_tensor *b, fy_dims a_axes,
                               fy_dims b_axes);

/* The sum of conj(a) * b along an axis, broadcasting the others. The axis is found in each operand
 * by itself, so a negative one suits operands of different ranks. Its lengths must be equal. */
FY_API fy_tensor *fy_vecdot(const fy_tensor *a, const fy_tensor *b, int axis);

#define FY_EINSUM_MAX_OPERANDS 64

/* A sum of products in Einstein's notation: fy_einsum(FY_LIST(a, b), "ij,jk->ik").
 *
 * The subscripts have a letter for each axis of each operand, and after "->" those of the result.
 * The other letters are summed over. Without the arrow the result has the letters that occur once,
 * in alphabetical order with capitals first. A letter that an operand repeats takes its diagonal.
 * Between operands, length 1 broadcasts. "..." stands for any further axes, which broadcast from
 * the last, and which the result must have; without the arrow they come first. Spaces are ignored.
 *
 * With one operand and no sum the result is a view. Any other is a new value, whose axes may be
 * stored in another order: fy_copy gives row-major. Operands are multiplied two at a time, so no
 * product on the way may have more than FY_MAX_RANK axes longer than 1. */
FY_API fy_tensor *fy_einsum(size_t count, fy_tensor *const *operands, const char *subscripts);

/* Operand `first` becomes its product with the later operand `second`, which takes no more part. */
typedef struct fy_einsum_step {
    size_t first;
    size_t second;
    double multiplications;
} fy_einsum_step;

/* Stores the count - 1 steps that fy_einsum would take, reading only shapes. For up to 8 operands
 * no order has fewer multiplications; beyond that it is chosen greedily. */
FY_API fy_status fy_einsum_path(size_t count, fy_tensor *const *operands, const char *subscripts,
                                fy_einsum_step *steps);

FY_END_DECLARATIONS

#endif
