/* The CUDA driver and NVIDIA's libraries, declared without the toolkit and loaded at run time. */
#ifndef FYI_CUDA_API_H
#define FYI_CUDA_API_H

#include "base/base.h"
#include "cuda/api_tables.h"
#include "cuda/cudnn_tables.h"
#include "cuda/cusolver_tables.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FYI_DECLARE_TYPE(name, type) typedef type name;
#define FYI_DECLARE_CONSTANT(name, value) name = (value),
#define FYI_DECLARE_FUNCTION(result, name, suffix, parameters) result(*name) parameters;
/* NOLINTEND(bugprone-macro-parentheses) */

FYI_CUDA_TYPES(FYI_DECLARE_TYPE)
FYI_CUSOLVER_TYPES(FYI_DECLARE_TYPE)
FYI_CUDNN_TYPES(FYI_DECLARE_TYPE) /* NOLINT(clang-analyzer-optin.performance.Padding) */

enum {
    FYI_CUDA_CONSTANTS(FYI_DECLARE_CONSTANT)
};

enum {
    FYI_CUSOLVER_CONSTANTS(FYI_DECLARE_CONSTANT)
};

enum {
    FYI_CUDNN_CONSTANTS(FYI_DECLARE_CONSTANT)
};

typedef struct fyi_driver_api {
    FYI_DRIVER_FUNCTIONS(FYI_DECLARE_FUNCTION)
} fyi_driver_api;

typedef struct fyi_nvrtc_api {
    FYI_NVRTC_FUNCTIONS(FYI_DECLARE_FUNCTION)
} fyi_nvrtc_api;

typedef struct fyi_cublas_api {
    FYI_CUBLAS_FUNCTIONS(FYI_DECLARE_FUNCTION)
} fyi_cublas_api;

typedef struct fyi_cufft_api {
    FYI_CUFFT_FUNCTIONS(FYI_DECLARE_FUNCTION)
} fyi_cufft_api;

typedef struct fyi_cusolver_api {
    FYI_CUSOLVER_FUNCTIONS(FYI_DECLARE_FUNCTION)
} fyi_cusolver_api;

typedef struct fyi_cudnn_api {
    FYI_CUDNN_FUNCTIONS(FYI_DECLARE_FUNCTION)
} fyi_cudnn_api;

/* The toolkit releases whose libraries Ferry can use. */
enum {
    FYI_NEWEST_TOOLKIT = 13,
    FYI_OLDEST_TOOLKIT = 11
};

typedef struct fyi_reason {
    char text[200];
    bool was_found; /* the library is there, but will not do */
} fyi_reason;

/* Each loads `path`, or when that is NULL the usual file of the given toolkit release. They set no
 * error, since a missing library is often no failure; `reason` says what went wrong. */
bool fyi_driver_load(fyi_driver_api *api, const char *path, fyi_reason *reason);
bool fyi_nvrtc_load(fyi_nvrtc_api *api, const char *path, int toolkit, fyi_reason *reason);
bool fyi_cublas_load(fyi_cublas_api *api, const char *path, int toolkit, fyi_reason *reason);
bool fyi_cufft_load(fyi_cufft_api *api, const char *path, int toolkit, fyi_reason *reason);
bool fyi_cusolver_load(fyi_cusolver_api *api, const char *path, int toolkit, fyi_reason *reason);
/* Takes a cuDNN for that release or an older one, and only with all that it would load later. */
bool fyi_cudnn_load(fyi_cudnn_api *api, const char *path, int toolkit, fyi_reason *reason);

#endif
