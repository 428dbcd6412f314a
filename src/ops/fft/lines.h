/* Transforms along the middle axis of an [outer][points][inner] tensor with elements. Each function
 * leaves its temporaries in the caller's scope. */
#ifndef FYI_FFT_LINES_H
#define FYI_FFT_LINES_H

#include "tensor/tensor.h"

typedef enum fyi_fft_form {
    FYI_FFT_COMPLEX,  /* from reals or complex numbers, to complex numbers */
    FYI_FFT_TO_HALF,  /* forwards, from reals to half a spectrum */
    FYI_FFT_FROM_HALF /* backwards, from half a spectrum to reals */
} fyi_fft_form;

typedef struct fyi_fft_step {
    const char *operation;
    fyi_fft_form form;
    bool inverse;
    int64_t points; /* the input is cut or padded to suit */
    int64_t kept;   /* the length of the result's axis */
    double scale;
} fyi_fft_step;

/* How much of the axis of `x` the step reads. */
static inline int64_t fyi_fft_used(const fyi_fft_step *step, const fy_tensor *x) {
    return fyi_min(fy_dim(x, 1),
                   step->form == FYI_FFT_FROM_HALF ? step->points / 2 + 1 : step->points);
}

/* The distance between the ends of half a spectrum, which are real. An odd length has one. */
static inline int64_t fyi_fft_ends_apart(int64_t points) {
    return points % 2 == 0 ? points / 2 : points;
}

/* `x` is f32, f64, c64 or c128, and complex if it is half a spectrum. */
fy_tensor *fyi_fft_lines(const fyi_fft_step *step, const fy_tensor *x);

/* Ferry's own kernels, which take lengths whose prime factors are small. */
bool fyi_fft_builtin_takes(int64_t points);
fy_tensor *fyi_fft_builtin(const fyi_fft_step *step, const fy_tensor *x);

/* The plan of the device's library for the step's transform, if it has one that suits, and
 * else NULL. Give it to fyi_fft_plan_release. */
struct fyi_fft_plan;
fy_status fyi_fft_library_plan(const fyi_fft_step *step, const fy_tensor *x,
                               struct fyi_fft_plan **plan);
/* `x` has the type and the shape that were planned for. A real inverse spoils it. */
fy_tensor *fyi_fft_library_run(const char *operation, struct fyi_fft_plan *plan,
                               const fy_tensor *x);

#endif
