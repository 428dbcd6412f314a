/* What the build puts around a kernel file to compile it for the host. */
#ifndef FYI_HOST_ENTRY_H
#define FYI_HOST_ENTRY_H

#include "base/kernel_math.h"
#include "host/kernel_files.h"

#define FYI_POINTERS_1 pointers[0]
#define FYI_POINTERS_2 FYI_POINTERS_1, pointers[1]
#define FYI_POINTERS_3 FYI_POINTERS_2, pointers[2]
#define FYI_POINTERS_4 FYI_POINTERS_3, pointers[3]
#define FYI_POINTERS_5 FYI_POINTERS_4, pointers[4]
#define FYI_POINTERS_6 FYI_POINTERS_5, pointers[5]
#define FYI_POINTERS_7 FYI_POINTERS_6, pointers[6]
#define FYI_POINTERS_8 FYI_POINTERS_7, pointers[7]

#define FYI_HOST_ENTRY(name, Arguments, pointer_count)                           \
    static void run_##name(int64_t group, int64_t groups, const void *arguments, \
                           void *const *pointers, void *ender) {                 \
        fy_work work = {group, groups, 0, 1, ender};                             \
        name(work, *(const Arguments *)arguments, FYI_POINTERS_##pointer_count); \
    }

#endif
