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
    /* In place of `compute`, for a function that several checks share. */
    fy_tensor *(*compute_sized)(fy_device *device, fy_dtype dtype, const int64_t *sizes);
    int64_t sizes[4];
    /* Values for those of these settings (ferry/tuning.h) that the device has. They take a small
     * problem to the kernel of a large one, or to one that the device would not choose. */
    struct {
        const char *name;
        int64_t value;
    } settings[5];
} fyi_check;

/* The same values in [low, high) for every device, made without the library's generator. */
fy_tensor *fyi_check_sample(fy_device *device, fy_dtype dtype, fy_dims shape, double low,
                            double high, uint64_t seed);

/* A large tensor, most of which is never touched. If it does not fit the check is skipped. */
fy_tensor *fyi_check_room(fy_device *device, fy_dtype dtype, fy_dims shape);

/* What the check's result should be, on "cpu". */
fy_tensor *fyi_check_reference(const fyi_check *check);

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
fy_tensor *fyi_check_csr_algebra(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_csr_algebra_answer(fy_device *cpu);
fy_tensor *fyi_check_solvers(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_solvers_answer(fy_device *cpu);
fy_tensor *fyi_check_solve(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_solve_answer(fy_device *cpu);
fy_tensor *fyi_check_inverse(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_inverse_answer(fy_device *cpu);
fy_tensor *fyi_check_determinant(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_determinant_answer(fy_device *cpu);
fy_tensor *fyi_check_whole_determinant(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_whole_determinant_answer(fy_device *cpu);
fy_tensor *fyi_check_cholesky(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_cholesky_answer(fy_device *cpu);
fy_tensor *fyi_check_fft_tones(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_fft_tones_answer(fy_device *cpu);
fy_tensor *fyi_check_fft_real(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_parallel(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_parallel_answer(fy_device *cpu);

fy_tensor *fyi_check_user_elementwise(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_user_elementwise_answer(fy_device *cpu);
fy_tensor *fyi_check_user_reduction(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_user_reduction_answer(fy_device *cpu);
fy_tensor *fyi_check_user_raw(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_user_raw_answer(fy_device *cpu);
fy_tensor *fyi_check_user_counts(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_user_counts_answer(fy_device *cpu);
fy_tensor *fyi_check_user_exchange(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_user_exchange_answer(fy_device *cpu);
fy_tensor *fyi_check_components(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_distances(fy_device *device, fy_dtype dtype);

fy_tensor *fyi_check_mean_pool(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_rotary(fy_device *device, fy_dtype dtype);
fy_tensor *fyi_check_no_error(fy_device *cpu);

typedef fy_tensor *fyi_sized_check(fy_device *device, fy_dtype dtype, const int64_t *sizes);
fyi_sized_check fyi_check_product, fyi_check_transposed_product, fyi_check_batched_product;
fyi_sized_check fyi_check_layer, fyi_check_spread_product, fyi_check_narrow_product,
    fyi_check_block_product;
fyi_sized_check fyi_check_tall_lu, fyi_check_systems, fyi_check_qr, fyi_check_eigh, fyi_check_svd;
fyi_sized_check fyi_check_sized_conv, fyi_check_gaussian, fyi_check_fft_both_ways;
fyi_sized_check fyi_check_convolve, fyi_check_lfilter;
fyi_sized_check fyi_check_rank_filter, fyi_check_attention;
fyi_sized_check fyi_check_resize, fyi_check_warp;

extern const fyi_check fyi_checks[];
extern const size_t fyi_check_count;

#endif
