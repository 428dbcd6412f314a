/* LAPACK's Fortran interface. Everything goes by address, and the length of each letter follows the
 * other arguments. Integers are as wide as the library says. */
#ifndef FYI_HOST_LAPACK_ROUTINES_H
#define FYI_HOST_LAPACK_ROUTINES_H

#include "device/backend.h"
#include "host/blas_library.h"

#define LETTER const char *
#define NUMBER const void *
#define MATRIX void *, NUMBER /* with its leading dimension */
#define WORK void *, NUMBER   /* with its length, or -1 to ask for one */
#define INFO void *

/* The routines of one type. Where the real and the complex routine take different arguments, only
 * the one for that type is set. trsv and trsm belong to the BLAS, and may be missing unless
 * fyi_lapack_is_tuned. */
typedef struct fyi_lapack {
    fyi_blas_library library;
    void (*getrf)(NUMBER, NUMBER, MATRIX, void *pivots, INFO);
    void (*potrf)(LETTER, NUMBER, MATRIX, INFO, size_t);
    void (*trsv)(LETTER, LETTER, LETTER, NUMBER, MATRIX, void *, NUMBER, size_t, size_t, size_t);
    void (*trsm)(LETTER, LETTER, LETTER, LETTER, NUMBER, NUMBER, const void *alpha, MATRIX, MATRIX,
                 size_t, size_t, size_t, size_t);
    void (*geqrf)(NUMBER, NUMBER, MATRIX, void *scales, WORK, INFO);
    void (*orgqr)(NUMBER, NUMBER, NUMBER, MATRIX, void *scales, WORK, INFO);
    void (*gesdd)(LETTER, NUMBER, NUMBER, MATRIX, void *values, MATRIX, MATRIX, WORK,
                  void *integers, INFO, size_t);
    void (*complex_gesdd)(LETTER, NUMBER, NUMBER, MATRIX, void *values, MATRIX, MATRIX, WORK,
                          void *reals, void *integers, INFO, size_t);
    void (*syevd)(LETTER, LETTER, NUMBER, MATRIX, void *values, WORK, WORK, INFO, size_t, size_t);
    void (*heevd)(LETTER, LETTER, NUMBER, MATRIX, void *values, WORK, WORK, WORK, INFO, size_t,
                  size_t);
    void (*geev)(LETTER, LETTER, NUMBER, MATRIX, void *real, void *imaginary, MATRIX, MATRIX, WORK,
                 INFO, size_t, size_t);
    void (*complex_geev)(LETTER, LETTER, NUMBER, MATRIX, void *values, MATRIX, MATRIX, WORK,
                         void *reals, INFO, size_t, size_t);
} fyi_lapack;

#undef LETTER
#undef NUMBER
#undef MATRIX
#undef WORK
#undef INFO

/* Fails, saying what to install, if there is no LAPACK. */
const fyi_lapack *fyi_lapack_routines(const char *operation, fy_dtype dtype);

#endif
