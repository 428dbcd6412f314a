/* Changing a storage while expressions and other storages still need its old values. */
#ifndef FYI_WRITE_H
#define FYI_WRITE_H

#include "tensor/handle.h"

/* Evaluates a storage and leaves it the only user of its buffer. Called with the graph locked. */
fy_status fyi_storage_isolate(fy_device *device, fyi_storage *storage, fy_dtype dtype);

/* Evaluates the summaries, and gives copies to the leaves, that alone keep much larger buffers
 * alive, where it can. Called with the graph locked, which it may drop, and with no write open. */
void fyi_shed_wasted_buffers(fy_device *device);

#endif
