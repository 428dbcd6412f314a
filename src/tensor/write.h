/* Changing a storage while expressions and other storages still need its old values. */
#ifndef FYI_WRITE_H
#define FYI_WRITE_H

#include "tensor/handle.h"

/* Evaluates a storage and leaves it the only user of its buffer. Called with the graph locked. */
fy_status fyi_storage_isolate(fy_device *device, fyi_storage *storage, fy_dtype dtype);

/* Before a large buffer loses its last tensor, gives copies to leaves that read little of it, where
 * it can. Called with the graph locked. */
void fyi_storage_shed_readers(fy_device *device, fyi_storage *storage);

#endif
