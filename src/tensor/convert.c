/* A tensor's value as another tensor: copied, cast, joined to a second, looked up, or with its bits
 * read as another type. */
#include "fusion/build.h"
#include "tensor/handle.h"
#include "tensor/lifted.h"
#include "tensor/shadow.h"

fy_tensor *fyi_convert(const char *operation, const fy_tensor *x, fy_device *device, fy_dtype dtype,
                       const fy_dims *shape) {
    if (fyi_check_new(operation, device, &dtype, shape) != FY_OK ||
        fyi_check_cast(operation, fyi_dtype_of(x), dtype) != FY_OK)
        return NULL;
    if (fyi_shape_size(shape) == 0)
        return fyi_empty(operation, device, dtype, shape);
    if (fyi_is_weak(x))
        return fyi_number_check_fits(operation, FYI_NUMBER(x), dtype) == FY_OK
                   ? fyi_constant(device, dtype, shape, fyi_number_as(FYI_NUMBER(x), dtype))
                   : NULL;
    fy_tensor *spread = NULL;
    if (!fyi_dims_equal(shape, fyi_shape_of(x))) {
        x = spread = fy_broadcast_to(x, *shape);
        if (!spread)
            return NULL;
    }
    fyi_graph_lock(device);
    bool now = fyi_is_pinned(x);
    fy_tensor *result =
        fyi_is_squeezed(fyi_record_of(x))
            ? fyi_tensor_of_lifted(device, fyi_lifted_node_of(operation, device, x, dtype), now)
            : fyi_tensor_of_node(device, fyi_node_of(operation, device, x, dtype), now);
    fyi_graph_unlock(device);
    fy_free(spread);
    return result;
}

fy_tensor *fy_astype(const fy_tensor *x, fy_dtype dtype) {
    if (!fyi_present("astype", x))
        return NULL;
    return fyi_convert("astype", x, fy_device_of(x), dtype, fyi_shape_of(x));
}

fy_tensor *fy_copy(const fy_tensor *x) {
    if (!fyi_present("copy", x))
        return NULL;
    return fyi_convert("copy", x, fy_device_of(x), fyi_dtype_of(x), fyi_shape_of(x));
}

fy_tensor *fyi_join(const fy_tensor *first, const fy_tensor *second, int axis) {
    if (!first || !second)
        return NULL;
    fy_device *device = fyi_device_of(first);
    fy_dtype dtype = fyi_dtype_of(first);
    fyi_graph_lock(device);
    bool now = fyi_is_pinned(first) || fyi_is_pinned(second);
    fyi_node *sides[2] = {fyi_node_of("concat", device, first, dtype)};
    sides[1] = sides[0] ? fyi_node_of("concat", device, second, dtype) : NULL;
    fyi_node *node = sides[1] ? fyi_build_join(device, sides, axis) : NULL;
    fyi_node_release(device, sides[0]);
    fyi_node_release(device, sides[1]);
    fy_tensor *result = fyi_tensor_of_node(device, node, now);
    fyi_graph_unlock(device);
    return result;
}

static fyi_node *table_of(const fyi_record *x) {
    fy_dtype loaded = fyi_has_foreign_bools(x->storage, x->dtype) ? FY_U8 : x->dtype;
    int64_t lowest;
    int64_t highest;
    fyi_layout_span(&x->layout, &lowest, &highest);
    return fyi_node_table(x->device, x->storage->buffer, loaded, lowest, highest - lowest + 1);
}

fy_tensor *fyi_look_up(const fy_tensor *x, const fy_tensor *positions, bool now) {
    if (!positions)
        return NULL;
    const fyi_record *source = fyi_record_of(x);
    fy_device *device = source->device;
    fyi_node *inputs[2] = {NULL, NULL};
    fyi_node *node = NULL;
    fyi_graph_lock(device);
    inputs[0] = fyi_node_of("take", device, positions, fyi_dtype_of(positions));
    fyi_record room;
    const fyi_record *used = inputs[0] ? fyi_record_to_use(source, false, &room) : NULL;
    if (used && fyi_storage_evaluate(device, used->storage) == FY_OK)
        inputs[1] = table_of(used);
    now |= fyi_is_pinned(x) || fyi_is_pinned(positions);
    if (inputs[1])
        node =
            fyi_build(device, FYI_GATHER, 0, inputs[1]->dtype, fyi_shape_of(positions), 2, inputs);
    fyi_node_release(device, inputs[0]);
    fyi_node_release(device, inputs[1]);
    fy_tensor *result =
        fyi_tensor_of_node(device, fyi_build_cast(device, node, source->dtype), now);
    fyi_graph_unlock(device);
    return result;
}

fy_tensor *fyi_reinterpret(const fy_tensor *x, fy_dtype dtype) {
    fy_device *device = fy_device_of(x);
    if (!device || fyi_check_new("reinterpret", device, &dtype, fyi_shape_of(x)) != FY_OK)
        return NULL;
    if (fy_size(x) == 0)
        return fyi_empty("reinterpret", device, dtype, fyi_shape_of(x));
    fyi_graph_lock(device);
    bool now = fyi_is_pinned(x);
    fyi_node *input = fyi_node_of("reinterpret", device, x, fyi_dtype_of(x));
    fyi_node *node =
        input ? fyi_build(device, FYI_REINTERPRET, 0, dtype, fyi_shape_of(x), 1, &input) : NULL;
    fyi_node_release(device, input);
    fy_tensor *result = fyi_tensor_of_node(device, node, now);
    fyi_graph_unlock(device);
    return result;
}
