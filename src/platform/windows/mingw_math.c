#include "platform/platform.h"

#ifdef __MINGW32__

#include "platform/windows/mingw_math.h"

#include <math.h>

#define ARGUMENTS_1 (a)
#define ARGUMENTS_2 (a, b)
#define ARGUMENTS_3 (a, b, c)

#define FIELD(type, name, count) type(*name) FYI_PARAMETERS_##count(type);
static struct { FYI_SYSTEM_MATH(FIELD) } functions;

/* Windows 10 and later have the library. Before that, MinGW's functions serve. */
static void find_functions(void) {
    void *library = fyi_library_open("ucrtbase.dll", NULL, NULL, 0);
    fyi_function found;
#define FIND(type, name, count)                                  \
    found = library ? fyi_library_symbol(library, #name) : NULL; \
    functions.name = found ? (type(*) FYI_PARAMETERS_##count(type))found : name;
    FYI_SYSTEM_MATH(FIND)
    /* Wine 8's give +inf for -0, and MinGW's are right at either precision. */
    functions.log2 = log2;
    functions.log2f = log2f;
}

static fyi_once once = FYI_ONCE_INIT;

#define DEFINE(type, name, count)                         \
    type fyi_system_##name FYI_PARAMETERS_##count(type);  \
    type fyi_system_##name FYI_PARAMETERS_##count(type) { \
        fyi_call_once(&once, find_functions);             \
        return functions.name ARGUMENTS_##count;          \
    }
FYI_SYSTEM_MATH(DEFINE)

#endif
