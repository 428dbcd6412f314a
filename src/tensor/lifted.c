#include "tensor/lifted.h"

#include "fusion/build.h"

bool fyi_views_all_rows(const fyi_record *x) {
    const fy_dims *whole = &x->storage->node->layout.shape;
    const fy_dims *own = &x->layout.shape;
    bool fits = !x->is_part && x->layout.offset == 0 && whole->count == own->count + 1 &&
                whole->values[own->count] == 1;
    for (int64_t axis = 0; fits && axis < own->count; axis++)
        fits = own->values[axis] == whole->values[axis];
    return fits && fyi_layout_is_contiguous(&x->layout);
}

fyi_node *fyi_lifted_node_of(const char *operation, fy_device *device, const fy_tensor *x,
                             fy_dtype dtype) {
    const fyi_record *record = fyi_record_of(x);
    if (record->layout.shape.count == 0 && !fyi_is_squeezed(record))
        return fyi_node_of(operation, device, x, dtype);
    fyi_record lifted = {record->storage, device, record->dtype, .is_part = record->is_part};
    fyi_layout_copy(&lifted.layout, &record->layout);
    fyi_lift_layout(&lifted.layout);
    return fyi_build_cast(device, fyi_node_of_record(&lifted), dtype);
}

fy_tensor *fyi_tensor_of_lifted(fy_device *device, fyi_node *node, bool now) {
    fy_tensor *x = fyi_tensor_of_node(device, node, now);
    /* Nobody has seen the handle yet. */
    if (x)
        fyi_slot_record(x)->layout.shape.count--;
    return x;
}
