/* Joining, repeating, rolling and padding. Each reference says where an element comes from. */
#include "support/model.h"

/* Maps a coordinate of the result to one of the input, or to -1 for a zero. */
typedef int64_t source_rule(int64_t at, int64_t length, int64_t parameter);

static void check_mapped(const fy_tensor *result, const model *x, fy_dims shape, source_rule *rule,
                         const fy_dims *parameters) {
    model expected = model_blank(x->dtype, shape);
    for (int64_t i = 0; i < expected.size; i++) {
        fy_dims at = coordinates_of(&shape, i);
        bool inside = true;
        for (int64_t axis = 0; axis < shape.count; axis++) {
            at.values[axis] =
                rule(at.values[axis], x->shape.values[axis], parameters->values[axis]);
            inside &= at.values[axis] >= 0;
        }
        if (inside)
            memcpy(element_of(&expected, i), element_of(x, position_of(&x->shape, &at)), x->width);
    }
    assert_model(result, &expected);
}

static int64_t zeros(int64_t at, int64_t length, int64_t before) {
    return at - before < length ? at - before : -1;
}

static int64_t edge(int64_t at, int64_t length, int64_t before) {
    return at < before ? 0 : at - before < length ? at - before : length - 1;
}

static int64_t reflect(int64_t at, int64_t length, int64_t before) {
    for (at -= before; length > 1 && (at < 0 || at >= length);)
        at = at < 0 ? -at : 2 * length - 2 - at;
    return length > 1 ? at : 0;
}

static int64_t symmetric(int64_t at, int64_t length, int64_t before) {
    for (at -= before; at < 0 || at >= length;)
        at = at < 0 ? -1 - at : 2 * length - 1 - at;
    return at;
}

static int64_t wrap(int64_t at, int64_t length, int64_t before) {
    return ((at - before) % length + length) % length;
}

static int64_t divided(int64_t at, int64_t length, int64_t count) {
    return at / count;
}

/* Calls `check` on random tensors of every type, with views and empty ones among them; on a driver,
 * on one matrix. */
static void for_each_input(void (*check)(const model *x), int64_t least_rank) {
    FOR_EACH_CASE_TYPE(dtype) {
        for (int round = 0; round < (test_on_cpu() ? 24 : 1); round++) {
            fy_scope scope = fy_scope_begin();
            fy_dims shape =
                round == 0 ? FY_DIMS(3, 5) : random_shape(test_random_int(least_rank, 5), 1, 4);
            if (round % 6 == 5 && shape.count > 0)
                shape.values[test_random_int(0, shape.count)] = 0;
            test_context("%s %s, round %d", fy_dtype_name(dtype), dims_text(shape), round);
            model x = model_random(dtype, shape, false, round % 2);
            check(&x);
            fy_scope_end(scope, NULL);
        }
    }
}

static void check_pad(const model *x) {
    source_rule *const rules[] = {zeros, edge, reflect, symmetric, wrap};
    int64_t widest = x->shape.count > 2 ? 2 : 11;
    fy_dims before = random_shape(x->shape.count, 0, widest);
    fy_dims after = random_shape(x->shape.count, 0, widest);
    fy_dims shape = x->shape;
    for (int64_t axis = 0; axis < shape.count; axis++)
        shape.values[axis] += before.values[axis] + after.values[axis];
    for (int mode = 0; mode < (x->size > 0 ? 5 : 1); mode++)
        check_mapped(fy_pad(x->tensor, before, after, (fy_pad_mode)mode), x, shape, rules[mode],
                     &before);
}

static void pads_in_every_mode(void **state) {
    for_each_input(check_pad, 0);
    assert_values(fy_pad_constant(VECTOR(FY_F32, 1, 2), FY_DIMS(1), FY_DIMS(2), fy_float(NAN)), NAN,
                  1, 2, NAN, NAN);
    fy_tensor *one = TENSOR(FY_F32, FY_DIMS(1, 1), 4);
    assert_values(fy_pad(one, FY_DIMS(1), FY_DIMS(0), FY_PAD_ZEROS), 0, 0, 0, 4);
}

static void check_roll(const model *x) {
    fy_dims shifts = random_shape(x->shape.count, -9, 9);
    fy_dims axes = {x->shape.count};
    for (int64_t axis = 0; axis < axes.count; axis++)
        axes.values[axis] = axis - axes.count;
    check_mapped(fy_roll(x->tensor, shifts, axes), x, x->shape, wrap, &shifts);
    model flat = *x;
    flat.shape = FY_DIMS(x->size);
    fy_dims shift = FY_DIMS(7);
    fy_tensor *rolled = fy_roll(x->tensor, shift, FY_ALL_AXES);
    assert_shape(rolled, x->shape);
    check_mapped(fy_reshape(rolled, flat.shape), &flat, flat.shape, wrap, &shift);
}

static void rolls(void **state) {
    for_each_input(check_roll, 0);
    fy_tensor *x = VECTOR(FY_F32, 0, 1, 2, 3, 4);
    assert_values(fy_roll(x, FY_DIMS(1), FY_DIMS(0, 0)), 3, 4, 0, 1, 2);
    assert_values(fy_roll(x, FY_DIMS(INT64_MIN), FY_DIMS(0)), 3, 4, 0, 1, 2);
}

static void check_tile_and_repeat(const model *x) {
    fy_dims counts = random_shape(x->shape.count, 1, 3);
    fy_dims shape = x->shape;
    fy_tensor *repeated = x->tensor;
    for (int axis = 0; axis < shape.count; axis++) {
        shape.values[axis] *= counts.values[axis];
        repeated = fy_repeat(repeated, fy_int(counts.values[axis]), axis);
    }
    check_mapped(fy_tile(x->tensor, counts), x, shape, wrap, &(fy_dims){0});
    check_mapped(repeated, x, shape, divided, &counts);
}

static void tiles_and_repeats(void **state) {
    for_each_input(check_tile_and_repeat, 0);
    model wide = model_random(FY_F32, FY_DIMS(3, 40), false, false);
    check_tile_and_repeat(&wide);
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    assert_shape(fy_tile(x, FY_DIMS(3, 0)), FY_DIMS(3, 0));
    assert_shape(fy_tile(fy_reshape(x, FY_DIMS(2, 1)), FY_DIMS(3)), FY_DIMS(2, 3));
    assert_shape(fy_repeat(x, fy_int(0), 0), FY_DIMS(0));
}

static void tiles_with_more_axes_than_a_view_holds(void **state) {
    if (!test_exhaustive())
        SKIP("high ranks are left to cpu and FERRY_TEST_FULL");
    model x = model_random(FY_F32, random_shape(9, 2, 2), false, false);
    check_mapped(fy_tile(x.tensor, x.shape), &x, random_shape(9, 4, 4), wrap, &(fy_dims){0});
}

static void check_counts_along(const model *x, int axis) {
    model counts = model_integers(FY_I64, FY_DIMS(x->shape.values[axis]), 0, 4, false);
    int64_t *sources = test_memory((size_t)counts.size * 3 * sizeof *sources);
    fy_dims shape = x->shape;
    shape.values[axis] = 0;
    for (int64_t i = 0; i < counts.size; i++)
        for (uint64_t n = load_integer(FY_I64, counts.bytes, (size_t)i); n > 0; n--)
            sources[shape.values[axis]++] = i;
    model expected = model_blank(x->dtype, shape);
    for (int64_t i = 0; i < expected.size; i++) {
        fy_dims at = coordinates_of(&shape, i);
        at.values[axis] = sources[at.values[axis]];
        memcpy(element_of(&expected, i), element_of(x, position_of(&x->shape, &at)), x->width);
    }
    assert_model(fy_repeat(x->tensor, counts.tensor, axis), &expected);
    assert_model(
        fy_repeat(x->tensor, fy_to_as(fy_to(counts.tensor, test_cpu()), test_cpu(), FY_U8), axis),
        &expected);
}

static void check_counts(const model *x) {
    check_counts_along(x, (int)test_random_int(0, x->shape.count));
}

static void repeats_by_a_count_for_each(void **state) {
    for_each_input(check_counts, 1);
}

static void repeats_a_long_vector(void **state) {
    test_needs_speed();
    model x = model_random(FY_F32, FY_DIMS(30011), false, false);
    check_counts_along(&x, 0);
}

static void check_joins(const model *x) {
    int axis = (int)test_random_int(0, x->shape.count);
    int64_t length = x->shape.values[axis];
    fy_dims shape = x->shape;
    shape.values[axis] = test_random_int(0, 4);
    model y = model_random(x->dtype, shape, false, false);
    shape.values[axis] += length;
    model expected = model_blank(x->dtype, shape);
    for (int64_t i = 0; i < expected.size; i++) {
        fy_dims at = coordinates_of(&shape, i);
        const model *part = at.values[axis] < length ? x : &y;
        at.values[axis] -= part == x ? 0 : length;
        memcpy(element_of(&expected, i), element_of(part, position_of(&part->shape, &at)),
               x->width);
    }
    assert_model(fy_concat(FY_LIST(x->tensor, y.tensor), axis), &expected);
    fy_tensor *slices[5];
    assert_ok(fy_unstack(x->tensor, axis, (size_t)length, slices));
    if (length > 0)
        assert_model(fy_stack((size_t)length, slices, axis), x);
}

static void joins_and_splits(void **state) {
    for_each_input(check_joins, 1);
    fy_tensor *mixed = fy_stack(FY_LIST(VECTOR(FY_I8, -1, 2), VECTOR(FY_U8, 200, 4)), -1);
    assert_type(mixed, FY_I16);
    assert_values(mixed, -1, 200, 2, 4);
}

static void planes_become_the_channels_of_a_large_image(void **state) {
    test_needs_speed();
    model x = model_random(FY_U8, FY_DIMS(211, 223, 3), false, false);
    fy_tensor *planes[3];
    assert_ok(fy_unstack(x.tensor, -1, 3, planes));
    fy_tensor *stacked = fy_stack(3, planes, -1);
    fy_tensor *parts[] = {fy_view(x.tensor, "..., :2"), fy_view(x.tensor, "..., :0"),
                          fy_view(x.tensor, "..., 2:")};
    fy_tensor *joined = fy_concat(3, parts, -1);
    assert_ok(fy_assign(x.tensor, fy_int(0)));
    assert_true(fy_is_contiguous(stacked));
    assert_model(stacked, &x);
    assert_model(joined, &x);
}

static void check_triangles(const model *x) {
    int64_t diagonal = test_random_int(-4, 5);
    model halves[] = {model_blank(x->dtype, x->shape), model_blank(x->dtype, x->shape)};
    for (int64_t i = 0; i < x->size; i++) {
        fy_dims at = coordinates_of(&x->shape, i);
        bool above = at.values[at.count - 1] - at.values[at.count - 2] > diagonal;
        memcpy(element_of(&halves[above], i), element_of(x, i), x->width);
    }
    assert_model(fy_tril(x->tensor, diagonal), &halves[0]);
    assert_model(fy_triu(x->tensor, diagonal + 1), &halves[1]);
    assert_model(fy_tril(x->tensor, INT64_MAX), x);
    assert_model(fy_triu(x->tensor, INT64_MIN), x);
}

static void keeps_triangles(void **state) {
    for_each_input(check_triangles, 2);
}

static void spans_grids(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *y = fy_view(VECTOR(FY_F32, 8, 7), "::-1");
    fy_tensor *grids[2];
    assert_ok(fy_meshgrid(FY_LIST(x, y), FY_GRID_XY, grids));
    assert_shape(grids[0], FY_DIMS(2, 3));
    assert_values(grids[0], 1, 2, 3, 1, 2, 3);
    assert_values(grids[1], 7, 7, 7, 8, 8, 8);
    assert_ok(fy_meshgrid(FY_LIST(x, y), FY_GRID_IJ, grids));
    assert_values(grids[1], 7, 8, 7, 8, 7, 8);
    assert_ok(fy_broadcast_arrays(FY_LIST(x, fy_view(y, ":, None")), grids));
    assert_values(grids[0], 1, 2, 3, 1, 2, 3);
    assert_values(grids[1], 7, 7, 7, 8, 8, 8);
    assert_refused(fy_broadcast_arrays(FY_LIST(x, y), grids), FY_ERR_SHAPE, "(3,)", "(2,)");
    assert_null(grids[0]);
}

static void results_are_not_views(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    fy_tensor *results[] = {fy_concat(FY_LIST(x), 0), fy_tile(x, FY_DIMS(1)),
                            fy_repeat(x, fy_int(1), 0), fy_roll(x, FY_DIMS(2), FY_DIMS(0)),
                            fy_pad(x, FY_DIMS(0), FY_DIMS(0), FY_PAD_EDGE)};
    assert_ok(fy_write(x, (float[]){8, 9}, 2 * sizeof(float)));
    for (size_t i = 0; i < COUNT_OF(results); i++)
        assert_values(results[i], 1, 2);
}

static void refuses_bad_arguments(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    fy_tensor *matrix = tensor_counting(FY_F32, FY_DIMS(2, 3));
    fy_tensor *results[3];
    fy_dims one = FY_DIMS(1);
    fy_dims huge = FY_DIMS(INT64_MAX);
    assert_fails(fy_concat(0, NULL, 0), FY_ERR_ARGUMENT, "at least one");
    assert_fails(fy_concat(FY_LIST(x, matrix), 0), FY_ERR_SHAPE, "(2, 3)", "(2,)");
    assert_fails(fy_concat(FY_LIST(matrix, fy_transpose(matrix)), 0), FY_ERR_SHAPE, "(3, 2)");
    assert_fails(fy_stack(FY_LIST(x, x), 2), FY_ERR_INDEX, "axis 2");
    assert_refused(fy_unstack(x, 0, 3, results), FY_ERR_SHAPE, "2 views, not 3");
    assert_refused(fy_meshgrid(FY_LIST(x, matrix), FY_GRID_IJ, results), FY_ERR_SHAPE, "(2, 3)");
    assert_fails(fy_tile(x, FY_DIMS(-1)), FY_ERR_ARGUMENT, "-1");
    assert_fails(fy_tile(x, huge), FY_ERR_OVERFLOW, "too large");
    assert_fails(fy_repeat(x, VECTOR(FY_I64, 5, -2), 0), FY_ERR_ARGUMENT, "-2");
    assert_fails(fy_repeat(x, VECTOR(FY_I64, 0x1p62, 0x1p62), 0), FY_ERR_OVERFLOW, "too large");
    assert_fails(fy_repeat(x, VECTOR(FY_I64, 1, 1, 1), 0), FY_ERR_SHAPE, "(3,)");
    assert_fails(fy_repeat(x, x, 0), FY_ERR_TYPE, "f32");
    assert_fails(fy_roll(matrix, FY_DIMS(1, 2), one), FY_ERR_ARGUMENT, "(1, 2)");
    assert_fails(fy_tril(x, 0), FY_ERR_SHAPE, "(2,)");
    assert_fails(fy_pad(x, one, FY_DIMS(-1), FY_PAD_EDGE), FY_ERR_ARGUMENT, "negative");
    assert_fails(fy_pad(x, one, FY_DIMS(1, 1), FY_PAD_EDGE), FY_ERR_SHAPE, "(1, 1)");
    assert_fails(fy_pad(x, huge, huge, FY_PAD_EDGE), FY_ERR_OVERFLOW, "too long");
    assert_fails(fy_pad(fy_view(x, ":0"), one, one, FY_PAD_WRAP), FY_ERR_SHAPE, "no elements");
    assert_fails(fy_pad_constant(VECTOR(FY_U8, 1), one, one, fy_int(300)), FY_ERR_OVERFLOW, "300");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(pads_in_every_mode),
        TEST(rolls),
        TEST(tiles_and_repeats),
        TEST(tiles_with_more_axes_than_a_view_holds),
        TEST(repeats_by_a_count_for_each),
        TEST(repeats_a_long_vector),
        TEST(joins_and_splits),
        TEST(planes_become_the_channels_of_a_large_image),
        TEST(keeps_triangles),
        TEST(spans_grids),
        TEST(results_are_not_views),
        TEST(refuses_bad_arguments),
    };
    return RUN_TESTS(tests);
}
