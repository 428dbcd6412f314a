/* Chooses how to transform along an axis, and reduces every case to transforms of lengths
 * that a library or the built-in kernels take. */
#include "ops/fft/lines.h"

#include "ops/fft/plans.h"
#include "ops/fft/roots.h"

#include <stdlib.h>

static fy_tensor *between(const fy_tensor *x, int64_t start, int64_t stop) {
    return fy_slice(x, 1, start, stop, 1);
}

/* What the step reads of `x`, times `scale`, in a tensor of its own with `length` elements. The
 * ends of half a spectrum become real, and are multiplied by `share` as well. */
static fy_tensor *padded(const fyi_fft_step *step, const fy_tensor *x, fy_dtype dtype,
                         int64_t length, double scale, double share) {
    int64_t used = fyi_fft_used(step, x);
    fy_tensor *head = between(x, 0, used);
    fy_tensor *scaled = scale == 1 ? head : fy_mul(head, fy_float(scale));
    fy_dims shape = FY_DIMS(fy_dim(x, 0), length, fy_dim(x, 2));
    fy_tensor *whole = fyi_empty(step->operation, fyi_device_of(x), dtype, &shape);
    if (!whole || fy_assign(between(whole, 0, used), fy_astype(scaled, dtype)) != FY_OK ||
        fy_assign(between(whole, used, length), fy_float(0)) != FY_OK)
        return NULL;
    if (step->form != FYI_FFT_FROM_HALF)
        return whole;
    int64_t apart = fyi_fft_ends_apart(step->points);
    fy_tensor *ends = fy_mul(fy_real(fy_slice(head, 1, 0, used, apart)), fy_float(scale * share));
    fy_status status = fy_assign(fy_slice(whole, 1, 0, used, apart), fy_astype(ends, dtype));
    return status == FY_OK ? whole : NULL;
}

/* The input, with `length` elements of the type. As that of a complex transform it may be half a
 * spectrum: a real result is twice the real part of its transform, once the ends are halved. */
static fy_tensor *input_as(const fyi_fft_step *step, const fy_tensor *x, fy_dtype dtype,
                           int64_t length) {
    if (fyi_fft_used(step, x) == length && step->form != FYI_FFT_FROM_HALF)
        return fyi_in_type(between(x, 0, length), dtype);
    return padded(step, x, dtype, length, 1, 0.5);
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

/* A length that holds the convolution which takes the problem's input to its output: a power of
 * two, times at most 27 made of threes and fives. */
static int64_t convolution_length(const fyi_fft_problem *problem) {
    int64_t least = fyi_fft_side_length(problem, false) + fyi_fft_side_length(problem, true) - 1;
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
    int64_t length = convolution_length(&plan->problem);
    bool inverse = plan->problem.inverse;
    void *host = fyi_allocate_zeroed((size_t)(length + points), fy_dtype_size(dtype));
    if (!host)
        return FY_ERR_MEMORY;
    for (int64_t k = 0, square = 0; k < points; k++) {
        fyi_store_root(dtype, host, length + k, square, 2 * points, inverse);
        if (k < fyi_fft_side_length(&plan->problem, true))
            fyi_store_root(dtype, host, k, square, 2 * points, !inverse);
        if (k < fyi_fft_side_length(&plan->problem, false))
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
    fyi_fft_problem problem = {fyi_complex_type(fyi_dtype_of(x)), 1, step->points, 1, step->inverse,
                               step->form != FYI_FFT_COMPLEX};
    int64_t length = convolution_length(&problem);
    /* A length that the device cannot hold fails here, before the host computes its tables. */
    fy_dims shape = FY_DIMS(fy_dim(x, 0), length, fy_dim(x, 2));
    fy_tensor *room = fyi_shape_check(step->operation, &shape, problem.dtype) == FY_OK
                          ? fyi_empty(step->operation, fyi_device_of(x), problem.dtype, &shape)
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
    fy_tensor *y =
        fy_mul(input_as(step, x, problem.dtype, used), between(plan->tables[0], 0, used));
    y = fyi_finish(scope, fy_mul(fyi_fft_lines(&there, y), plan->tables[1]));
    y = fy_mul(fyi_fft_lines(&back, y), between(plan->tables[0], 0, step->kept));
    y = finish(step, y);
    /* A pending result would keep the plan's tables alive. */
    fy_status status = fy_eval(1, &y);
    fyi_fft_plan_release(plan);
    return status == FY_OK ? y : NULL;
}

/* The table has what turns the odd points' spectrum before it joins that of the even ones:
 * -i exp(-2 pi i k / n), or for an inverse its conjugate. */
static fy_status make_turns(fyi_fft_plan *plan) {
    const fyi_fft_problem *p = &plan->problem;
    int64_t count = p->length / 2 + 1;
    void *host = fyi_allocate_zeroed((size_t)count, fy_dtype_size(p->dtype));
    if (!host)
        return FY_ERR_MEMORY;
    for (int64_t k = 0; k < count; k++)
        fyi_store_root(p->dtype, host, k, 4 * k + p->length, 4 * p->length, p->inverse);
    plan->tables[0] = fy_retain(fy_from_host(plan->device, p->dtype, FY_DIMS(1, count, 1), host));
    free(host);
    return plan->tables[0] ? FY_OK : fyi_last_failure();
}

/* Turns the spectrum of reals that are packed in pairs into twice their own, or for an inverse the
 * other way. Both have n / 2 + 1 elements, and the result is cut to `kept`. */
static fy_tensor *repacked(const fyi_fft_step *step, const fy_tensor *x, int64_t kept,
                           double scale) {
    if (!x)
        return NULL;
    fyi_fft_problem problem = {fyi_dtype_of(x), 1, step->points, 1, step->inverse, true};
    fyi_fft_plan *plan =
        fyi_fft_plan_acquire(fyi_device_of(x), FYI_FFT_HALVES, &problem, make_turns);
    if (!plan)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *near = between(x, 0, kept);
    fy_tensor *far = fy_conj(between(fy_flip(x, FY_DIMS(1)), 0, kept));
    fy_tensor *turned = fy_mul(fy_sub(near, far), between(plan->tables[0], 0, kept));
    fy_tensor *y = fyi_finish(scope, fy_mul(fy_add(fy_add(near, far), turned), fy_float(scale)));
    fy_status status = fy_eval(1, &y);
    fyi_fft_plan_release(plan);
    return status == FY_OK ? y : NULL;
}

/* An even number of reals as half as many complex numbers. */
static fy_tensor *by_halves(const fyi_fft_step *step, const fy_tensor *x) {
    int64_t half = step->points / 2;
    fyi_fft_step inner = {step->operation, FYI_FFT_COMPLEX, step->inverse, half, half, 1};
    if (step->form == FYI_FFT_TO_HALF) {
        fy_tensor *reals = input_as(step, x, fyi_dtype_of(x), step->points);
        fy_tensor *pairs =
            fy_make_complex(fy_slice(reals, 1, 0, FY_OPEN, 2), fy_slice(reals, 1, 1, FY_OPEN, 2));
        fy_tensor *y = fyi_fft_lines(&inner, pairs);
        return repacked(step, fy_concat(FY_LIST(y, between(y, 0, 1)), 1), half + 1,
                        step->scale / 2);
    }
    fy_tensor *spectrum = padded(step, x, fyi_dtype_of(x), half + 1, 1, 1);
    fy_tensor *y = fyi_fft_lines(&inner, repacked(step, spectrum, half, step->scale));
    return fy_reshape(fy_stack(FY_LIST(fy_real(y), fy_imag(y)), 2),
                      FY_DIMS(fy_dim(x, 0), step->points, fy_dim(x, 2)));
}

static fy_tensor *by_library(const fyi_fft_step *step, const fy_tensor *x, fyi_fft_plan *plan) {
    const fyi_fft_problem *p = &plan->problem;
    /* The library may overwrite half a spectrum, so it gets a copy, which takes the scale too. */
    bool is_final = p->is_real && p->inverse;
    fy_tensor *input =
        is_final ? padded(step, x, p->dtype, step->points / 2 + 1, step->scale, 1)
                 : input_as(step, x, p->is_real ? fyi_dtype_of(x) : p->dtype, step->points);
    fy_tensor *y = fyi_fft_library_run(step->operation, plan, input);
    fyi_fft_plan_release(plan);
    return is_final ? y : finish(step, y);
}

fy_tensor *fyi_fft_lines(const fyi_fft_step *step, const fy_tensor *x) {
    fyi_fft_plan *plan;
    if (!x || fyi_fft_library_plan(step, x, &plan) != FY_OK)
        return NULL;
    if (plan)
        return by_library(step, x, plan);
    if (fyi_fft_builtin_takes(step->points))
        return fyi_fft_builtin(step, x);
    if (step->form == FYI_FFT_COMPLEX)
        return by_convolution(step, x);
    if (step->points % 2 == 0)
        return by_halves(step, x);
    /* A library's complex transform has fewer passes than the convolution here. */
    fyi_fft_step whole = {step->operation, FYI_FFT_COMPLEX, step->inverse, step->points};
    if (fyi_fft_library_plan(&whole, x, &plan) != FY_OK)
        return NULL;
    return plan ? by_library(step, x, plan) : by_convolution(step, x);
}
