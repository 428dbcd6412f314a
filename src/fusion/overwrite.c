#include "fusion/overwrite.h"

#include "fusion/walk.h"

static _Thread_local char this_thread;

static bool is_elementwise(const fyi_node *node) {
    return node->input_count == 0 || node->action == FYI_APPLY || node->action == FYI_CAST ||
           node->action == FYI_REINTERPRET;
}

/* Whether the walk's last node alone leads to the leaf, and only element by element. */
static bool is_private(const fyi_node_walk *walk, const fyi_node *leaf) {
    /* A view can be reached through its origin. */
    for (int i = 0; i < walk->count; i++)
        if (!is_elementwise(walk->nodes[i]) || walk->nodes[i]->origin)
            return false;
    return fyi_walk_is_private(walk, leaf, 0);
}

fyi_node *fyi_overwrite_begin(fy_device *device, fyi_node *root, const fyi_buffer *buffer,
                              const fyi_layout *view) {
    if (!buffer->readers || root->input_count == 0 || root->references != 1 + root->storages ||
        !fyi_dims_equal(&root->layout.shape, &view->shape))
        return NULL;
    fyi_node *leaf = buffer->readers;
    while (leaf && !(leaf->action == FYI_LOAD && leaf->dtype == root->dtype &&
                     fyi_layout_equal(&leaf->layout, view)))
        leaf = leaf->next_reader;
    fyi_node_walk walk;
    fyi_walk_begin(&walk);
    if (!leaf || !fyi_walk_add(&walk, device, root, 0, 0) || !fyi_walk_has(&walk, leaf) ||
        !is_private(&walk, leaf))
        return NULL;
    root->overwriter = &this_thread;
    return leaf;
}

void fyi_overwrite_end(fy_device *device, fyi_node *root, fyi_buffer *written,
                       const fyi_layout *view) {
    /* The root may have been stored on the way, or be wanted no more. */
    if (written && root->input_count > 0 && root->references > 1)
        fyi_node_settle(device, root, written, view);
    root->overwriter = NULL;
    fyi_graph_announce_write(device);
}

void fyi_overwrite_wait(fy_device *device, fyi_node *root) {
    root->references++;
    while (root->overwriter && root->overwriter != &this_thread)
        fyi_graph_await_write(device);
    fyi_node_release(device, root);
}
