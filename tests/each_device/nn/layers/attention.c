/* Attention. A driver compiles each form, so most cases have an f16 cache and a mask of bools. */
#include "layers.h"

enum {
    BATCHES = 2
};

typedef struct problem {
    int64_t key_heads, sharers, queries, keys, width, value_width;
    bool causal;
} problem;

typedef struct operands {
    fy_tensor *queries, *keys, *values;
    fy_tensor *mask; /* (batches, 1, queries, keys) */
    fy_tensor *lengths;
} operands;

/* A view of a larger cache whose positions come before its heads. */
static fy_tensor *cached(const problem *p, fy_dtype dtype, int64_t width) {
    fy_tensor *cache =
        tensor_random(dtype, FY_DIMS(BATCHES, p->keys + 1, p->key_heads, width), -2, 2);
    return fy_permute_dims(fy_view(cache, ":, 1:"), FY_DIMS(0, 2, 1, 3));
}

/* The first query sees nothing, and the second batch has fewer keys. */
static operands draw(const problem *p, fy_dtype dtype, fy_dtype of_cache, fy_dtype of_mask) {
    size_t count = (size_t)(BATCHES * p->queries * p->keys);
    double *mask = test_random_reals(count, -1, 4);
    for (size_t i = 0; i < count; i++) {
        bool is_seen = mask[i] > 0 && (int64_t)i >= p->keys;
        mask[i] = of_mask == FY_BOOL ? is_seen : is_seen ? mask[i] : -(double)INFINITY;
    }
    return (operands){
        tensor_random(dtype, FY_DIMS(BATCHES, p->key_heads * p->sharers, p->queries, p->width), -2,
                      2),
        cached(p, of_cache, p->width), cached(p, of_cache, p->value_width),
        of_mask == FY_DEFAULT_TYPE
            ? NULL
            : tensor_of(of_mask, FY_DIMS(BATCHES, 1, p->queries, p->keys), mask),
        VECTOR(FY_I64, (double)p->keys + 5, (double)(p->keys * 2 / 3))};
}

static fy_tensor *attend(const problem *p, const operands *o) {
    const fy_attention_options options = {sizeof options,
                                          o->mask ? fy_given(o->mask) : (fy_optional){0},
                                          fy_given(o->lengths), .causal = p->causal};
    return fy_attention(o->queries, o->keys, o->values, &options);
}

static double *plain_attention(const problem *p, const operands *o) {
    const double *queries = values_of(o->queries);
    const double *keys = values_of(o->keys);
    const double *values = values_of(o->values);
    const double *mask = o->mask ? values_of(o->mask) : NULL;
    const double *lengths = values_of(o->lengths);
    bool has_bools = mask && fy_dtype_of(o->mask) == FY_BOOL;
    int64_t rows = BATCHES * p->key_heads * p->sharers * p->queries;
    double *result = test_memory((size_t)(rows * p->value_width) * sizeof *result);
    long double *weights = test_memory((size_t)p->keys * sizeof *weights);
    for (int64_t row = 0; row < rows; row++) {
        int64_t query = row % p->queries;
        int64_t head = row / p->queries / p->sharers;
        int64_t batch = head / p->key_heads;
        int64_t end = (int64_t)fmin(lengths[batch], (double)p->keys) -
                      (p->causal ? p->queries - 1 - query : 0);
        long double total = 0;
        for (int64_t key = 0; key < end; key++) {
            long double score = 0;
            for (int64_t i = 0; i < p->width; i++)
                score += (long double)queries[row * p->width + i] *
                         keys[(head * p->keys + key) * p->width + i];
            double given = mask ? mask[(batch * p->queries + query) * p->keys + key] : 0;
            score = score / sqrt((double)p->width) + (has_bools ? log(given) : given);
            weights[key] = expl(score);
            total += weights[key];
        }
        for (int64_t i = 0; i < p->value_width && total > 0; i++) {
            long double sum = 0;
            for (int64_t key = 0; key < end; key++)
                sum += weights[key] * values[(head * p->keys + key) * p->value_width + i];
            result[row * p->value_width + i] = (double)(sum / total);
        }
    }
    return result;
}

static void check(const problem *p, fy_dtype dtype, fy_dtype of_cache, fy_dtype of_mask) {
    test_context("%d queries and %d keys, %s with %s", (int)p->queries, (int)p->keys,
                 fy_dtype_name(dtype), fy_dtype_name(of_cache));
    operands o = draw(p, dtype, of_cache, of_mask);
    fy_tensor *result = attend(p, &o);
    assert_shape(result, FY_DIMS(BATCHES, p->key_heads * p->sharers, p->queries, p->value_width));
    assert_layer(result, dtype, plain_attention(p, &o), 30);
}

static void check_other_forms(void) {
    const fy_dtype forms[][3] = {{FY_F32, FY_F32, FY_DEFAULT_TYPE}, {FY_F32, FY_BF16, FY_F32},
                                 {FY_F16, FY_F16, FY_F16},          {FY_BF16, FY_BF16, FY_BF16},
                                 {FY_F64, FY_F64, FY_F64},          {FY_F64, FY_F16, FY_BOOL}};
    const problem problems[] = {{2, 2, 2, 530, 27, 300, true}, {1, 3, 19, 110, 20, 139, true}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        for (size_t j = 0; j < COUNT_OF(problems) && test_has_type(forms[i][0]); j++)
            check(&problems[j], forms[i][0], forms[i][1], forms[i][2]);
}

void attention_matches_the_formula(void **state) {
    const problem problems[] = {{1, 3, 1, 520, 9, 5, true},     {1, 2, 5, 3, 3, 17, true},
                                {3, 3, 1, 1100, 64, 64, false}, {2, 3, 37, 140, 43, 56, true},
                                {1, 1, 70, 600, 16, 24, true},  {2, 1, 40, 400, 300, 1, true}};
    for (size_t i = 0; i < (test_small() ? 2 : COUNT_OF(problems)); i++)
        check(&problems[i], FY_F32, FY_F16, FY_BOOL);
    if (test_exhaustive())
        check_other_forms();
}

/* A copy that has the value in every column at one position of the first batch. */
static fy_tensor *spoilt(const fy_tensor *x, int64_t position, double value) {
    double *elements = values_of(x);
    for (int64_t i = 0; i < fy_size(x) / BATCHES; i++)
        if (i / fy_dim(x, -1) % fy_dim(x, -2) == position)
            elements[i] = value;
    return tensor_of(fy_dtype_of(x), fy_shape(x), elements);
}

/* One key is hidden by the mask, and the last by the causal order from all queries but the last. */
void unseen_keys_have_no_effect(void **state) {
    const problem p = {1, 2, 6, 20, 16, 19, true};
    for (int has_mask = !test_exhaustive(); has_mask < 2; has_mask++) {
        operands o = draw(&p, FY_F32, FY_F16, FY_DEFAULT_TYPE);
        double mask[BATCHES * 6 * 20];
        for (size_t i = 0; i < COUNT_OF(mask); i++)
            mask[i] = i % 20 != 4;
        o.mask = has_mask ? tensor_of(FY_BOOL, FY_DIMS(BATCHES, 1, 6, 20), mask) : NULL;
        double *expected = plain_attention(&p, &o);
        for (int64_t i = 0; i < p.sharers * p.queries * p.value_width; i++)
            if (i / p.value_width % p.queries == p.queries - 1)
                expected[i] = NAN;
        o.keys = spoilt(o.keys, has_mask ? 4 : 19, NAN);
        o.values = spoilt(spoilt(o.values, 19, NAN), has_mask ? 4 : 19, INFINITY);
        assert_layer(attend(&p, &o), FY_F32, expected, 30);
    }
}

void attention_survives_extreme_scores(void **state) {
    const fy_attention_options all = {sizeof all, fy_given(VECTOR(FY_BOOL, 1))};
    fy_tensor *queries = TENSOR(FY_F32, FY_DIMS(4, 1), 1e30, -1e30, 0, NAN);
    fy_tensor *keys = TENSOR(FY_F16, FY_DIMS(3, 1), 2, 3, 1);
    fy_tensor *values = TENSOR(FY_F16, FY_DIMS(3, 1), 1, 2, 6);
    assert_layer(fy_attention(queries, keys, values, &all), FY_F32, (double[]){2, 6, 3, NAN}, 4);
}

void attention_takes_empty_operands(void **state) {
    const fy_attention_options all = {sizeof all, fy_given(VECTOR(FY_BOOL, 1))};
    fy_tensor *x = tensor_counting(FY_F16, FY_DIMS(2, 2));
    fy_tensor *queries = tensor_counting(FY_F32, FY_DIMS(1, 2));
    fy_tensor *none = fy_view(x, ":0");
    assert_values(fy_attention(queries, none, none, NULL), 0, 0);
    assert_shape(fy_attention(none, x, x, NULL), FY_DIMS(0, 2));
    assert_shape(fy_attention(queries, x, fy_view(x, ":, :0"), NULL), FY_DIMS(1, 0));
    fy_tensor *headless = fy_reshape(none, FY_DIMS(0, 2, 2));
    assert_shape(fy_attention(headless, headless, headless, NULL), FY_DIMS(0, 2, 2));
    assert_values(fy_attention(fy_view(queries, ":, :0"), fy_view(x, ":, :0"), x, &all), 1, 2);
}

void attention_stores_no_scores(void **state) {
    test_needs_speed();
    const problem p = {1, 2, 800, 800, 16, 16, true};
    operands o = draw(&(problem){1, 2, 1, 800, 16, 16}, FY_F32, FY_F16, FY_BOOL);
    o.queries = tensor_random(FY_F32, FY_DIMS(BATCHES, 2, 800, 16), -1, 1);
    assert_ok(fy_memory_reset_peaks(test_device()));
    uint64_t used = test_memory_stats(test_device()).used;
    fy_counters before = test_counters(test_device());
    fy_tensor *result = attend(&p, &o);
    assert_ok(fy_synchronize(test_device()));
    /* The scores are 50 results. A GPU may keep a few parts of each row, twice over. */
    assert_at_most(test_memory_stats(test_device()).peak_used - used,
                   (test_on_cpu() ? 1.5 : 16) * (double)fy_nbytes(result));
    assert_int_equal(test_counters_since(test_device(), before).computed_bytes, 0);
}

void attention_refuses_bad_input(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(3, 2, 4));
    assert_fails(fy_attention(fy_view(x, "0, 0"), x, x, NULL), FY_ERR_SHAPE, "at least 2 axes");
    assert_fails(fy_attention(x, x, fy_float(1), NULL), FY_ERR_SHAPE, "at least 2 axes");
    assert_fails(fy_attention(fy_view(x, "..., 1:"), x, x, NULL), FY_ERR_SHAPE, "in width");
    assert_fails(fy_attention(x, x, fy_view(x, ":, 1:"), NULL), FY_ERR_SHAPE, "in positions");
    assert_fails(fy_attention(x, x, fy_view(x, "1:"), NULL), FY_ERR_SHAPE, "in heads");
    assert_fails(fy_attention(fy_view(x, "1:"), x, x, NULL), FY_ERR_SHAPE, "do not divide");
    assert_fails(fy_attention(x, fy_view(x, ":0"), fy_view(x, ":0"), NULL), FY_ERR_SHAPE, "divide");
    assert_fails(fy_attention(x, x, fy_astype(x, FY_C64), NULL), FY_ERR_TYPE, "attention", "c64");
    const struct {
        fy_attention_options options;
        fy_status code;
        const char *word;
    } cases[] = {{{.mask = fy_given(x)}, FY_ERR_SHAPE, "mask"},
                 {{.mask = fy_given(VECTOR(FY_I32, 1))}, FY_ERR_TYPE, "integers"},
                 {{.length = fy_given(VECTOR(FY_I32, 1, 2))}, FY_ERR_SHAPE, "length"},
                 {{.length = fy_given(fy_float(1))}, FY_ERR_TYPE, "length"},
                 {{.scale = NAN}, FY_ERR_ARGUMENT, "scale"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fy_attention_options options = cases[i].options;
        options.size = sizeof options;
        assert_fails(fy_attention(x, x, x, &options), cases[i].code, "attention", cases[i].word);
    }
}

/* Its first two steps cover short and long caches. */
void generating_settles_on_its_kernels(void **state) {
    test_needs_speed();
    const fy_attention_options causal = {sizeof causal, fy_given(VECTOR(FY_BOOL, 1)),
                                         .causal = true};
    fy_tensor *cache = tensor_random(FY_F16, FY_DIMS(2, 900, 16), -1, 1);
    fy_tensor *x = tensor_random(FY_F32, FY_DIMS(4, 1, 16), -1, 1);
    const int64_t positions[] = {3, 899, 0, 1, 2, 4, 63, 64, 255, 256, 257, 511, 512, 700};
    fy_counters before = {0};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        before = i == 2 ? test_counters(test_device()) : before;
        int64_t at = positions[i];
        const fy_rotary_options place = {sizeof place, .start = at};
        fy_tensor *turned =
            fy_rotary(test_exhaustive() ? fy_silu(fy_rms_norm(x, NULL)) : x, &place);
        assert_ok(fy_assign(fy_slice(cache, 1, at, at + 1, 1), fy_view(turned, ":2")));
        fy_tensor *seen = fy_slice(cache, 1, 0, at + 1, 1);
        x = fy_attention(turned, seen, seen, &causal);
        assert_made(x);
    }
    fy_counters since = test_counters_since(test_device(), before);
    assert_int_equal(since.compilations + since.cache_loads + since.downloads, 0);
}
