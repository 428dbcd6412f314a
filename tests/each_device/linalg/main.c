#include "model.h"

int main(void) {
    int failures = run_system_tests();
    failures += run_range_tests();
    failures += run_integer_tests();
    if (getenv("FERRY_TEST_NO_LAPACK")) {
        test_note_skip("decompositions and norms, by FERRY_TEST_NO_LAPACK");
        return failures;
    }
    failures += run_decomposition_tests();
    failures += run_spectrum_tests();
    failures += run_least_squares_tests();
    return failures + run_norm_tests();
}
