/* Fourier transforms: large ones, which a device's library takes, and small ones for the built-in
 * kernel. */
#include "cli/selftest.h"

enum {
    ROWS = 71,
    POINTS = 240
};

/* Row k turns k times, so its spectrum is 1 at k and 0 elsewhere. */
fy_tensor *fyi_check_fft_tones(fy_device *device, fy_dtype dtype) {
    fy_device *cpu = fy_device_get("cpu");
    fy_tensor *rows = fy_reshape(fy_arange(cpu, FY_F64, 0, ROWS, 1), FY_DIMS(ROWS, 1));
    fy_tensor *steps = fy_mul(rows, fy_arange(cpu, FY_F64, 0, POINTS, 1));
    fy_tensor *tones = fy_exp(fy_mul(steps, fy_complex(0, 6.283185307179586 / POINTS)));
    tones = fy_astype(fy_div(tones, fy_float(POINTS)), dtype);
    return fy_fft(fy_to(tones, device), FY_FFT_WHOLE, -1, FY_FFT_BACKWARD);
}

fy_tensor *fyi_check_fft_tones_answer(fy_device *cpu) {
    return fy_eye(cpu, FY_C64, ROWS, POINTS, 0);
}

fy_tensor *fyi_check_fft_real(fy_device *device, fy_dtype dtype) {
    fy_tensor *x = fy_sin(fy_square(fy_arange(fy_device_get("cpu"), dtype, 0, 35 * 66, 1)));
    return fy_rfftn(fy_to(fy_reshape(x, FY_DIMS(35, 66)), device), FY_NO_DIMS, FY_ALL_AXES,
                    FY_FFT_ORTHO);
}

/* The sizes are the rows and their length. The way back has its own spectra, so that two faults
 * cannot cancel. */
fy_tensor *fyi_check_fft_both_ways(fy_device *device, fy_dtype dtype, const int64_t *sizes) {
    fy_device *cpu = fy_device_get("cpu");
    fy_tensor *x = fyi_check_sample(device, dtype, FY_DIMS(sizes[0], sizes[1]), -1, 1, 1);
    fy_tensor *halves =
        fyi_check_sample(device, FY_C64, FY_DIMS(sizes[0], sizes[1] / 2 + 1), -1, 1, 2);
    fy_tensor *spectra = fy_to(fy_rfft(x, FY_FFT_WHOLE, -1, FY_FFT_ORTHO), cpu);
    fy_tensor *signals = fy_to(fy_irfft(halves, sizes[1], -1, FY_FFT_ORTHO), cpu);
    return fy_concat(FY_LIST(fy_real(spectra), fy_imag(spectra), signals), 1);
}
