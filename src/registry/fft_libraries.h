/* The backends' FFT libraries. They stand apart from the backends' tables because VkFFT is large,
 * and a static link should take it only with the transforms. */
#ifndef FYI_FFT_LIBRARIES_H
#define FYI_FFT_LIBRARIES_H

#include "device/fft_library.h"

/* NULL if the device's backend has none. */
const fyi_fft_library *fyi_fft_library_of(const fy_device *device);

#endif
