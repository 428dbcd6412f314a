/* Discrete Fourier transforms of any length, along any axes.
 *
 * f64 and c128 are transformed in double precision, and other floats in single precision. Bools and
 * integers give the default float; those of 32 or 64 bits are transformed in double precision
 * first, on the host if the device has no fp64. The input is never changed. The first transform of
 * a size makes a plan, which the device keeps until fy_memory_empty_cache or until newer ones
 * displace it. */
#ifndef FERRY_FFT_H
#define FERRY_FFT_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* Which direction is divided by the number of points. */
typedef enum fy_fft_norm {
    FY_FFT_BACKWARD = 0, /* the inverse transforms: ifft, irfft, ihfft and so on */
    FY_FFT_ORTHO = 1,    /* both, by its square root */
    FY_FFT_FORWARD = 2   /* the others */
} fy_fft_norm;

/* As a number of points: the one that uses the whole axis. */
#define FY_FFT_WHOLE (-1)

/* The transform of n points along an axis, which is first cut or padded with zeros to that length,
 * and its inverse. n is at least 1, or FY_FFT_WHOLE. The result is complex. */
FY_API fy_tensor *fy_fft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm);
FY_API fy_tensor *fy_ifft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm);

/* The first n / 2 + 1 elements of fy_fft and of fy_ifft, for an `x` that is not complex. The rest
 * would be their conjugates. */
FY_API fy_tensor *fy_rfft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm);
FY_API fy_tensor *fy_ihfft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm);

/* The inverses of fy_rfft and of fy_ihfft: n reals, from an axis cut or padded to n / 2 + 1. For
 * an axis of m elements FY_FFT_WHOLE means 2 * (m - 1). The imaginary parts of element 0, and of
 * element n / 2 if n is even, are ignored. */
FY_API fy_tensor *fy_irfft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm);
FY_API fy_tensor *fy_hfft(const fy_tensor *x, int64_t n, int axis, fy_fft_norm norm);

/* The same along several distinct axes: fy_fftn(x, FY_NO_DIMS, FY_ALL_AXES, FY_FFT_BACKWARD).
 * `lengths` has the n of each axis, or is empty for FY_FFT_WHOLE on all. With lengths, FY_ALL_AXES
 * means that many axes at the end. fy_rfftn and fy_irfftn need an axis, and the last one listed is
 * the one that holds half a spectrum. */
FY_API fy_tensor *fy_fftn(const fy_tensor *x, fy_dims lengths, fy_dims axes, fy_fft_norm norm);
FY_API fy_tensor *fy_ifftn(const fy_tensor *x, fy_dims lengths, fy_dims axes, fy_fft_norm norm);
FY_API fy_tensor *fy_rfftn(const fy_tensor *x, fy_dims lengths, fy_dims axes, fy_fft_norm norm);
FY_API fy_tensor *fy_irfftn(const fy_tensor *x, fy_dims lengths, fy_dims axes, fy_fft_norm norm);

/* The frequency of each element of fy_fft, and of fy_rfft, for n >= 1 samples that lie `spacing`
 * apart, which is not 0. The type is a real float. */
FY_API fy_tensor *fy_fftfreq(fy_device *device, fy_dtype dtype, int64_t n, double spacing);
FY_API fy_tensor *fy_rfftfreq(fy_device *device, fy_dtype dtype, int64_t n, double spacing);

/* Rolls frequency 0 to the middle of each of the axes, and back. These take any type. */
FY_API fy_tensor *fy_fftshift(const fy_tensor *x, fy_dims axes);
FY_API fy_tensor *fy_ifftshift(const fy_tensor *x, fy_dims axes);

/* What the device's large transforms are offered to: "cuFFT", "VkFFT" or "built-in". It opens the
 * device and may load a library. NULL on failure. */
FY_API const char *fy_fft_provider(fy_device *device);

FY_END_DECLARATIONS

#endif
