/* The CUDA driver, NVRTC, cuBLAS and cuFFT, declared without the toolkit and loaded at run time. */
#ifndef FYI_CUDA_API_H
#define FYI_CUDA_API_H

#include "base/base.h"
#include "cuda/api_tables.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FYI_DECLARE_TYPE(name, type) typedef type name;
#define FYI_DECLARE_CONSTANT(name, value) name = (value),
#define FYI_DECLARE_FUNCTION(result, name, suffix, parameters) result(*name) parameters;
/* NOLINTEND(bugprone-macro-parentheses) */

FYI_CUDA_TYPES(FYI_DECLARE_TYPE)

enum {
    FYI_CUDA_CONSTANTS(FYI_DECLARE_CONSTANT)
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

/* The toolkit releases whose libraries Ferry can use. */
enum {
    FYI_NEWEST_TOOLKIT = 13,
    FYI_OLDEST_TOOLKIT = 11
};

typedef struct fyi_reason {
    char text[200];
} fyi_reason;

/* Each loads `path`, or when that is NULL the usual file of the given toolkit release. They set no
 * error, since a missing library is often no failure; `reason` says what went wrong. */
bool fyi_driver_load(fyi_driver_api *api, const char *path, fyi_reason *reason);
bool fyi_nvrtc_load(fyi_nvrtc_api *api, const char *path, int toolkit, fyi_reason *reason);
bool fyi_cublas_load(fyi_cublas_api *api, const char *path, int toolkit, fyi_reason *reason);
bool fyi_cufft_load(fyi_cufft_api *api, const char *path, int toolkit, fyi_reason *reason);

#endif
