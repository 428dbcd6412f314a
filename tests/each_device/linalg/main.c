#include "model.h"

int main(void) {
    int failures = run_system_tests();
    failures += run_decomposition_tests();
    return failures + run_norm_tests();
}
