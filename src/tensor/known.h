/* Known values: single elements that the host has, or can work out, without a job. A 0-d tensor
 * holds one as a pending number. Called with the graph's lock held. */
#ifndef FYI_KNOWN_H
#define FYI_KNOWN_H

#include "device/queue.h"
#include "platform/config.h"
#include "tensor/handle.h"
#include "tensor/window.h"

/* A recording must see and write tensors as they are when it is replayed, and notice which of the
 * host's it is sent. Nothing else here may be called unless this is true. */
static inline bool fyi_can_know(const fy_device *device) {
    const fyi_recorder *recorder = fyi_recorder_current();
    return !recorder || (recorder->list.device != device && !device->capabilities.host_memory);
}

/* Without fusion, every call runs on its device. */
static inline bool fyi_can_calculate(const fy_device *device) {
    return fyi_can_know(device) && !fyi_config()->no_fusion;
}

/* A 0-d tensor in the innermost scope that is a pending number. */
fy_tensor *fyi_handle_of_number(fy_device *device, fy_dtype dtype, const fyi_element *element);

/* Copies of a fixed length need no call. */
static inline void fyi_copy_element(void *to, const void *from, size_t size) {
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else if (size == 1)
        memcpy(to, from, 1);
    else
        memcpy(to, from, size);
}

/* Gives the element of a tensor's storage at `offset`, if the host has it. */
bool fyi_peek(const fyi_record *x, int64_t offset, fyi_element *element);

/* The same for a tensor of one element, which may also be an expression that needs only elements
 * that the host has or can fetch. It may drop the lock. */
fy_status fyi_work_out(const fyi_record *x, fyi_element *element, bool *found);

/* The same for the elements of a node that broadcasts to one short row. It fetches only what a loop
 * has earned (tensor/window.h). */
fy_status fyi_work_out_row(fy_device *device, fyi_node *node, int64_t length, unsigned char *row,
                           bool *found);

/* Whether the tensor is a pending expression of the kind that fyi_work_out takes. */
bool fyi_could_work_out(const fyi_record *x);

/* The value of a weak scalar or a known tensor of one element, cast. A weak integer that does not
 * fit the type is not known. */
bool fyi_known_as(const fy_tensor *x, fy_dtype dtype, fyi_element *element);

/* The same for a weak scalar that has no handle. It needs no lock, nor do the three that follow. */
bool fyi_weak_known_as(const fy_known *weak, fy_dtype dtype, fyi_element *element);

/* These two give what a job on the device would, and return false if the host cannot be sure of
 * that. The second takes three inputs, of which the operation may use fewer, and is also false for
 * a type that the operation does not take. */
bool fyi_known_cast(const fy_device *device, fy_dtype from, fy_dtype to, fyi_element *element);
bool fyi_calculate(const fy_device *device, fyi_operation operation, fy_dtype dtype,
                   const fyi_element *inputs, fyi_element *result);

/* Whether every device treats the number as the host does: it is no NaN, and not so small that some
 * would flush it to zero. */
bool fyi_is_ordinary(fy_dtype dtype, const fyi_element *element);

/* Gives a pending storage another node of the same type and shape, with its own reference. */
void fyi_storage_replace_node(const fyi_record *x, fyi_node *node);

#endif
