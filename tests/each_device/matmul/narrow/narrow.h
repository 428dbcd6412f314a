#ifndef TEST_NARROW_H
#define TEST_NARROW_H

#include "support/support.h"

#define NEEDS_EVERY_KERNEL  \
    if (!test_exhaustive()) \
    SKIP("each mixture of types is kernels of its own; FERRY_TEST_FULL=1 runs this")

/* The product holds far less memory than the weights' `elements` would take if they were widened.
 */
void assert_takes_little_memory(fy_tensor *(*call)(const fy_tensor *, const fy_tensor *),
                                const fy_tensor *x, const fy_tensor *weights, int64_t elements);

int run_block_tests(void);

#endif
