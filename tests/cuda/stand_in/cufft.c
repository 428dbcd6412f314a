/* cuFFT's transforms along one axis, in double precision on the host. It demands and
 * overwrites a workspace, as the real one may. */
#include "stand_in.h"

#include <complex.h>
#include <cufft.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLANS 1024

typedef struct layout {
    long long stride;
    long long distance;
    long long length;
    bool is_real;
} layout;

typedef struct plan {
    CUcontext context; /* NULL while the slot is free */
    CUstream stream;
    bool allocates;
    cufftType type;
    long long length; /* 0 until it is made */
    long long batch;
    layout input;
    layout output;
    size_t workspace_bytes;
    void *workspace;
    long queued;
} plan;

typedef struct transform {
    plan *owner;
    void *workspace;
    void *from;
    void *to;
    int direction;
} transform;

static plan plans[MAX_PLANS];

#define WITH_PLAN                                                                            \
    LOCKED;                                                                                  \
    REQUIRE(handle >= 0 && handle < MAX_PLANS && plans[handle].context &&                    \
                plans[handle].context == current_context(),                                  \
            CUFFT_INVALID_PLAN, "%s with no plan, or outside the plan's context", __func__); \
    plan *p = &plans[handle]

static bool is_double(const plan *p) {
    return p->type == CUFFT_Z2Z || p->type == CUFFT_D2Z || p->type == CUFFT_Z2D;
}

static size_t element_bytes(const plan *p) {
    return is_double(p) ? sizeof(double complex) : sizeof(float complex);
}

static size_t bytes_of_line(const plan *p, layout at) {
    return (size_t)at.length * element_bytes(p) / (at.is_real ? 2 : 1);
}

/* Reals too must be aligned as complex numbers are. */
static bool fits(const plan *p, const void *data, layout at) {
    long long last = (p->batch - 1) * at.distance + (at.length - 1) * at.stride;
    size_t bytes = (size_t)(last + 1) * element_bytes(p) / (at.is_real ? 2 : 1);
    return (uintptr_t)data % element_bytes(p) == 0 &&
           is_device_range(p->context, (uintptr_t)data, bytes);
}

static double complex load(const plan *p, const void *data, long long at) {
    if (p->input.is_real)
        return is_double(p) ? ((const double *)data)[at] : (double)((const float *)data)[at];
    return is_double(p) ? ((const double complex *)data)[at]
                        : (double complex)((const float complex *)data)[at];
}

static void store(const plan *p, void *data, long long at, bool is_real, double complex value) {
    if (is_real && is_double(p))
        ((double *)data)[at] = creal(value);
    else if (is_real)
        ((float *)data)[at] = (float)creal(value);
    else if (is_double(p))
        ((double complex *)data)[at] = value;
    else
        ((float complex *)data)[at] = (float complex)value;
}

/* The real one may overwrite half a spectrum, and gives anything if its ends are not real. */
static void load_line(const plan *p, void *data, long long batch, double complex *line) {
    for (long long k = 0; k < p->input.length; k++) {
        long long at = batch * p->input.distance + k * p->input.stride;
        line[k] = load(p, data, at);
        if (!p->output.is_real)
            continue;
        store(p, data, at, false, NAN);
        if (k > 0 && 2 * k < p->length)
            line[p->length - k] = conj(line[k]);
        else if (cimag(line[k]) != 0)
            line[k] = NAN;
    }
}

/* Cooley and Tukey's recursion on the least factor. `roots` has n * step elements. */
static void recurse(long long n, long long step, const double complex *roots,
                    const double complex *from, double complex *to, double complex *spare) {
    long long factor = 2;
    while (factor < n && n % factor != 0)
        factor++;
    long long part = n / factor;
    for (long long i = 0; i < factor; i++) {
        if (part == 1)
            spare[i] = from[i * step];
        else
            recurse(part, step * factor, roots, from + i * step, spare + i * part, to + i * part);
    }
    for (long long k = 0; k < n; k++) {
        long double complex sum = 0;
        for (long long i = 0; i < factor; i++)
            sum += spare[i * part + k % part] * roots[i * k % n * step];
        to[k] = (double complex)sum;
    }
}

static CUresult run_transform(void *work) {
    const transform *job = work;
    plan *p = job->owner;
    long long n = p->length;
    double complex *roots = allocate_or_abort(4 * (size_t)n * sizeof *roots);
    double complex *line = roots + n;
    double complex *spectrum = line + n;
    for (long long k = 0; k < n; k++)
        roots[k] = (double complex)cexpl(job->direction * 2 * acosl(-1) * k / n * I);
    memset(job->workspace, 0xff, p->workspace_bytes);
    for (long long batch = 0; batch < p->batch; batch++) {
        load_line(p, job->from, batch, line);
        recurse(n, 1, roots, line, spectrum, spectrum + n);
        for (long long k = 0; k < p->output.length; k++)
            store(p, job->to, batch * p->output.distance + k * p->output.stride, p->output.is_real,
                  spectrum[k]);
    }
    free(roots);
    p->queued--;
    return CUDA_SUCCESS;
}

cufftResult cufftCreate(cufftHandle *handle) {
    LOCKED;
    if (check_context(__func__) != CUDA_SUCCESS)
        return CUFFT_SETUP_FAILED;
    for (*handle = 0; *handle < MAX_PLANS; ++*handle) {
        if (!plans[*handle].context) {
            plans[*handle] = (plan){current_context(), .allocates = true};
            stand_in_count.fft_plans++;
            return CUFFT_SUCCESS;
        }
    }
    return CUFFT_ALLOC_FAILED;
}

cufftResult cufftDestroy(cufftHandle handle) {
    WITH_PLAN;
    REQUIRE(p->queued == 0 || p->context->fault, CUFFT_INVALID_PLAN,
            "cufftDestroy while the plan's work is queued");
    p->context = NULL;
    stand_in_count.fft_plans--;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
    WITH_PLAN;
    REQUIRE(p->length == 0, CUFFT_INVALID_PLAN, "cufftSetAutoAllocation after the plan was made");
    p->allocates = allocates;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
    WITH_PLAN;
    p->stream = stream;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *workspace) {
    WITH_PLAN;
    p->workspace = workspace;
    return CUFFT_SUCCESS;
}

/* NOLINTBEGIN(readability-non-const-parameter) */
cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *lengths,
                                long long *input_lengths, long long input_stride,
                                long long input_distance, long long *output_lengths,
                                long long output_stride, long long output_distance, cufftType type,
                                long long batch, size_t *workspace_bytes) {
    /* NOLINTEND(readability-non-const-parameter) */
    WITH_PLAN;
    REQUIRE(rank == 1 && lengths[0] > 1 && !p->allocates, CUFFT_NOT_SUPPORTED,
            "the stand-in lacks this kind of plan");
    REQUIRE(p->length == 0 && batch > 0, CUFFT_INVALID_VALUE, "a plan made twice, or of no lines");
    if (setting("FERRY_STAND_IN_FFT_ERROR", 0))
        return (cufftResult)setting("FERRY_STAND_IN_FFT_ERROR", 0);
    p->type = type;
    p->length = lengths[0];
    p->batch = batch;
    /* Without the lengths of the storage, the strides are ignored. */
    bool from_reals = type == CUFFT_R2C || type == CUFFT_D2Z;
    bool to_reals = type == CUFFT_C2R || type == CUFFT_Z2D;
    long long inputs = to_reals ? p->length / 2 + 1 : p->length;
    long long outputs = from_reals ? p->length / 2 + 1 : p->length;
    p->input = input_lengths ? (layout){input_stride, input_distance, inputs, from_reals}
                             : (layout){1, inputs, inputs, from_reals};
    p->output = output_lengths ? (layout){output_stride, output_distance, outputs, to_reals}
                               : (layout){1, outputs, outputs, to_reals};
    p->workspace_bytes = *workspace_bytes = (size_t)(p->length * batch) * element_bytes(p);
    return CUFFT_SUCCESS;
}

static cufftResult execute(cufftHandle handle, cufftType type, void *from, void *to,
                           int direction) {
    WITH_PLAN;
    if (p->context->fault || check_stream(__func__, p->stream))
        return CUFFT_EXEC_FAILED;
    REQUIRE(p->length > 0 && p->type == type && abs(direction) == 1, CUFFT_INVALID_PLAN,
            "a transform that its plan was not made for");
    REQUIRE(is_device_range(p->context, (uintptr_t)p->workspace, p->workspace_bytes),
            CUFFT_NO_WORKSPACE, "a transform without its workspace");
    REQUIRE(fits(p, from, p->input) && fits(p, to, p->output), CUFFT_INVALID_VALUE,
            "%lld lines of %lld are misaligned or do not fit", p->batch, p->length);
    transform job = {p, p->workspace, from, to, direction};
    p->queued++;
    enqueue(p->stream, run_transform, memcpy(allocate_or_abort(sizeof job), &job, sizeof job));
    stand_in_count.transforms++;
    stand_in_count.accessed_bytes +=
        p->batch * (long)(bytes_of_line(p, p->input) + bytes_of_line(p, p->output));
    return CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *from, cufftComplex *to, int direction) {
    return execute(handle, CUFFT_C2C, from, to, direction);
}

cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *from, cufftDoubleComplex *to,
                         int direction) {
    return execute(handle, CUFFT_Z2Z, from, to, direction);
}

cufftResult cufftExecR2C(cufftHandle handle, cufftReal *from, cufftComplex *to) {
    return execute(handle, CUFFT_R2C, from, to, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *from, cufftReal *to) {
    return execute(handle, CUFFT_C2R, from, to, CUFFT_INVERSE);
}

cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *from, cufftDoubleComplex *to) {
    return execute(handle, CUFFT_D2Z, from, to, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *from, cufftDoubleReal *to) {
    return execute(handle, CUFFT_Z2D, from, to, CUFFT_INVERSE);
}
