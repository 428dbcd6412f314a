#include "host/blas.h"

#include "base/dtype.h"
#include "device/device.h"
#include "platform/config.h"

#include <limits.h>
#include <string.h>

enum {
    ROW_MAJOR = 101,
    AS_STORED = 111,
    TRANSPOSED = 112
};

static struct {
    const char *name; /* NULL if there is none to use */
    fyi_blas_library library;
    int vector_bytes;      /* of the kernels that it chose */
    fyi_function gemms[4]; /* f32, f64, c64 and c128 */
} blas;

/* Tuned libraries only: libblas.so may be the reference BLAS, far slower than Ferry's kernel.
 * Fedora's plain OpenBLAS has no threads; the others there end in p, and in o for OpenMP. */
static const char *const library_names[] = {
#if defined(__APPLE__)
    "/System/Library/Frameworks/Accelerate.framework/Accelerate",
#elif defined(_WIN32)
    "libopenblas.dll", "openblas.dll", "mkl_rt.3.dll", "mkl_rt.2.dll",
#else
    "libopenblasp.so.0",
    "libopenblas.so.0",
    "libopenblas.so",
    "libopenblaso.so.0",
    "libmkl_rt.so.3",
    "libmkl_rt.so.2",
#endif
    NULL};

static const char *identify(const fyi_blas_library *library) {
    if (fyi_blas_c_function(library, "openblas_get_config"))
        return "OpenBLAS";
    if (fyi_library_symbol(library->handle, "MKL_Get_Version"))
        return "MKL";
    return fyi_library_symbol(library->handle, "vDSP_mmul") ? "Accelerate" : "CBLAS";
}

/* OpenBLAS falls back on an older processor's kernels when it does not know this one. Other
 * libraries, and its other kernels, are taken to use the widest vectors that there are. */
static int vector_bytes_of(const fyi_blas_library *library) {
    static const struct {
        const char *core;
        int bytes;
    } older[] = {{"Katmai", 16}, {"Prescott", 16}, {"Barcelona", 16}, {"Haswell", 32}, {"Zen", 32}};
    fyi_function ask = fyi_blas_c_function(library, "openblas_get_corename");
    const char *core = ask ? ((const char *(*)(void))ask)() : "";
    for (size_t i = 0; i < FYI_COUNT(older); i++)
        if (strcmp(core, older[i].core) == 0)
            return older[i].bytes;
    return INT_MAX;
}

/* A library that the user names is used for what it is. */
static bool is_narrower_than(int64_t vector_bytes) {
    return blas.vector_bytes < vector_bytes && !fyi_config()->blas_library;
}

/* A library without threads is kept only until one with them is found. */
static bool take(const fyi_blas_library *library, void *context) {
    (void)context;
    static const char *const names[] = {"cblas_sgemm", "cblas_dgemm", "cblas_cgemm", "cblas_zgemm"};
    fyi_function gemms[FYI_COUNT(names)];
    for (size_t i = 0; i < FYI_COUNT(names); i++) {
        gemms[i] = fyi_blas_c_function(library, names[i]);
        if (!gemms[i])
            return false;
    }
    memcpy((void *)blas.gemms, (const void *)gemms, sizeof gemms);
    blas.library = *library;
    blas.vector_bytes = vector_bytes_of(library);
    blas.name = identify(library);
    return !library->is_serial;
}

static void load(void) {
    fyi_blas_find(&(fyi_blas_search){take}, fyi_config()->blas_library, library_names);
}

const fyi_blas_library *fyi_blas_in_use(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, load);
    return blas.name ? &blas.library : NULL;
}

const char *fyi_blas_provider(fy_device *device) {
    const fyi_capabilities *has = &device->capabilities;
    if (!fyi_blas_in_use())
        return NULL;
    bool lacks_avx = is_narrower_than(fyi_min(device->tuning.vector_bytes, 32));
    bool lacks_threads =
        blas.library.is_serial && has->compute_units > 1 && !fyi_config()->blas_library;
    return lacks_avx || lacks_threads ? NULL : blas.name;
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
    fyi_function function = blas.gemms[gemm->dtype - FY_F32];

#define CALL_WITH(Size, Scalar, alpha, beta)                                                    \
    ((void (*)(int, int, int, Size, Size, Size, Scalar, const void *, Size, const void *, Size, \
               Scalar, void *, Size))function)(                                                 \
        ROW_MAJOR, a_form, b_form, (Size)gemm->m, (Size)gemm->n, (Size)gemm->k, alpha, a,       \
        (Size)leading_dimension(&gemm->a), b, (Size)leading_dimension(&gemm->b), beta, c,       \
        (Size)gemm->c.row_stride)
#define CALL(Scalar, alpha, beta)                                   \
    (blas.library.is_wide ? CALL_WITH(int64_t, Scalar, alpha, beta) \
                          : CALL_WITH(int, Scalar, alpha, beta))
    if (gemm->dtype == FY_F32)
        CALL(float, narrow[0][0], narrow[1][0]);
    else if (gemm->dtype == FY_F64)
        CALL(double, wide[0][0], wide[1][0]);
    else if (gemm->dtype == FY_C64)
        CALL(const void *, narrow[0], narrow[1]);
    else
        CALL(const void *, wide[0], wide[1]);
#undef CALL
#undef CALL_WITH
}

/* On reals, the built-in kernel is as fast as a BLAS with vectors as wide as its own. */
bool fyi_blas_declines(const fy_device *device, fy_dtype dtype) {
    return fyi_kind_of(dtype) == FYI_KIND_REAL && is_narrower_than(device->tuning.vector_bytes);
}

fy_status fyi_blas_gemm(fy_device *device, const fyi_gemm *gemm, bool *done) {
    *done =
        suits_blas(gemm) && fyi_blas_provider(device) && !fyi_blas_declines(device, gemm->dtype);
    if (!*done)
        return FY_OK;
    fyi_blas_enter(&blas.library);
    for (int64_t index = 0; index < gemm->batch; index++)
        multiply(gemm, index);
    fyi_blas_leave(&blas.library);
    return FY_OK;
}
