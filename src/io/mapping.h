/* A file in the address space, which its catalog and the tensors that lie in it hold together. */
#ifndef FYI_MAPPING_H
#define FYI_MAPPING_H

#include "platform/file.h"

#include <ferry/dtype.h>

typedef struct fyi_mapping fyi_mapping;

/* Maps all of a file that is not empty. */
fyi_mapping *fyi_mapping_new(const fyi_input *input);

/* NULL is ignored. */
void fyi_mapping_release(fyi_mapping *mapping);

/* A row-major tensor with elements, which lie within the file and are aligned for their type. The
 * device has the host's memory. The first write to the tensor moves it to memory of its own. */
fy_tensor *fyi_mapping_tensor(fyi_mapping *mapping, uint64_t offset, fy_device *device,
                              fy_dtype dtype, const fy_dims *shape);

#endif
