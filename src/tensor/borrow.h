/* The memory of a kernel's inputs, for a fraction of what the handles of fyi_stored cost. A write
 * meanwhile goes to a copy, so it suits a kernel that writes only a fresh result. */
#ifndef FYI_BORROW_H
#define FYI_BORROW_H

#include "fusion/interval.h"
#include "tensor/tensor.h"

typedef struct fyi_borrowed {
    fyi_address address;    /* of the first element; the tensor's own strides apply */
    bool has_foreign_bools; /* outside code may have stored bytes other than 0 and 1 */
    fyi_interval interval;
} fyi_borrowed;

/* Evaluates tensors that have elements and are on one device. After a failure nothing is owed. */
fy_status fyi_borrow(size_t count, const fy_tensor *const *tensors, fyi_borrowed *borrowed);

/* Call it once the kernel is queued. */
void fyi_give_back(fy_device *device, size_t count, const fyi_borrowed *borrowed);

/* For a fresh result into which foreign bools are moved: they become 0 or 1 when it is read. */
void fyi_note_foreign_bools(fy_tensor *result);

#endif
