/* Computing an expression over the very elements that it reads, as in x += y. Their old values are
 * lost, so the expression then settles on the new ones, which are its value. Called with the
 * graph's lock held. */
#ifndef FYI_OVERWRITE_H
#define FYI_OVERWRITE_H

#include "fusion/graph.h"

/* The leaf of `root` that reads exactly this view, if each element of it goes only into the same
 * element of `root`, and nothing else can reach it; else NULL. The caller has one reference to
 * `root`. If there is such a leaf, other threads wait for `root` until fyi_overwrite_end. */
fyi_node *fyi_overwrite_begin(fy_device *device, fyi_node *root, const fyi_buffer *buffer,
                              const fyi_layout *view);

/* `written` is the buffer if the view has been overwritten, or else NULL. */
void fyi_overwrite_end(fy_device *device, fyi_node *root, fyi_buffer *written,
                       const fyi_layout *view);

void fyi_overwrite_wait(fy_device *device, fyi_node *root);

/* Comes before any use of a storage's node, which may be NULL. It may drop the lock. */
static inline void fyi_overwrite_await(fy_device *device, fyi_node *node) {
    if (node && node->overwriter)
        fyi_overwrite_wait(device, node);
}

#endif
