/* fy_einsum, against a loop over every combination of its letters. */
#include "model.h"

#include "support/model.h"

#define LETTERS 12

/* The letters run from 'a'. `output` is spelled out, as the reference knows no other form. */
static void check_sum(const char *subscripts, const char *const *terms, const char *output,
                      size_t count, fy_tensor **operands) {
    test_context("%s in %s", subscripts, fy_dtype_name(fy_dtype_of(operands[0])));
    fy_dims lengths = {LETTERS, {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}};
    const double *values[LETTERS];
    fy_dims shapes[LETTERS + 1];
    for (size_t i = 0; i < count; i++) {
        values[i] = values_of(operands[i]);
        shapes[i] = fy_shape(operands[i]);
        for (int axis = 0; terms[i][axis]; axis++)
            if (shapes[i].values[axis] != 1)
                lengths.values[terms[i][axis] - 'a'] = shapes[i].values[axis];
    }
    fy_dims *shape = &shapes[count];
    for (shape->count = 0; output[shape->count]; shape->count++)
        shape->values[shape->count] = lengths.values[output[shape->count] - 'a'];
    double *expected = test_memory((size_t)(dims_product(*shape) + 1) * sizeof *expected);
    for (int64_t position = 0; position < dims_product(lengths); position++) {
        fy_dims letters = coordinates_of(&lengths, position);
        double term = 1;
        for (size_t i = 0; i <= count; i++) {
            fy_dims at = {shapes[i].count};
            for (int axis = 0; axis < at.count; axis++)
                at.values[axis] = letters.values[(i < count ? terms[i] : output)[axis] - 'a'];
            if (i < count)
                term *= values[i][position_of(&shapes[i], &at)];
            else
                expected[position_of(shape, &at)] += term;
        }
    }
    fy_tensor *result = fy_einsum(count, operands, subscripts);
    assert_made(result);
    assert_type(result, fy_dtype_of(operands[0]));
    assert_shape(result, *shape);
    assert_close(result, (size_t)dims_product(*shape), expected, 0, 0);
}

/* Small whole numbers, whose sums are exact. */
static fy_tensor *whole(fy_dtype dtype, fy_dims shape) {
    return fy_astype(model_integers(FY_I32, shape, -2, 3, test_random_int(0, 2)).tensor, dtype);
}

static void check_random(size_t count, int letters) {
    int64_t lengths[LETTERS];
    for (int letter = 0; letter < letters; letter++)
        lengths[letter] = test_random_int(0, 40) == 0 ? 0 : test_random_int(1, 5);
    const char *terms[LETTERS];
    fy_tensor *operands[LETTERS];
    const char *text = "";
    fy_dtype dtype = test_random_int(0, 2) ? FY_F64 : FY_I32;
    for (size_t i = 0; i < count; i++) {
        char *term = test_memory(5);
        fy_dims shape = {test_random_int(0, 5)};
        int64_t broadcast = test_random_int(0, 4 * (int64_t)letters);
        for (int axis = 0; axis < shape.count; axis++) {
            int64_t letter = test_random_int(0, letters);
            term[axis] = (char)('a' + letter);
            shape.values[axis] = letter == broadcast ? 1 : lengths[letter];
        }
        terms[i] = term;
        operands[i] = whole(dtype, shape);
        text = test_text(i ? "%s,%s" : "%s%s", text, term);
    }
    char output[LETTERS + 1] = "";
    for (int tries = 0; tries < 3; tries++) {
        char letter = (char)('a' + test_random_int(0, letters));
        if (strchr(text, letter) && !strchr(output, letter))
            output[strlen(output)] = letter;
    }
    check_sum(test_text("%s->%s", text, output), terms, output, count, operands);
}

static void random_subscripts(void **state) {
    if (!test_on_cpu())
        SKIP("einsum has no kernel of its own");
    for (int round = 0; round < 400; round++)
        check_random((size_t)test_random_int(1, round % 4 ? 4 : LETTERS), 5);
}

static void products_batches_and_fused_sums(void **state) {
    fy_tensor *cube = fy_copy(whole(FY_F32, FY_DIMS(3, 5, 17)));
    fy_tensor *matrix = whole(FY_F32, FY_DIMS(5, 4));
    assert_ok(fy_eval(FY_LIST(cube, matrix)));
    check_sum("abc,bd->adc", WORDS("abc", "bd"), "adc", FY_LIST(cube, matrix));
    check_sum("bd, abc", WORDS("bd", "abc"), "acd", FY_LIST(matrix, cube));
    check_sum("...bc,...dc", WORDS("abc", "adc"), "abd", FY_LIST(cube, cube));
    check_sum("a...,a...->...", WORDS("abc", "abc"), "bc", FY_LIST(cube, cube));
}

static void types_wrap_saturate_and_round_once(void **state) {
    if (!test_exhaustive())
        SKIP("einsum has no kernel of its own");
    fy_tensor *bytes = VECTOR(FY_U8, 200, 100);
    assert_values(fy_einsum(FY_LIST(bytes), "i->"), 44);
    assert_values(fy_einsum(FY_LIST(bytes, fy_int(2)), "i,"), 144, 200);
    fy_tensor *flags = VECTOR(FY_BOOL, 1, 1, 0);
    assert_values(fy_einsum(FY_LIST(flags, flags), "i,j->j"), 1, 1, 0);
    /* Each product on the way is beyond f16. */
    fy_tensor *large = VECTOR(FY_F16, 1024, 1024);
    fy_tensor *small = VECTOR(FY_F16, 0x1p-12);
    assert_values(fy_einsum(FY_LIST(large, large, small), "i,i,j"), 512);
    fy_tensor *z = VECTOR(FY_C64, 1, 2, 0, 1);
    assert_values(fy_einsum(FY_LIST(z, z), "i,i"), -4, 4);
    assert_values(fy_einsum(FY_LIST(fy_float(2), fy_int(3)), ","), 6);
}

static void only_a_lone_operand_without_a_sum_is_a_view(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 2, 1));
    assert_ok(fy_assign(fy_einsum(FY_LIST(x), "iij->ji"), fy_int(7)));
    assert_ok(fy_assign(fy_einsum(FY_LIST(x), "ijk->ij"), fy_int(9)));
    assert_values(x, 7, 1, 2, 7);
}

static double multiplications_of(size_t count, fy_tensor **operands, const char *subscripts) {
    fy_einsum_step steps[FY_EINSUM_MAX_OPERANDS];
    assert_ok(fy_einsum_path(count, operands, subscripts, steps));
    double total = 0;
    for (size_t i = 0; i + 1 < count; i++)
        total += steps[i].multiplications;
    return total;
}

/* The textbook's recurrence for a chain of matrices. */
static double cheapest_chain(const int64_t *sides, int count) {
    double least = count == 1 ? 0 : INFINITY;
    for (int cut = 1; cut < count; cut++)
        least = fmin(least, cheapest_chain(sides, cut) + cheapest_chain(sides + cut, count - cut) +
                                (double)(sides[0] * sides[cut] * sides[count]));
    return least;
}

static void orders_are_the_best_and_then_good(void **state) {
    int64_t sides[LETTERS + 1];
    fy_tensor *chain[LETTERS];
    for (int count = 2; count <= LETTERS; count++) {
        const char *text = "";
        for (int i = 0; i <= count; i++)
            sides[i] = test_random_int(8, 60);
        /* Beyond 8 the chain ends in a vector, which any sensible order carries along it. */
        sides[count] = count > 8 ? 1 : sides[count];
        for (int i = 0; i < count; i++) {
            chain[i] = fy_zeros(test_device(), FY_F32, FY_DIMS(sides[i], sides[i + 1]));
            text = test_text("%s%s%c%c", text, i ? "," : "", 'a' + i, 'b' + i);
        }
        test_context("%s", text);
        assert_at_most(multiplications_of((size_t)count, chain, text),
                       cheapest_chain(sides, count) * (count > 8 ? 4 : 1));
    }
}

static void refuses_bad_subscripts(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 3));
    fy_tensor *many = fy_zeros(test_device(), FY_F32, FY_DIMS(2, 2, 2, 2, 2, 2, 2, 2, 2));
    assert_fails(fy_einsum(0, NULL, ""), FY_ERR_ARGUMENT, "einsum", "1 to 64");
    assert_fails(fy_einsum(FY_LIST(x), NULL), FY_ERR_ARGUMENT, "NULL");
    assert_fails(fy_einsum(FY_LIST(x), "ij,j"), FY_ERR_ARGUMENT, "2 operands, not 1");
    assert_fails(fy_einsum(FY_LIST(x), "i\xc3\xa9"), FY_ERR_ARGUMENT, "position 1");
    assert_fails(fy_einsum(FY_LIST(x), "...i..."), FY_ERR_ARGUMENT, "second ellipsis");
    assert_fails(fy_einsum(FY_LIST(x), "...i->i"), FY_ERR_ARGUMENT, "lack the ellipsis");
    assert_fails(fy_einsum(FY_LIST(x), "ij->k"), FY_ERR_ARGUMENT, "'k'", "no operand");
    assert_fails(fy_einsum(FY_LIST(x), "ij->ii"), FY_ERR_ARGUMENT, "'i' twice");
    assert_fails(fy_einsum(FY_LIST(x), "abcdefghijklmnopq"), FY_ERR_ARGUMENT, "more axes");
    assert_fails(fy_einsum(FY_LIST(x), "i"), FY_ERR_SHAPE, "operand 0", "(2, 3)");
    assert_fails(fy_einsum(FY_LIST(x), "ii"), FY_ERR_SHAPE, "'i' has length 2");
    assert_fails(fy_einsum(FY_LIST(x, x), "ij,jk"), FY_ERR_SHAPE, "'j' has length 3", "operand 1");
    assert_fails(fy_einsum(FY_LIST(many, many), "abcdefghi,jklmnopqr"), FY_ERR_SHAPE, "16 axes");
    assert_refused(fy_einsum_path(FY_LIST(x, x), "ij,ij", NULL), FY_ERR_ARGUMENT, "NULL");
}

int run_einsum_tests(void) {
    const struct CMUnitTest tests[] = {
        TEST(random_subscripts),
        TEST(products_batches_and_fused_sums),
        TEST(types_wrap_saturate_and_round_once),
        TEST(only_a_lone_operand_without_a_sum_is_a_view),
        TEST(orders_are_the_best_and_then_good),
        TEST(refuses_bad_subscripts),
    };
    return RUN_TESTS(tests);
}
