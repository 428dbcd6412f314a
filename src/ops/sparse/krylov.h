/* The steps of CG and GMRES, on a system that has been checked. */
#ifndef FYI_SPARSE_KRYLOV_H
#define FYI_SPARSE_KRYLOV_H

#include "tensor/tensor.h"

/* The kinds of a fy_operator. */
enum {
    FYI_OPERATOR_ABSENT,
    FYI_OPERATOR_CSR,
    FYI_OPERATOR_DENSE,
    FYI_OPERATOR_FUNCTION
};

/* The matrices and the vectors have one type and one device. */
typedef struct fyi_system {
    const char *operation;
    bool is_cg;
    fy_operator a;
    fy_iterative_options options; /* with the defaults filled in, but for `check_every` */
    /* The caller's right-hand side and start over `scale`, which keeps their squares in range. */
    const fy_tensor *b;
    const fy_tensor *start;
    double scale;
} fyi_system;

/* The solution and the report are in the caller's scale. Temporaries go to the caller's scope. */
fy_tensor *fyi_krylov_solve(const fyi_system *system, fy_iterative_report *report);

#endif
