/* NVRTC, cuBLAS, cuFFT or cuSOLVER of a release that no system has, for tests of where Ferry looks.
 * Only NVRTC's version and its need for the builtins are real. */
#include "cuda/api_tables.h"
#include "cuda/cusolver_tables.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

static int answer(const char *function, int *major, int *minor) {
    if (strcmp(function, "nvrtcCompileProgram") == 0)
        return dlopen("libnvrtc-builtins.so.99.1", RTLD_LAZY) == NULL;
    if (strcmp(function, "nvrtcVersion") != 0)
        return 1;
    *major = 99;
    *minor = 1;
    return 0;
}

#define DEFINE(result, name, suffix, parameters) \
    int name##suffix(int *first, int *second);   \
    int name##suffix(int *first, int *second) {  \
        return answer(#name, first, second);     \
    }

FYI_NVRTC_FUNCTIONS(DEFINE)
FYI_CUBLAS_FUNCTIONS(DEFINE)
FYI_CUFFT_FUNCTIONS(DEFINE)
FYI_CUSOLVER_FUNCTIONS(DEFINE)
