/* Settings for the whole process. */
#ifndef FERRY_CONFIG_H
#define FERRY_CONFIG_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

typedef enum fy_kernel_shape {
    FY_KERNEL_SHAPE_DEFAULT = 0, /* the shape that suits each device */
    FY_KERNEL_SHAPE_GPU = 1      /* GPU-shaped kernels and CLBlast on every OpenCL device */
} fy_kernel_shape;

/* How a device with a driver runs fused work. The results have the same bits either way. */
typedef enum fy_compile_mode {
    FY_COMPILE_DEFAULT = 0, /* interpret it, and compile in the background what does much work */
    FY_COMPILE_ALWAYS = 1,  /* compile each program before its first run, and launch each alone */
    FY_COMPILE_NEVER = 2    /* interpret all that can be */
} fy_compile_mode;

/* A zero field means the default, which the variable named beside it sets if it is present. */
typedef struct fy_config {
    size_t size;
    bool ignore_environment FY_OR_ZERO; /* read no FERRY_* variable, nor CUDA_HOME and its like */
    bool no_fusion FY_OR_ZERO;          /* FERRY_FUSION=0: run each call at once */
    bool force_cpu FY_OR_ZERO;          /* FERRY_FORCE_CPU=1: see fy_set_force_cpu */
    int thread_count FY_OR_ZERO; /* FERRY_THREADS: threads for "cpu"; one a core by default */
    fy_kernel_shape kernel_shape FY_OR_ZERO; /* FERRY_KERNEL_SHAPE=gpu */
    const char *device FY_OR_ZERO; /* FERRY_DEVICE: the default device; "auto" by default */
    const char *cache_directory FY_OR_ZERO; /* FERRY_CACHE_DIR: where compiled kernels are kept */
    const char *opencl_library FY_OR_ZERO;  /* FERRY_OPENCL_LIBRARY */
    const char *clblast_library FY_OR_ZERO; /* FERRY_CLBLAST_LIBRARY */
    const char *blas_library FY_OR_ZERO;    /* FERRY_BLAS_LIBRARY */
    const char *lapack_library FY_OR_ZERO;  /* FERRY_LAPACK_LIBRARY */
    const char *sleef_library FY_OR_ZERO;   /* FERRY_SLEEF_LIBRARY */
    const char *cuda_library FY_OR_ZERO;    /* FERRY_CUDA_LIBRARY */
    const char *nvrtc_library FY_OR_ZERO;   /* FERRY_NVRTC_LIBRARY */
    const char *cublas_library FY_OR_ZERO;  /* FERRY_CUBLAS_LIBRARY */
    const char *cufft_library FY_OR_ZERO;   /* FERRY_CUFFT_LIBRARY */
    const char *zlib_library FY_OR_ZERO;    /* FERRY_ZLIB_LIBRARY */
    const char *jansson_library FY_OR_ZERO; /* FERRY_JANSSON_LIBRARY */
    const char *trace_file FY_OR_ZERO;      /* FERRY_TRACE: where to write a trace for Perfetto */
    uint64_t cache_limit FY_OR_ZERO;        /* FERRY_CACHE_LIMIT: in bytes; 256 MiB by default */
    bool no_cache FY_OR_ZERO; /* FERRY_CACHE=0: neither read nor write compiled kernels on disk */
    bool deterministic FY_OR_ZERO; /* FERRY_DETERMINISTIC=1: see fy_set_deterministic */
    /* FERRY_PACKAGE_PATH: folders of Python packages, joined as in PATH, whose CUDA libraries and
     * OpenBLAS Ferry may load */
    const char *package_path FY_OR_ZERO;
    fy_compile_mode compile FY_OR_ZERO;      /* FERRY_COMPILE=always or never */
    const char *cusolver_library FY_OR_ZERO; /* FERRY_CUSOLVER_LIBRARY */
    const char *cudnn_library FY_OR_ZERO;    /* FERRY_CUDNN_LIBRARY */
} fy_config;

/* Replaces the settings; the strings are copied. Call it before anything that uses a device: after
 * that the settings are fixed and it fails. */
FY_API fy_status fy_configure(const fy_config *config);

/* Overrides fy_configure and FERRY_COMPILE for one device, from now on. "cpu" has only one way. */
FY_API fy_status fy_set_compile_mode(fy_device *device, fy_compile_mode mode);

/* In deterministic mode, sums and means of the same elements have the same bits on every device,
 * kernel shape and thread count, denormals aside, and nothing picks an algorithm by timing: the
 * choices that `ferry tune` saved are ignored. The call overrides fy_configure and
 * FERRY_DETERMINISTIC, in either direction. Any thread may call it. */
FY_API void fy_set_deterministic(bool deterministic);
FY_API bool fy_is_deterministic(void);

FY_END_DECLARATIONS

#endif
