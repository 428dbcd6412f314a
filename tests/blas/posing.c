/* A BLAS with LAPACK that poses as one kind of build, and has the system's OpenBLAS do the work. It
 * computes f64 products, LU, substitution and the SVD; its other routines end the process.
 *
 *   PREFIX, C_SUFFIX, FORTRAN_SUFFIX   around each name
 *   INTEGER                            the type of its integers
 *   PARALLEL                           OpenBLAS's word on its threads; with 0, it lets one caller
 * in LEGACY                             the plain names exist too, and end the process
 *   WITHOUT_BLAS, WITHOUT_LAPACK       what it does not export */
#include <dlfcn.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define C_NAME(name) __asm__(PREFIX #name C_SUFFIX)
#define FORTRAN_NAME(name) __asm__(PREFIX #name FORTRAN_SUFFIX)
#define NARROWED(address)    \
    &(int) {                 \
        narrowed(*(address)) \
    }
#define UNUSABLE(name, symbol) \
    void name(void) symbol;    \
    void name(void) {          \
        abort();               \
    }
#define UNUSED_C(name) UNUSABLE(name, C_NAME(name))
#define UNUSED(name) UNUSABLE(name, FORTRAN_NAME(name))
#define UNUSED_BUT_F64(name) UNUSED(s##name) UNUSED(c##name) UNUSED(z##name)

typedef void routine(void);

static atomic_int callers;

__attribute__((unused)) static routine *enter(const char *name) {
    if (callers++ > 0 && PARALLEL == 0)
        abort();
    sched_yield();
    void *address = dlsym(dlopen(REAL_OPENBLAS, RTLD_LAZY), name);
    routine *found;
    memcpy((void *)&found, (void *)&address, sizeof found);
    return found;
}

/* A narrow integer that is read as a wide one has anything in its upper half. */
__attribute__((unused)) static int narrowed(int64_t value) {
    if (value != (int)value)
        abort();
    return (int)value;
}

int openblas_get_parallel(void) C_NAME(openblas_get_parallel);
int openblas_get_parallel(void) {
    return PARALLEL;
}

#ifndef WITHOUT_BLAS
const char *openblas_get_config(void) C_NAME(openblas_get_config);
const char *openblas_get_config(void) {
    return "";
}

#define GEMM(Size)                                                                             \
    (int order, int a_form, int b_form, Size m, Size n, Size k, double alpha, const double *a, \
     Size lda, const double *b, Size ldb, double beta, double *c, Size ldc)
void cblas_dgemm GEMM(INTEGER) C_NAME(cblas_dgemm);
void cblas_dgemm GEMM(INTEGER) {
    ((void(*) GEMM(int))enter("cblas_dgemm"))(order, a_form, b_form, narrowed(m), narrowed(n),
                                              narrowed(k), alpha, a, narrowed(lda), b,
                                              narrowed(ldb), beta, c, narrowed(ldc));
    callers--;
}

#define TRSV(Size)                                                                         \
    (const char *side, const char *form, const char *unit, const Size *n, const double *a, \
     const Size *lda, double *x, const Size *step)
void dtrsv TRSV(INTEGER) FORTRAN_NAME(dtrsv);
void dtrsv TRSV(INTEGER) {
    ((void(*) TRSV(int))enter("dtrsv_"))(side, form, unit, NARROWED(n), a, NARROWED(lda), x,
                                         NARROWED(step));
    callers--;
}

INTEGER isamax(const INTEGER *n, const float *x, const INTEGER *step) FORTRAN_NAME(isamax);
INTEGER isamax(const INTEGER *n, const float *x, const INTEGER *step) {
    INTEGER largest = *n > 0;
    for (INTEGER i = 1; i < *n; i++)
        if (x[i * *step] > x[(largest - 1) * *step])
            largest = i + 1;
    return largest;
}

/* clang-format off */
UNUSED_C(cblas_sgemm) UNUSED_C(cblas_cgemm) UNUSED_C(cblas_zgemm)
UNUSED_BUT_F64(trsv) UNUSED_BUT_F64(trsm) UNUSED(dtrsm)
/* clang-format on */
#endif

#ifndef WITHOUT_LAPACK
    void ilaver(INTEGER *major, INTEGER *minor, INTEGER *patch) FORTRAN_NAME(ilaver);
void ilaver(INTEGER *major, INTEGER *minor, INTEGER *patch) {
    *major = 3;
    *minor = 9;
    *patch = 1;
}

#define GETRF(Size) \
    (const Size *m, const Size *n, double *a, const Size *lda, Size *pivots, Size *info)
void dgetrf GETRF(INTEGER) FORTRAN_NAME(dgetrf);
void dgetrf GETRF(INTEGER) {
    int *rows = calloc((size_t)narrowed(*m), sizeof *rows);
    int result;
    ((void(*) GETRF(int))enter("dgetrf_"))(NARROWED(m), NARROWED(n), a, NARROWED(lda), rows,
                                           &result);
    for (INTEGER i = 0; i < *m && i < *n; i++)
        pivots[i] = rows[i];
    *info = result;
    free(rows);
    callers--;
}

#define GESDD(Size)                                                                              \
    (const char *job, const Size *m, const Size *n, double *a, const Size *lda, double *values,  \
     double *u, const Size *ldu, double *vh, const Size *ldvh, double *work, const Size *length, \
     void *integers, Size *info, size_t letters)
void dgesdd GESDD(INTEGER) FORTRAN_NAME(dgesdd);
void dgesdd GESDD(INTEGER) {
    int result;
    memset(integers, 0, (size_t)(8 * narrowed(*m < *n ? *m : *n)) * sizeof(INTEGER));
    ((void(*) GESDD(int))enter("dgesdd_"))(job, NARROWED(m), NARROWED(n), a, NARROWED(lda), values,
                                           u, NARROWED(ldu), vh, NARROWED(ldvh), work,
                                           NARROWED(length), integers, &result, letters);
    *info = result;
    callers--;
}

/* clang-format off */
UNUSED_BUT_F64(getrf) UNUSED_BUT_F64(gesdd) UNUSED_BUT_F64(potrf) UNUSED(dpotrf)
UNUSED_BUT_F64(geqrf) UNUSED(dgeqrf) UNUSED_BUT_F64(geev) UNUSED(dgeev)
UNUSED(sorgqr) UNUSED(dorgqr) UNUSED(cungqr) UNUSED(zungqr)
UNUSED(ssyevd) UNUSED(dsyevd) UNUSED(cheevd) UNUSED(zheevd)
/* clang-format on */
#endif

#ifdef LEGACY
    /* clang-format off */
UNUSABLE(legacy_dgemm, __asm__("cblas_dgemm")) UNUSABLE(legacy_dgesdd, __asm__("dgesdd_"))
/* clang-format on */
#endif
