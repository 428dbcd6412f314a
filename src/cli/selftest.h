/* The checks of `ferry selftest`. To cover a new kernel, add a function and a row in
 * selftest_checks.c; tests/cli/coverage.c names those that have none. A driver may take a second to
 * compile a kernel, so a check makes few. */
#ifndef FYI_SELFTEST_H
#define FYI_SELFTEST_H

#include <ferry/ferry.h>

typedef struct fyi_check {
    const char *family;
    const char *name;
    /* Runs in a scope, once on the device and once on "cpu". */
    fy_tensor *(*compute)(fy_device *device, fy_dtype dtype);
    fy_dtype dtype; /* a device that lacks it skips the check */
    /* Of each element, relative to its size but never to less than 1. With 0 they must be equal. */
    double tolerance;
    /* If not NULL, gives the right answer on "cpu" in place of `compute`. */
    fy_tensor *(*answer)(fy_device *cpu);
    /* Values for those of these settings (ferry/tuning.h) that the device has. They take a small
     * problem to the kernel of a large one, or to one that the device would not choose. */
    struct {
        const char *name;
        int64_t value;
    } settings[4];
} fyi_check;

/* The check's result on the device, moved to "cpu". */
fy_tensor *fyi_check_compute(const fyi_check *check, fy_device *device, fy_compile_mode mode);

fy_tensor *fyi_check_conv(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_conv_low_memory(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_conv_answer(fy_device *cpu);
fy_tensor *fyi_check_max_pool(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_max_pool_answer(fy_device *cpu);

fy_tensor *fyi_check_sparse_conv(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_sparse_conv_answer(fy_device *cpu);
fy_tensor *fyi_check_csr(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_csr_answer(fy_device *cpu);
fy_tensor *fyi_check_solve(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_solve_answer(fy_device *cpu);
fy_tensor *fyi_check_inverse(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_inverse_answer(fy_device *cpu);
fy_tensor *fyi_check_determinant(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_determinant_answer(fy_device *cpu);
fy_tensor *fyi_check_whole_determinant(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_whole_determinant_answer(fy_device *cpu);
fy_tensor *fyi_check_tall_lu(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_cholesky(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_cholesky_answer(fy_device *cpu);
fy_tensor *fyi_check_library_factors(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_library_conv(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_no_error(fy_device *cpu);
fy_tensor *fyi_check_fft_tones(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_fft_tones_answer(fy_device *cpu);
fy_tensor *fyi_check_fft_real(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_parallel(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_parallel_answer(fy_device *cpu);

extern const fyi_check fyi_checks[];
extern const size_t fyi_check_count;

#endif
