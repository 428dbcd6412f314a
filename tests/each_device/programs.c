/* Random programs of views, writes and expressions, beside a model that runs each call at once. The
 * model knows no strides: a view is a list of pointers to elements. */
#include "support/support.h"

enum {
    SLOTS = 8,
    MAX_AXES = 3
};

typedef struct value {
    fy_tensor *tensor;
    fy_dims shape;
    uint32_t **cells;
    bool repeats;
} value;

static value slots[SLOTS];
static int64_t longest;

static bool one_in(int64_t chances) {
    return test_random_int(0, chances) == 0;
}

static value *any_slot(void) {
    return &slots[test_random_int(0, SLOTS)];
}

static size_t size_of(value x) {
    return (size_t)dims_product(x.shape);
}

static value without_cells(fy_tensor *tensor, fy_dims shape) {
    assert_shape(tensor, shape);
    return (value){tensor, shape, test_memory((size_t)dims_product(shape) * sizeof(uint32_t *))};
}

static value with_own_cells(fy_tensor *tensor, fy_dims shape) {
    value x = without_cells(tensor, shape);
    uint32_t *elements = test_memory(size_of(x) * sizeof *elements);
    for (size_t i = 0; i < size_of(x); i++)
        x.cells[i] = &elements[i];
    return x;
}

static size_t elements_after(value x, int axis) {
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

/* A view of some live tensor with this shape. Its handle may leave broadcasting to the call. */
static value operand_of_shape(fy_dims shape) {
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

static value random_view(value x) {
    for (int axis = 0; axis < x.shape.count; axis++)
        if (one_in(2))
            x = random_window(x, axis, test_random_int(1, x.shape.values[axis] + 1));
    if (one_in(4))
        x = with_rank(x, test_random_int(0, MAX_AXES + 1));
    return one_in(3) ? rotated(x) : x;
}

static value random_expression(value a) {
    value b = operand_of_shape(a.shape);
    int32_t constant = (int32_t)test_random_int(-5, 6);
    int64_t choice = test_random_int(0, 3);
    fy_tensor *tensor = choice == 0   ? fy_add(a.tensor, fy_int(constant))
                        : choice == 1 ? fy_sub(a.tensor, b.tensor)
                                      : fy_add(fy_mul(b.tensor, fy_int(constant)), a.tensor);
    value result = with_own_cells(tensor, a.shape);
    for (size_t i = 0; i < size_of(a); i++) {
        const uint32_t terms[] = {(uint32_t)constant, 0 - *b.cells[i],
                                  *b.cells[i] * (uint32_t)constant};
        *result.cells[i] = *a.cells[i] + terms[choice];
    }
    return result;
}

static value row_sums(value x) {
    if (x.shape.count == 0)
        return x;
    fy_dims shape = x.shape;
    size_t length = (size_t)shape.values[--shape.count];
    value sums = with_own_cells(fy_astype(fy_sum(x.tensor, FY_DIMS(-1), false), FY_I32), shape);
    for (size_t i = 0; i < size_of(x); i++)
        *sums.cells[i / length] += *x.cells[i];
    return sums;
}

static value random_copy(value x) {
    int64_t choice = test_random_int(0, 3);
    fy_dims shape = choice == 2 ? FY_DIMS((int64_t)size_of(x)) : x.shape;
    fy_tensor *tensor = choice == 0   ? fy_to(x.tensor, test_device())
                        : choice == 1 ? fy_to(fy_to(x.tensor, test_cpu()), test_device())
                                      : fy_reshape(fy_copy(x.tensor), shape);
    value copy = with_own_cells(tensor, shape);
    for (size_t i = 0; i < size_of(x); i++)
        *copy.cells[i] = *x.cells[i];
    return copy;
}

static void write_random(value x) {
    uint32_t *data = test_memory(size_of(x) * sizeof *data);
    for (size_t i = 0; i < size_of(x); i++)
        *x.cells[i] = data[i] = (uint32_t)test_random_bits();
    assert_ok(fy_write(x.tensor, data, size_of(x) * sizeof *data));
}

static value random_tensor(void) {
    fy_dims shape = {.count = test_random_int(1, MAX_AXES + 1)};
    for (int64_t i = 0; i < shape.count; i++)
        shape.values[i] = test_random_int(1, longest + 1);
    if (one_in(4))
        return with_own_cells(fy_zeros(test_device(), FY_I32, shape), shape);
    value x = with_own_cells(fy_empty(test_device(), FY_I32, shape), shape);
    write_random(x);
    return x;
}

/* Returns the source, so that it may be read after the write. */
static value assign_random(value target) {
    value source = one_in(3) ? operand_of_shape(target.shape) : random_expression(target);
    assert_ok(fy_assign(target.tensor, source.tensor));
    uint32_t *old = test_memory(size_of(source) * sizeof *old);
    for (size_t i = 0; i < size_of(source); i++)
        old[i] = *source.cells[i];
    for (size_t i = 0; i < size_of(source); i++)
        *target.cells[i] = old[i];
    if (source.repeats)
        source.tensor = fy_broadcast_to(source.tensor, source.shape);
    return source;
}

static void compare(value x) {
    const uint32_t *elements = bytes_of(x.tensor);
    for (size_t i = 0; i < size_of(x); i++)
        if (elements[i] != *x.cells[i])
            FAIL("element %zu of %s is %u and should be %u", i, dims_text(x.shape), elements[i],
                 *x.cells[i]);
}

static void keep(value *slot, value x) {
    x.tensor = fy_retain(x.tensor);
    assert_made(x.tensor);
    fy_free(slot->tensor);
    *slot = x;
}

static void take_step(void) {
    value x = one_in(2) ? random_view(*any_slot()) : *any_slot();
    int64_t action = test_random_int(0, 16);
    if (action < 2) {
        keep(any_slot(), action ? x : random_tensor());
    } else if (action < 6) {
        keep(any_slot(), random_expression(x));
    } else if (action < 8) {
        keep(any_slot(), one_in(3) ? row_sums(x) : random_copy(x));
    } else if (action < 12 && !x.repeats) {
        value source = assign_random(x);
        if (one_in(3))
            keep(any_slot(), source);
    } else if (action == 12 && !x.repeats) {
        write_random(x);
    } else if (action == 13) {
        assert_ok(fy_eval(2, (fy_tensor *[]){x.tensor, any_slot()->tensor}));
    } else {
        compare(x);
    }
}

static void run_program(int program, int steps) {
    test_seed((uint64_t)program);
    longest = program % 8 == 7 ? 40 : 6;
    /* Temporaries that stay in an open scope are pending readers which nobody will read. */
    bool scope_a_step = program % 2;
    fy_scope whole = fy_scope_begin();
    memset(slots, 0, sizeof slots);
    for (int i = 0; i < SLOTS; i++)
        keep(&slots[i], random_tensor());
    for (int step = 0; step < steps; step++) {
        test_context("program %d, step %d", program, step);
        fy_scope scope = fy_scope_begin();
        take_step();
        if (scope_a_step)
            fy_scope_end(scope, NULL);
    }
    for (int i = 0; i < SLOTS; i++) {
        compare(slots[i]);
        fy_free(slots[i].tensor);
    }
    fy_scope_end(whole, NULL);
}

static void random_programs_agree_with_the_model(void **state) {
    int programs = test_on_cpu() ? 400 : test_full() ? 8 : 1;
    for (int program = 0; program < programs; program++) {
        run_program(program, test_exhaustive() ? 80 : 20);
        assert_int_equal(test_memory_stats(test_device()).used, 0);
        test_end(state);
        test_begin(state);
    }
    if (test_on_cpu() && !test_is_child())
        test_rerun(__func__, WORDS("FERRY_FUSION=0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(random_programs_agree_with_the_model)};
    return RUN_TESTS(tests);
}
