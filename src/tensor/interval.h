/* The intervals of fusion/interval.h, for tensors with a storage. Nothing here waits or fails. */
#ifndef FYI_TENSOR_INTERVAL_H
#define FYI_TENSOR_INTERVAL_H

#include "fusion/interval.h"
#include "tensor/tensor.h"

/* It holds for as long as nobody writes `x`, so for good of a result of fy_copy or fyi_stored. A
 * view has that of all its storage, where a copy of it may have a narrower one. */
fyi_interval fyi_interval_of(const fy_tensor *x);

/* Notes where the elements of a result lie, once the work that fills it is queued, and returns it.
 * It may be NULL, or a tensor that the caller is overwriting. */
fy_tensor *fyi_known_within(fy_tensor *x, fyi_interval known);

/* The same for positions along an axis of this length. */
static inline fy_tensor *fyi_known_below(fy_tensor *x, int64_t length) {
    return fyi_known_within(x, (fyi_interval){0, length - 1});
}

/* The same for a contiguous tensor that has been sent these elements. It reads them only if a
 * check of them could wait. */
void fyi_note_upload(fy_tensor *x, const void *data);

/* The same for a copy of a contiguous tensor on another device, which is in memory. */
void fyi_note_move(fy_tensor *copy, const fy_tensor *source);

#endif
