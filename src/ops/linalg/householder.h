/* QR in the GPU shape. It works inside a scope, and does not wait. */
#ifndef FYI_LINALG_HOUSEHOLDER_H
#define FYI_LINALG_HOUSEHOLDER_H

#include "ops/linalg/stack.h"

/* Of matrices x of (..., m, n): x = q @ r * scales. */
typedef struct fyi_qr_factors {
    fy_tensor *q;      /* (..., m, count), if it was wanted */
    fy_tensor *r;      /* (..., count, n); it is finite if x is */
    fy_tensor *scales; /* (..., 1, 1): real powers of two, which are 1 but for extreme sizes */
} fyi_qr_factors;

/* `x` is f32, f64, c64 or c128, and `count` is min(m, n) or m. */
fy_status fyi_householder(const char *operation, const fy_tensor *x, int64_t count, bool with_q,
                          fyi_qr_factors *factors);

#endif
