#include "host/lapack_routines.h"

#include "base/config.h"
#include "host/blas.h"
#include "host/lapack.h"
#include "platform/float_mode.h"
#include "platform/platform.h"
#include "platform/symbols.h"

#include <stdio.h>

static struct {
    fyi_lapack routines[4]; /* f32, f64, c64 and c128 */
    bool loaded;
    bool is_from_blas;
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
} routine;

#define AT(field) offsetof(fyi_lapack, field)
static const routine routines[] = {
    {{"getrf", "getrf"}, AT(getrf)}, {{"potrf", "potrf"}, AT(potrf)},
    {{"trsv", "trsv"}, AT(trsv)},    {{"trsm", "trsm"}, AT(trsm)},
    {{"geqrf", "geqrf"}, AT(geqrf)}, {{"orgqr", "ungqr"}, AT(orgqr)},
    {{"gesdd", NULL}, AT(gesdd)},    {{NULL, "gesdd"}, AT(complex_gesdd)},
    {{"syevd", NULL}, AT(syevd)},    {{NULL, "heevd"}, AT(heevd)},
    {{"geev", NULL}, AT(geev)},      {{NULL, "geev"}, AT(complex_geev)}};

static bool bind_routines(void *library) {
    if (fyi_blas_has_wide_integers(library)) {
        snprintf(lapack.reason, sizeof lapack.reason, "the library has 64-bit integers");
        return false;
    }
    for (int type = 0; type < 4; type++) {
        for (const routine *r = routines; r < routines + FYI_COUNT(routines); r++) {
            char name[16];
            if (!r->names[type / 2])
                continue;
            snprintf(name, sizeof name, "%c%s_", "sdcz"[type], r -> names[type / 2]);
            const fyi_symbol symbols[] = {{name, r->offset}, {NULL, 0}};
            if (fyi_library_bind(library, symbols, &lapack.routines[type])) {
                snprintf(lapack.reason, sizeof lapack.reason, "the library lacks %s", name);
                return false;
            }
        }
    }
    return true;
}

static void load(void) {
    const char *path = fyi_config()->lapack_library;
    void *library = path ? NULL : fyi_blas_library();
    lapack.loaded = lapack.is_from_blas = library && bind_routines(library);
    if (lapack.loaded)
        return;
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    library = fyi_library_open(path, library_names, lapack.reason, sizeof lapack.reason);
    fyi_float_mode_leave(&mode);
    lapack.loaded = library && bind_routines(library);
}

static bool is_loaded(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, load);
    return lapack.loaded;
}

bool fyi_lapack_is_tuned(fy_device *device) {
    return is_loaded() &&
           (lapack.is_from_blas ? fyi_blas_provider(device) : fyi_config()->lapack_library) != NULL;
}

const fyi_lapack *fyi_lapack_routines(const char *operation, fy_dtype dtype) {
    if (!is_loaded())
        return fyi_fail_null(FY_ERR_UNAVAILABLE,
                             "%s: it needs LAPACK (%s); install OpenBLAS (Debian: libopenblas0), "
                             "or set FERRY_LAPACK_LIBRARY",
                             operation, lapack.reason);
    return &lapack.routines[dtype - FY_F32];
}
