/* The part of NVIDIA's interfaces that Ferry uses, as tables. api.h expands them into declarations
 * and the loader; tests/cuda holds every row against the toolkit's headers. */
#ifndef FYI_CUDA_API_TABLES_H
#define FYI_CUDA_API_TABLES_H

/* clang-format off */

/* X(name, the type that stands for it) */
#define FYI_CUDA_TYPES(X)                       \
    X(CUresult, int)                            \
    X(CUdevice, int)                            \
    X(CUdevice_attribute, int)                  \
    X(CUfunction_attribute, int)                \
    X(CUpointer_attribute, int)                 \
    X(CUdeviceptr, unsigned long long)          \
    X(CUuuid, struct { char bytes[16]; })       \
    X(CUcontext, struct CUctx_st *)             \
    X(CUmodule, struct CUmod_st *)              \
    X(CUfunction, struct CUfunc_st *)           \
    X(CUstream, struct CUstream_st *)           \
    X(CUevent, struct CUevent_st *)             \
    X(CUgraph, struct CUgraph_st *)             \
    X(CUgraphNode, struct CUgraphNode_st *)     \
    X(CUgraphExec, struct CUgraphExec_st *)     \
    X(CUDA_KERNEL_NODE_PARAMS_v1, struct {      \
        CUfunction function;                    \
        unsigned grid[3];                       \
        unsigned block[3];                      \
        unsigned shared_bytes;                  \
        void **parameters;                      \
        void **extra;                           \
    })                                          \
    X(nvrtcResult, int)                         \
    X(nvrtcProgram, struct nvrtc_program *)     \
    X(cudaDataType, int)                        \
    X(cublasStatus_t, int)                      \
    X(cublasOperation_t, int)                   \
    X(cublasMath_t, int)                        \
    X(cublasComputeType_t, int)                 \
    X(cublasGemmAlgo_t, int)                    \
    X(cublasHandle_t, struct cublasContext *)   \
    X(cufftResult, int)                         \
    X(cufftType, int)                           \
    X(cufftHandle, int)                         \
    X(cufftComplex, struct { _Alignas(8) float parts[2]; }) \
    X(cufftDoubleComplex, struct { _Alignas(16) double parts[2]; })

/* X(name, value) */
#define FYI_CUDA_CONSTANTS(X)                                \
    X(CUDA_SUCCESS, 0)                                       \
    X(CUDA_ERROR_INVALID_VALUE, 1)                           \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                           \
    X(CUDA_ERROR_NO_DEVICE, 100)                             \
    X(CUDA_ERROR_ECC_UNCORRECTABLE, 214)                     \
    X(CUDA_ERROR_NOT_READY, 600)                             \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                       \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                        \
    X(CUDA_ERROR_ASSERT, 710)                                \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                  \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)                         \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)          \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8)    \
    X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10) \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)          \
    X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                    \
    X(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 33)                    \
    X(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34)                 \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38) \
    X(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50)                 \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)      \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)      \
    X(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)     \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)            \
    X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                \
    X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)             \
    X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                   \
    X(CU_STREAM_DEFAULT, 0)                                  \
    X(CU_STREAM_NON_BLOCKING, 1)                             \
    X(CU_MEM_ATTACH_GLOBAL, 1)                               \
    X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                          \
    X(CU_EVENT_DEFAULT, 0)                                   \
    X(CU_EVENT_DISABLE_TIMING, 2)                            \
    X(NVRTC_SUCCESS, 0)                                      \
    X(NVRTC_ERROR_OUT_OF_MEMORY, 1)                          \
    X(CUDA_R_32F, 0)                                         \
    X(CUDA_R_64F, 1)                                         \
    X(CUDA_R_16F, 2)                                         \
    X(CUDA_C_32F, 4)                                         \
    X(CUDA_C_64F, 5)                                         \
    X(CUDA_R_16BF, 14)                                       \
    X(CUBLAS_STATUS_SUCCESS, 0)                              \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3)                         \
    X(CUBLAS_STATUS_ARCH_MISMATCH, 8)                        \
    X(CUBLAS_STATUS_NOT_SUPPORTED, 15)                       \
    X(CUBLAS_OP_N, 0)                                        \
    X(CUBLAS_OP_T, 1)                                        \
    X(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, 16)  \
    X(CUBLAS_COMPUTE_32F, 68)                                \
    X(CUBLAS_COMPUTE_64F, 70)                                \
    X(CUBLAS_COMPUTE_32F_FAST_TF32, 77)                      \
    X(CUBLAS_GEMM_DEFAULT, -1)                               \
    X(CUFFT_SUCCESS, 0)                                      \
    X(CUFFT_ALLOC_FAILED, 2)                                 \
    X(CUFFT_C2C, 0x29)                                       \
    X(CUFFT_Z2Z, 0x69)                                       \
    X(CUFFT_R2C, 0x2a)                                       \
    X(CUFFT_C2R, 0x2c)                                       \
    X(CUFFT_D2Z, 0x6a)                                       \
    X(CUFFT_Z2D, 0x6c)                                       \
    X(CUFFT_FORWARD, -1)                                     \
    X(CUFFT_INVERSE, 1)

/* X(result, name, the suffix of its symbol, parameters). A suffix names one version of a function's
 * ABI, so it is never guessed at run time. All of these are in driver 11.4; cuEventElapsedTime
 * stays bare because its _v2 came with 12.8, and those for kernel nodes because theirs did with 12.
 */
#define FYI_DRIVER_FUNCTIONS(X)                                                                   \
    X(CUresult, cuInit, , (unsigned))                                                             \
    X(CUresult, cuDriverGetVersion, , (int *))                                                    \
    X(CUresult, cuGetErrorName, , (CUresult, const char **))                                      \
    X(CUresult, cuGetErrorString, , (CUresult, const char **))                                    \
    X(CUresult, cuDeviceGetCount, , (int *))                                                      \
    X(CUresult, cuDeviceGet, , (CUdevice *, int))                                                 \
    X(CUresult, cuDeviceGetName, , (char *, int, CUdevice))                                       \
    X(CUresult, cuDeviceGetUuid, _v2, (CUuuid *, CUdevice))                                       \
    X(CUresult, cuDeviceGetAttribute, , (int *, CUdevice_attribute, CUdevice))                    \
    X(CUresult, cuDeviceTotalMem, _v2, (size_t *, CUdevice))                                      \
    X(CUresult, cuDeviceCanAccessPeer, , (int *, CUdevice, CUdevice))                             \
    X(CUresult, cuDevicePrimaryCtxRetain, , (CUcontext *, CUdevice))                              \
    X(CUresult, cuDevicePrimaryCtxRelease, _v2, (CUdevice))                                       \
    X(CUresult, cuCtxGetCurrent, , (CUcontext *))                                                 \
    X(CUresult, cuCtxPushCurrent, _v2, (CUcontext))                                               \
    X(CUresult, cuCtxPopCurrent, _v2, (CUcontext *))                                              \
    X(CUresult, cuCtxEnablePeerAccess, , (CUcontext, unsigned))                                   \
    X(CUresult, cuMemGetInfo, _v2, (size_t *, size_t *))                                          \
    X(CUresult, cuMemAlloc, _v2, (CUdeviceptr *, size_t))                                         \
    X(CUresult, cuMemAllocManaged, , (CUdeviceptr *, size_t, unsigned))                           \
    X(CUresult, cuMemFree, _v2, (CUdeviceptr))                                                    \
    X(CUresult, cuMemHostAlloc, , (void **, size_t, unsigned))                                    \
    X(CUresult, cuMemFreeHost, , (void *))                                                        \
    X(CUresult, cuPointerGetAttribute, , (void *, CUpointer_attribute, CUdeviceptr))              \
    X(CUresult, cuMemcpyHtoDAsync, _v2, (CUdeviceptr, const void *, size_t, CUstream))            \
    X(CUresult, cuMemcpyDtoHAsync, _v2, (void *, CUdeviceptr, size_t, CUstream))                  \
    X(CUresult, cuMemcpyPeerAsync, ,                                                              \
      (CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t, CUstream))                         \
    X(CUresult, cuModuleLoadData, , (CUmodule *, const void *))                                   \
    X(CUresult, cuModuleUnload, , (CUmodule))                                                     \
    X(CUresult, cuModuleGetFunction, , (CUfunction *, CUmodule, const char *))                    \
    X(CUresult, cuFuncGetAttribute, , (int *, CUfunction_attribute, CUfunction))                  \
    X(CUresult, cuLaunchKernel, ,                                                                 \
      (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,          \
       CUstream, void **, void **))                                                               \
    X(CUresult, cuGraphCreate, , (CUgraph *, unsigned))                                           \
    X(CUresult, cuGraphDestroy, , (CUgraph))                                                      \
    X(CUresult, cuGraphAddKernelNode, ,                                                           \
      (CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS_v1 *))  \
    X(CUresult, cuGraphInstantiateWithFlags, , (CUgraphExec *, CUgraph, unsigned long long))      \
    X(CUresult, cuGraphExecDestroy, , (CUgraphExec))                                              \
    X(CUresult, cuGraphExecKernelNodeSetParams, ,                                                 \
      (CUgraphExec, CUgraphNode, const CUDA_KERNEL_NODE_PARAMS_v1 *))                             \
    X(CUresult, cuGraphLaunch, , (CUgraphExec, CUstream))                                         \
    X(CUresult, cuStreamCreate, , (CUstream *, unsigned))                                         \
    X(CUresult, cuStreamDestroy, _v2, (CUstream))                                                 \
    X(CUresult, cuStreamQuery, , (CUstream))                                                      \
    X(CUresult, cuStreamSynchronize, , (CUstream))                                                \
    X(CUresult, cuStreamWaitEvent, , (CUstream, CUevent, unsigned))                               \
    X(CUresult, cuEventCreate, , (CUevent *, unsigned))                                           \
    X(CUresult, cuEventDestroy, _v2, (CUevent))                                                   \
    X(CUresult, cuEventRecord, , (CUevent, CUstream))                                             \
    X(CUresult, cuEventQuery, , (CUevent))                                                        \
    X(CUresult, cuEventSynchronize, , (CUevent))                                                  \
    X(CUresult, cuEventElapsedTime, , (float *, CUevent, CUevent))

#define FYI_NVRTC_FUNCTIONS(X)                                                                    \
    X(nvrtcResult, nvrtcVersion, , (int *, int *))                                                \
    X(const char *, nvrtcGetErrorString, , (nvrtcResult))                                         \
    X(nvrtcResult, nvrtcGetNumSupportedArchs, , (int *))                                          \
    X(nvrtcResult, nvrtcGetSupportedArchs, , (int *))                                             \
    X(nvrtcResult, nvrtcCreateProgram, ,                                                          \
      (nvrtcProgram *, const char *, const char *, int, const char *const *,                      \
       const char *const *))                                                                      \
    X(nvrtcResult, nvrtcDestroyProgram, , (nvrtcProgram *))                                       \
    X(nvrtcResult, nvrtcCompileProgram, , (nvrtcProgram, int, const char *const *))               \
    X(nvrtcResult, nvrtcGetProgramLogSize, , (nvrtcProgram, size_t *))                            \
    X(nvrtcResult, nvrtcGetProgramLog, , (nvrtcProgram, char *))                                  \
    X(nvrtcResult, nvrtcGetCUBINSize, , (nvrtcProgram, size_t *))                                 \
    X(nvrtcResult, nvrtcGetCUBIN, , (nvrtcProgram, char *))                                       \
    X(nvrtcResult, nvrtcGetPTXSize, , (nvrtcProgram, size_t *))                                   \
    X(nvrtcResult, nvrtcGetPTX, , (nvrtcProgram, char *))

#define FYI_CUBLAS_FUNCTIONS(X)                                                                   \
    X(cublasStatus_t, cublasCreate, _v2, (cublasHandle_t *))                                      \
    X(cublasStatus_t, cublasDestroy, _v2, (cublasHandle_t))                                       \
    X(cublasStatus_t, cublasSetStream, _v2, (cublasHandle_t, CUstream))                           \
    X(cublasStatus_t, cublasSetMathMode, , (cublasHandle_t, cublasMath_t))                        \
    X(const char *, cublasGetStatusName, , (cublasStatus_t))                                      \
    X(cublasStatus_t, cublasGemmEx, ,                                                             \
      (cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void *,         \
       const void *, cudaDataType, int, const void *, cudaDataType, int, const void *,            \
       void *, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t))                         \
    X(cublasStatus_t, cublasGemmStridedBatchedEx, ,                                               \
      (cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void *,         \
       const void *, cudaDataType, int, long long, const void *, cudaDataType, int, long long,    \
       const void *, void *, cudaDataType, int, long long, int, cublasComputeType_t,              \
       cublasGemmAlgo_t))

#define FYI_CUFFT_FUNCTIONS(X)                                                                    \
    X(cufftResult, cufftCreate, , (cufftHandle *))                                                \
    X(cufftResult, cufftDestroy, , (cufftHandle))                                                 \
    X(cufftResult, cufftSetAutoAllocation, , (cufftHandle, int))                                  \
    X(cufftResult, cufftSetStream, , (cufftHandle, CUstream))                                     \
    X(cufftResult, cufftSetWorkArea, , (cufftHandle, void *))                                     \
    X(cufftResult, cufftMakePlanMany64, ,                                                         \
      (cufftHandle, int, long long *, long long *, long long, long long, long long *, long long,  \
       long long, cufftType, long long, size_t *))                                                \
    X(cufftResult, cufftExecR2C, , (cufftHandle, float *, cufftComplex *))                        \
    X(cufftResult, cufftExecC2R, , (cufftHandle, cufftComplex *, float *))                        \
    X(cufftResult, cufftExecD2Z, , (cufftHandle, double *, cufftDoubleComplex *))                 \
    X(cufftResult, cufftExecZ2D, , (cufftHandle, cufftDoubleComplex *, double *))                 \
    X(cufftResult, cufftExecC2C, , (cufftHandle, cufftComplex *, cufftComplex *, int))            \
    X(cufftResult, cufftExecZ2Z, , (cufftHandle, cufftDoubleComplex *, cufftDoubleComplex *, int))

/* clang-format on */

#endif
