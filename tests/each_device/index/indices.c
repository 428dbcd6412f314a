/* Indexed reads and writes. The reference is a list of the positions that a call picks. */
#include "support/model.h"

#include "device/device.h"

typedef struct picks {
    fy_dims shape;
    int64_t *positions;
} picks;

static int64_t index_at(const model *indices, const fy_dims *at, int64_t length,
                        fy_index_mode mode) {
    size_t position = (size_t)position_of(&indices->shape, at);
    int64_t index = (int64_t)load_integer(indices->dtype, indices->bytes, position);
    if (mode == FY_INDEX_CLIP)
        return index < 0 ? 0 : index < length ? index : length - 1;
    return (index % length + length) % length;
}

static picks blank_picks(fy_dims shape) {
    return (picks){shape, test_memory((size_t)dims_product(shape) * sizeof(int64_t))};
}

/* NumPy's rule for index arrays on ascending axes; indices[0] has the shape that all share. */
static picks by_arrays(const fy_dims *shape, fy_dims axes, const model *indices,
                       fy_index_mode mode) {
    const fy_dims *common = &indices[0].shape;
    bool neighbours = axes.values[axes.count - 1] - axes.values[0] == axes.count - 1;
    int64_t start = neighbours ? axes.values[0] : 0;
    fy_dims result = {shape->count - axes.count + common->count};
    int64_t source_axis[FY_MAX_RANK];
    for (int64_t axis = 0, n = 0, kept = 0; axis < shape->count; axis++) {
        if (n < axes.count && axes.values[n] == axis) {
            source_axis[axis] = -1 - n++;
            continue;
        }
        source_axis[axis] = kept < start ? kept : kept + common->count;
        result.values[source_axis[axis]] = shape->values[axis];
        kept++;
    }
    memcpy(result.values + start, common->values, (size_t)common->count * sizeof(int64_t));
    picks p = blank_picks(result);
    for (int64_t i = 0; i < dims_product(result); i++) {
        fy_dims at = coordinates_of(&result, i);
        fy_dims among = fy_dims_from((size_t)common->count, at.values + start);
        fy_dims from = {shape->count};
        for (int64_t axis = 0; axis < shape->count; axis++)
            from.values[axis] =
                source_axis[axis] >= 0
                    ? at.values[source_axis[axis]]
                    : index_at(&indices[-1 - source_axis[axis]], &among, shape->values[axis], mode);
        p.positions[i] = position_of(shape, &from);
    }
    return p;
}

static void check_read(const fy_tensor *result, const model *x, const picks *p) {
    model expected = model_blank(x->dtype, p->shape);
    for (int64_t i = 0; i < expected.size; i++)
        memcpy(element_of(&expected, i), element_of(x, p->positions[i]), x->width);
    assert_model(result, &expected);
}

/* Floats are summed exactly and rounded once. */
static void add_to_model(model *x, const picks *p, const model *values) {
    fy_dtype dtype = x->dtype;
    size_t parts = type_parts(dtype);
    bool exact = dtype == FY_BOOL || type_is_integer(dtype);
    double *sums = test_memory((size_t)x->size * parts * sizeof *sums);
    for (int64_t i = 0; i < dims_product(p->shape); i++) {
        fy_dims at = coordinates_of(&p->shape, i);
        size_t from = (size_t)position_of(&values->shape, &at);
        size_t to = (size_t)p->positions[i];
        for (size_t part = 0; !exact && part < parts; part++)
            sums[to * parts + part] += load_part(dtype, values->bytes, from * parts + part);
        if (!exact)
            continue;
        uint64_t sum = load_integer(dtype, x->bytes, to) + load_integer(dtype, values->bytes, from);
        store_integer(dtype, x->bytes, to, dtype == FY_BOOL ? sum != 0 : sum);
    }
    for (size_t i = 0; !exact && i < (size_t)x->size * parts; i++)
        store_part(dtype, x->bytes, i, load_part(dtype, x->bytes, i) + sums[i]);
}

static void check_write(fy_status status, model *x, const picks *p, const model *values) {
    assert_ok(status);
    for (int64_t i = 0; i < dims_product(p->shape); i++) {
        fy_dims at = coordinates_of(&p->shape, i);
        memcpy(element_of(x, p->positions[i]), element_of(values, position_of(&values->shape, &at)),
               x->width);
    }
    assert_model(x->tensor, x);
}

/* The shape with some leading axes dropped and some lengths 1. */
static fy_dims narrowed(fy_dims shape) {
    int64_t dropped = test_random_int(0, shape.count + 1);
    shape = fy_dims_from((size_t)(shape.count - dropped), shape.values + dropped);
    for (int64_t axis = 0; axis < shape.count; axis++)
        shape.values[axis] = test_random_int(0, 3) ? shape.values[axis] : 1;
    return shape;
}

typedef struct index_case {
    fy_dims shape;
    fy_dims axes;
    fy_dims indices;
    fy_index_mode mode;
    bool viewed;
    bool broadcasts; /* the values, and the indices after the first */
} index_case;

static void check_arrays(const index_case *c, fy_dtype dtype, fy_dtype index_type) {
    test_context("%s %s, axes %s, %s indices %s, mode %d, viewed %d", fy_dtype_name(dtype),
                 dims_text(c->shape), dims_text(c->axes), fy_dtype_name(index_type),
                 dims_text(c->indices), c->mode, c->viewed);
    fy_scope scope = fy_scope_begin();
    size_t count = (size_t)c->axes.count;
    model indices[FY_MAX_RANK] = {0};
    fy_tensor *list[FY_MAX_RANK] = {0};
    for (size_t n = 0; n < count; n++) {
        int64_t reach = c->shape.values[c->axes.values[n]] * (c->mode == FY_INDEX_CHECK ? 1 : 3);
        indices[n] =
            model_integers(index_type, n > 0 && c->broadcasts ? narrowed(c->indices) : c->indices,
                           type_is_signed(index_type) ? -reach : 0, reach, c->viewed);
        list[n] = indices[n].tensor;
    }
    picks p = by_arrays(&c->shape, c->axes, indices, c->mode);
    fy_dims given = c->broadcasts ? narrowed(p.shape) : p.shape;
    model x = model_random(dtype, c->shape, false, c->viewed);
    model values = model_random(dtype, given, false, c->viewed);
    check_read(fy_gather(x.tensor, c->axes, count, list, c->mode), &x, &p);
    check_write(fy_scatter(x.tensor, c->axes, count, list, values.tensor, c->mode), &x, &p,
                &values);
    x = model_random(dtype, c->shape, true, c->viewed);
    values = model_random(dtype, given, true, c->viewed);
    assert_ok(fy_scatter_add(x.tensor, c->axes, count, list, values.tensor, c->mode));
    add_to_model(&x, &p, &values);
    assert_model(x.tensor, &x);
    fy_scope_end(scope, NULL);
}

static void index_arrays_follow_numpy(void **state) {
    const index_case cases[] = {
        {FY_DIMS(9), FY_DIMS(0), FY_DIMS(20)},
        {FY_DIMS(9), FY_DIMS(0), FY_DIMS(20), FY_INDEX_CLIP},
        {FY_DIMS(9), FY_DIMS(0), FY_DIMS(4, 5), FY_INDEX_WRAP},
        {FY_DIMS(5, 19), FY_DIMS(0), FY_DIMS(7)},
        {FY_DIMS(5, 6), FY_DIMS(1), FY_DIMS(7), FY_INDEX_WRAP, true},
        {FY_DIMS(5, 6), FY_DIMS(1), FY_NO_DIMS, FY_INDEX_CLIP},
        {FY_DIMS(3, 4, 5), FY_DIMS(1, 2), FY_DIMS(6)},
        {FY_DIMS(3, 4, 5), FY_DIMS(0, 2), FY_DIMS(6)},
        {FY_DIMS(5, 6), FY_DIMS(0), FY_DIMS(0)},
        {FY_DIMS(5, 0), FY_DIMS(0), FY_DIMS(3)},
        {FY_DIMS(2, 7, 3), FY_DIMS(1), FY_DIMS(30, 10)},
    };
    FOR_EACH_CASE_TYPE(dtype) {
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            check_arrays(&cases[i], dtype, FY_I64);
    }
}

/* No two axes of the view merge, so a GPU needs its kernels for many axes. */
static void reads_a_view_with_many_axes(void **state) {
    model x = model_random(FY_F32, FY_DIMS(2, 3, 2, 4, 2, 3), false, true);
    model indices = model_integers(FY_I64, FY_DIMS(5), -4, 4, false);
    picks p = by_arrays(&x.shape, FY_DIMS(3), &indices, FY_INDEX_CHECK);
    check_read(fy_take(x.tensor, indices.tensor, 3, FY_INDEX_CHECK), &x, &p);
}

static void random_subscripts_follow_numpy(void **state) {
    for (int round = 0; round < (test_on_cpu() ? 600 : test_full() ? 40 : 1); round++) {
        index_case c = {random_shape(test_random_int(1, 5), 1, 5)};
        for (int64_t axis = 0; axis < c.shape.count; axis++)
            if (test_random_int(0, 2) || (axis == c.shape.count - 1 && c.axes.count == 0))
                c.axes.values[c.axes.count++] = axis;
        c.indices = random_shape(test_random_int(0, 3), round % 10 != 9, 5);
        c.mode = (fy_index_mode)test_random_int(0, 3);
        c.viewed = test_random_int(0, 2);
        c.broadcasts = test_random_int(0, 2);
        fy_dtype dtype = test_on_cpu() ? (fy_dtype)test_random_int(FY_BOOL, FY_C128 + 1) : FY_F32;
        check_arrays(&c, dtype, (fy_dtype)test_random_int(FY_I8, FY_U64 + 1));
    }
}

/* Several groups, rows shared out by owner, and runs of equal indices that take three passes. */
static void long_scatters_keep_their_order(void **state) {
    test_needs_speed();
    const index_case cases[] = {
        {FY_DIMS(2), FY_DIMS(0), FY_DIMS(140001)},
        {FY_DIMS(50000), FY_DIMS(0), FY_DIMS(40001)},
        {FY_DIMS(301, 37), FY_DIMS(0), FY_DIMS(1500)},
        {FY_DIMS(700, 11, 3), FY_DIMS(1), FY_DIMS(23)},
        {FY_DIMS(8101, 33), FY_DIMS(0), FY_DIMS(40), FY_INDEX_WRAP}, /* rows asked for ahead */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check_arrays(&cases[i], FY_F32, FY_I64);
        if (test_exhaustive())
            check_arrays(&cases[i], FY_BF16, FY_I32);
    }
}

/* Any bits, so that sums wrap and carry. The elements around `x` must keep theirs. */
static void check_integer_sums(fy_dtype dtype, int64_t length, int64_t used, int64_t count) {
    test_context("%s, %d values for %d of %d", fy_dtype_name(dtype), (int)count, (int)used,
                 (int)length);
    model whole = model_random(dtype, FY_DIMS(length + 2), false, false);
    model values = model_random(dtype, FY_DIMS(count), false, false);
    model indices = model_integers(FY_I64, FY_DIMS(count), length - used, length, false);
    picks p = by_arrays(&whole.shape, FY_DIMS(0), &indices, FY_INDEX_CHECK);
    for (int64_t i = 0; i < count; i++)
        p.positions[i] = length - p.positions[i];
    assert_ok(fy_scatter_add(fy_view(whole.tensor, "-2:0:-1"), FY_DIMS(0), FY_LIST(indices.tensor),
                             values.tensor, FY_INDEX_CHECK));
    add_to_model(&whole, &p, &values);
    assert_model(whole.tensor, &whole);
}

static void sums_of_integers_wrap_within_their_elements(void **state) {
    const fy_dtype types[] = {FY_BOOL, FY_I8, FY_U16, FY_I32, FY_I64};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        check_integer_sums(types[i], 1, 1, 300);
        check_integer_sums(types[i], 9, 9, 2500);
        check_integer_sums(types[i], 5001, 5001, 3000);
        check_integer_sums(types[i], 70001, 3, 1100);
    }
    const index_case rows = {FY_DIMS(3, 6, 5), FY_DIMS(1), FY_DIMS(70), FY_INDEX_WRAP, true, true};
    if (test_exhaustive())
        check_arrays(&rows, FY_I16, FY_I32);
}

static void narrow_sums_reach_shared_memory(void **state) {
    fy_tensor *x = VECTOR(FY_U8, 250, 1, 2);
    fy_native_memory native = {sizeof native};
    assert_made(fy_scope_adopt(fy_pin_memory(x, &native)));
    fy_tensor *zeros = model_integers(FY_I64, FY_DIMS(100), 0, 1, false).tensor;
    assert_ok(fy_scatter_add(x, FY_DIMS(0), FY_LIST(zeros), fy_int(1), FY_INDEX_CHECK));
    assert_values(x, 94, 1, 2);
}

static void many_sums_take_few_launches(void **state) {
    test_needs_speed();
    if (!test_device()->capabilities.gpu_shaped)
        SKIP("counts of launches in the GPU shape");
    const int64_t count = 1 << 20;
    int64_t *places = test_memory((size_t)count * sizeof *places);
    for (int64_t i = 0; i < count; i++)
        places[i] = i * 77 % 1024;
    fy_tensor *indices = fy_from_host(test_device(), FY_I64, FY_DIMS(count), places);
    const fy_dtype types[] = {FY_I8, FY_U16, FY_I32, FY_I64, FY_F32};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        test_context("%s", fy_dtype_name(types[i]));
        fy_tensor *x = fy_ones(test_device(), types[i], FY_DIMS(1024));
        fy_counters before = test_counters(test_device());
        assert_ok(fy_scatter_add(x, FY_DIMS(0), FY_LIST(indices), fy_int(1), FY_INDEX_CHECK));
        assert_ok(fy_eval(1, &x));
        fy_counters spent = test_counters_since(test_device(), before);
        assert_at_most(spent.launches, types[i] == FY_F32 ? 14 : 3);
        assert_int_equal(spent.downloads, 0);
        assert_all(x, types[i] == FY_I8 ? 1 : 1025);
    }
}

static void sums_repeat_exactly(void **state) {
    test_needs_speed();
    fy_tensor *indices = model_integers(FY_I64, FY_DIMS(3000), 0, 5, false).tensor;
    fy_tensor *values = tensor_random(FY_F32, FY_DIMS(3000, 16), -1e3, 1e3);
    fy_tensor *sums[3];
    for (int run = 0; run < 3; run++) {
        sums[run] = tensor_counting(FY_F32, FY_DIMS(5, 16));
        assert_ok(fy_scatter_add(sums[run], FY_DIMS(0), FY_LIST(indices), values, FY_INDEX_CLIP));
        assert_same_bits(sums[run], sums[0]);
    }
}

static void half_sums_do_not_stall(void **state) {
    test_needs_speed();
    fy_tensor *x = VECTOR(FY_F16, 0, 7);
    fy_tensor *zeros = model_integers(FY_I64, FY_DIMS(30000), 0, 1, false).tensor;
    assert_ok(fy_scatter_add(x, FY_DIMS(0), FY_LIST(zeros), fy_int(1), FY_INDEX_CHECK));
    assert_values(x, 30000, 7);
}

static void indices_along_an_axis(void **state) {
    const struct {
        fy_dims shape;
        fy_dims indices;
        int axis;
        bool viewed;
    } cases[] = {{FY_DIMS(4, 6), FY_DIMS(4, 9), 1},
                 {FY_DIMS(4, 6), FY_DIMS(90, 6), 0},
                 {FY_DIMS(4, 6), FY_DIMS(4, 2), 1, true},
                 {FY_DIMS(3, 4, 5), FY_DIMS(1, 7, 5), 1},
                 {FY_DIMS(4, 6), FY_DIMS(4, 0), 1}};
    FOR_EACH_CASE_TYPE(dtype) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            test_context("%s, case %zu", fy_dtype_name(dtype), i);
            int axis = cases[i].axis;
            model x = model_random(dtype, cases[i].shape, false, cases[i].viewed);
            int64_t length = x.shape.values[axis];
            model indices = model_integers(FY_I64, cases[i].indices, -length, length, false);
            fy_dims shape = x.shape;
            shape.values[axis] = indices.shape.values[axis];
            picks p = blank_picks(shape);
            for (int64_t n = 0; n < dims_product(shape); n++) {
                fy_dims at = coordinates_of(&shape, n);
                at.values[axis] = index_at(&indices, &at, length, FY_INDEX_CHECK);
                p.positions[n] = position_of(&x.shape, &at);
            }
            check_read(fy_take_along_axis(x.tensor, indices.tensor, axis, FY_INDEX_CHECK), &x, &p);
            model values = model_random(dtype, shape, false, false);
            check_write(
                fy_put_along_axis(x.tensor, indices.tensor, values.tensor, axis, FY_INDEX_CHECK),
                &x, &p, &values);
        }
    }
    fy_tensor *row = TENSOR(FY_F32, FY_DIMS(1, 3), 5, 6, 7);
    fy_tensor *column = TENSOR(FY_I64, FY_DIMS(2, 1), 2, 0);
    assert_values(fy_take_along_axis(row, column, -1, FY_INDEX_CHECK), 7, 5);
    assert_refused(fy_put_along_axis(row, column, fy_int(0), 1, FY_INDEX_CHECK), FY_ERR_SHAPE,
                   "(2, 1)", "(1, 3)");
}

static void check_mask(fy_dtype dtype, fy_dims shape, int64_t rank, int64_t limit, bool viewed) {
    test_context("%s %s, mask of rank %d", fy_dtype_name(dtype), dims_text(shape), (int)rank);
    model x = model_random(dtype, shape, false, viewed);
    model mask = model_integers(FY_BOOL, fy_dims_from((size_t)rank, shape.values), 0, limit, false);
    fy_dims row = fy_dims_from((size_t)(shape.count - rank), shape.values + rank);
    picks p = blank_picks(shape);
    p.shape = (fy_dims){row.count + 1};
    memcpy(p.shape.values + 1, row.values, (size_t)row.count * sizeof(int64_t));
    for (int64_t i = 0; i < mask.size; i++)
        p.shape.values[0] += mask.bytes[i];
    for (int64_t i = 0, found = 0; i < x.size; i++)
        if (mask.bytes[i / dims_product(row)])
            p.positions[found++] = i;
    check_read(fy_take_masked(x.tensor, mask.tensor), &x, &p);
    model values = model_random(dtype, p.shape, false, false);
    check_write(fy_put_masked(x.tensor, mask.tensor, values.tensor), &x, &p, &values);
    values = model_random(dtype, row, false, false);
    check_write(fy_put_masked(x.tensor, mask.tensor, values.tensor), &x, &p, &values);
}

static void masks_pick_leading_axes(void **state) {
    FOR_EACH_CASE_TYPE(dtype) {
        check_mask(dtype, FY_DIMS(7, 9), 2, 2, false);
        check_mask(dtype, FY_DIMS(17, 9), 1, 2, false);
        check_mask(dtype, FY_DIMS(7, 9), 2, 1, false);
        check_mask(dtype, FY_DIMS(0, 9), 2, 2, false);
        for (int64_t rank = 0; rank <= 3 && test_exhaustive(); rank++)
            check_mask(dtype, FY_DIMS(3, 4, 5), rank, 2, true);
    }
}

static void masks_and_scalars_mix_with_indices(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 3, 2));
    fy_tensor *mask = VECTOR(FY_BOOL, 1, 0, 1);
    assert_values(fy_gather(x, FY_DIMS(1), FY_LIST(mask), FY_INDEX_CHECK), 0, 1, 4, 5, 6, 7, 10,
                  11);
    assert_values(fy_gather(x, FY_DIMS(-1, 1), FY_LIST(fy_int(-1), mask), FY_INDEX_CHECK), 1, 5, 7,
                  11);
    assert_shape(fy_gather(x, FY_DIMS(3), FY_LIST(fy_bool(true)), FY_INDEX_CHECK),
                 FY_DIMS(2, 3, 2, 1));
    assert_shape(fy_take_masked(x, fy_bool(false)), FY_DIMS(0, 2, 3, 2));
}

static void an_empty_mask_axis_suits_any_length(void **state) {
    fy_tensor *x = fy_reshape(VECTOR(FY_F32, 1, 2, 3, 4, 5, 6), FY_DIMS(2, 3));
    fy_tensor *none = fy_zeros(test_device(), FY_BOOL, FY_DIMS(0));
    assert_shape(fy_take_masked(x, none), FY_DIMS(0, 3));
    assert_shape(fy_take_masked(x, fy_reshape(none, FY_DIMS(2, 0))), FY_DIMS(0));
    assert_shape(fy_gather(x, FY_DIMS(1), FY_LIST(none), FY_INDEX_CHECK), FY_DIMS(2, 0));
    assert_fails(fy_take_masked(x, fy_reshape(none, FY_DIMS(3, 0))), FY_ERR_INDEX, "(3, 0)");
    assert_ok(fy_put_masked(x, none, fy_int(9)));
    assert_values(x, 1, 2, 3, 4, 5, 6);
}

static void extreme_indices_stay_inside(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 10, 11, 12, 13, 14, 15, 16);
    fy_tensor *far =
        fy_from_host(test_device(), FY_I64, FY_DIMS(2), (int64_t[]){INT64_MIN, INT64_MAX});
    assert_values(fy_take(x, far, 0, FY_INDEX_CLIP), 10, 16);
    assert_values(fy_take(x, far, 0, FY_INDEX_WRAP), 16, 10);
    assert_fails(fy_take(x, far, 0, FY_INDEX_CHECK), FY_ERR_INDEX, "-9223372036854775808");
    assert_values(fy_take(x, fy_uint(UINT64_MAX), 0, FY_INDEX_CLIP), 16);
    assert_values(fy_take(x, fy_uint(UINT64_MAX), 0, FY_INDEX_WRAP), 11);
    assert_fails(fy_take(x, fy_uint(UINT64_MAX), 0, FY_INDEX_CHECK), FY_ERR_INDEX,
                 "18446744073709551615");
    fy_tensor *narrow = tensor_on(test_cpu(), FY_I8, FY_DIMS(2), (double[]){-128, 127});
    assert_values(fy_take(tensor_counting(FY_F32, FY_DIMS(300)), narrow, 0, FY_INDEX_CHECK), 172,
                  127);
}

static void the_check_sees_every_index(void **state) {
    test_needs_speed();
    enum {
        COUNT = 40003
    };
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    double *values = test_memory(COUNT * sizeof *values);
    const int positions[] = {0, 255, 1023, 1024, 16383, 16384, COUNT - 1};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        values[positions[i]] = i % 2 ? 3 : -4;
        assert_fails(fy_take(x, tensor_of(FY_I64, FY_DIMS(COUNT), values), 0, FY_INDEX_CHECK),
                     FY_ERR_INDEX, test_text("position %d ", positions[i]));
        values[positions[i]] = 0;
    }
}

static void a_refused_write_changes_nothing(void **state) {
    const fy_index_mode check = FY_INDEX_CHECK;
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *good = VECTOR(FY_I64, 0, 1);
    fy_tensor *zero = fy_int(0);
    assert_refused(fy_put(x, VECTOR(FY_I64, 0, 3, 9), zero, 0, check), FY_ERR_INDEX, "index 3",
                   "position 1", "length 3");
    assert_refused(fy_put(x, VECTOR(FY_I64, -4), zero, 0, check), FY_ERR_INDEX, "index -4");
    assert_refused(fy_put(x, x, zero, 0, check), FY_ERR_TYPE, "f32");
    assert_refused(fy_put(x, good, x, 0, check), FY_ERR_SHAPE, "(3,)", "(2,)");
    assert_refused(fy_put(x, good, fy_complex(1, 1), 0, check), FY_ERR_TYPE, "put");
    assert_refused(fy_put(x, good, zero, 1, check), FY_ERR_INDEX, "axis 1");
    assert_refused(fy_put(x, good, zero, 0, (fy_index_mode)7), FY_ERR_ARGUMENT, "7");
    assert_refused(fy_put(x, fy_reshape(good, FY_DIMS(5)), zero, 0, check), FY_ERR_SHAPE,
                   "reshape");
    assert_refused(fy_put(fy_broadcast_to(x, FY_DIMS(2, 3)), good, zero, 0, check), FY_ERR_ARGUMENT,
                   "broadcast");
    assert_refused(fy_scatter(x, FY_DIMS(0, -1), FY_LIST(good, good), zero, check), FY_ERR_ARGUMENT,
                   "twice");
    assert_refused(fy_scatter(x, FY_DIMS(0), FY_LIST(good, good), zero, check), FY_ERR_ARGUMENT,
                   "2 were given");
    assert_refused(fy_put_masked(x, VECTOR(FY_BOOL, 1, 1), zero), FY_ERR_INDEX, "(2,)", "(3,)");
    assert_refused(fy_put_masked(x, x, zero), FY_ERR_TYPE, "bool");
    assert_refused(fy_put_masked(x, VECTOR(FY_BOOL, 1, 0, 1), x), FY_ERR_SHAPE, "(3,)", "(2,)");
    assert_refused(fy_put_masked(zero, fy_bool(true), zero), FY_ERR_ARGUMENT, "weak");
    assert_values(x, 1, 2, 3);
    assert_fails(fy_take(fy_view(x, ":0"), good, 0, FY_INDEX_WRAP), FY_ERR_INDEX, "length 0");
}

static void writes_keep_what_others_read(void **state) {
    fy_tensor *x = VECTOR(FY_I64, 3, 0, 1, 2);
    fy_tensor *before = fy_copy(x);
    assert_ok(fy_put(x, x, fy_view(x, "::-1"), 0, FY_INDEX_CHECK));
    assert_values(x, 1, 0, 3, 2);
    assert_values(before, 3, 0, 1, 2);
    fy_tensor *taken = fy_take(x, fy_int(2), 0, FY_INDEX_CHECK);
    assert_ok(fy_put(x, fy_int(2), fy_float(8.5), 0, FY_INDEX_CHECK));
    assert_values(taken, 3);
    assert_values(x, 1, 0, 8, 2);
}

static void a_few_rows_are_taken_like_many(void **state) {
    fy_tensor *x = fy_view(tensor_counting(FY_F32, FY_DIMS(4, 2)), "1:");
    fy_tensor *indices = VECTOR(FY_I64, 2, 9, -3, 9, 0);
    assert_values(fy_take(x, fy_view(indices, "::-2"), 0, FY_INDEX_CHECK), 2, 3, 2, 3, 6, 7);
    assert_fails(fy_take(x, indices, 0, FY_INDEX_CHECK), FY_ERR_INDEX, "index 9", "position 1");
    assert_fails(fy_take(x, VECTOR(FY_I64, -4), 0, FY_INDEX_CHECK), FY_ERR_INDEX, "index -4");
}

/* Enough short rows for a CPU to shuffle them, in groups that begin within a row. */
static void channels_are_picked_in_any_order(void **state) {
    for (int trial = 0; trial < (test_small() ? 1 : test_exhaustive() ? 60 : 6); trial++) {
        fy_dtype dtype = test_exhaustive() ? (fy_dtype[]){FY_U8, FY_I16, FY_F32}[trial % 3] : FY_U8;
        fy_index_mode mode = trial % 4 ? FY_INDEX_CHECK : FY_INDEX_WRAP;
        int64_t channels = test_random_int(1, trial % 5 ? 5 : 70);
        fy_dims shape = FY_DIMS(2, test_random_int(2100, test_small() ? 2200 : 4000), channels);
        model x = model_random(dtype, shape, false, trial % 2);
        model indices = model_integers(FY_I64, FY_DIMS(test_random_int(1, trial % 7 ? 5 : 18)),
                                       -channels, mode == FY_INDEX_WRAP ? 99 : channels, false);
        picks p = by_arrays(&shape, FY_DIMS(2), &indices, mode);
        check_read(fy_take(x.tensor, indices.tensor, -1, mode), &x, &p);
    }
}

static void both_ends_of_the_range_hold_for_any_count(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    const int64_t counts[] = {1, 512, 513};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        int64_t count = counts[i / 2];
        double *values = test_memory((size_t)count * sizeof *values);
        for (int last = -4; last <= 3; last++) {
            values[count - 1] = last;
            fy_tensor *indices = tensor_of(i % 2 ? FY_I32 : FY_I64, FY_DIMS(count), values);
            if (last == -4 || last == 3)
                assert_fails(fy_take(x, indices, 0, FY_INDEX_CHECK), FY_ERR_INDEX,
                             test_text("position %d ", (int)count - 1));
            else
                assert_true(values_of(fy_take(x, indices, 0, FY_INDEX_CHECK))[count - 1] ==
                            (last + 3) % 3 + 1);
        }
    }
}

static void one_element_is_written_behind_its_readers(void **state) {
    fy_tensor *x = VECTOR(FY_I8, 1, 2, 3);
    fy_tensor *before = fy_copy(x);
    assert_ok(fy_assign(fy_select(x, 0, 1), fy_int(-7)));
    assert_refused(fy_assign(fy_select(x, 0, 2), fy_int(200)), FY_ERR_OVERFLOW, "200", "i8");
    assert_values(x, 1, -7, 3);
    assert_values(before, 1, 2, 3);
}

static void host_indices_and_modes_do_not_wait(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *indices = VECTOR(FY_I64, 2, 0);
    fy_tensor *on_host = fy_to(indices, test_cpu());
    fy_tensor *mask = VECTOR(FY_BOOL, 0, 1, 0);
    fy_counters before = test_counters(test_device());
    assert_ok(fy_put(x, indices, fy_int(5), 0, FY_INDEX_WRAP));
    assert_ok(fy_put_masked(x, mask, fy_int(9)));
    assert_ok(fy_put(x, indices, VECTOR(FY_F32, 6, 7), 0, FY_INDEX_CLIP));
    fy_tensor *taken = test_on_cpu() ? fy_take(x, indices, 0, FY_INDEX_CLIP)
                                     : fy_take(x, on_host, 0, FY_INDEX_CHECK);
    assert_int_equal(test_counters_since(test_device(), before).downloads, 0);
    assert_values(taken, 6, 7);
    assert_values(x, 7, 9, 6);
}

static bool writes_both(void *context) {
    fy_tensor *const *tensors = context;
    assert_ok(fy_assign(fy_view(tensors[0], "3:"), fy_int(0)));
    assert_ok(fy_assign(fy_view(tensors[1], ":2"), fy_int(0)));
    return false;
}

/* The interrupt check stands for a thread that writes just before the kernel runs. No element that
 * is taken is written, but the copy began with the original's memory. */
static void a_take_from_a_copy_misses_writes_to_the_original(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3, 4);
    fy_tensor *copy = fy_copy(x);
    /* Indices that have been written make a driver wait, and so ask the check. */
    fy_tensor *indices = VECTOR(FY_I64, 1, 3);
    assert_ok(fy_assign(fy_view(indices, "1:"), fy_int(0)));
    assert_ok(fy_eval(1, &copy));
    fy_set_interrupt_check(writes_both, (fy_tensor *[]){copy, x});
    fy_tensor *taken = fy_take(copy, indices, 0, FY_INDEX_CHECK);
    fy_set_interrupt_check(NULL, NULL);
    assert_values(taken, 2, 1);
    assert_values(x, 0, 0, 3, 4);
    assert_values(copy, 1, 2, 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(index_arrays_follow_numpy),
        TEST(reads_a_view_with_many_axes),
        TEST(random_subscripts_follow_numpy),
        TEST(long_scatters_keep_their_order),
        TEST(sums_of_integers_wrap_within_their_elements),
        TEST(narrow_sums_reach_shared_memory),
        TEST(many_sums_take_few_launches),
        TEST(sums_repeat_exactly),
        TEST(half_sums_do_not_stall),
        TEST(indices_along_an_axis),
        TEST(masks_pick_leading_axes),
        TEST(masks_and_scalars_mix_with_indices),
        TEST(an_empty_mask_axis_suits_any_length),
        TEST(extreme_indices_stay_inside),
        TEST(the_check_sees_every_index),
        TEST(a_refused_write_changes_nothing),
        TEST(writes_keep_what_others_read),
        TEST(a_few_rows_are_taken_like_many),
        TEST(channels_are_picked_in_any_order),
        TEST(both_ends_of_the_range_hold_for_any_count),
        TEST(one_element_is_written_behind_its_readers),
        TEST(host_indices_and_modes_do_not_wait),
        TEST(a_take_from_a_copy_misses_writes_to_the_original),
    };
    return RUN_TESTS(tests);
}
