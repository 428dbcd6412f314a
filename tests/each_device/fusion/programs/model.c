#include "model.h"

value slots[SLOTS];
fy_dtype element_type;

uint32_t as_element(uint32_t number) {
    return element_type == FY_BOOL ? number != 0 : element_type == FY_U8 ? number & 255 : number;
}

uint32_t random_element(void) {
    if (element_type == FY_BOOL)
        return one_in(2);
    uint32_t limit = one_in(2) ? 0 : 1u << 31;
    return as_element(one_in(3) ? limit + (uint32_t)test_random_int(-2, 2)
                                : (uint32_t)test_random_bits());
}

bool one_in(int64_t chances) {
    return test_random_int(0, chances) == 0;
}

value *any_slot(void) {
    return &slots[test_random_int(0, SLOTS)];
}

size_t size_of(value x) {
    return (size_t)dims_product(x.shape);
}

value without_cells(fy_tensor *tensor, fy_dims shape) {
    if (tensor)
        assert_shape(tensor, shape);
    return (value){tensor, shape, test_memory((size_t)dims_product(shape) * sizeof(uint32_t *))};
}

value with_own_cells(fy_tensor *tensor, fy_dims shape) {
    value x = without_cells(tensor, shape);
    uint32_t *elements = test_memory(size_of(x) * sizeof *elements);
    for (size_t i = 0; i < size_of(x); i++)
        x.cells[i] = &elements[i];
    return x;
}

value snapshot(fy_tensor *tensor, value x) {
    value copy = with_own_cells(tensor, x.shape);
    for (size_t i = 0; i < size_of(x); i++)
        *copy.cells[i] = *x.cells[i];
    return copy;
}

size_t elements_after(value x, int axis) {
    size_t count = 1;
    for (int64_t i = axis + 1; i < x.shape.count; i++)
        count *= (size_t)x.shape.values[i];
    return count;
}

/* `count` positions along an axis, `step` apart; a step of 0 broadcasts an axis of length 1. */
static value along(value x, int axis, int64_t start, int64_t count, int64_t step) {
    fy_dims shape = x.shape;
    shape.values[axis] = count;
    int64_t stop = start + count * step;
    value view =
        without_cells(step ? fy_slice(x.tensor, axis, start, stop < 0 ? FY_OPEN : stop, step)
                           : fy_broadcast_to(x.tensor, shape),
                      shape);
    size_t inner = elements_after(x, axis);
    for (size_t i = 0; i < size_of(view); i++) {
        int64_t line = (int64_t)(i / inner);
        int64_t source = line / count * x.shape.values[axis] + start + line % count * step;
        view.cells[i] = x.cells[(size_t)source * inner + i % inner];
    }
    view.repeats = x.repeats || step == 0;
    return view;
}

static value random_window(value x, int axis, int64_t count) {
    int64_t length = x.shape.values[axis];
    int64_t step = 2 * count - 1 <= length && one_in(3) ? 2 : 1;
    int64_t span = (count - 1) * step;
    int64_t start = test_random_int(0, length - span);
    return one_in(4) ? along(x, axis, start + span, count, -step)
                     : along(x, axis, start, count, step);
}

/* Moves the first axis to the end. */
static value rotated(value x) {
    if (x.shape.count < 2)
        return x;
    fy_dims shape = x.shape;
    for (int64_t i = 0; i < shape.count; i++)
        shape.values[i] = x.shape.values[(i + 1) % shape.count];
    value view = without_cells(fy_moveaxis(x.tensor, FY_DIMS(0), FY_DIMS(-1)), shape);
    size_t length = (size_t)x.shape.values[0];
    for (size_t i = 0; i < size_of(x); i++)
        view.cells[i] = x.cells[i % length * elements_after(x, 0) + i / length];
    view.repeats = x.repeats;
    return view;
}

static value with_rank(value x, int64_t rank) {
    while (x.shape.count != rank) {
        if (x.shape.count > rank) {
            x = random_window(x, 0, 1);
            x.tensor = fy_squeeze(x.tensor, FY_DIMS(0));
        } else {
            x.tensor = fy_expand_dims(x.tensor, FY_DIMS(0));
        }
        x.shape = fy_shape(x.tensor);
    }
    return x;
}

value operand_of_shape(fy_dims shape) {
    value x = with_rank(one_in(3) ? rotated(*any_slot()) : *any_slot(), shape.count);
    for (int axis = 0; axis < shape.count; axis++) {
        bool fits = x.shape.values[axis] >= shape.values[axis];
        if (x.shape.values[axis] != shape.values[axis] || one_in(4))
            x = random_window(x, axis, fits ? shape.values[axis] : 1);
    }
    fy_tensor *narrow = x.tensor;
    for (int axis = 0; axis < shape.count; axis++)
        if (x.shape.values[axis] != shape.values[axis])
            x = along(x, axis, 0, shape.values[axis], 0);
    if (one_in(2))
        x.tensor = narrow;
    return x;
}

value whole_operand(fy_dims shape) {
    value x = operand_of_shape(shape);
    x.tensor = fy_broadcast_to(x.tensor, shape);
    return x;
}

value random_view(value x) {
    for (int axis = 0; axis < x.shape.count; axis++)
        if (one_in(2))
            x = random_window(x, axis, test_random_int(1, x.shape.values[axis] + 1));
    if (one_in(4))
        x = with_rank(x, test_random_int(0, MAX_AXES + 1));
    return one_in(3) ? rotated(x) : x;
}
