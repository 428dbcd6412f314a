/* Fourier transforms. ferry.fft gives them their public signatures. */
#include "binding.h"

#define ALONG_AXIS(X, name)                       \
    X(ARRAY, name, "tiaa", "x, n, axis, norm, /", \
      fy_##name(TENSOR(0), INTEGER(1), INT(2), (fy_fft_norm)INT(3)))
#define ALONG_AXES(X, name)                             \
    X(ARRAY, name, "tdxa", "x, lengths, axes, norm, /", \
      fy_##name(TENSOR(0), DIMS(1), DIMS(2), (fy_fft_norm)INT(3)))
#define FREQUENCIES(X, name)                               \
    X(ARRAY, name, "vyif", "device, dtype, n, spacing, /", \
      fy_##name(DEVICE(0), DTYPE(1), INTEGER(2), REAL(3)))

#define FUNCTIONS(X)                                                        \
    ALONG_AXIS(X, fft)                                                      \
    ALONG_AXIS(X, ifft)                                                     \
    ALONG_AXIS(X, rfft)                                                     \
    ALONG_AXIS(X, irfft)                                                    \
    ALONG_AXIS(X, hfft)                                                     \
    ALONG_AXIS(X, ihfft)                                                    \
    ALONG_AXES(X, fftn)                                                     \
    ALONG_AXES(X, ifftn)                                                    \
    ALONG_AXES(X, rfftn)                                                    \
    ALONG_AXES(X, irfftn)                                                   \
    FREQUENCIES(X, fftfreq)                                                 \
    FREQUENCIES(X, rfftfreq)                                                \
    X(ARRAY, fftshift, "tx", "x, axes, /", fy_fftshift(TENSOR(0), DIMS(1))) \
    X(ARRAY, ifftshift, "tx", "x, axes, /", fy_ifftshift(TENSOR(0), DIMS(1)))

FUNCTIONS(DEFINE_ROW)

BINDING(fft_provider) {
    BEGIN_CALL("v");
    const char *name = fy_fft_provider(DEVICE(0));
    return end_call(&call, name != NULL) ? PyUnicode_FromString(name) : NULL;
}

PyMethodDef fft_functions[] = {FUNCTIONS(ROW_ENTRY) ENTRY(fft_provider, "device, /"){NULL}};
