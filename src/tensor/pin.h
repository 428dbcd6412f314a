/* Memory shared with outside code. While it is pinned it never moves, and calls that read it run at
 * once, because it may change behind Ferry's back. */
#ifndef FYI_PIN_H
#define FYI_PIN_H

#include "tensor/tensor.h"

/* Evaluates `x`, settles whatever still needs its present values, and pins its memory. Returns a
 * handle that no scope owns, on which fyi_address_of works, to be given to fyi_unpin. */
fy_tensor *fyi_pin(const char *operation, const fy_tensor *x);

/* Ends the pin and frees the handle, on any thread. */
void fyi_unpin(fy_tensor *pinned);

/* Whether writes to the tensor are refused: it is read-only, a broadcast or a view of one. */
bool fyi_is_read_only(const fy_tensor *x);

typedef struct fyi_foreign_memory {
    void *memory; /* the backend's handle; for the host, the lowest address in use */
    size_t bytes;
    bool aligned;   /* to 16 bytes */
    bool read_only; /* Ferry refuses to write it */
    bool immutable; /* nobody changes it, so it needs no pin, and a write goes to a copy */
    /* Optional. Called once, with no lock held, after the last use has finished on the device. It
     * is not called if wrapping fails. */
    void (*release)(void *context);
    void *release_context;
    struct fyi_region *region; /* for unified memory; the caller keeps it until the release */
} fyi_foreign_memory;

/* A tensor on that memory, with a layout that the caller has checked against its size. */
fy_tensor *fyi_wrap(const char *operation, fy_device *device, fy_dtype dtype,
                    const fyi_layout *layout, const fyi_foreign_memory *foreign);

#endif
