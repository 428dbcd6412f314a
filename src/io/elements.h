/* A tensor's elements on their way to a file, a piece at a time. */
#ifndef FYI_ELEMENTS_H
#define FYI_ELEMENTS_H

#include "platform/file.h"

typedef struct fyi_sink {
    fy_status (*put)(void *context, const void *data, size_t bytes);
    void *context;
} fyi_sink;

/* A sink that appends to the file. */
fyi_sink fyi_output_sink(fyi_output *output);

/* Passes the elements of any tensor or view to the sink, in row-major order. */
fy_status fyi_elements_write(const fy_tensor *x, fyi_sink sink);

#endif
