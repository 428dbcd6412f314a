/* The part of file.h that is the same on every system. */
#include "platform/file.h"

#include <string.h>

bool fyi_output_is_temporary(const char *name) {
    return strncmp(name, ".ferry-", 7) == 0 && strcmp(strrchr(name, '.'), ".tmp") == 0;
}

fy_status fyi_output_append(fyi_output *output, const void *data, size_t bytes) {
    FYI_TRY(fyi_output_patch(output, output->size, data, bytes));
    output->size += bytes;
    return FY_OK;
}
