#include "host/lapack_routines.h"

#include "host/blas.h"
#include "host/lapack.h"
#include "platform/config.h"

#include <stdio.h>
#include <string.h>

static struct {
    fyi_lapack routines[4]; /* f32, f64, c64 and c128 */
    bool loaded;
    bool is_from_blas;
    bool substitutes;
    char reason[256];
} lapack;

/* For a BLAS without LAPACK. These may be the reference code, which is slow. */
static const char *const library_names[] = {
#if defined(__APPLE__)
    "liblapack.dylib",
#elif defined(_WIN32)
    "liblapack.dll", "lapack.dll",
#else
    "liblapack.so.3", "liblapack.so",
#endif
    NULL};

typedef struct routine {
    const char *names[2]; /* real and complex, without the type's letter; NULL for none */
    size_t offset;
    bool is_of_blas; /* a DLL does not answer for the libraries that it uses */
} routine;

#define AT(field) offsetof(fyi_lapack, field)
static const routine routines[] = {
    {{"getrf", "getrf"}, AT(getrf)},    {{"potrf", "potrf"}, AT(potrf)},
    {{"trsv", "trsv"}, AT(trsv), true}, {{"trsm", "trsm"}, AT(trsm), true},
    {{"geqrf", "geqrf"}, AT(geqrf)},    {{"orgqr", "ungqr"}, AT(orgqr)},
    {{"gesdd", NULL}, AT(gesdd)},       {{NULL, "gesdd"}, AT(complex_gesdd)},
    {{"syevd", NULL}, AT(syevd)},       {{NULL, "heevd"}, AT(heevd)},
    {{"geev", NULL}, AT(geev)},         {{NULL, "geev"}, AT(complex_geev)}};

static bool bind_routines(const fyi_blas_library *library, void *context) {
    (void)context;
    lapack.substitutes = true;
    for (int type = 0; type < 4; type++) {
        lapack.routines[type].library = *library;
        for (const routine *r = routines; r < routines + FYI_COUNT(routines); r++) {
            const char *stem = r->names[type / 2];
            if (!stem)
                continue;
            char name[16];
            snprintf(name, sizeof name, "%c%s", "sdcz"[type], stem);
            fyi_function function = fyi_blas_fortran_routine(library, name);
            if (!function && !r->is_of_blas) {
                snprintf(lapack.reason, sizeof lapack.reason, "the library lacks %s", name);
                return false;
            }
            lapack.substitutes &= function != NULL;
            memcpy((char *)&lapack.routines[type] + r->offset, (const void *)&function,
                   sizeof function);
        }
    }
    return true;
}

static void load(void) {
    const char *path = fyi_config()->lapack_library;
    const fyi_blas_library *blas = path ? NULL : fyi_blas_in_use();
    lapack.is_from_blas = blas && bind_routines(blas, NULL);
    fyi_blas_search search = {bind_routines};
    lapack.loaded = lapack.is_from_blas || fyi_blas_find(&search, path, library_names);
    if (!lapack.reason[0])
        memcpy(lapack.reason, search.reason, sizeof lapack.reason);
}

static bool is_loaded(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, load);
    return lapack.loaded;
}

fyi_provider *fyi_lapack_tuned(fy_device *device) {
    static fyi_provider provider = {"LAPACK"};
    bool is_tuned =
        is_loaded() && lapack.substitutes &&
        (lapack.is_from_blas ? fyi_blas_provider(device) : fyi_config()->lapack_library) != NULL;
    return is_tuned ? &provider : NULL;
}

const fyi_lapack *fyi_lapack_routines(const char *operation, fy_dtype dtype) {
    if (!is_loaded())
        return fyi_fail_null(FY_ERR_UNAVAILABLE,
                             "%s: it needs LAPACK (%s); install OpenBLAS (Debian: libopenblas0; "
                             "pip: numpy or scipy-openblas32), or set FERRY_LAPACK_LIBRARY",
                             operation, lapack.reason);
    return &lapack.routines[dtype - FY_F32];
}
