/* The part of cuSOLVER that Ferry uses, in the form of api_tables.h. */
#ifndef FYI_CUSOLVER_TABLES_H
#define FYI_CUSOLVER_TABLES_H

/* clang-format off */

#define FYI_CUSOLVER_TYPES(X)                                       \
    X(cusolverStatus_t, int)                                        \
    X(cusolverEigMode_t, int)                                       \
    X(cusolverDeterministicMode_t, int)                             \
    X(cublasFillMode_t, int)                                        \
    X(cusolverDnHandle_t, struct cusolverDnContext *)               \
    X(cusolverDnParams_t, struct cusolverDnParams *)                \
    X(cuComplex, struct { _Alignas(8) float parts[2]; })            \
    X(cuDoubleComplex, struct { _Alignas(16) double parts[2]; })

#define FYI_CUSOLVER_CONSTANTS(X)          \
    X(CUSOLVER_STATUS_SUCCESS, 0)          \
    X(CUSOLVER_STATUS_ALLOC_FAILED, 2)     \
    X(CUSOLVER_STATUS_INVALID_VALUE, 3)    \
    X(CUSOLVER_STATUS_ARCH_MISMATCH, 4)    \
    X(CUSOLVER_STATUS_EXECUTION_FAILED, 6) \
    X(CUSOLVER_STATUS_NOT_SUPPORTED, 9)    \
    X(CUSOLVER_EIG_MODE_NOVECTOR, 0)       \
    X(CUSOLVER_EIG_MODE_VECTOR, 1)         \
    X(CUSOLVER_DETERMINISTIC_RESULTS, 1)   \
    X(CUBLAS_FILL_MODE_LOWER, 0)

/* Forming q is the one method with no function for all types. */
#define FYI_CUSOLVER_Q_FUNCTIONS(X, name, T)                                                      \
    X(cusolverStatus_t, name##_bufferSize, ,                                                      \
      (cusolverDnHandle_t, int, int, int, const T *, int, const T *, int *))                      \
    X(cusolverStatus_t, name, ,                                                                   \
      (cusolverDnHandle_t, int, int, int, T *, int, const T *, T *, int, int *))

/* A library too old to promise results that repeat lacks cusolverDnSetDeterministicMode. */
#define FYI_CUSOLVER_FUNCTIONS(X)                                                                 \
    X(cusolverStatus_t, cusolverDnCreate, , (cusolverDnHandle_t *))                               \
    X(cusolverStatus_t, cusolverDnDestroy, , (cusolverDnHandle_t))                                \
    X(cusolverStatus_t, cusolverDnSetStream, , (cusolverDnHandle_t, CUstream))                    \
    X(cusolverStatus_t, cusolverDnSetDeterministicMode, ,                                         \
      (cusolverDnHandle_t, cusolverDeterministicMode_t))                                          \
    X(cusolverStatus_t, cusolverDnCreateParams, , (cusolverDnParams_t *))                         \
    X(cusolverStatus_t, cusolverDnDestroyParams, , (cusolverDnParams_t))                          \
    X(cusolverStatus_t, cusolverDnXgetrf_bufferSize, ,                                            \
      (cusolverDnHandle_t, cusolverDnParams_t, int64_t, int64_t, cudaDataType, const void *,      \
       int64_t, cudaDataType, size_t *, size_t *))                                                \
    X(cusolverStatus_t, cusolverDnXgetrf, ,                                                       \
      (cusolverDnHandle_t, cusolverDnParams_t, int64_t, int64_t, cudaDataType, void *, int64_t,   \
       int64_t *, cudaDataType, void *, size_t, void *, size_t, int *))                           \
    X(cusolverStatus_t, cusolverDnXpotrf_bufferSize, ,                                            \
      (cusolverDnHandle_t, cusolverDnParams_t, cublasFillMode_t, int64_t, cudaDataType,           \
       const void *, int64_t, cudaDataType, size_t *, size_t *))                                  \
    X(cusolverStatus_t, cusolverDnXpotrf, ,                                                       \
      (cusolverDnHandle_t, cusolverDnParams_t, cublasFillMode_t, int64_t, cudaDataType, void *,   \
       int64_t, cudaDataType, void *, size_t, void *, size_t, int *))                             \
    X(cusolverStatus_t, cusolverDnXgeqrf_bufferSize, ,                                            \
      (cusolverDnHandle_t, cusolverDnParams_t, int64_t, int64_t, cudaDataType, const void *,      \
       int64_t, cudaDataType, const void *, cudaDataType, size_t *, size_t *))                    \
    X(cusolverStatus_t, cusolverDnXgeqrf, ,                                                       \
      (cusolverDnHandle_t, cusolverDnParams_t, int64_t, int64_t, cudaDataType, void *, int64_t,   \
       cudaDataType, void *, cudaDataType, void *, size_t, void *, size_t, int *))                \
    FYI_CUSOLVER_Q_FUNCTIONS(X, cusolverDnSorgqr, float)                                          \
    FYI_CUSOLVER_Q_FUNCTIONS(X, cusolverDnDorgqr, double)                                         \
    FYI_CUSOLVER_Q_FUNCTIONS(X, cusolverDnCungqr, cuComplex)                                      \
    FYI_CUSOLVER_Q_FUNCTIONS(X, cusolverDnZungqr, cuDoubleComplex)                                \
    X(cusolverStatus_t, cusolverDnXgesvd_bufferSize, ,                                            \
      (cusolverDnHandle_t, cusolverDnParams_t, signed char, signed char, int64_t, int64_t,        \
       cudaDataType, const void *, int64_t, cudaDataType, const void *, cudaDataType,             \
       const void *, int64_t, cudaDataType, const void *, int64_t, cudaDataType, size_t *,        \
       size_t *))                                                                                 \
    X(cusolverStatus_t, cusolverDnXgesvd, ,                                                       \
      (cusolverDnHandle_t, cusolverDnParams_t, signed char, signed char, int64_t, int64_t,        \
       cudaDataType, void *, int64_t, cudaDataType, void *, cudaDataType, void *, int64_t,        \
       cudaDataType, void *, int64_t, cudaDataType, void *, size_t, void *, size_t, int *))       \
    X(cusolverStatus_t, cusolverDnXsyevd_bufferSize, ,                                            \
      (cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cublasFillMode_t, int64_t,      \
       cudaDataType, const void *, int64_t, cudaDataType, const void *, cudaDataType, size_t *,   \
       size_t *))                                                                                 \
    X(cusolverStatus_t, cusolverDnXsyevd, ,                                                       \
      (cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cublasFillMode_t, int64_t,      \
       cudaDataType, void *, int64_t, cudaDataType, void *, cudaDataType, void *, size_t, void *, \
       size_t, int *))

/* clang-format on */

#endif
