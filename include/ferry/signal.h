/* Signals: convolution of any rank, recursive filters, and the short-time Fourier transform.
 *
 * The results are those of SciPy's functions of the same names. Operands are promoted to one type;
 * f16 and bf16 are computed in f32 and rounded once. All these calls can be recorded. */
#ifndef FERRY_SIGNAL_H
#define FERRY_SIGNAL_H

#include <ferry/tensor.h>

FY_BEGIN_DECLARATIONS

/* Which part of a convolution to give, along an axis where the operands have n and m elements. */
typedef enum fy_convolve_mode {
    FY_CONVOLVE_FULL = 0, /* all n + m - 1 sums; none if n or m is 0 */
    FY_CONVOLVE_SAME = 1, /* the n from position (m - 1) / 2 on */
    /* Those in which one operand lies wholly within the other. The same operand must be the longer
     * on all axes where both have several elements. */
    FY_CONVOLVE_VALID = 2
} fy_convolve_mode;

typedef enum fy_convolve_method {
    /* The one that should be faster, which depends on the device, the type and the shapes alone.
     * Any element that transforms leave infinite or NaN is summed again directly, so a NaN reaches
     * only the sums that it is a term of. That can take as long as the direct method. */
    FY_CONVOLVE_AUTO = 0,
    /* Sums of products, whose error is relative to their own terms. Nothing is padded, so an
     * infinite element never meets a zero beyond the edge. */
    FY_CONVOLVE_DIRECT = 1,
    /* Transforms, of overlapping blocks along axes where one operand is much the shorter. The error
     * is relative to the largest results, and an element that is not finite may spoil them all. */
    FY_CONVOLVE_FFT = 2
} fy_convolve_method;

typedef struct fy_convolve_options {
    size_t size;
    fy_convolve_mode mode FY_OR_ZERO;
    fy_convolve_method method FY_OR_ZERO;
    /* to convolve along; by default all. Along the others the operands broadcast */
    fy_dims axes FY_OR_ZERO;
} fy_convolve_options;

/* result[k] = the sum of a[j] * b[k - j], for operands of one rank. For a cross-correlation, pass
 * fy_conj(fy_flip(b, axes)).
 *
 * Integers are exact, wrapping as fy_add and fy_mul do, and bools give "or" of "and", whatever the
 * method: transforms are taken in f64, and kept only if the product of the operands' norms is below
 * 2^42, which bounds their error. Otherwise, and on a device without fp64, the sums are direct.
 *
 * Outside a recording, a very large call may wait to see whether any sum must be taken again. */
FY_API fy_tensor *fy_convolve(const fy_tensor *a, const fy_tensor *b,
                              const fy_convolve_options *options);

/* The method that fy_convolve would begin with: direct or FFT. It evaluates nothing. */
FY_API fy_status fy_convolve_choice(const fy_tensor *a, const fy_tensor *b,
                                    fy_convolve_method *method, const fy_convolve_options *options);

typedef struct fy_lfilter_options {
    size_t size;
    /* the state to begin in, or what broadcasts to that; by default zeros */
    fy_optional initial FY_OR_ZERO;
} fy_lfilter_options;

/* Filters each line of `x` along an axis, in the transposed direct form II:
 *
 *     a[0] y[n] = b[0] x[n] + b[1] x[n - 1] + ... - a[1] y[n - 1] - a[2] y[n - 2] - ...
 *
 * `b` and `a` are vectors with elements. If a[0] is 0 the results are not finite. Integers and
 * bools alone give the default float. A state has the shape of `x`, but along the axis one element
 * fewer than the longer of `b` and `a`. `final`, which may be NULL, gets the state after the last
 * sample, to be the `initial` of the samples that follow.
 *
 * Lines run in parallel, and the samples of each in turn. On a CPU a state that has decayed wholly
 * into denormal numbers becomes 0. If `a` has one element the filter is a convolution, which is
 * direct below 1,024 coefficients and FY_CONVOLVE_AUTO from there. Otherwise a GPU refuses a state
 * of more than 32,768 elements a line. */
FY_API fy_status fy_lfilter(const fy_tensor *b, const fy_tensor *a, const fy_tensor *x, int axis,
                            fy_tensor **y, fy_tensor **final, const fy_lfilter_options *options);

/* The same for a cascade of filters of order 2, which rounds far less than one of a high order.
 * Each row of `sections` is b[0], b[1], b[2], a[0], a[1], a[2]. A state has a first axis for the
 * sections, and then the shape of `x` with 2 elements along the axis. */
FY_API fy_status fy_sosfilt(const fy_tensor *sections, const fy_tensor *x, int axis, fy_tensor **y,
                            fy_tensor **final, const fy_lfilter_options *options);

typedef struct fy_stft_options {
    size_t size;
    int64_t points FY_OR_ZERO; /* of each transform: the window's length, by default, or more */
    bool two_sided
        FY_OR_ZERO; /* all frequencies, as a complex signal needs, and not the first points / 2 + 1
                     */
} fy_stft_options;

/* The transforms of frames of the last axis, as (..., frames, frequencies). Frame i is the window,
 * a vector with elements, times the samples from i * hop on. There are as many as fit, which may be
 * none: nothing is padded or scaled. The types are those of fy_fft. */
FY_API fy_tensor *fy_stft(const fy_tensor *x, const fy_tensor *window, int64_t hop,
                          const fy_stft_options *options);

/* The signal, of (frames - 1) * hop + the window's length samples, whose fy_stft is nearest to the
 * spectra. The window is real. The overlapping frames are weighed by it, added, and divided by the
 * sum of its squares where that is above 1e-10. The other samples cannot be recovered. */
FY_API fy_tensor *fy_istft(const fy_tensor *spectra, const fy_tensor *window, int64_t hop,
                           const fy_stft_options *options);

FY_END_DECLARATIONS

#endif
