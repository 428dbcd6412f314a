/* Choosing the host's code for this processor. */
#include "host/loops.h"

#include "base/base.h"
#include "platform/config.h"
#include "platform/platform.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#ifdef FYI_X86_64
#include <cpuid.h>
extern const fyi_instruction_set fyi_instruction_set_avx2;
extern const fyi_instruction_set fyi_instruction_set_avx512;
#endif
extern const fyi_instruction_set fyi_instruction_set_baseline;

static _Atomic(const fyi_instruction_set *) chosen_set;
static fyi_vector_function vector_functions[FYI_OPERATION_COUNT][2];

#ifdef FYI_X86_64
static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

/* 0 for SSE2, 1 for AVX2 and 2 for AVX-512. The system must save the registers too. */
static int processor_level(void) {
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C))
        return 0;
    unsigned saved;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, 0x6) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) ||
        !has_all(b, bit_AVX2 | bit_BMI2))
        return 0;
    unsigned avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
    return has_all(saved, 0xe6) && has_all(b, avx512) ? 2 : 1;
}
#endif

static void choose(void) {
    const fyi_instruction_set *chosen = &fyi_instruction_set_baseline;
#ifdef FYI_X86_64
    const fyi_instruction_set *sets[] = {chosen, &fyi_instruction_set_avx2,
                                         &fyi_instruction_set_avx512};
    const char *limit = fyi_environment("FERRY_CPU_ISA");
    for (int level = 1; level <= processor_level() && !(limit && strcmp(limit, chosen->name) == 0);
         level++)
        chosen = sets[level];
#endif
    chosen_set = chosen;
}

const fyi_instruction_set *fyi_host_instruction_set(void) {
    static fyi_once once = FYI_ONCE_INIT;
    if (!chosen_set)
        fyi_call_once(&once, choose);
    return chosen_set;
}

static void load_vector_library(void) {
    static const char *const names[] = {
        "libsleef.so.3", "libsleef.3.dylib", "/opt/homebrew/lib/libsleef.3.dylib",
        "sleef.dll",     "libsleef.dll",     NULL};
    const fyi_instruction_set *set = fyi_host_instruction_set();
    void *library =
        set->library_loops ? fyi_library_open(fyi_config()->sleef_library, names, NULL, 0) : NULL;
    int bytes = library && strcmp(set->library_suffix, "sse2") == 0 ? 16 : set->vector_bytes;
    for (int operation = 0; library && operation < FYI_OPERATION_COUNT; operation++) {
        const fyi_operation_info *info = &fyi_operations[operation];
        for (int wide = 0; wide < 2 && info->function && !info->fast; wide++) {
            char name[64];
            snprintf(name, sizeof name, "Sleef_%s_%s%c%d_u10%s", set->library_prefix,
                     info->function, wide ? 'd' : 'f', bytes / (wide ? 8 : 4), set->library_suffix);
            vector_functions[operation][wide] = fyi_library_symbol(library, name);
        }
    }
}

fyi_vector_function fyi_host_find_vector_function(fyi_operation operation, fy_dtype dtype) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, load_vector_library);
    return vector_functions[operation][dtype == FY_F64];
}
