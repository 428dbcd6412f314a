/* The part of cuDNN 9 that Ferry uses, in the form of api_tables.h. */
#ifndef FYI_CUDNN_TABLES_H
#define FYI_CUDNN_TABLES_H

/* clang-format off */

#define FYI_CUDNN_TYPES(X)                                           \
    X(cudnnStatus_t, int)                                            \
    X(cudnnDataType_t, int)                                          \
    X(cudnnTensorFormat_t, int)                                      \
    X(cudnnMathType_t, int)                                          \
    X(cudnnDeterminism_t, int)                                       \
    X(cudnnConvolutionMode_t, int)                                   \
    X(cudnnConvolutionFwdAlgo_t, int)                                \
    X(cudnnHandle_t, struct cudnnContext *)                          \
    X(cudnnTensorDescriptor_t, struct cudnnTensorStruct *)           \
    X(cudnnFilterDescriptor_t, struct cudnnFilterStruct *)           \
    X(cudnnConvolutionDescriptor_t, struct cudnnConvolutionStruct *) \
    X(cudnnConvolutionFwdAlgoPerf_t, struct {                        \
        cudnnConvolutionFwdAlgo_t algo;                              \
        cudnnStatus_t status;                                        \
        float time;                                                  \
        size_t memory;                                               \
        cudnnDeterminism_t determinism;                              \
        cudnnMathType_t mathType;                                    \
        int reserved[3];                                             \
    })

/* X(type, member), for the members that Ferry reads */
#define FYI_CUDNN_MEMBERS(X)                      \
    X(cudnnConvolutionFwdAlgoPerf_t, algo)        \
    X(cudnnConvolutionFwdAlgoPerf_t, status)      \
    X(cudnnConvolutionFwdAlgoPerf_t, determinism) \
    X(cudnnConvolutionFwdAlgoPerf_t, mathType)

#define FYI_CUDNN_CONSTANTS(X)                                    \
    X(CUDNN_STATUS_SUCCESS, 0)                                    \
    X(CUDNN_STATUS_NOT_SUPPORTED, 3000)                           \
    X(CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED, 4003)   \
    X(CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, 4004) \
    X(CUDNN_DATA_FLOAT, 0)                                        \
    X(CUDNN_DATA_DOUBLE, 1)                                       \
    X(CUDNN_DATA_HALF, 2)                                         \
    X(CUDNN_DATA_BFLOAT16, 9)                                     \
    X(CUDNN_TENSOR_NCHW, 0)                                       \
    X(CUDNN_TENSOR_OP_MATH, 1)                                    \
    X(CUDNN_FMA_MATH, 3)                                          \
    X(CUDNN_DETERMINISTIC, 1)                                     \
    X(CUDNN_CROSS_CORRELATION, 1)                                 \
    X(CUDNN_CONVOLUTION_FWD_ALGO_GEMM, 2)                         \
    X(CUDNN_CONVOLUTION_FWD_ALGO_COUNT, 8)

#define FYI_CUDNN_FUNCTIONS(X)                                                                    \
    X(size_t, cudnnGetCudartVersion, , (void))                                                    \
    X(const char *, cudnnGetErrorString, , (cudnnStatus_t))                                       \
    X(cudnnStatus_t, cudnnOpsVersionCheck, , (void))                                              \
    X(cudnnStatus_t, cudnnCnnVersionCheck, , (void))                                              \
    X(cudnnStatus_t, cudnnCreate, , (cudnnHandle_t *))                                            \
    X(cudnnStatus_t, cudnnDestroy, , (cudnnHandle_t))                                             \
    X(cudnnStatus_t, cudnnSetStream, , (cudnnHandle_t, CUstream))                                 \
    X(cudnnStatus_t, cudnnCreateTensorDescriptor, , (cudnnTensorDescriptor_t *))                  \
    X(cudnnStatus_t, cudnnDestroyTensorDescriptor, , (cudnnTensorDescriptor_t))                   \
    X(cudnnStatus_t, cudnnSetTensor4dDescriptor, ,                                                \
      (cudnnTensorDescriptor_t, cudnnTensorFormat_t, cudnnDataType_t, int, int, int, int))        \
    X(cudnnStatus_t, cudnnCreateFilterDescriptor, , (cudnnFilterDescriptor_t *))                  \
    X(cudnnStatus_t, cudnnDestroyFilterDescriptor, , (cudnnFilterDescriptor_t))                   \
    X(cudnnStatus_t, cudnnSetFilter4dDescriptor, ,                                                \
      (cudnnFilterDescriptor_t, cudnnDataType_t, cudnnTensorFormat_t, int, int, int, int))        \
    X(cudnnStatus_t, cudnnCreateConvolutionDescriptor, , (cudnnConvolutionDescriptor_t *))        \
    X(cudnnStatus_t, cudnnDestroyConvolutionDescriptor, , (cudnnConvolutionDescriptor_t))         \
    X(cudnnStatus_t, cudnnSetConvolution2dDescriptor, ,                                           \
      (cudnnConvolutionDescriptor_t, int, int, int, int, int, int, cudnnConvolutionMode_t,        \
       cudnnDataType_t))                                                                          \
    X(cudnnStatus_t, cudnnSetConvolutionGroupCount, , (cudnnConvolutionDescriptor_t, int))        \
    X(cudnnStatus_t, cudnnSetConvolutionMathType, ,                                               \
      (cudnnConvolutionDescriptor_t, cudnnMathType_t))                                            \
    X(cudnnStatus_t, cudnnGetConvolutionForwardAlgorithm_v7, ,                                    \
      (cudnnHandle_t, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t,                           \
       cudnnConvolutionDescriptor_t, cudnnTensorDescriptor_t, int, int *,                         \
       cudnnConvolutionFwdAlgoPerf_t *))                                                          \
    X(cudnnStatus_t, cudnnGetConvolutionForwardWorkspaceSize, ,                                   \
      (cudnnHandle_t, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t,                           \
       cudnnConvolutionDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionFwdAlgo_t,          \
       size_t *))                                                                                 \
    X(cudnnStatus_t, cudnnConvolutionForward, ,                                                   \
      (cudnnHandle_t, const void *, cudnnTensorDescriptor_t, const void *,                        \
       cudnnFilterDescriptor_t, const void *, cudnnConvolutionDescriptor_t,                       \
       cudnnConvolutionFwdAlgo_t, void *, size_t, const void *, cudnnTensorDescriptor_t, void *))

/* clang-format on */

#endif
