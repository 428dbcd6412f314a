/* What the files of the sparse suite share. Inputs are small whole numbers, so that sums are exact
 * in any order. */
#ifndef TEST_SPARSE_SUITE_H
#define TEST_SPARSE_SUITE_H

#include "support/support.h"

/* Where objects are made before they move to the device under test. Making one takes many kernels,
 * so that is "cpu" unless the run is exhaustive. */
fy_device *maker(void);

/* Ends the test unless the run is exhaustive. */
void needs_many_kernels(void);

/* Ends the test on a driver, where it would compile more kernels than even ci/full has time for. */
void needs_free_kernels(void);

/* Each is non-zero, from -most to most, with the chance given. */
double *whole_numbers(int64_t count, double chance, int most);

/* Zeros and ones. */
double *spikes(int64_t count, double chance);

/* The ones as an object on the device under test. */
fy_sparse *sparse_of(fy_dims shape, const double *ones);

/* Compares with the plain product of row-major matrices, whose elements have `parts` doubles. */
void check_product(const fy_tensor *result, const double *a, const double *b, int64_t m, int64_t k,
                   int64_t n, size_t parts);

int run_algebra_tests(void);
int run_binary_tests(void);
int run_convolution_tests(void);
int run_csr_tests(void);
int run_layer_tests(void);

#endif
