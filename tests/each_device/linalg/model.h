/* Stacks of matrices in long double, which judge results by their residuals. */
#ifndef LINALG_MODEL_H
#define LINALG_MODEL_H

#include "support/support.h"

#include "device/device.h"

#include <complex.h>

typedef long double complex number;

typedef struct matrices {
    fy_dims stack;
    int64_t count;
    int64_t rows;
    int64_t columns;
    number *values;
} matrices;

#define AT(x, index, row, column) (x).values[((index) * (x).rows + (row)) * (x).columns + (column)]
#define FOR_EACH_ELEMENT(x, index, row, column)         \
    for (int64_t index = 0; index < (x).count; index++) \
        for (int64_t row = 0; row < (x).rows; row++)    \
            for (int64_t column = 0; column < (x).columns; column++)

/* Of f32, f64, c64 and c128, "cpu" tries all. A driver, which compiles slowly, tries f32, and under
 * FERRY_TEST_FULL=1 the widest complex type that it has. */
bool is_tried(fy_dtype dtype);
#define FOR_EACH_COMPUTED_TYPE(name)                      \
    for (fy_dtype name = FY_F32; name <= FY_C128; name++) \
        if (is_tried(name))

/* Skips a test whose kernels a driver compiles only under FERRY_TEST_FULL=1. */
void needs_more_kernels(void);
/* Skips on a driver a test of what is made of other operations, which have their own suites. */
void needs_no_kernel_of_its_own(void);
/* Skips on a target without LAPACK. */
void needs_lapack(void);

matrices zero_matrices(fy_dims shape);
/* Rounded to the type, with parts in [-1, 1). */
matrices random_matrices(fy_dtype dtype, fy_dims shape);
/* Hermitian, with a dominant positive diagonal. */
matrices definite_matrices(fy_dtype dtype, fy_dims shape);
matrices identity(int64_t side);
matrices adjoint(matrices x);
/* With zeros, or NaNs if `poisoned`, in the other triangle. */
matrices triangle_of(matrices x, bool upper, bool poisoned);

/* Between a model and the device under test. `read_vectors` gives diagonal matrices. */
fy_tensor *upload(fy_dtype dtype, matrices x);
matrices read_matrices(const fy_tensor *x);
matrices read_vectors(const fy_tensor *x);

/* Stacks broadcast. */
matrices product(matrices a, matrices b);

/* a @ b is `expected`, but for the rounding that a stable algorithm allows in the type. */
#define assert_product(dtype, a, b, expected) check_product(HERE, dtype, a, b, expected)
void check_product(const char *file, int line, fy_dtype dtype, matrices a, matrices b,
                   matrices expected);
void assert_orthonormal(fy_dtype dtype, matrices columns);

int run_system_tests(void);
int run_decomposition_tests(void);
int run_spectrum_tests(void);
int run_norm_tests(void);
int run_least_squares_tests(void);
int run_range_tests(void);
int run_integer_tests(void);

#endif
