/* Binary sparse tensors: to and from other forms. */
#include "ops/sparse/parts.h"

fy_sparse *fy_sparse_from_dense(const fy_tensor *x, const fy_tensor *threshold) {
    const char *operation = "sparse_from_dense";
    if (!fyi_common_device(operation, 2, (const fy_tensor *[]){x, threshold}))
        return NULL;
    if (!fyi_shape_broadcasts_to(fyi_shape_of(threshold), fyi_shape_of(x)))
        return fyi_fail_null(FY_ERR_SHAPE, "%s: a threshold of shape %s does not broadcast to %s",
                             operation, FYI_DIMS_TEXT(fyi_shape_of(threshold)),
                             FYI_DIMS_TEXT(fyi_shape_of(x)));
    fy_scope scope = fy_scope_begin();
    fy_tensor *positions = fy_flatnonzero(fy_greater(x, threshold));
    fyi_parts draft = {*fyi_shape_of(x), fy_astype(positions, fyi_index_type(fy_size(x)))};
    return fyi_parts_finish(scope, &draft);
}

fy_sparse *fy_sparse_from_positions(const fy_tensor *positions, fy_dims shape) {
    const char *operation = "sparse_from_positions";
    if (!fyi_present(operation, positions) || fyi_shape_check(operation, &shape, FY_U8) != FY_OK)
        return NULL;
    fy_scope scope = fy_scope_begin();
    positions = fyi_checked_indices(operation, "positions", positions, fyi_shape_size(&shape));
    return fyi_parts_finish(scope, &(fyi_parts){shape, fy_unique_values(positions)});
}

void fy_sparse_free(fy_sparse *x) {
    fyi_parts_free("sparse_free", x);
}

fy_sparse *fy_sparse_retain(const fy_sparse *x) {
    return fyi_parts_retain("sparse_retain", x);
}

fy_sparse *fy_sparse_to(const fy_sparse *x, fy_device *device) {
    return fyi_parts_to("sparse_to", x, device);
}

fy_sparse *fy_sparse_reshape(const fy_sparse *x, fy_dims shape) {
    const fyi_parts *parts = fyi_parts_of("sparse_reshape", x);
    if (!parts)
        return NULL;
    fy_scope scope = fy_scope_begin();
    /* A repeated element takes no memory, and brings the rules and the errors of fy_reshape. */
    fy_tensor *element = fy_zeros(fy_device_get("cpu"), FY_U8, FY_NO_DIMS);
    fy_tensor *model = fy_reshape(fy_broadcast_to(element, parts->shape), shape);
    return fyi_parts_finish(scope,
                            model ? &(fyi_parts){*fyi_shape_of(model), parts->indices} : NULL);
}

fy_tensor *fy_sparse_dense(const fy_sparse *x) {
    const fyi_parts *parts = fyi_parts_of("sparse_dense", x);
    if (!parts)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_tensor *dense = fy_zeros(fy_sparse_device(x), FY_U8, parts->shape);
    if (fy_sparse_count(x) > 0 && fy_put(fy_reshape(dense, FY_DIMS(-1)), parts->indices, fy_int(1),
                                         0, FY_INDEX_CLIP) != FY_OK)
        dense = NULL;
    return fyi_finish(scope, dense);
}

fy_tensor *fy_sparse_positions(const fy_sparse *x) {
    const fyi_parts *parts = fyi_parts_of("sparse_positions", x);
    return parts ? fy_astype(parts->indices, FY_I64) : NULL;
}

fy_device *fy_sparse_device(const fy_sparse *x) {
    return fyi_parts_device("sparse_device", x);
}

fy_dims fy_sparse_shape(const fy_sparse *x) {
    return fyi_parts_shape("sparse_shape", x);
}

int64_t fy_sparse_count(const fy_sparse *x) {
    return fyi_parts_count("sparse_count", x);
}

double fy_sparse_density(const fy_sparse *x) {
    const fyi_parts *parts = fyi_parts_of("sparse_density", x);
    if (!parts)
        return -1;
    return (double)fy_sparse_count(x) / (double)fyi_max(fyi_shape_size(&parts->shape), 1);
}

double fy_sparse_sparsity(const fy_sparse *x) {
    const fyi_parts *parts = fyi_parts_of("sparse_sparsity", x);
    if (!parts)
        return -1;
    int64_t size = fyi_max(fyi_shape_size(&parts->shape), 1);
    return (double)(size - fy_sparse_count(x)) / (double)size;
}

int64_t fy_sparse_nbytes(const fy_sparse *x) {
    return fyi_parts_bytes("sparse_nbytes", x);
}
