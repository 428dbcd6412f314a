#include "base/float_mode.h"

#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>

#define FLAG_BITS 0x3fu
#define DEFAULT_CONTROL 0x1f80u

static bool is_default(void) {
    return (_mm_getcsr() & ~FLAG_BITS) == DEFAULT_CONTROL;
}

/* Not every C library's default environment ends flushing to zero. */
static void set_default(void) {
    fesetenv(FE_DFL_ENV);
    _mm_setcsr(DEFAULT_CONTROL);
}

#elif defined(__aarch64__) && defined(__GNUC__)

static bool is_default(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
}

static void set_default(void) {
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(0)));
}

#else

static bool is_default(void) {
    return false;
}

static void set_default(void) {
    fesetenv(FE_DFL_ENV);
}

#endif

void fyi_float_mode_enter(fyi_float_mode *mode) {
    mode->changed = !is_default() && fegetenv(&mode->callers) == 0;
    if (mode->changed)
        set_default();
}

void fyi_float_mode_leave(const fyi_float_mode *mode) {
    if (mode->changed)
        fesetenv(&mode->callers);
}
