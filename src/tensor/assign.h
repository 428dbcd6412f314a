/* Assignment: with a job, or on the host where it can see the elements. */
#ifndef FYI_ASSIGN_H
#define FYI_ASSIGN_H

#include "tensor/handle.h"

/* fy_assign, for a destination that may have no handle. Called without the lock. */
fy_status fyi_assign(const fyi_record *to, const fy_tensor *source);

/* Writes a known value to a writable view of one element, if that takes no job and no reader is in
 * the way. Called with the graph locked, and not while recording. */
bool fyi_store_at_once(const fyi_record *to, const fyi_element *element);

#endif
