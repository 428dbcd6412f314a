/* cuDNN's forward convolution, as plain loops. It takes every liberty that the caller grants, puts
 * the methods that Ferry must refuse first, and like the real one aborts without its parts. */
#include "../stand_in.h"

#include "dialect/host.h"

#include "common.h"

#include <cudnn.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define BAD CUDNN_STATUS_BAD_PARAM
#define OK CUDNN_STATUS_SUCCESS

/* The bits of FERRY_STAND_IN_CUDNN_WRONG. */
enum {
    USES_TF32 = 1,
    SUMS_NARROWLY = 2,
    ROUNDS_BEFORE_BIAS = 4,
    IGNORES_GROUPS = 8
};

struct cudnnContext {
    CUcontext context;
    CUstream stream;
    long queued;
};

/* A filter's descriptor has the same members. */
typedef struct cudnnTensorStruct {
    cudnnDataType_t type;
    int64_t lengths[4]; /* 0 until it is set */
} tensor;

typedef struct cudnnConvolutionStruct {
    int padding[2];
    int stride[2];
    int dilation[2];
    int groups;
    cudnnDataType_t compute;
    cudnnMathType_t math;
} window;

typedef struct convolution {
    cudnnHandle_t handle;
    tensor x;
    tensor weights;
    tensor out;
    window window;
    const void *data[2];
    void *result;
    void *workspace;
    size_t workspace_bytes;
    double alpha;
    double beta;
    long faults;
} convolution;

static void need(const char *file) {
    if (!dlopen(file, RTLD_LAZY | RTLD_NOLOAD)) {
        rule_broken(0, "cuDNN was called without %s", file);
        abort();
    }
}

size_t cudnnGetCudartVersion(void) {
    need("libcudnn_graph.so.9");
    return (size_t)setting("FERRY_STAND_IN_CUDNN_TOOLKIT", 13000);
}

const char *cudnnGetErrorString(cudnnStatus_t status) {
    return status == CUDNN_STATUS_EXECUTION_FAILED ? "CUDNN_STATUS_EXECUTION_FAILED"
                                                   : "CUDNN_STATUS_OTHER";
}

cudnnStatus_t cudnnOpsVersionCheck(void) {
    need("libcudnn_ops.so.9");
    return OK;
}

cudnnStatus_t cudnnCnnVersionCheck(void) {
    need("libcudnn_cnn.so.9");
    return setting("FERRY_STAND_IN_CUDNN_MIXED", 0) ? CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH : OK;
}

/* ---- Handles and descriptors ---- */

static void *new_object(size_t bytes) {
    LOCKED;
    stand_in_count.cudnn_objects++;
    return allocate_or_abort(bytes);
}

static cudnnStatus_t free_object(void *object) {
    LOCKED;
    REQUIRE(object, BAD, "cuDNN was given NULL to destroy");
    stand_in_count.cudnn_objects--;
    free(object);
    return OK;
}

#define REQUIRE_HANDLE                                           \
    REQUIRE(handle && handle->context == current_context(), BAD, \
            "%s with no handle, or outside its context", __func__)

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle) {
    need("libcudnn_engines_precompiled.so.9");
    need("libcudnn_engines_runtime_compiled.so.9");
    need("libcudnn_heuristic.so.9");
    need("libcublasLt.so.13");
    if (setting("FERRY_STAND_IN_CUDNN_START_ERROR", 0))
        return (cudnnStatus_t)setting("FERRY_STAND_IN_CUDNN_START_ERROR", 0);
    if (check_context(__func__) != CUDA_SUCCESS)
        return CUDNN_STATUS_NOT_INITIALIZED;
    *handle = new_object(sizeof **handle);
    (*handle)->context = current_context();
    return OK;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
    REQUIRE_HANDLE;
    REQUIRE(handle->queued == 0 || handle->context->fault, BAD,
            "cudnnDestroy while the handle's work is queued");
    return free_object(handle);
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
    REQUIRE_HANDLE;
    handle->stream = stream;
    return OK;
}

cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t *descriptor) {
    *descriptor = new_object(sizeof(tensor));
    return OK;
}

cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t *descriptor) {
    *descriptor = new_object(sizeof(tensor));
    return OK;
}

cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t *descriptor) {
    *descriptor = new_object(sizeof(window));
    (*descriptor)->groups = 1;
    return OK;
}

cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t descriptor) {
    return free_object(descriptor);
}

cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t descriptor) {
    return free_object(descriptor);
}

cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t descriptor) {
    return free_object(descriptor);
}

static bool is_half(cudnnDataType_t type) {
    return type == CUDNN_DATA_HALF || type == CUDNN_DATA_BFLOAT16;
}

static int64_t size_of(const tensor *t) {
    return t->lengths[0] * t->lengths[1] * t->lengths[2] * t->lengths[3];
}

static size_t bytes_of(const tensor *t) {
    return (size_t)size_of(t) * (is_half(t->type) ? 2 : t->type == CUDNN_DATA_FLOAT ? 4 : 8);
}

cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t descriptor,
                                         cudnnTensorFormat_t format, cudnnDataType_t type, int n,
                                         int c, int h, int w) {
    REQUIRE(n > 0 && c > 0 && h > 0 && w > 0 && (double)n * c * h * w <= INT32_MAX, BAD,
            "a tensor of (%d, %d, %d, %d)", n, c, h, w);
    REQUIRE(format == CUDNN_TENSOR_NCHW && (is_half(type) || type <= CUDNN_DATA_DOUBLE), BAD,
            "the stand-in lacks this kind of tensor");
    *descriptor = (tensor){type, {n, c, h, w}};
    return OK;
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t descriptor, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w) {
    return cudnnSetTensor4dDescriptor((tensor *)descriptor, format, type, k, c, h, w);
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t w, int top, int left,
                                              int down, int across, int row_dilation,
                                              int column_dilation, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t compute) {
    REQUIRE(top >= 0 && left >= 0 && down > 0 && across > 0 && row_dilation > 0 &&
                column_dilation > 0 && mode == CUDNN_CROSS_CORRELATION,
            BAD, "a negative padding, a step of 0, or flipped filters");
    *w = (window){{top, left}, {down, across}, {row_dilation, column_dilation},
                  w->groups,   compute,        w->math};
    return OK;
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t w, int groups) {
    REQUIRE(groups > 0, BAD, "%d groups", groups);
    w->groups = groups;
    return OK;
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t w, cudnnMathType_t math) {
    w->math = math;
    return OK;
}

/* ---- Methods ---- */

#define PROBLEM                                                                      \
    cudnnHandle_t handle, cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t filter, \
        cudnnConvolutionDescriptor_t w, cudnnTensorDescriptor_t out

static cudnnStatus_t check_problem(PROBLEM) {
    const tensor *weights = (const tensor *)filter;
    REQUIRE_HANDLE;
    REQUIRE(size_of(x) && size_of(weights) && size_of(out) && w->stride[0], BAD,
            "a descriptor that was never set");
    REQUIRE(x->type == weights->type && x->type == out->type &&
                w->compute == (is_half(x->type) ? CUDNN_DATA_FLOAT : x->type),
            BAD, "mixed types, or sums in another type than Ferry promises");
    bool agree = x->lengths[0] == out->lengths[0] && out->lengths[1] == weights->lengths[0] &&
                 x->lengths[1] == weights->lengths[1] * w->groups &&
                 out->lengths[1] % w->groups == 0;
    for (int i = 0; i < 2; i++) {
        int64_t room = x->lengths[2 + i] + 2 * (int64_t)w->padding[i] -
                       (weights->lengths[2 + i] - 1) * w->dilation[i] - 1;
        agree = agree && room >= 0 && out->lengths[2 + i] == 1 + room / w->stride[i];
    }
    REQUIRE(agree, BAD, "the shapes of a convolution do not agree");
    bool lacks_type = x->type == CUDNN_DATA_BFLOAT16 && handle->context->architecture < 80;
    return lacks_type ? CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH : OK;
}

/* The sizes in the offers are left for the caller to ask, and f32's propose TF32. */
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(PROBLEM, int capacity, int *count,
                                                     cudnnConvolutionFwdAlgoPerf_t *offers) {
    cudnnStatus_t status = check_problem(handle, x, filter, w, out);
    if (status == BAD)
        return status;
    const cudnnConvolutionFwdAlgoPerf_t all[] = {
        {CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD, status, -1, 0, CUDNN_DETERMINISTIC},
        {CUDNN_CONVOLUTION_FWD_ALGO_FFT, status, -1, 0, CUDNN_DETERMINISTIC},
        {CUDNN_CONVOLUTION_FWD_ALGO_GEMM, status, -1, 0, CUDNN_NON_DETERMINISTIC},
        {CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM, status, -1, 0, CUDNN_DETERMINISTIC,
         CUDNN_TENSOR_OP_MATH},
        {CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, status, -1, 0, CUDNN_DETERMINISTIC},
        {CUDNN_CONVOLUTION_FWD_ALGO_DIRECT, CUDNN_STATUS_NOT_SUPPORTED}};
    for (*count = 0; *count < capacity && *count < (int)(sizeof all / sizeof *all); ++*count)
        offers[*count] = all[*count];
    __atomic_fetch_add(&stand_in_count.conv_plans, 1, __ATOMIC_RELAXED);
    return OK;
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(PROBLEM, cudnnConvolutionFwdAlgo_t method,
                                                      size_t *bytes) {
    *bytes = method == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM
                 ? 0
                 : bytes_of(x) + ((size_t)setting("FERRY_STAND_IN_CUDNN_MEBIBYTES", 0) << 20);
    return check_problem(handle, x, filter, w, out);
}

/* ---- Running ---- */

static double load(cudnnDataType_t type, const void *data, int64_t i) {
    if (is_half(type)) {
        uint16_t bits = ((const uint16_t *)data)[i];
        return type == CUDNN_DATA_HALF ? fy_widen_f16(bits) : fy_widen_bf16(bits);
    }
    return type == CUDNN_DATA_FLOAT ? ((const float *)data)[i] : ((const double *)data)[i];
}

static void store(cudnnDataType_t type, void *data, int64_t i, double value) {
    if (is_half(type))
        ((uint16_t *)data)[i] =
            type == CUDNN_DATA_HALF ? fy_narrow_f16((float)value) : fy_narrow_bf16((float)value);
    else if (type == CUDNN_DATA_FLOAT)
        ((float *)data)[i] = (float)value;
    else
        ((double *)data)[i] = value;
}

static double rounded(cudnnDataType_t type, double value) {
    union {
        uint16_t half;
        float narrow;
        double wide;
    } element;
    store(type, &element, 0, value);
    return load(type, &element, 0);
}

static double *widened(const convolution *c, const tensor *t, const void *data) {
    bool uses_tf32 =
        t->type == CUDNN_DATA_FLOAT && (c->window.math != CUDNN_FMA_MATH || c->faults & USES_TF32);
    double *values = allocate_or_abort((size_t)size_of(t) * sizeof *values);
    for (int64_t i = 0; i < size_of(t); i++) {
        values[i] = load(t->type, data, i);
        if (uses_tf32) {
            uint32_t bits = ((const uint32_t *)data)[i] & ~(uint32_t)0x1fff;
            float cut;
            values[i] = *(float *)memcpy(&cut, &bits, sizeof cut);
        }
    }
    return values;
}

static double weigh(const convolution *c, const double *image, const double *filter, int64_t top,
                    int64_t left) {
    const int64_t *lengths = c->x.lengths;
    const int64_t *taps = c->weights.lengths;
    double sum = 0;
    for (int64_t channel = 0; channel < taps[1]; channel++) {
        for (int64_t i = 0; i < taps[2]; i++)
            for (int64_t j = 0; j < taps[3]; j++) {
                int64_t row = top + i * c->window.dilation[0];
                int64_t column = left + j * c->window.dilation[1];
                bool is_inside = row >= 0 && row < lengths[2] && column >= 0 && column < lengths[3];
                sum += *filter++ *
                       (is_inside ? image[(channel * lengths[2] + row) * lengths[3] + column] : 0);
            }
        if (c->faults & SUMS_NARROWLY)
            sum = rounded(c->x.type, sum);
    }
    return c->faults & ROUNDS_BEFORE_BIAS ? rounded(c->x.type, sum) : sum;
}

static CUresult run_convolution(void *work) {
    const convolution *c = work;
    const window *w = &c->window;
    const int64_t *lengths = c->out.lengths;
    double *x = widened(c, &c->x, c->data[0]);
    double *weights = widened(c, &c->weights, c->data[1]);
    int64_t group_size = size_of(&c->x) / lengths[0] / w->groups;
    if (c->workspace_bytes > 0)
        memset(c->workspace, 0xff, c->workspace_bytes);
    for (int64_t i = 0; i < size_of(&c->out); i++) {
        int64_t plane = i / (lengths[2] * lengths[3]);
        int64_t filter = plane % lengths[1];
        int64_t group = c->faults & IGNORES_GROUPS ? 0 : filter / (lengths[1] / w->groups);
        double sum = weigh(c, x + (plane / lengths[1] * w->groups + group) * group_size,
                           weights + filter * (size_of(&c->weights) / lengths[1]),
                           i / lengths[3] % lengths[2] * w->stride[0] - w->padding[0],
                           i % lengths[3] * w->stride[1] - w->padding[1]);
        double old = c->beta == 0 ? 0 : c->beta * load(c->out.type, c->result, i);
        store(c->out.type, c->result, i, c->alpha * sum + old);
    }
    free(x);
    free(weights);
    c->handle->queued--;
    return CUDA_SUCCESS;
}

static bool is_memory(const void *data, size_t bytes) {
    return bytes == 0 || ((uintptr_t)data % 16 == 0 &&
                          is_device_range(current_context(), (uintptr_t)data, bytes));
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void *alpha,
                                      cudnnTensorDescriptor_t x, const void *images,
                                      cudnnFilterDescriptor_t filter, const void *weights,
                                      cudnnConvolutionDescriptor_t w,
                                      cudnnConvolutionFwdAlgo_t method, void *workspace,
                                      size_t workspace_bytes, const void *beta,
                                      cudnnTensorDescriptor_t out, void *result) {
    size_t needed;
    cudnnStatus_t status =
        cudnnGetConvolutionForwardWorkspaceSize(handle, x, filter, w, out, method, &needed);
    if (status != OK)
        return status;
    LOCKED;
    if (handle->context->fault || check_stream(__func__, handle->stream))
        return CUDNN_STATUS_EXECUTION_FAILED;
    REQUIRE(method <= CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM, BAD,
            "method %d does not repeat, or transforms its operands", method);
    REQUIRE(workspace_bytes >= needed && is_memory(workspace, workspace_bytes) &&
                is_memory(images, bytes_of(x)) && is_memory(weights, bytes_of((tensor *)filter)) &&
                is_memory(result, bytes_of(out)) && result != images,
            BAD, "the memory of a convolution is too small, misaligned or shared");
    convolution c = {handle,
                     *x,
                     *(tensor *)filter,
                     *out,
                     *w,
                     {images, weights},
                     result,
                     workspace,
                     needed,
                     load(w->compute, alpha, 0),
                     load(w->compute, beta, 0),
                     setting("FERRY_STAND_IN_CUDNN_WRONG", 0)};
    handle->queued++;
    enqueue(handle->stream, run_convolution, memcpy(allocate_or_abort(sizeof c), &c, sizeof c));
    stand_in_count.convolutions++;
    /* A failure comes after the result has been written. */
    return (cudnnStatus_t)setting("FERRY_STAND_IN_CUDNN_ERROR", 0);
}
