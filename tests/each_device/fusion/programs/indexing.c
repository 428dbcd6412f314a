/* Indexing, by any views: the indices, the mask and the values may be the indexed memory itself. */
#include "model.h"

typedef enum method {
    ALONG_AXIS,
    BY_LIST,
    BY_PAIRS,
    BY_MASK
} method;

typedef struct picking {
    method how;
    int axis;
    fy_tensor *indices[2];
    value picked; /* the cells, with no tensor */
} picking;

static size_t wrapped(const uint32_t *index, int64_t length) {
    return (size_t)(((int32_t)*index % length + length) % length);
}

static fy_tensor *as_indices(value x) {
    return element_type == FY_BOOL ? fy_astype(x.tensor, FY_U8) : x.tensor;
}

static void pick_on_an_axis(value x, picking *p) {
    fy_dims shape = x.shape;
    int64_t length = shape.values[p->axis];
    int64_t count = shape.values[p->axis] = one_in(2) ? length : test_random_int(1, 9);
    value indices = whole_operand(p->how == BY_LIST ? FY_DIMS(count) : shape);
    if (p->how == ALONG_AXIS && count == length && one_in(3))
        indices = x;
    p->indices[0] = as_indices(indices);
    p->picked = without_cells(NULL, shape);
    size_t inner = elements_after(x, p->axis);
    for (size_t i = 0; i < size_of(p->picked); i++) {
        size_t line = i / inner;
        size_t index = wrapped(indices.cells[p->how == BY_LIST ? line % (size_t)count : i], length);
        p->picked.cells[i] =
            x.cells[(line / (size_t)count * (size_t)length + index) * inner + i % inner];
    }
}

/* One list for each of the first two axes. */
static void pick_pairs(value x, picking *p) {
    fy_dims shape = fy_dims_from((size_t)x.shape.count - 1, x.shape.values + 1);
    shape.values[0] = test_random_int(1, 9);
    value rows = whole_operand(FY_DIMS(shape.values[0]));
    value columns = one_in(3) ? rows : whole_operand(rows.shape);
    p->indices[0] = as_indices(rows);
    p->indices[1] = as_indices(columns);
    p->picked = without_cells(NULL, shape);
    size_t inner = elements_after(x, 1);
    for (size_t i = 0; i < size_of(p->picked); i++) {
        size_t row = wrapped(rows.cells[i / inner], x.shape.values[0]);
        size_t column = wrapped(columns.cells[i / inner], x.shape.values[1]);
        p->picked.cells[i] =
            x.cells[(row * (size_t)x.shape.values[1] + column) * inner + i % inner];
    }
}

/* The mask covers the axes up to p->axis. */
static void pick_by_mask(value x, picking *p) {
    value mask = whole_operand(fy_dims_from((size_t)p->axis + 1, x.shape.values));
    if (p->axis + 1 == x.shape.count && one_in(3))
        mask = x;
    p->indices[0] = element_type == FY_BOOL
                        ? mask.tensor
                        : fy_astype(fy_bitwise_and(mask.tensor, fy_int(1)), FY_BOOL);
    size_t inner = elements_after(x, p->axis);
    size_t count = 0;
    p->picked = without_cells(NULL, x.shape);
    for (size_t i = 0; i < size_of(x); i++)
        if (*mask.cells[i / inner] & 1)
            p->picked.cells[count++] = x.cells[i];
    p->picked.shape = fy_dims_from((size_t)(x.shape.count - p->axis), x.shape.values + p->axis);
    p->picked.shape.values[0] = (int64_t)(count / inner);
}

static picking pick(value x) {
    picking p = {(method)test_random_int(0, 4), (int)test_random_int(0, x.shape.count)};
    if (p.how == BY_PAIRS && x.shape.count < 2)
        p.how = BY_LIST;
    (p.how == BY_MASK ? pick_by_mask : p.how == BY_PAIRS ? pick_pairs : pick_on_an_axis)(x, &p);
    return p;
}

value random_gather(value x) {
    picking p = pick(x);
    fy_tensor *read =
        p.how == ALONG_AXIS ? fy_take_along_axis(x.tensor, p.indices[0], p.axis, FY_INDEX_WRAP)
        : p.how == BY_LIST  ? fy_take(x.tensor, p.indices[0], p.axis, FY_INDEX_WRAP)
        : p.how == BY_PAIRS ? fy_gather(x.tensor, FY_DIMS(0, 1), 2, p.indices, FY_INDEX_WRAP)
                            : fy_take_masked(x.tensor, p.indices[0]);
    assert_shape(read, p.picked.shape);
    return snapshot(size_of(p.picked) > 0 ? read : NULL, p.picked);
}

void random_scatter(value x) {
    picking p = pick(x);
    if (size_of(p.picked) == 0)
        return;
    value values = operand_of_shape(p.picked.shape);
    bool adds = (p.how == BY_LIST || p.how == BY_PAIRS) && one_in(2);
    fy_tensor *to = x.tensor;
    if (p.how == ALONG_AXIS)
        assert_ok(fy_put_along_axis(to, p.indices[0], values.tensor, p.axis, FY_INDEX_WRAP));
    else if (p.how == BY_MASK)
        assert_ok(fy_put_masked(to, p.indices[0], values.tensor));
    else if (p.how == BY_LIST && !adds)
        assert_ok(fy_put(to, p.indices[0], values.tensor, p.axis, FY_INDEX_WRAP));
    else
        assert_ok((adds ? fy_scatter_add : fy_scatter)(
            to, p.how == BY_LIST ? FY_DIMS(p.axis) : FY_DIMS(0, 1), p.how == BY_LIST ? 1 : 2,
            p.indices, values.tensor, FY_INDEX_WRAP));
    values = snapshot(NULL, values);
    for (size_t i = 0; i < size_of(values); i++)
        *p.picked.cells[i] = as_element(*values.cells[i] + (adds ? *p.picked.cells[i] : 0));
}
