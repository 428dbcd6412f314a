/* The part of CLBlast's C interface that Ferry uses. A test compares it with CLBlast's header. */
#ifndef FYI_CLBLAST_H
#define FYI_CLBLAST_H

#include "opencl/opencl.h"

enum {
    FYI_CLBLAST_ROW_MAJOR = 101,
    FYI_CLBLAST_PLAIN = 111,
    FYI_CLBLAST_TRANSPOSED = 112
};

/* A matrix is a buffer, an offset and a leading dimension; in a batch, a stride follows. */
#define FYI_CLBLAST_PROBLEM unsigned, unsigned, unsigned, size_t, size_t, size_t
#define FYI_CLBLAST_MATRIX cl_mem, size_t, size_t
#define FYI_CLBLAST_GEMM(scalar)                                                 \
    FYI_CLBLAST_PROBLEM, scalar, FYI_CLBLAST_MATRIX, FYI_CLBLAST_MATRIX, scalar, \
        FYI_CLBLAST_MATRIX, cl_command_queue *, cl_event *, cl_mem
#define FYI_CLBLAST_BATCHED_GEMM(scalar)                                                         \
    FYI_CLBLAST_PROBLEM, scalar, FYI_CLBLAST_MATRIX, size_t, FYI_CLBLAST_MATRIX, size_t, scalar, \
        FYI_CLBLAST_MATRIX, size_t, size_t, cl_command_queue *, cl_event *
#define FYI_CLBLAST_WORKSPACE_SIZE                                                           \
    FYI_CLBLAST_PROBLEM, size_t, size_t, size_t, size_t, size_t, size_t, cl_command_queue *, \
        size_t *

/* False without CLBlast, which this loads. */
bool fyi_clblast_has_type(fy_dtype dtype);

/* A matrix whose column stride is not 1 goes to CLBlast as the transpose of one whose stride is. */
static inline bool fyi_clblast_transposes(const fyi_matrices *matrices) {
    return matrices->column_stride != 1;
}

/* These return CLBlast's status, which is 0 for success, and set no error. One matrix of `gemm`
 * needs a workspace of the size given; a batch makes its own. */
int fyi_clblast_workspace_size(fy_device *device, const fyi_gemm *gemm, size_t *bytes);
int fyi_clblast_multiply(fy_device *device, const fyi_gemm *gemm, cl_mem workspace);

/* Drops CLBlast's compiled programs, of every device. */
void fyi_clblast_clear(void);

/* Multiplies small integers with `multiply`, in a problem of this type, size and layout, and checks
 * the product exactly. Only the strides that are 1 matter in `like`. */
typedef fy_status (*fyi_cl_multiplier)(fy_device *device, const fyi_gemm *gemm, bool *done);
fy_status fyi_cl_check_gemm(fy_device *device, const fyi_gemm *like, fyi_cl_multiplier multiply,
                            bool *right);

#endif
