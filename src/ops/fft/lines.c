/* Chooses how to transform along an axis, and reduces every case to complex transforms of lengths
 * that a library or the built-in kernels take. */
#include "ops/fft/lines.h"

#include "ops/fft/plans.h"
#include "ops/fft/roots.h"

#include <stdlib.h>

static fy_tensor *between(const fy_tensor *x, int64_t start, int64_t stop) {
    return fy_slice(x, 1, start, stop, 1);
}

/* The input of the complex transform, with `length` elements. A real result is twice the real part
 * of the transform of half the spectrum, once the elements that mirror themselves are halved. */
static fy_tensor *complex_input(const fyi_fft_step *step, const fy_tensor *x, int64_t length) {
    int64_t used = fyi_fft_used(step, x);
    fy_dtype dtype = fyi_complex_type(fyi_dtype_of(x));
    fy_tensor *head = between(x, 0, used);
    if (used == length && step->form != FYI_FFT_FROM_HALF)
        return fyi_dtype_of(x) == dtype ? head : fy_astype(head, dtype);
    fy_dims shape = FY_DIMS(fy_dim(x, 0), length, fy_dim(x, 2));
    fy_tensor *whole = fyi_empty(step->operation, fyi_device_of(x), dtype, &shape);
    if (!whole || fy_assign(between(whole, 0, used), fy_astype(head, dtype)) != FY_OK ||
        fy_assign(between(whole, used, length), fy_complex(0, 0)) != FY_OK)
        return NULL;
    if (step->form != FYI_FFT_FROM_HALF)
        return whole;
    int64_t apart = step->points % 2 == 0 ? step->points / 2 : step->points;
    fy_tensor *ends = fy_mul(fy_real(fy_slice(head, 1, 0, used, apart)), fy_float(0.5));
    fy_status status = fy_assign(fy_slice(whole, 1, 0, used, apart), fy_astype(ends, dtype));
    return status == FY_OK ? whole : NULL;
}

/* The step's result from that of the complex transform. The arithmetic stays pending. */
static fy_tensor *finish(const fyi_fft_step *step, fy_tensor *y) {
    if (!y)
        return NULL;
    if (step->form == FYI_FFT_FROM_HALF)
        return fy_mul(fy_real(y), fy_float(2 * step->scale));
    if (step->scale != 1)
        return fy_mul(between(y, 0, step->kept), fy_float(step->scale));
    return step->kept == fy_dim(y, 1) ? y : fy_copy(between(y, 0, step->kept));
}

/* A length that holds the convolution of two such lines: a power of two, times at most 27 made of
 * threes and fives. */
static int64_t convolution_length(int64_t points) {
    int64_t least = 2 * points - 1;
    int64_t best = INT64_MAX;
    for (int64_t fives = 1; fives <= 25; fives *= 5) {
        for (int64_t odd = fives; odd <= 27; odd *= 3) {
            int64_t length = odd;
            while (length < least)
                length *= 2;
            best = fyi_min(best, length);
        }
    }
    return best;
}

/* The tables are the chirp, exp(-pi i k^2 / n), and the spectrum of its conjugate. */
static fy_status make_chirp(fyi_fft_plan *plan) {
    fy_dtype dtype = plan->problem.dtype;
    int64_t points = plan->problem.length;
    int64_t length = convolution_length(points);
    bool inverse = plan->problem.inverse;
    void *host = fyi_allocate_zeroed((size_t)(length + points), fy_dtype_size(dtype));
    if (!host)
        return FY_ERR_MEMORY;
    for (int64_t k = 0, square = 0; k < points; k++) {
        fyi_store_root(dtype, host, length + k, square, 2 * points, inverse);
        fyi_store_root(dtype, host, k, square, 2 * points, !inverse);
        fyi_store_root(dtype, host, (length - k) % length, square, 2 * points, !inverse);
        square = (square + 2 * k + 1) % (2 * points);
    }
    fy_tensor *filter = fy_from_host(plan->device, dtype, FY_DIMS(1, length, 1), host);
    plan->tables[0] = fy_retain(fy_from_host(plan->device, dtype, FY_DIMS(1, points, 1),
                                             (char *)host + (size_t)length * fy_dtype_size(dtype)));
    free(host);
    if (!filter || !plan->tables[0])
        return fyi_last_failure();
    fyi_fft_step forward = {"fft", FYI_FFT_COMPLEX, false, length, length, 1 / (double)length};
    plan->tables[1] = fy_retain(fyi_fft_builtin(&forward, filter));
    return plan->tables[1] ? FY_OK : fyi_last_failure();
}

/* Bluestein's method: any transform is a convolution with a chirp, which may be padded. */
static fy_tensor *by_convolution(const fyi_fft_step *step, const fy_tensor *x) {
    int64_t length = convolution_length(step->points);
    fyi_fft_problem problem = {fyi_complex_type(fyi_dtype_of(x)), 1, step->points, 1,
                               step->inverse};
    /* A length that the device cannot hold fails here, before the host computes its tables. */
    fy_dims padded = FY_DIMS(fy_dim(x, 0), length, fy_dim(x, 2));
    fy_tensor *room = fyi_shape_check(step->operation, &padded, problem.dtype) == FY_OK
                          ? fyi_empty(step->operation, fyi_device_of(x), problem.dtype, &padded)
                          : NULL;
    if (!room)
        return NULL;
    fy_free(room);
    fyi_fft_plan *plan =
        fyi_fft_plan_acquire(fyi_device_of(x), FYI_FFT_CHIRP, &problem, make_chirp);
    if (!plan)
        return NULL;
    int64_t used = fyi_fft_used(step, x);
    fyi_fft_step there = {step->operation, FYI_FFT_COMPLEX, false, length, length, 1};
    fyi_fft_step back = {step->operation, FYI_FFT_COMPLEX, true, length, step->kept, 1};
    fy_scope scope = fy_scope_begin();
    fy_tensor *y = fy_mul(complex_input(step, x, used), between(plan->tables[0], 0, used));
    y = fyi_finish(scope, fy_mul(fyi_fft_lines(&there, y), plan->tables[1]));
    y = fy_mul(fyi_fft_lines(&back, y), between(plan->tables[0], 0, step->kept));
    y = finish(step, y);
    /* A pending result would keep the plan's tables alive. */
    fy_status status = fy_eval(1, &y);
    fyi_fft_plan_release(plan);
    return status == FY_OK ? y : NULL;
}

fy_tensor *fyi_fft_lines(const fyi_fft_step *step, const fy_tensor *x) {
    fyi_fft_plan *plan;
    if (!x || fyi_fft_library_plan(step, x, &plan) != FY_OK)
        return NULL;
    if (!plan)
        return fyi_fft_builtin_takes(step->points) ? fyi_fft_builtin(step, x)
                                                   : by_convolution(step, x);
    fy_tensor *y = fyi_fft_library_run(step->operation, plan, complex_input(step, x, step->points));
    fyi_fft_plan_release(plan);
    return finish(step, y);
}
