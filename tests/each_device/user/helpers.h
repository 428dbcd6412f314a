/* User kernels that are defined, run once and freed. */
#ifndef USER_HELPERS_H
#define USER_HELPERS_H

#include "support/support.h"

static inline fy_kernel *kernel_of(const char *parameters, const char *body, const char *preamble) {
    const fy_kernel_options options = {sizeof options, preamble};
    return fy_elementwise_kernel(parameters, body, "k", &options);
}

/* Frees the kernel. */
static inline void run(fy_kernel *kernel, size_t count, fy_tensor *const *arguments) {
    fy_status status = fy_kernel_run(kernel, count, arguments);
    fy_kernel_free(kernel);
    assert_ok(status);
}

#endif
