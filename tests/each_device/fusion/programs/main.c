/* Random programs of views, writes, expressions, indexing, user kernels and shared memory, beside
 * the model. */
#include "model.h"

static int64_t longest;
/* Each new pattern of strides compiles one. */
static int user_kernels_left;

static value second_operand(value first) {
    return one_in(5) ? first : operand_of_shape(first.shape);
}

static value random_expression(value a) {
    value b = second_operand(a);
    uint32_t constant = random_element();
    fy_tensor *weak = element_type == FY_BOOL ? fy_bool(constant) : fy_int((int32_t)constant);
    int64_t choice = test_random_int(0, 3);
    fy_tensor *tensor = choice == 0   ? fy_add(a.tensor, weak)
                        : choice == 1 ? fy_bitwise_xor(a.tensor, b.tensor)
                                      : fy_add(fy_mul(b.tensor, weak), a.tensor);
    value result = with_own_cells(tensor, a.shape);
    for (size_t i = 0; i < size_of(a); i++) {
        uint32_t x = *a.cells[i];
        const uint32_t results[] = {x + constant, x ^ *b.cells[i], *b.cells[i] * constant + x};
        *result.cells[i] = as_element(results[choice]);
    }
    return result;
}

/* Against floats that have lost the low bits of such integers, or lie far beyond them. */
static value random_comparison(value a) {
    value b = second_operand(a);
    float factor = one_in(2) ? 1 : 0x1p100f;
    fy_tensor *floats = fy_mul(fy_astype(b.tensor, FY_F32), fy_float(factor));
    value result = with_own_cells(fy_astype(fy_less(a.tensor, floats), element_type), a.shape);
    for (size_t i = 0; i < size_of(a); i++)
        *result.cells[i] = (int32_t)*a.cells[i] < (double)(float)(int32_t)*b.cells[i] * factor;
    return result;
}

static void run_user_kernel(value out) {
    value a = second_operand(out);
    value b = one_in(2) ? a : operand_of_shape(out.shape);
    value c = second_operand(out);
    fy_kernel *kernel = fy_elementwise_kernel(
        "T *a, T *b, T *c, T *out", "out[i] = (unsigned)a[i] * (unsigned)b[i] + (unsigned)c[i];",
        "multiply_add", NULL);
    assert_ok(fy_kernel_run(kernel, FY_LIST(a.tensor, b.tensor, c.tensor, out.tensor)));
    fy_kernel_free(kernel);
    value result = with_own_cells(NULL, out.shape);
    for (size_t i = 0; i < size_of(out); i++)
        *result.cells[i] = as_element(*a.cells[i] * *b.cells[i] + *c.cells[i]);
    for (size_t i = 0; i < size_of(out); i++)
        *out.cells[i] = *result.cells[i];
}

static value row_sums(value x) {
    if (x.shape.count == 0)
        return x;
    fy_dims shape = x.shape;
    size_t length = (size_t)shape.values[--shape.count];
    value sums =
        with_own_cells(fy_astype(fy_sum(x.tensor, FY_DIMS(-1), false), element_type), shape);
    for (size_t i = 0; i < size_of(x); i++)
        *sums.cells[i / length] = as_element(*sums.cells[i / length] + *x.cells[i]);
    return sums;
}

static value random_copy(value x) {
    int64_t choice = test_random_int(0, 3);
    x.shape = choice == 2 ? FY_DIMS((int64_t)size_of(x)) : x.shape;
    fy_tensor *tensor = choice == 0   ? fy_to(x.tensor, test_device())
                        : choice == 1 ? fy_to(fy_to(x.tensor, test_cpu()), test_device())
                                      : fy_reshape(fy_copy(x.tensor), x.shape);
    return snapshot(tensor, x);
}

static void write_random(value x) {
    size_t bytes = size_of(x) * fy_dtype_size(element_type);
    void *data = test_memory(bytes);
    for (size_t i = 0; i < size_of(x); i++)
        store_integer(element_type, data, i, *x.cells[i] = random_element());
    assert_ok(fy_write(x.tensor, data, bytes));
}

static value random_tensor(void) {
    fy_dims shape = {.count = test_random_int(1, MAX_AXES + 1)};
    for (int64_t i = 0; i < shape.count; i++)
        shape.values[i] = test_random_int(1, longest + 1);
    if (one_in(4))
        return with_own_cells(fy_zeros(test_device(), element_type, shape), shape);
    value x = with_own_cells(fy_empty(test_device(), element_type, shape), shape);
    write_random(x);
    return x;
}

/* Returns the source, so that it may be read after the write. */
static value assign_random(value target) {
    value source = one_in(3) ? operand_of_shape(target.shape) : random_expression(target);
    assert_ok(fy_assign(target.tensor, source.tensor));
    value old = snapshot(NULL, source);
    for (size_t i = 0; i < size_of(source); i++)
        *target.cells[i] = *old.cells[i];
    if (source.repeats)
        source.tensor = fy_broadcast_to(source.tensor, source.shape);
    return source;
}

static void compare(value x) {
    const void *data = bytes_of(x.tensor);
    for (size_t i = 0; i < size_of(x); i++) {
        uint32_t element = (uint32_t)load_integer(element_type == FY_I32 ? FY_I32 : FY_U8, data, i);
        if (element != *x.cells[i])
            FAIL("element %zu of %s is %u and should be %u", i, dims_text(x.shape), element,
                 *x.cells[i]);
    }
}

static void keep(value *slot, value x) {
    x.tensor = fy_retain(x.tensor);
    assert_made(x.tensor);
    fy_free(slot->tensor);
    *slot = x;
}

static void take_step(void) {
    value x = one_in(2) ? random_view(*any_slot()) : *any_slot();
    int64_t action = test_random_int(0, 25);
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
    } else if (action >= 14 && action < 16 && x.shape.count > 0) {
        value read = random_gather(x);
        if (read.tensor)
            keep(any_slot(), read);
    } else if (action >= 16 && action < 18 && x.shape.count > 0 && !x.repeats) {
        random_scatter(x);
    } else if (action == 18) {
        keep(any_slot(), share(x));
    } else if (action == 19) {
        meddle();
    } else if (action == 20) {
        keep(any_slot(), random_comparison(x));
    } else if (action == 21 && !x.repeats && user_kernels_left-- > 0) {
        run_user_kernel(x);
    } else {
        compare(x);
    }
}

static void run_program(int program, int steps) {
    test_seed((uint64_t)program);
    element_type = program % 3 == 1 ? FY_BOOL : program % 9 == 2 ? FY_U8 : FY_I32;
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
    end_sharing();
}

static void random_programs_agree_with_the_model(void **state) {
    int compiled_programs = test_on_cpu() ? 600 : test_full() ? 8 : 1;
    user_kernels_left = test_full() ? 200 : 8;
    if (fy_device_check_user_kernels(test_device()) != FY_OK) {
        test_note_skip("the user kernels of random programs: %s", fy_error_message());
        user_kernels_left = 0;
    }
    /* The model is exact, so both ways give its bits. */
    FOR_EACH_WAY (way) {
        for (int program = 0; program < compiled_programs * (way ? 3 : 1); program++) {
            test_take_way(way);
            run_program(program, test_exhaustive() || way ? 80 : 20);
            assert_int_equal(test_memory_stats(test_device()).used, 0);
            test_end(state);
            test_begin(state);
        }
    }
    if (test_on_cpu() && !test_is_child())
        test_rerun(__func__, WORDS("FERRY_FUSION=0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(random_programs_agree_with_the_model)};
    return RUN_TESTS(tests);
}
