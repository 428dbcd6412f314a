#include "host/blas_library.h"

#include "base/base.h"
#include "base/float_mode.h"
#include "platform/config.h"
#include "platform/library_search.h"

#include <stdio.h>

typedef struct fyi_blas_naming {
    const char *prefix;
    const char *c_suffix;
    const char *fortran_suffix;
} naming;

/* The first that a library answers to is used. */
static const naming namings[] = {
    {"", "$NEWLAPACK", "$NEWLAPACK"}, /* Accelerate, whose plain names are LAPACK 3.2.1 */
    {"", "", "_"},
    {"scipy_", "", "_"},       /* SciPy's wheels */
    {"scipy_", "64_", "_64_"}, /* NumPy's */
    {"", "64_", "_64_"}};      /* those of NumPy 1 */

/* NumPy's comes first, as it is the likeliest to have its threads running already. */
static const char *const package_folders[] = {"numpy.libs", "scipy.libs", "scipy_openblas32/lib",
                                              "scipy_openblas64/lib", FYI_WHEEL_FOLDER};
#if defined(__APPLE__)
#define PACKAGED_FILE "*openblas*.dylib"
#elif defined(_WIN32)
#define PACKAGED_FILE "*openblas*.dll"
#else
#define PACKAGED_FILE "*openblas*.so"
#endif

/* The answers of openblas_get_parallel. */
enum {
    NO_THREADS = 0,
    OPENMP_THREADS = 2
};

static fyi_mutex serial_mutex = FYI_MUTEX_INIT;
static void (*_Atomic set_openmp_threads)(int);

static fyi_function find(const fyi_blas_library *library, const char *name, const char *suffix) {
    char whole[64];
    snprintf(whole, sizeof whole, "%s%s%s", library->naming->prefix, name, suffix);
    return fyi_library_symbol(library->handle, whole);
}

fyi_function fyi_blas_c_function(const fyi_blas_library *library, const char *name) {
    return find(library, name, library->naming->c_suffix);
}

fyi_function fyi_blas_fortran_routine(const fyi_blas_library *library, const char *name) {
    return find(library, name, library->naming->fortran_suffix);
}

static const naming *naming_of(void *handle) {
    for (const naming *tried = namings; tried < namings + FYI_COUNT(namings); tried++) {
        const fyi_blas_library library = {handle, tried};
        if (fyi_blas_c_function(&library, "cblas_dgemm") ||
            fyi_blas_fortran_routine(&library, "dgesdd"))
            return tried;
    }
    return &namings[1];
}

/* No name tells, as MKL chooses at run time. So a routine is asked: one that writes integers, or
 * one that reads a length of 2 in 32 bits where 64 make it negative. */
static bool has_wide_integers(const fyi_blas_library *library) {
    typedef union integer {
        int32_t halves[2];
        int64_t whole;
    } integer;
    fyi_function version = fyi_blas_fortran_routine(library, "ilaver");
    fyi_function largest = fyi_blas_fortran_routine(library, "isamax");
    integer numbers[3] = {{{2, -1}}, {{1, 0}}};
    if (version) {
        ((void (*)(void *, void *, void *))version)(numbers, numbers + 1, numbers + 2);
        return numbers[0].halves[1] != -1;
    }
    if (largest)
        return ((int32_t(*)(void *, const float *, void *))largest)(numbers, (const float[]){1, 2},
                                                                    numbers + 1) == 0;
    return library->naming->c_suffix[0] == '6';
}

/* GNU's OpenMP waits for ever, in a child, for threads that stayed with the parent. */
static void after_fork_in_child(void) {
    fyi_mutex_init(&serial_mutex);
    if (set_openmp_threads)
        set_openmp_threads(1);
}

static void watch_forks(void) {
    fyi_at_fork(NULL, NULL, after_fork_in_child);
}

static void prepare_threads(fyi_blas_library *library) {
    static fyi_once once = FYI_ONCE_INIT;
    int (*ask)(void) = (int (*)(void))fyi_blas_c_function(library, "openblas_get_parallel");
    void (*set)(int) = (void (*)(int))fyi_blas_c_function(library, "openblas_set_num_threads");
    if (!set)
        set = (void (*)(int))fyi_library_symbol(library->handle, "MKL_Set_Num_Threads");
    if (set && fyi_config()->thread_count > 0)
        set(fyi_config()->thread_count);
    library->is_serial = ask && ask() == NO_THREADS;
    if (ask && ask() == OPENMP_THREADS)
        set_openmp_threads = set;
    fyi_call_once(&once, watch_forks);
}

static bool offer(const char *path, void *context) {
    fyi_blas_search *search = context;
    size_t room = search->reason[0] ? 0 : sizeof search->reason;
    fyi_float_mode mode;
    fyi_float_mode_enter(&mode);
    fyi_blas_library library = {fyi_library_open(path, NULL, search->reason, room)};
    if (library.handle) {
        library.naming = naming_of(library.handle);
        prepare_threads(&library);
        fyi_blas_enter(&library);
        library.is_wide = has_wide_integers(&library);
        fyi_blas_leave(&library);
    }
    fyi_float_mode_leave(&mode);
    return library.handle && search->take(&library, search->context);
}

bool fyi_blas_find(fyi_blas_search *search, const char *path, const char *const *names) {
    if (path)
        return offer(path, search);
    for (const char *const *name = names; *name; name++)
        if (offer(*name, search))
            return true;
    for (const char *const *name = names; *name; name++)
        if (fyi_search_conda(&(fyi_library_search){*name, offer, search}))
            return true;
    const fyi_library_search packaged = {PACKAGED_FILE, offer, search};
    for (size_t i = 0; i < FYI_COUNT(package_folders); i++)
        if (fyi_search_packages(&packaged, package_folders[i]))
            return true;
    return false;
}

void fyi_blas_enter(const fyi_blas_library *library) {
    if (library->is_serial)
        fyi_lock(&serial_mutex);
}

void fyi_blas_leave(const fyi_blas_library *library) {
    if (library->is_serial)
        fyi_unlock(&serial_mutex);
}
