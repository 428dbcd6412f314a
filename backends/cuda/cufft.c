/* Fourier transforms through cuFFT. */
#include "backends.h"
#include "cuda/card.h"

#include "device/fft_library.h"
#include "platform/config.h"

#include <inttypes.h>
#include <stdlib.h>

/* cuFFT has one batch axis, so strided lines take a call for each outer index. That pays only while
 * a call has this many elements. */
#define FEWEST_ELEMENTS_A_CALL (1 << 18)

typedef struct plan {
    fyi_fft_problem problem;
    int64_t calls;
    cufftHandle handle;
} plan;

static bool load(fyi_card *card, int toolkit, fyi_reason *reason) {
    return fyi_cufft_load(&card->cufft.api, fyi_config()->cufft_library, toolkit, reason);
}

static const char *name(fy_device *device) {
    fyi_card *card = device->state;
    const fyi_provider *found = fyi_cuda_find(device, &card->cufft.library, "cuFFT", load);
    return found ? found->name : NULL;
}

static cufftType type_of(const fyi_fft_problem *problem) {
    bool wide = problem->dtype == FY_C128;
    if (!problem->is_real)
        return wide ? CUFFT_Z2Z : CUFFT_C2C;
    if (problem->inverse)
        return wide ? CUFFT_Z2D : CUFFT_C2R;
    return wide ? CUFFT_D2Z : CUFFT_R2C;
}

/* With the context current. The workspace comes from Ferry's pool at each run. */
static cufftResult make_handle(const fyi_card *card, plan *p, size_t *workspace_bytes) {
    const fyi_cufft_api *api = &card->cufft.api;
    const fyi_fft_problem *problem = &p->problem;
    cufftResult result = api->cufftCreate(&p->handle);
    if (result != CUFFT_SUCCESS)
        return result;
    long long length = problem->length;
    long long stride = problem->inner;
    long long input = fyi_fft_side_length(problem, false);
    long long output = fyi_fft_side_length(problem, true);
    result = api->cufftSetAutoAllocation(p->handle, 0);
    if (result == CUFFT_SUCCESS)
        result =
            api->cufftMakePlanMany64(p->handle, 1, &length, &input, stride, stride > 1 ? 1 : input,
                                     &output, stride, stride > 1 ? 1 : output, type_of(problem),
                                     stride > 1 ? stride : problem->outer, workspace_bytes);
    if (result == CUFFT_SUCCESS)
        result = api->cufftSetStream(p->handle, card->stream);
    if (result != CUFFT_SUCCESS)
        api->cufftDestroy(p->handle);
    return result;
}

/* cuFFT hides the fault of an earlier kernel behind codes of its own. */
static fy_status explain(fy_device *device, const plan *p, cufftResult result) {
    const fyi_card *card = device->state;
    FYI_TRY(fyi_cuda_check(device, "fft", fyi_driver.cuStreamSynchronize(card->stream)));
    return fyi_fail(result == CUFFT_ALLOC_FAILED ? FY_ERR_MEMORY : FY_ERR_DRIVER,
                    "fft on %s: cuFFT gave error %d for %" PRId64 " lines of %" PRId64 " in %s",
                    device->name, result, p->problem.outer * p->problem.inner, p->problem.length,
                    fy_dtype_name(p->problem.dtype));
}

static fy_status prepare(fy_device *device, const fyi_fft_problem *problem,
                         fyi_fft_prepared *prepared) {
    int64_t calls = problem->inner > 1 ? problem->outer : 1;
    if (calls > 1 && problem->length * problem->inner < FEWEST_ELEMENTS_A_CALL)
        return FY_OK;
    /* An odd number of reals can be halved only by pairing lines, which would share their NaNs. */
    if (problem->is_real && problem->length % 2 == 1)
        return FY_OK;
    plan *p = fyi_allocate(sizeof *p);
    if (!p)
        return FY_ERR_MEMORY;
    *p = (plan){*problem, calls};
    size_t workspace_bytes = 0;
    fyi_visit visit = fyi_cuda_enter(device->state);
    fy_status status = fyi_cuda_check(device, "fft", visit.result);
    if (status == FY_OK) {
        cufftResult result = make_handle(device->state, p, &workspace_bytes);
        if (result == CUFFT_SUCCESS)
            *prepared = (fyi_fft_prepared){p, workspace_bytes};
        else if (result == CUFFT_ALLOC_FAILED)
            status = explain(device, p, result);
    }
    fyi_cuda_leave(visit);
    if (!prepared->handle)
        free(p);
    return status;
}

static cufftResult execute_once(const fyi_cufft_api *api, const plan *p, void *from, void *to) {
    int direction = p->problem.inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    switch (type_of(&p->problem)) {
    case CUFFT_R2C:
        return api->cufftExecR2C(p->handle, from, to);
    case CUFFT_C2R:
        return api->cufftExecC2R(p->handle, from, to);
    case CUFFT_D2Z:
        return api->cufftExecD2Z(p->handle, from, to);
    case CUFFT_Z2D:
        return api->cufftExecZ2D(p->handle, from, to);
    case CUFFT_Z2Z:
        return api->cufftExecZ2Z(p->handle, from, to, direction);
    default:
        return api->cufftExecC2C(p->handle, from, to, direction);
    }
}

static cufftResult execute(const fyi_cufft_api *api, const plan *p, fyi_address from,
                           fyi_address to, fyi_address workspace) {
    const fyi_fft_problem *problem = &p->problem;
    size_t bytes = (size_t)(problem->length * problem->inner) * fy_dtype_size(problem->dtype);
    cufftResult result = CUFFT_SUCCESS;
    if (workspace.memory)
        result = api->cufftSetWorkArea(p->handle, fyi_cuda_memory_at(workspace, 0));
    for (int64_t call = 0; call < p->calls && result == CUFFT_SUCCESS; call++) {
        void *input = fyi_cuda_memory_at(from, (size_t)call * bytes);
        void *output = fyi_cuda_memory_at(to, (size_t)call * bytes);
        result = execute_once(api, p, input, output);
    }
    return result;
}

static fy_status run(fy_device *device, void *handle, fyi_address from, fyi_address to,
                     fyi_address workspace) {
    const fyi_card *card = device->state;
    fyi_visit visit = fyi_cuda_enter(card);
    fy_status status = fyi_cuda_check(device, "fft", visit.result);
    if (status == FY_OK) {
        cufftResult result = execute(&card->cufft.api, handle, from, to, workspace);
        status = result == CUFFT_SUCCESS ? FY_OK : explain(device, handle, result);
    }
    fyi_cuda_leave(visit);
    return status;
}

static void release(fy_device *device, void *handle) {
    const fyi_card *card = device->state;
    plan *p = handle;
    fyi_visit visit = fyi_cuda_enter(card);
    if (visit.result == CUDA_SUCCESS) {
        fyi_driver.cuStreamSynchronize(card->stream);
        card->cufft.api.cufftDestroy(p->handle);
    }
    fyi_cuda_leave(visit);
    free(p);
}

const fyi_fft_library fyi_cufft_library = {name, prepare, run, release};
