/* The short-time Fourier transform and its inverse, from views and transforms. */
#include "tensor/tensor.h"

#include <inttypes.h>

static fy_status check(const char *operation, const fy_tensor *x, int least_rank,
                       const fy_tensor *window, int64_t hop, const fy_stft_options *given,
                       fy_stft_options *options) {
    fy_dtype dtype;
    FYI_TRY(fyi_options_read(operation, given, options, sizeof *options));
    FYI_TRY(fyi_check_pair(operation, x, window, &dtype));
    if (fy_ndim(x) < least_rank || fy_ndim(x) == FY_MAX_RANK)
        return fyi_fail(FY_ERR_SHAPE, "%s: the input has shape %s, but needs %d to %d axes",
                        operation, FYI_DIMS_TEXT(fyi_shape_of(x)), least_rank, FY_MAX_RANK - 1);
    if (fy_ndim(window) != 1 || fy_size(window) == 0)
        return fyi_fail(FY_ERR_SHAPE, "%s: the window has shape %s, and is no vector with elements",
                        operation, FYI_DIMS_TEXT(fyi_shape_of(window)));
    if (hop < 1)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the hop is %" PRId64 ", but must be positive",
                        operation, hop);
    if (options->points == 0)
        options->points = fy_size(window);
    if (options->points < fy_size(window))
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: %" PRId64 " points do not hold a window of %" PRId64 " samples",
                        operation, options->points, fy_size(window));
    return FY_OK;
}

/* The last axis as `count` frames, which must fit. */
static fy_tensor *framed(const fy_tensor *x, int64_t count, int64_t hop, int64_t length) {
    x = fyi_stored(x);
    if (!x)
        return NULL;
    fy_dims shape = fy_shape(x);
    fy_dims strides = fy_strides(x);
    shape.values[shape.count - 1] = count;
    shape.values[shape.count++] = length;
    strides.values[strides.count] = strides.values[strides.count - 1];
    strides.values[strides.count++ - 1] *= count > 1 ? hop : 1;
    return fy_as_strided(x, shape, strides, NULL);
}

/* Integers would wrap in the product, and halves round. */
static fy_tensor *widened(const fy_tensor *x) {
    return fy_astype(x, fyi_compute_type(fyi_inexact_type(fyi_dtype_of(x))));
}

fy_tensor *fy_stft(const fy_tensor *x, const fy_tensor *window, int64_t hop,
                   const fy_stft_options *options) {
    fy_stft_options chosen;
    if (check("stft", x, 1, window, hop, options, &chosen) != FY_OK)
        return NULL;
    if (!chosen.two_sided && (fyi_holds_complex(x) || fyi_holds_complex(window)))
        return fyi_fail_null(FY_ERR_TYPE, "stft: complex frames need the option two_sided");
    int64_t spare = fy_dim(x, -1) - fy_size(window);
    fy_scope scope = fy_scope_begin();
    fy_tensor *frames = framed(x, spare < 0 ? 0 : spare / hop + 1, hop, fy_size(window));
    frames = fy_mul(frames, widened(window));
    return fyi_finish(
        scope, (chosen.two_sided ? fy_fft : fy_rfft)(frames, chosen.points, -1, FY_FFT_BACKWARD));
}

/* Adds (..., frames, length) up, each a hop after the one before. A frame is cut into hops, and hop
 * i of the result sums hop k of frame i - k over k, which is a view with skewed strides. */
static fy_tensor *overlapped(const fy_tensor *frames, int64_t hop) {
    if (!frames)
        return NULL;
    int last = fy_ndim(frames) - 1;
    int64_t count = fy_dim(frames, last - 1);
    int64_t length = fy_dim(frames, last);
    hop = count > 1 ? hop : length;
    int64_t hops = (length - 1) / hop + 1;
    fy_dims before = {last + 1};
    fy_dims after = {last + 1};
    before.values[last - 1] = after.values[last - 1] = hops - 1;
    after.values[last] = hops * hop - length;
    fy_tensor *padded =
        fyi_contiguous(fy_pad(frames, before, after, FY_PAD_ZEROS), FY_DEFAULT_TYPE);
    if (!padded)
        return NULL;
    fyi_layout skewed = *fyi_layout_of(padded);
    skewed.offset += (hops - 1) * hops * hop;
    skewed.shape.count++;
    skewed.shape.values[last - 1] = count + hops - 1;
    skewed.shape.values[last] = hops;
    skewed.shape.values[last + 1] = hop;
    skewed.strides[last - 1] = hops * hop;
    skewed.strides[last] = hop - hops * hop;
    skewed.strides[last + 1] = 1;
    fy_dims flat = skewed.shape;
    flat.count = last;
    flat.values[last - 1] *= hop;
    fy_tensor *sums = fy_reshape(fy_sum(fyi_view(padded, &skewed), FY_DIMS(last), false), flat);
    return fy_slice(sums, -1, 0, (count - 1) * hop + length, 1);
}

fy_tensor *fy_istft(const fy_tensor *spectra, const fy_tensor *window, int64_t hop,
                    const fy_stft_options *options) {
    fy_stft_options chosen;
    if (check("istft", spectra, 2, window, hop, options, &chosen) != FY_OK)
        return NULL;
    if (fyi_holds_complex(window))
        return fyi_fail_null(FY_ERR_TYPE, "istft: the window must be real");
    int64_t count = fy_dim(spectra, -2);
    if (count == 0 || fy_dim(spectra, -1) == 0)
        return fyi_fail_null(FY_ERR_SHAPE, "istft: shape %s has no frames or no frequencies",
                             FYI_DIMS_TEXT(fyi_shape_of(spectra)));
    if (count > 1 && hop > INT64_MAX / 4 / count)
        return fyi_fail_null(FY_ERR_ARGUMENT, "istft: a hop of %" PRId64 " makes too many samples",
                             hop);
    fy_scope scope = fy_scope_begin();
    fy_tensor *frames =
        (chosen.two_sided ? fy_ifft : fy_irfft)(spectra, chosen.points, -1, FY_FFT_BACKWARD);
    int64_t length = fy_size(window);
    fy_tensor *weights = widened(window);
    fy_tensor *sums = overlapped(fy_mul(fy_slice(frames, -1, 0, length, 1), weights), hop);
    fy_tensor *squares = fy_broadcast_to(fy_square(weights), FY_DIMS(count, length));
    fy_tensor *norms = sums ? overlapped(squares, hop) : NULL;
    norms = fy_where(fy_greater(norms, fy_float(1e-10)), norms, fy_int(1));
    return fyi_finish(scope, fy_div(sums, norms));
}
