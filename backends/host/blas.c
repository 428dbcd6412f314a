#include "host/blas.h"

#include "base/config.h"
#include "base/dtype.h"
#include "device/device.h"
#include "platform/float_mode.h"

#include <limits.h>
#include <string.h>

enum {
    ROW_MAJOR = 101,
    AS_STORED = 111,
    TRANSPOSED = 112
};

#define GEMM_PARAMETERS(Scalar)                                                                  \
    (int, int, int, int, int, int, Scalar, const void *, int, const void *, int, Scalar, void *, \
     int)

typedef struct blas_library {
    const char *name; /* NULL if there is none to use */
    void *handle;
    bool lacks_avx; /* it chose kernels for an older processor */
    void(*sgemm) GEMM_PARAMETERS(float);
    void(*dgemm) GEMM_PARAMETERS(double);
    void(*cgemm) GEMM_PARAMETERS(const void *);
    void(*zgemm) GEMM_PARAMETERS(const void *);
} blas_library;

static blas_library blas;
static fyi_once blas_once = FYI_ONCE_INIT;

/* Tuned libraries only: libblas.so may be the reference BLAS, far slower than Ferry's kernel. */
static const char *const library_names[] = {
#if defined(__APPLE__)
    "/System/Library/Frameworks/Accelerate.framework/Accelerate",
#elif defined(_WIN32)
    "libopenblas.dll", "openblas.dll", "mkl_rt.2.dll",
#else
    "libopenblas.so.0", "libopenblas.so", "libmkl_rt.so.2",
#endif
    NULL};

static const char *ask(void *library, const char *question) {
    const char *(*function)(void) = (const char *(*)(void))fyi_library_symbol(library, question);
    return function ? function() : "";
}

static const char *identify(void *library) {
    static const char *const marks[][2] = {{"openblas_get_config", "OpenBLAS"},
                                           {"MKL_Get_Version", "MKL"},
                                           {"vDSP_mmul", "Accelerate"}};
    for (size_t i = 0; i < FYI_COUNT(marks); i++)
        if (fyi_library_symbol(library, marks[i][0]))
            return marks[i][1];
    return "CBLAS";
}

/* OpenBLAS falls back on these kernels when the processor is newer than it is. */
static bool runs_fallback_kernels(void *library) {
    const char *core = ask(library, "openblas_get_corename");
    return !strcmp(core, "Prescott") || !strcmp(core, "Katmai") || !strcmp(core, "Barcelona");
}

static void limit_threads(void *library, int count) {
    static const char *const setters[] = {"openblas_set_num_threads", "MKL_Set_Num_Threads"};
    for (size_t i = 0; i < FYI_COUNT(setters); i++) {
        void (*set)(int) = (void (*)(int))fyi_library_symbol(library, setters[i]);
        if (set)
            set(count);
    }
}

bool fyi_blas_has_wide_integers(void *library) {
    return strstr(ask(library, "openblas_get_config"), "USE64BITINT") != NULL;
}

static void load(void) {
    const fy_config *config = fyi_config();
    char reason[256];
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    void *library = fyi_library_open(config->blas_library, library_names, reason, sizeof reason);
    if (library && config->thread_count > 0)
        limit_threads(library, config->thread_count);
    fyi_float_mode_leave(&mode);
    if (!library || fyi_blas_has_wide_integers(library))
        return;
    blas.sgemm = (void(*) GEMM_PARAMETERS(float))fyi_library_symbol(library, "cblas_sgemm");
    blas.dgemm = (void(*) GEMM_PARAMETERS(double))fyi_library_symbol(library, "cblas_dgemm");
    blas.cgemm = (void(*) GEMM_PARAMETERS(const void *))fyi_library_symbol(library, "cblas_cgemm");
    blas.zgemm = (void(*) GEMM_PARAMETERS(const void *))fyi_library_symbol(library, "cblas_zgemm");
    if (!blas.sgemm || !blas.dgemm || !blas.cgemm || !blas.zgemm)
        return;
    blas.lacks_avx = !config->blas_library && runs_fallback_kernels(library);
    blas.name = identify(library);
    blas.handle = library;
}

void *fyi_blas_library(void) {
    fyi_call_once(&blas_once, load);
    return blas.handle;
}

const char *fyi_blas_provider(fy_device *device) {
    fyi_call_once(&blas_once, load);
    return blas.lacks_avx && device->capabilities.vector_bytes >= 32 ? NULL : blas.name;
}

static int64_t leading_dimension(const fyi_matrices *x) {
    return x->column_stride == 1 ? x->row_stride : x->column_stride;
}

static bool suits_blas(const fyi_gemm *gemm) {
    if (!fyi_is_inexact(gemm->dtype) || fyi_is_half(gemm->dtype))
        return false;
    int64_t length = fyi_max(gemm->m, fyi_max(gemm->n, gemm->k));
    int64_t stride = fyi_max(leading_dimension(&gemm->a), leading_dimension(&gemm->b));
    return length <= INT_MAX && stride <= INT_MAX && gemm->c.row_stride <= INT_MAX;
}

static void *matrix_at(const fyi_matrices *x, int64_t index, fy_dtype dtype) {
    char *first = (char *)x->address.memory + x->address.offset;
    return first + index * x->batch_stride * (int64_t)fy_dtype_size(dtype);
}

static void multiply(const fyi_gemm *gemm, int64_t index) {
    int a_form = gemm->a.column_stride == 1 ? AS_STORED : TRANSPOSED;
    int b_form = gemm->b.column_stride == 1 ? AS_STORED : TRANSPOSED;
    const void *a = matrix_at(&gemm->a, index, gemm->dtype);
    const void *b = matrix_at(&gemm->b, index, gemm->dtype);
    void *c = matrix_at(&gemm->c, index, gemm->dtype);
    const float narrow[2][2] = {{(float)gemm->alpha, 0}, {(float)gemm->beta, 0}};
    const double wide[2][2] = {{gemm->alpha, 0}, {gemm->beta, 0}};

#define CALL(function, alpha, beta)                                                          \
    function(ROW_MAJOR, a_form, b_form, (int)gemm->m, (int)gemm->n, (int)gemm->k, alpha, a,  \
             (int)leading_dimension(&gemm->a), b, (int)leading_dimension(&gemm->b), beta, c, \
             (int)gemm->c.row_stride)
    if (gemm->dtype == FY_F32)
        CALL(blas.sgemm, narrow[0][0], narrow[1][0]);
    else if (gemm->dtype == FY_F64)
        CALL(blas.dgemm, wide[0][0], wide[1][0]);
    else if (gemm->dtype == FY_C64)
        CALL(blas.cgemm, narrow[0], narrow[1]);
    else
        CALL(blas.zgemm, wide[0], wide[1]);
#undef CALL
}

fy_status fyi_blas_gemm(fy_device *device, const fyi_gemm *gemm, bool *done) {
    *done = suits_blas(gemm) && fyi_blas_provider(device);
    for (int64_t index = 0; *done && index < gemm->batch; index++)
        multiply(gemm, index);
    return FY_OK;
}
