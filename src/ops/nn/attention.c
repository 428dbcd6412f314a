/* fy_attention. */
#include "ops/nn/operands.h"

#include <math.h>

fy_tensor *fy_attention(const fy_tensor *queries, const fy_tensor *keys, const fy_tensor *values,
                        const fy_attention_options *options) {
    fy_attention_options o;
    fy_dtype dtype;
    if (fyi_layer_type("attention", 3, (const fy_tensor *[]){queries, keys, values}, &dtype) !=
            FY_OK ||
        fyi_options_read("attention", options, &o, sizeof o) != FY_OK)
        return NULL;
    if (o.mask.tensor || o.length.tensor || fy_ndim(queries) < 3 || fy_ndim(keys) < 3 ||
        fy_size(keys) == 0)
        return fyi_fail_null(FY_ERR_ARGUMENT, "attention: this form is not supported yet");
    fy_scope scope = fy_scope_begin();
    fy_dims shape = *fyi_shape_of(queries);
    int64_t rows = fy_dim(queries, -2), count = fy_dim(keys, -2);
    fy_dims grouped = shape;
    grouped.values[shape.count - 3] = fy_dim(keys, -3);
    grouped.values[shape.count - 2] = -1;
    fy_tensor *scores =
        fy_matmul(fy_reshape(fyi_widened(queries, dtype), grouped), fy_transpose(keys));
    shape.values[shape.count - 1] = count;
    scores = fy_mul(fy_reshape(scores, shape),
                    fy_float(o.scale != 0 ? o.scale : 1 / sqrt((double)fy_dim(keys, -1))));
    fyi_layout lead = {FY_DIMS(rows, count), {1, -1}, count - rows};
    if (o.causal)
        scores = fy_where(fy_less(fyi_indices(fyi_device_of(keys), &lead), fy_int(0)),
                          fy_float(-INFINITY), scores);
    grouped.values[shape.count - 1] = count;
    shape.values[shape.count - 1] = fy_dim(values, -1);
    fy_tensor *result = fy_matmul(fy_reshape(fy_softmax(scores, -1), grouped), values);
    return fyi_finish(scope, fyi_in_type(fy_reshape(result, shape), dtype));
}
