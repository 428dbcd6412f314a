/* Operations with kernels, libraries or tables of their own. Each is recorded before it has ever
 * run, which must leave nothing to compile. */
#include "replay.h"

typedef struct sample {
    const char *name;
    fy_tensor *(*compute)(const fy_tensor *x);
    fy_dtype dtype;
    int64_t rows;
    int64_t columns;
    bool is_on_every_device;
} sample;

static fy_tensor *column_sums(const fy_tensor *x) {
    return fy_sum(x, FY_DIMS(0), false);
}

static fy_tensor *gram(const fy_tensor *x) {
    return fy_matmul(x, fy_transpose(x));
}

static fy_tensor *transform(const fy_tensor *x) {
    return fy_fft(x, FY_FFT_WHOLE, -1, FY_FFT_BACKWARD);
}

static fy_tensor *variance(const fy_tensor *x) {
    return fy_var(x, FY_ALL_AXES, 0, false);
}

static fy_tensor *huge_mean(const fy_tensor *x) {
    return fy_mean(fy_mul(fy_abs(x), fy_float(1e37)), FY_DIMS(1), false);
}

static fy_tensor *column_means(const fy_tensor *x) {
    return fy_mean(x, FY_DIMS(0), false);
}

static fy_tensor *length(const fy_tensor *x) {
    return fy_vector_norm(x, FY_ALL_AXES, 2, false);
}

static fy_tensor *cubic_norm(const fy_tensor *x) {
    return fy_vector_norm(x, FY_DIMS(1), 3, false);
}

static fy_tensor *tiny_norms(const fy_tensor *x) {
    return fy_vector_norm(fy_mul(x, fy_float(1e-30)), FY_DIMS(1), 2, false);
}

static fy_tensor *sorted(const fy_tensor *x) {
    return fy_sort(x, -1, false);
}

static fy_tensor *greatest(const fy_tensor *x) {
    return fy_argmax(x, FY_DIMS(1), false);
}

static fy_tensor *filtered(const fy_tensor *x) {
    fy_tensor *image = fy_reshape(x, FY_DIMS(1, 4, -1, fy_dim(x, 1)));
    return fy_conv2d(image, fy_reshape(fy_view(x, ":8, :9"), FY_DIMS(2, 4, 3, 3)), NULL);
}

static fy_tensor *features(const fy_tensor *x) {
    fy_tensor *filters = fy_reshape(fy_view(x, ":18"), FY_DIMS(18, 4, 2, 2));
    return fy_conv2d(fy_reshape(x, FY_DIMS(1, 4, -1, 16)), filters, NULL);
}

static fy_tensor *weighed_rows(const fy_tensor *x) {
    return fy_matmul(fy_view(x, ":, 0"), x);
}

static fy_tensor *without_negatives(const fy_tensor *x) {
    fy_tensor *y = fy_copy(x);
    return fy_put_masked(y, fy_less(x, fy_int(0)), fy_int(0)) == FY_OK ? y : NULL;
}

static fy_tensor *quartiles(const fy_tensor *x) {
    return fy_quantile(x, 2, (double[]){0.25, 0.75}, FY_DIMS(1), NULL);
}

static fy_tensor *partitioned(const fy_tensor *x) {
    return fy_argpartition(x, 2, (int64_t[]){9, -9}, 1);
}

static fy_tensor *least_roots(const fy_tensor *x) {
    return fy_nanargmin(fy_sqrt(x), FY_DIMS(1), NULL);
}

static fy_tensor *tallied(const fy_tensor *x) {
    fy_bincount_options options = {sizeof options, fy_given(x), 5};
    return fy_bincount(fy_remainder(x, fy_int(5)), &options);
}

static fy_tensor *interpolated(const fy_tensor *x) {
    fy_interp_options periodic = {sizeof periodic, .period = 3};
    return fy_interp(x, fy_view(x, "0"), fy_view(x, "1"), &periodic);
}

static fy_tensor *opened(const fy_tensor *x) {
    return fy_grey_opening(x, (fy_footprint){FY_DIMS(2, 3)}, NULL);
}

static fy_tensor *chained(const fy_tensor *x) {
    fy_tensor *own = fy_copy(x);
    return fy_einsum(FY_LIST(own, own, own), "ij,kj,kl->li");
}

static fy_tensor *with_bytes_moved(const fy_tensor *x) {
    fy_tensor *y = fy_add(x, x);
    fy_tensor *low = fy_view(fy_reinterpret(y, FY_U8), ":, ::4");
    return fy_assign(low, fy_view(fy_reinterpret(x, FY_U8), ":, 1::4")) == FY_OK ? y : NULL;
}

static const sample samples[] = {
    {"sums across rows", column_sums, FY_F32, 1500, 8, true},
    {"a product", gram, FY_F32, 96, 96, true},
    {"a transform with tables", transform, FY_C64, 3, 20, true},
    {"a library's transform", transform, FY_C64, 1024, 16, true},
    {"a complex product", gram, FY_C64, 96, 96},
    {"an integer product", gram, FY_I32, 20, 30},
    {"a transform of prime length", transform, FY_C64, 2, 1009},
    {"a large variance", variance, FY_F32, 600, 1000},
    {"large means", column_means, FY_F32, 600, 1000},
    {"means that overflow", huge_mean, FY_F32, 600, 1000},
    {"complex means", column_means, FY_C64, 600, 1000},
    {"a large norm", length, FY_F32, 600, 1000},
    {"a large norm of doubles", length, FY_F64, 600, 1000},
    {"norms of order 3", cubic_norm, FY_F32, 600, 1000},
    {"norms that underflow", tiny_norms, FY_F32, 600, 1000},
    {"short sorts", sorted, FY_F32, 7, 50},
    {"a long sort of integers", sorted, FY_I64, 1, 300000},
    {"positions", greatest, FY_F32, 30, 500},
    {"a convolution", filtered, FY_F32, 64, 16},
    {"a convolution with many filters", features, FY_F32, 64, 16, true},
    {"a vector times a matrix", weighed_rows, FY_F32, 3000, 16, true},
    {"a masked write", without_negatives, FY_F32, 10, 700},
    {"quantiles", quartiles, FY_F32, 2, 9000},
    {"a partition", partitioned, FY_F32, 2, 9000},
    {"positions that skip NaN", least_roots, FY_F32, 600, 1000},
    {"counts in known bins", tallied, FY_I32, 10, 700},
    {"an interpolation", interpolated, FY_F32, 5, 70},
    {"an opening", opened, FY_F32, 5, 70},
    {"a sum of products", chained, FY_F32, 20, 30},
    {"a write in another type", with_bytes_moved, FY_F32, 10, 70},
};

static void try_sample(const sample *s) {
    fy_dims shape = FY_DIMS(s->rows, s->columns);
    fy_tensor *x = tensor_random(s->dtype, shape, -9, 9);
    fy_recording *recording = begin_recording();
    fy_scope scope = fy_scope_begin();
    fy_tensor *y = fy_scope_end(scope, s->compute(x));
    assert_made(y);
    assert_ok(fy_record_end(recording));
    for (int round = 0; round < 2; round++) {
        fy_tensor *next = tensor_random(s->dtype, shape, -9, 9);
        assert_ok(fy_write(x, bytes_of(next), (size_t)fy_nbytes(next)));
        fy_counters before = test_counters(test_device());
        assert_ok(fy_replay(recording, 2));
        fy_counters spent = test_counters_since(test_device(), before);
        assert_int_equal(spent.compilations + spent.cache_loads + spent.allocations, 0);
        assert_same_bits(y, s->compute(next));
        if (test_exhaustive())
            assert_ok(fy_release_caches(test_device()));
    }
}

void whole_operations_replay_as_they_run(void **state) {
    test_needs_speed();
    for (const sample *s = samples; s < samples + COUNT_OF(samples); s++) {
        if (!(s->is_on_every_device || test_exhaustive()) || !test_has_type(s->dtype))
            continue;
        test_context("%s", s->name);
        fy_scope scope = fy_scope_begin();
        try_sample(s);
        fy_scope_end(scope, NULL);
    }
}

static void call_user_kernels(fy_kernel *const *kernels, fy_tensor *x, fy_tensor *total) {
    assert_ok(fy_kernel_run(kernels[0], FY_LIST(x, fy_float(0.5), x)));
    assert_ok(fy_kernel_launch(kernels[1], FY_DIMS(1), FY_DIMS(1), FY_LIST(x, total)));
}

void user_kernels_replay_as_they_run(void **state) {
    if (fy_device_check_user_kernels(test_device()) != FY_OK)
        SKIP("recorded user kernels, as the device runs none");
    fy_kernel *kernels[] = {
        fy_elementwise_kernel("float *x, float a, float *y", "y[i] = a * x[i] + 1;", "line", NULL),
        fy_raw_kernel("const float *x, float *total", "total[0] += x[0] + x[2];", "ends", NULL)};
    fy_tensor *x = VECTOR(FY_F32, 10, 18, 34);
    fy_tensor *total = VECTOR(FY_F32, 0);
    RECORD(step, call_user_kernels(kernels, x, total));
    assert_values(x, 10, 18, 34);
    fy_counters before = test_counters(test_device());
    assert_ok(fy_replay(step, 1));
    fy_counters spent = test_counters_since(test_device(), before);
    assert_int_equal(spent.compilations + spent.cache_loads, 0);
    call_user_kernels(kernels, x, total);
    fy_kernel_free(kernels[0]);
    fy_kernel_free(kernels[1]);
    fy_tensor *earlier = fy_copy(x);
    assert_ok(fy_replay(step, 1));
    assert_values(earlier, 4, 6, 10);
    assert_values(x, 3, 4, 6);
    assert_values(total, 24 + 14 + 9);
}
