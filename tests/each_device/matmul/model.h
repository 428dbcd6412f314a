/* Matrix products against a naive loop. The operands hold small integers, so every type has one
 * right answer whatever the order of the sums. */
#ifndef TEST_MATMUL_MODEL_H
#define TEST_MATMUL_MODEL_H

#include "support/support.h"

typedef enum form {
    PLAIN,
    TRANSPOSED,
    PADDED,    /* a window of a larger matrix */
    SCATTERED, /* steps of -1 and 2 */
    FORMS,
    CROPPED = FORMS, /* the start of rows that are a multiple of 4 long */
    SHIFTED          /* the same from their second element */
} form;

/* A view on the device under test, and its elements in row-major order. */
typedef struct operand {
    fy_tensor *tensor;
    const double *values;
} operand;

operand make_operand(fy_dtype dtype, fy_dims shape, form how);

/* c += a @ b in row-major order, where an element is `parts` doubles. */
void add_product(size_t parts, const double *a, const double *b, double *c, int64_t m, int64_t n,
                 int64_t k);

/* These multiply random operands on the device, and demand the loop's answer exactly. */
void check_product(fy_dtype dtype, fy_dims a_shape, form a_form, fy_dims b_shape, form b_form);
void check_size(fy_dtype dtype, int64_t m, int64_t n, int64_t k, form a, form b);

int run_einsum_tests(void);

#endif
