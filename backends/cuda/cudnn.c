/* Convolutions through cuDNN. */
#include "cuda/card.h"

#include "device/conv_library.h"
#include "platform/config.h"

#include <stdlib.h>

/* A status is a category, which is a multiple of this, plus a detail. */
#define STATUS_CATEGORY 1000

#define CUDNN_TRY(call)                             \
    do {                                            \
        cudnnStatus_t status_of_call = (call);      \
        if (status_of_call != CUDNN_STATUS_SUCCESS) \
            return status_of_call;                  \
    } while (0)

/* Descriptors lie on the host, belong to no handle, and are read only during a call. */
typedef struct plan {
    fyi_conv_request request;
    cudnnTensorDescriptor_t x;
    cudnnTensorDescriptor_t out;
    cudnnFilterDescriptor_t weights;
    cudnnConvolutionDescriptor_t window;
    cudnnConvolutionFwdAlgo_t method;
    size_t workspace_bytes;
} plan;

static bool load(fyi_card *card, int toolkit, fyi_reason *reason) {
    return fyi_cudnn_load(&card->cudnn.api, fyi_config()->cudnn_library, toolkit, reason);
}

static fyi_provider *find(fy_device *device) {
    fyi_card *card = device->state;
    return fyi_cuda_find(device, &card->cudnn.library, "cuDNN", load);
}

static bool is_refusal(cudnnStatus_t status) {
    return status - status % STATUS_CATEGORY == CUDNN_STATUS_NOT_SUPPORTED;
}

static cudnnDataType_t type_of(fy_dtype dtype) {
    if (fyi_is_half(dtype))
        return dtype == FY_F16 ? CUDNN_DATA_HALF : CUDNN_DATA_BFLOAT16;
    return dtype == FY_F32 ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE;
}

static cudnnStatus_t describe(const fyi_cudnn_api *api, plan *p) {
    const fyi_conv_request *r = &p->request;
    cudnnDataType_t type = type_of(r->dtype);
    CUDNN_TRY(api->cudnnCreateTensorDescriptor(&p->x));
    CUDNN_TRY(api->cudnnCreateTensorDescriptor(&p->out));
    CUDNN_TRY(api->cudnnCreateFilterDescriptor(&p->weights));
    CUDNN_TRY(api->cudnnCreateConvolutionDescriptor(&p->window));
    CUDNN_TRY(api->cudnnSetTensor4dDescriptor(p->x, CUDNN_TENSOR_NCHW, type, r->batch, r->channels,
                                              r->rows.input, r->columns.input));
    CUDNN_TRY(api->cudnnSetTensor4dDescriptor(p->out, CUDNN_TENSOR_NCHW, type, r->batch, r->filters,
                                              r->rows.output, r->columns.output));
    CUDNN_TRY(api->cudnnSetFilter4dDescriptor(p->weights, type, CUDNN_TENSOR_NCHW, r->filters,
                                              r->channels / r->groups, r->rows.taps,
                                              r->columns.taps));
    CUDNN_TRY(api->cudnnSetConvolution2dDescriptor(
        p->window, r->rows.padding, r->columns.padding, r->rows.stride, r->columns.stride,
        r->rows.dilation, r->columns.dilation, CUDNN_CROSS_CORRELATION,
        type_of(fyi_compute_type(r->dtype))));
    return api->cudnnSetConvolutionGroupCount(p->window, r->groups);
}

/* The methods after the matrix products transform their operands, which costs digits and spreads an
 * infinity beyond the windows that hold it. */
static bool is_acceptable(const cudnnConvolutionFwdAlgoPerf_t *offer) {
    return offer->status == CUDNN_STATUS_SUCCESS && offer->determinism == CUDNN_DETERMINISTIC &&
           offer->algo <= CUDNN_CONVOLUTION_FWD_ALGO_GEMM;
}

/* Takes the first that suits in the order of cuDNN's heuristics, which time nothing. Any math but
 * FMA would let f32 become TF32, whatever an offer proposes. */
static cudnnStatus_t choose_method(const fyi_cudnn *cudnn, plan *p) {
    const fyi_cudnn_api *api = &cudnn->api;
    bool is_half = fyi_is_half(p->request.dtype);
    cudnnMathType_t math = is_half ? CUDNN_TENSOR_OP_MATH : CUDNN_FMA_MATH;
    cudnnConvolutionFwdAlgoPerf_t offers[2 * CUDNN_CONVOLUTION_FWD_ALGO_COUNT];
    int count = 0;
    CUDNN_TRY(api->cudnnSetConvolutionMathType(p->window, math));
    CUDNN_TRY(api->cudnnGetConvolutionForwardAlgorithm_v7(
        cudnn->handle, p->x, p->weights, p->window, p->out, FYI_COUNT(offers), &count, offers));
    for (int i = 0; i < count; i++) {
        if (!is_acceptable(&offers[i]))
            continue;
        p->method = offers[i].algo;
        CUDNN_TRY(api->cudnnSetConvolutionMathType(p->window, is_half ? offers[i].mathType : math));
        cudnnStatus_t status = api->cudnnGetConvolutionForwardWorkspaceSize(
            cudnn->handle, p->x, p->weights, p->window, p->out, p->method, &p->workspace_bytes);
        if (status == CUDNN_STATUS_SUCCESS ? p->workspace_bytes <= p->request.most_workspace_bytes
                                           : !is_refusal(status))
            return status;
    }
    return CUDNN_STATUS_NOT_SUPPORTED;
}

static cudnnStatus_t make_plan(const fyi_cudnn *cudnn, plan *p, const fyi_conv_operands *operands) {
    (void)operands;
    CUDNN_TRY(describe(&cudnn->api, p));
    return choose_method(cudnn, p);
}

static cudnnStatus_t convolve(const fyi_cudnn *cudnn, plan *p, const fyi_conv_operands *operands) {
    const float narrow[] = {1, operands->accumulates};
    const double wide[] = {1, operands->accumulates};
    bool is_wide = p->request.dtype == FY_F64;
    const void *alpha = is_wide ? (const void *)&wide[0] : &narrow[0];
    const void *beta = is_wide ? (const void *)&wide[1] : &narrow[1];
    return cudnn->api.cudnnConvolutionForward(
        cudnn->handle, alpha, p->x, fyi_cuda_memory_at(operands->x, 0), p->weights,
        fyi_cuda_memory_at(operands->weights, 0), p->window, p->method,
        fyi_cuda_memory_at(operands->workspace, 0), p->workspace_bytes, beta, p->out,
        fyi_cuda_memory_at(operands->out, 0));
}

static cudnnStatus_t create_handle(fyi_card *card) {
    const fyi_cudnn_api *api = &card->cudnn.api;
    cudnnHandle_t handle;
    CUDNN_TRY(api->cudnnCreate(&handle));
    cudnnStatus_t status = api->cudnnSetStream(handle, card->stream);
    if (status == CUDNN_STATUS_SUCCESS)
        card->cudnn.handle = handle;
    else
        api->cudnnDestroy(handle);
    return status;
}

/* cuDNN hides the fault of an earlier kernel behind codes of its own. Sums that may have been added
 * to the result in part cannot be tried again. */
static fy_status explain(fy_device *device, const fyi_conv_operands *operands,
                         cudnnStatus_t status) {
    const fyi_card *card = device->state;
    const char *operation = operands->operation;
    bool may_repeat = !operands->accumulates || !card->cudnn.handle;
    bool lacks_memory = status == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED ||
                        status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
    if (fyi_cuda_check(device, operation, fyi_driver.cuStreamSynchronize(card->stream)) != FY_OK)
        return FY_ERR_DRIVER;
    fy_status failure = lacks_memory && may_repeat ? FY_ERR_MEMORY : FY_ERR_DRIVER;
    return fyi_fail(is_refusal(status) ? FY_ERR_UNAVAILABLE : failure, "%s on %s: cuDNN gave %s",
                    operation, device->name, card->cudnn.api.cudnnGetErrorString(status));
}

static fy_status with_handle(fy_device *device, plan *p, const fyi_conv_operands *operands,
                             cudnnStatus_t (*work)(const fyi_cudnn *, plan *,
                                                   const fyi_conv_operands *)) {
    fyi_card *card = device->state;
    fyi_lock(&card->cudnn.library.mutex);
    fyi_visit visit = fyi_cuda_enter(card);
    fy_status result = fyi_cuda_check(device, operands->operation, visit.result);
    if (result == FY_OK) {
        cudnnStatus_t status = card->cudnn.handle ? CUDNN_STATUS_SUCCESS : create_handle(card);
        if (status == CUDNN_STATUS_SUCCESS)
            status = work(&card->cudnn, p, operands);
        result = status == CUDNN_STATUS_SUCCESS ? FY_OK : explain(device, operands, status);
    }
    fyi_cuda_leave(visit);
    fyi_unlock(&card->cudnn.library.mutex);
    return result;
}

static void release(fy_device *device, void *handle) {
    const fyi_card *card = device->state;
    const fyi_cudnn_api *api = &card->cudnn.api;
    plan *p = handle;
    if (p->x)
        api->cudnnDestroyTensorDescriptor(p->x);
    if (p->out)
        api->cudnnDestroyTensorDescriptor(p->out);
    if (p->weights)
        api->cudnnDestroyFilterDescriptor(p->weights);
    if (p->window)
        api->cudnnDestroyConvolutionDescriptor(p->window);
    free(p);
}

static fy_status prepare(fy_device *device, const char *operation, const fyi_conv_request *request,
                         void **handle, size_t *workspace_bytes) {
    plan *p = fyi_allocate(sizeof *p);
    if (!p)
        return FY_ERR_MEMORY;
    *p = (plan){*request};
    fy_status status = with_handle(device, p, &(fyi_conv_operands){operation}, make_plan);
    if (status != FY_OK) {
        release(device, p);
        return status;
    }
    *handle = p;
    *workspace_bytes = p->workspace_bytes;
    return FY_OK;
}

static fy_status run(fy_device *device, void *handle, const fyi_conv_operands *operands) {
    return with_handle(device, handle, operands, convolve);
}

const fyi_conv_library fyi_cudnn_library = {find, prepare, run, release};

void fyi_cuda_release_cudnn(fyi_card *card) {
    fyi_cudnn *cudnn = &card->cudnn;
    fyi_lock(&cudnn->library.mutex);
    if (cudnn->handle) {
        fyi_driver.cuStreamSynchronize(card->stream);
        cudnn->api.cudnnDestroy(cudnn->handle);
        cudnn->handle = NULL;
    }
    fyi_unlock(&cudnn->library.mutex);
}
