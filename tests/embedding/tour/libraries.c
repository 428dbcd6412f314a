#include "embedding/tour/libraries.h"

/* Large enough for a card's library, if there is one; else NULL. */
static fy_tensor *fours_for_a_library(tour *t) {
    const char *provider = fy_linalg_provider(t->device);
    if (!IS_MADE(t, provider) || strcmp(provider, "cuSOLVER") != 0)
        return NULL;
    fy_tensor *fours = fy_mul(fy_eye(t->device, FY_F32, 128, 128, 0), fy_int(4));
    return IS_MADE(t, fours) ? fours : NULL;
}

void linear_systems(tour *t) {
    fy_tensor *large = fours_for_a_library(t);
    if (large)
        EXPECT(t, fy_trace(fy_cholesky(large, false), 0), 256);
    EXPECT(t, fy_solve(t->x, FLOATS(t, FY_DIMS(2), 5, 8)), 1, 2);
    if (!tour_is_thorough(t))
        return;
    EXPECT(t, fy_inv(t->x), 1, -0.5, -2, 1.5);
    EXPECT(t, fy_det(t->x), 2);
    EXPECT(t, fy_cholesky(FLOATS(t, FY_DIMS(2, 2), 4, 2, 2, 10), false), 2, 0, 1, 3);
    EXPECT(t, fy_matrix_power(t->x, 3), 59, 23, 92, 36);
    EXPECT(t, fy_vector_norm(t->target, FY_ALL_AXES, 3, false), 4.64159);
    fy_tensor *factors;
    fy_tensor *pivots;
    if (SUCCEEDS(t, fy_lu_factor(t->x, &factors, &pivots)))
        EXPECT(t, fy_lu_solve(factors, pivots, fy_view(t->x, ":, 0")), 1, 0);
    else
        HOLDS(t, !factors && !pivots);
    /* Large enough to be cut into blocks. */
    fy_tensor *twos = fy_mul(fy_eye(t->device, FY_F32, 150, 150, 0), fy_int(2));
    EXPECT(t, fy_trace(fy_inv(twos), 0), 75);
}

/* One takes substitution, and one of lower rank the singular vectors. */
static void least_squares(tour *t) {
    fy_tensor *x;
    if (SUCCEEDS(t, fy_lstsq(t->x, fy_view(t->x, ":, 1"), &x, NULL, NULL, NULL, NULL)))
        EXPECT(t, fy_add(x, fy_int(1)), 1, 2);
    fy_tensor *wide = fy_ones(t->device, FY_F32, FY_DIMS(2, 5));
    if (SUCCEEDS(t, fy_lstsq(wide, fy_view(t->x, "0"), &x, NULL, NULL, NULL, NULL)))
        EXPECT(t, x, 0.4, 0.4, 0.4, 0.4, 0.4);
}

void decompositions(tour *t) {
    EXPECT(t, fy_svdvals(t->x), 5.46499, 0.36597);
    if (!tour_is_thorough(t))
        return;
    fy_tensor *q;
    fy_tensor *r;
    if (SUCCEEDS(t, fy_qr(t->x, false, &q, &r)))
        EXPECT(t, fy_matmul(q, r), 3, 1, 4, 2);
    else
        HOLDS(t, !q && !r);
    if (SUCCEEDS(t, fy_svd(fy_view(t->x, ":1"), true, NULL, &r, &q)))
        EXPECT(t, fy_abs(fy_mul(fy_view(q, "0"), r)), 3, 1);
    else
        HOLDS(t, !q && !r);
    EXPECT(t, fy_eigvalsh(FLOATS(t, FY_DIMS(2, 2), 2, 1, 1, 2)), 1, 3);
    EXPECT(t, fy_sum(fy_eigvals(t->x), FY_ALL_AXES, false), 5, 0);
    EXPECT(t, fy_pinv(t->x, NULL), 1, -0.5, -2, 1.5);
    least_squares(t);
    fy_tensor *large = fours_for_a_library(t);
    if (large)
        EXPECT(t, fy_view(fy_svdvals(large), "126:"), 4, 4);
    if (large && SUCCEEDS(t, fy_qr(large, false, &q, &r)))
        EXPECT(t, fy_trace(fy_mul(q, r), 0), 512);
}

/* Padding to n points leaves the sum in element 0. The lengths take different methods. */
void fourier_transforms(tour *t) {
    EXPECT(t, fy_fft(t->target, FY_FFT_WHOLE, 0, FY_FFT_BACKWARD), 10, 0, -2, 2, -2, 0, -2, -2);
    const char *provider = fy_fft_provider(t->device);
    if (IS_MADE(t, provider) && strcmp(provider, "built-in") != 0)
        EXPECT(t, fy_view(fy_fft(t->target, 16384, 0, FY_FFT_BACKWARD), ":1"), 10, 0);
    if (!tour_is_thorough(t))
        return;
    const int64_t lengths[] = {60, 211, 16384};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        fy_tensor *spectrum = fy_rfft(t->target, lengths[i], 0, FY_FFT_ORTHO);
        EXPECT(t, fy_view(fy_irfft(spectrum, lengths[i], 0, FY_FFT_ORTHO), ":5"), 1, 2, 3, 4, 0);
    }
    EXPECT(t, fy_fftn(t->x, FY_NO_DIMS, FY_ALL_AXES, FY_FFT_BACKWARD), 10, 0, 4, 0, -2, 0, 0, 0);
    EXPECT(t, fy_fftshift(fy_fftfreq(t->device, FY_F64, 3, 0.1), FY_ALL_AXES), -3.33333, 0,
           3.33333);
}

void convolutions(tour *t) {
    fy_tensor *image = fy_reshape(t->x, FY_DIMS(1, 2, 2));
    fy_tensor *filter = fy_reshape(t->target, FY_DIMS(1, 1, 2, 2));
    fy_conv_options options = {sizeof options, .padding = FY_DIMS(0, 1)};
    EXPECT(t, fy_conv2d(image, filter, &options), 22, 25, 7);
    if (!tour_is_thorough(t))
        return;
    EXPECT(t, fy_max_pool2d(image, FY_DIMS(2), NULL), 4);
    EXPECT(t, fy_avg_pool1d(t->x, FY_DIMS(2), NULL), 2, 3);
    fy_tensor *deep = fy_conv2d(fy_ones(t->device, FY_F32, FY_DIMS(2, 32, 16, 16)),
                                fy_ones(t->device, FY_F32, FY_DIMS(32, 32, 3, 3)), NULL);
    EXPECT(t, fy_view(deep, "1, 31, 13, 12:"), 288, 288);
    const char *provider = fy_conv_provider(t->device);
    if (!IS_MADE(t, provider) || strcmp(provider, "built-in") == 0)
        return;
    deep = fy_conv2d(fy_ones(t->device, FY_F32, FY_DIMS(1, 32, 45, 45)),
                     fy_ones(t->device, FY_F32, FY_DIMS(32, 32, 3, 3)), NULL);
    EXPECT(t, fy_view(deep, "0, 31, 42, 41:"), 288, 288);
}

void layers(tour *t) {
    if (!tour_is_thorough(t))
        return;
    EXPECT(t, fy_rms_norm(t->x, NULL), 1.34164, 0.44721, 1.26491, 0.63246);
    EXPECT(t, fy_gelu(fy_layer_norm(t->x, NULL), NULL), 0.84134, -0.15866, 0.84134, -0.15866);
    EXPECT(t, fy_silu(fy_rsqrt(fy_view(t->x, "1, :1"))), 0.31123);
    fy_rotary_options far = {sizeof far, .positions = fy_given(fy_int(1)),
                             .frequencies = fy_given(fy_view(t->x, "0, 1:"))};
    EXPECT(t, fy_rotary(t->x, &far), 0.77944, 3.06472, 0.47827, 4.44649);
    fy_tensor *cache = fy_reshape(fy_broadcast_to(t->x, FY_DIMS(300, 2, 2)), FY_DIMS(600, 2));
    fy_attention_options some = {sizeof some, fy_given(fy_float(0)), fy_given(fy_int(4)),
                                 .scale = 1e-9, .causal = true};
    EXPECT(t, fy_attention(t->x, cache, cache, &some), 10. / 3, 4. / 3, 3.5, 1.5);
}

void signals(tour *t) {
    if (!tour_is_thorough(t))
        return;
    fy_tensor *line = fy_reshape(t->x, FY_DIMS(4));
    fy_tensor *pair = FLOATS(t, FY_DIMS(2), 1, -1);
    fy_convolve_options by_transforms = {sizeof by_transforms, .method = FY_CONVOLVE_FFT};
    EXPECT(t, fy_convolve(fy_astype(line, FY_I32), fy_astype(pair, FY_I32), &by_transforms), 3, -2,
           3, -2, -2);
    fy_tensor *y;
    fy_tensor *final;
    fy_lfilter(fy_view(pair, ":1"), pair, fy_make_complex(line, line), 0, &y, &final, NULL);
    EXPECT(t, fy_imag(y), 3, 4, 8, 10);
    fy_lfilter_options resumed = {sizeof resumed, fy_given(fy_real(final))};
    fy_lfilter(pair, fy_view(pair, ":1"), line, 0, &y, NULL, &resumed);
    EXPECT(t, y, 13, -2, 3, -2);
    EXPECT(t, fy_istft(fy_stft(line, pair, 1, NULL), pair, 1, NULL), 3, 1, 4, 2);
}

void labelled_images(tour *t) {
    if (!tour_is_thorough(t))
        return;
    fy_tensor *image = FLOATS(t, FY_DIMS(2, 2, 1), 1, 0, 0, 1);
    const fy_label_options channels = {sizeof channels, .channels_last = true};
    fy_tensor *first;
    fy_tensor *second;
    if (SUCCEEDS(t, fy_label(image, 2, &first, &second, &channels))) {
        EXPECT(t, second, 2);
        first = fy_reshape(first, FY_DIMS(2, 2));
        EXPECT(t, fy_label_sums(t->x, first, 1), 5, 3);
        EXPECT(t, fy_label_centers(t->x, first, 0), 0.8, 0.2);
    }
    if (SUCCEEDS(t, fy_label(image, 2, NULL, &second, &channels)))
        EXPECT(t, second, 2);
    if (SUCCEEDS(t, fy_distance_transform(image, 3, NULL, &second, NULL)))
        EXPECT(t, fy_sum(second, FY_ALL_AXES, false), 4);
    if (SUCCEEDS(t, fy_distance_transform(image, 3, &first, &second, NULL))) {
        EXPECT(t, first, 1, 0, 0, 1);
        EXPECT(t, second, 1, 0, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0);
    }
}

void resampled_images(tour *t) {
    if (!tour_is_thorough(t))
        return;
    const double swap[] = {0, 1, 0, 1, 0, 0};
    const fy_spline_options edges = {sizeof edges, FY_BORDER_NEAREST};
    EXPECT(t, fy_resize(t->x, FY_DIMS(1, 1), NULL), 2.5);
    EXPECT(t, fy_resize(t->x, FY_DIMS(3), NULL), 3, 2, 1, 4, 3, 2);
    EXPECT(t, fy_warp_affine(t->x, swap, FY_DIMS(2, 2), 3, &edges), 3, 4, 1, 2);
    EXPECT(t, fy_sample(t->x, FLOATS(t, FY_DIMS(1), 0.5), 2, NULL), 2, 3);
}

void morphology(tour *t) {
    if (!tour_is_thorough(t))
        return;
    const fy_footprint box = {FY_DIMS(2, 2)};
    const fy_footprint sloped = {FY_DIMS(2), NULL, (const double[]){1, 0}};
    EXPECT(t, fy_median_filter(t->x, box, NULL), 3, 3, 4, 3);
    EXPECT(t, fy_grey_erosion(t->x, sloped, NULL), 2, 1, 3, 2);
    fy_tensor *seed = FLOATS(t, FY_DIMS(4), 1, 0, 0, 0);
    fy_binary_options within = {sizeof within, FY_UNTIL_STABLE,
                                fy_given(FLOATS(t, FY_DIMS(4), 1, 1, 0, 1))};
    EXPECT(t, fy_binary_dilation(seed, (fy_footprint){FY_DIMS(3)}, &within), 1, 1, 0, 0);
    within.iterations = 2;
    EXPECT(t, fy_binary_dilation(seed, (fy_footprint){FY_DIMS(3)}, &within), 1, 1, 0, 0);
}

void binary_sparse(tour *t) {
    fy_sparse *kept = fy_sparse_retain(fy_sparse_from_dense(t->x, fy_float(1.5)));
    EXPECT(t, fy_sparse_matmul(kept, t->x), 3, 1, 7, 3);
    if (tour_is_thorough(t)) {
        fy_sparse *again = fy_sparse_from_positions(fy_sparse_positions(kept), FY_DIMS(4));
        EXPECT(t, fy_sparse_dense(fy_sparse_to(again, t->other)), 1, 0, 1, 1);
        fy_tensor *filter = FLOATS(t, FY_DIMS(1, 2, 1), 1, 10);
        EXPECT(t, fy_sparse_conv1d(fy_sparse_reshape(again, FY_DIMS(2, 2)), filter, NULL), 11, 10);
    }
    fy_sparse_free(kept);
}

void csr_matrices(tour *t) {
    fy_csr *a = fy_csr_to(fy_csr_from_dense(fy_to(t->x, fy_device_get("cpu"))), t->device);
    EXPECT(t, fy_csr_matmul(a, t->x), 13, 5, 20, 8);
    if (!tour_is_thorough(t))
        return;
    fy_tensor *places = INDICES(t, FY_DIMS(4), 1, 0, 1, 1);
    a = fy_csr_from_coo(t->target, places, places, FY_DIMS(2, 2));
    a = fy_csr_from_arrays(fy_csr_values(a), fy_csr_columns(a), fy_csr_starts(a), FY_DIMS(2, 2));
    EXPECT(t, fy_csr_dense(a), 2, 0, 0, 8);
}

void sparse_layers(tour *t) {
    if (!tour_is_thorough(t))
        return;
    fy_sparse *x = fy_sparse_from_positions(INDICES(t, FY_DIMS(2), 0, 1), FY_DIMS(4, 1, 4));
    fy_tensor *filter = FLOATS(t, FY_DIMS(1, 1, 2), 1, 1);
    x = fy_sparse_max_pool1d(fy_sparse_conv1d_above(x, filter, fy_int(1), NULL), FY_DIMS(3), NULL);
    EXPECT(t, fy_sparse_dense(x), 1, 0, 0, 0);
}

void sparse_systems(tour *t) {
    if (!tour_is_thorough(t))
        return;
    fy_csr *a = fy_csr_from_diagonals(1, &t->target, (const int64_t[]){0}, FY_DIMS(4, 4));
    a = fy_csr_sub(fy_csr_product(a, fy_csr_transpose(a)), fy_csr_scale(a, fy_int(-1)));
    fy_tensor *x;
    if (SUCCEEDS(t, fy_cg(fy_operator_csr(a), fy_csr_sum(a, 1), &x, NULL, NULL)))
        EXPECT(t, x, 1, 1, 1, 1);
    if (SUCCEEDS(t, fy_gmres(fy_operator_csr(a), fy_csr_diagonal(a, 0), &x, NULL, NULL)))
        EXPECT(t, x, 1, 1, 1, 1);
}

void collectives(tour *t) {
    fy_device *const devices[] = {t->device, t->other};
    fy_tensor *parts[2];
    if (!SUCCEEDS(t, fy_parallel_split(t->target, 0, 2, devices, parts, NULL))) {
        HOLDS(t, !parts[0] && !parts[1]);
        return;
    }
    EXPECT(t, fy_parallel_gather(2, parts, 0, t->device), 1, 2, 3, 4);
    if (SUCCEEDS(t, fy_parallel_all_reduce(2, parts, FY_COMBINE_SUM, parts)))
        EXPECT(t, parts[1], 4, 6);
    else
        EXPECT(t, parts[1], 3, 4);
}

static fy_status doubled(size_t index, fy_tensor *const *inputs, fy_tensor **results,
                         void *context) {
    results[0] = fy_mul(inputs[0], fy_int(2));
    return results[0] ? FY_OK : fy_error_code();
}

void parallel_map(tour *t) {
    fy_device *const devices[] = {t->device, t->other};
    fy_tensor *result;
    if (SUCCEEDS(t, fy_parallel_map(2, devices, doubled, NULL, 1, &t->target, 1, &result, NULL)))
        EXPECT(t, result, 2, 4, 6, 8);
    else
        HOLDS(t, !result);
}
