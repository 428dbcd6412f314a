/* Between weak scalars and the scopes that own those with a record. */
#ifndef FYI_SCALAR_H
#define FYI_SCALAR_H

#include "tensor/record.h"

/* `dtype` is the type that the scalar has on its own. */
fy_tensor *fyi_weak_scalar(const fyi_number *number, fy_dtype dtype);

/* Gives up one use of a scalar's record, which no scope owns. */
void fyi_scalar_release(fyi_record *record);

bool fyi_scope_is_open(void);

/* A scalar with a record of its own, in the innermost scope. */
fy_tensor *fyi_scalar_handle_new(const fyi_number *number, fy_dtype dtype);

#endif
