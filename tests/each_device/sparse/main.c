/* Binary sparse tensors and CSR matrices against plain loops over their dense forms. */
#include "suite.h"

fy_device *maker(void) {
    return test_exhaustive() ? test_device() : test_cpu();
}

void needs_many_kernels(void) {
    if (!test_exhaustive())
        SKIP("making sparse objects on a driver, which needs FERRY_TEST_FULL=1");
}

void needs_free_kernels(void) {
    if (!test_on_cpu())
        SKIP("sparse operations with other types and filter shapes on a driver");
}

double *whole_numbers(int64_t count, double chance, int most) {
    double *values = test_memory((size_t)(count + 1) * sizeof *values);
    for (int64_t i = 0; i < count; i++)
        if (test_random_real(0, 1) < chance)
            values[i] = (double)(test_random_int(1, most + 1) * (test_random_bits() & 1 ? 1 : -1));
    return values;
}

double *spikes(int64_t count, double chance) {
    double *values = whole_numbers(count, chance, 1);
    for (int64_t i = 0; i < count; i++)
        values[i] = fabs(values[i]);
    return values;
}

fy_sparse *sparse_of(fy_dims shape, const double *ones) {
    fy_sparse *made = fy_sparse_from_dense(tensor_on(maker(), FY_U8, shape, ones), fy_int(0));
    return fy_sparse_to(made, test_device());
}

void check_product(const fy_tensor *result, const double *a, const double *b, int64_t m, int64_t k,
                   int64_t n, size_t parts) {
    size_t count = (size_t)(m * n) * parts;
    double *expected = test_memory((count + 1) * sizeof *expected);
    for (int64_t at = 0; at < m * k; at++) {
        const double *x = a + (size_t)at * parts;
        for (int64_t j = 0; j < n && (x[0] != 0 || x[parts - 1] != 0); j++) {
            const double *y = b + (size_t)(at % k * n + j) * parts;
            double *sum = expected + (size_t)(at / k * n + j) * parts;
            sum[0] += x[0] * y[0];
            if (parts == 2) {
                sum[0] -= x[1] * y[1];
                sum[1] += x[0] * y[1] + x[1] * y[0];
            }
        }
    }
    assert_close(result, count, expected, 0, 0);
}

int main(void) {
    test_prepare();
    int failures = run_binary_tests();
    failures += run_convolution_tests();
    failures += run_csr_tests();
    failures += run_algebra_tests();
    failures += run_layer_tests();
    return failures > 0;
}
