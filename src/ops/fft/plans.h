/* What a device keeps between transforms of one size. */
#ifndef FYI_FFT_PLANS_H
#define FYI_FFT_PLANS_H

#include "kernel/setups.h"
#include "registry/fft_libraries.h"

typedef enum fyi_fft_method {
    FYI_FFT_PASSES,
    FYI_FFT_CHIRP,
    FYI_FFT_HALVES,
    FYI_FFT_LIBRARY
} fyi_fft_method;

typedef struct fyi_fft_plan {
    fyi_setup setup;
    fy_device *device;
    fyi_fft_problem problem; /* outer and inner are 1 unless the plan depends on them */

    fy_tensor *tables[2]; /* retained; either may be NULL */
    fyi_fft_prepared library;
    fyi_mutex running; /* held while the library's handle is in use */
} fyi_fft_plan;

/* Finds the plan, or has `make` fill a new one's tables or library, in a scope and with no lock
 * held. Release it once its work is queued. */
fyi_fft_plan *fyi_fft_plan_acquire(fy_device *device, fyi_fft_method method,
                                   const fyi_fft_problem *problem,
                                   fy_status (*make)(fyi_fft_plan *plan));
void fyi_fft_plan_release(fyi_fft_plan *plan);

#endif
