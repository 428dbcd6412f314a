/* The lifetime of handles, and how errors travel. */
#include "support/support.h"

enum {
    BYTES = 4096
};

static fy_tensor *block(void) {
    return fy_empty(test_cpu(), FY_U8, FY_DIMS(BYTES));
}

static uint64_t live_blocks(void) {
    return test_memory_stats(test_cpu()).used / BYTES;
}

static void a_scope_frees_all_but_what_it_keeps(void **state) {
    fy_scope outer = fy_scope_begin();
    fy_scope inner = fy_scope_begin();
    block();
    fy_tensor *kept = block();
    fy_free(block());
    assert_int_equal(live_blocks(), 2);
    assert_ptr_equal(fy_scope_end(inner, kept), kept);
    assert_int_equal(live_blocks(), 1);
    assert_null(fy_scope_end(outer, NULL));
    assert_int_equal(live_blocks(), 0);
    assert_int_equal(fy_error_code(), FY_OK);
}

static void ending_a_scope_ends_those_inside_it(void **state) {
    fy_scope outer = fy_scope_begin();
    fy_scope inner = outer;
    for (int depth = 0; depth < 1000; depth++) {
        inner = fy_scope_begin();
        block();
    }
    fy_tensor *kept = fy_scope_end(outer, block());
    assert_int_equal(live_blocks(), 1);
    assert_fails(fy_scope_end(inner, NULL), FY_ERR_ARGUMENT, "scope");
    fy_free(kept);
}

static void an_ended_scope_cannot_end_its_successor(void **state) {
    fy_scope first = fy_scope_begin();
    fy_scope_end(first, NULL);
    fy_scope_begin();
    block();
    assert_fails(fy_scope_end(first, NULL), FY_ERR_ARGUMENT, "scope");
    assert_fails(fy_scope_end((fy_scope){0}, NULL), FY_ERR_ARGUMENT, "scope");
    assert_int_equal(live_blocks(), 1);
}

static void keeping_an_outer_handle_leaves_its_owner(void **state) {
    fy_tensor *outer = block();
    fy_scope middle = fy_scope_begin();
    assert_ptr_equal(fy_scope_end(fy_scope_begin(), outer), outer);
    fy_scope_end(middle, NULL);
    assert_int_equal(live_blocks(), 1);
    fy_scope inner = fy_scope_begin();
    fy_free(outer);
    fy_scope_end(inner, NULL);
    assert_int_equal(live_blocks(), 0);
}

static void a_retained_handle_outlives_its_scope(void **state) {
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = VECTOR(FY_I32, 1, 2);
    fy_tensor *retained = fy_retain(x);
    fy_tensor *scalar = fy_retain(fy_int(3));
    assert_ok(fy_assign(x, fy_add(x, x)));
    fy_scope_end(scope, NULL);
    assert_values(fy_mul(retained, scalar), 6, 12);
    fy_free(retained);
    fy_free(scalar);
    fy_free(NULL);
}

static void without_a_scope_the_caller_frees(void **state) {
    test_end(state);
    fy_tensor *plain = block();
    fy_scope scope = fy_scope_begin();
    fy_tensor *kept = fy_scope_end(scope, block());
    fy_scope_end(fy_scope_begin(), NULL);
    test_begin(state);
    assert_int_equal(live_blocks(), 2);
    fy_free(plain);
    fy_free(kept);
    assert_int_equal(live_blocks(), 0);
}

static void a_freed_handle_never_names_another_tensor(void **state) {
    fy_tensor *stale[600];
    for (size_t i = 0; i < COUNT_OF(stale); i += 2) {
        fy_scope scope = fy_scope_begin();
        stale[i] = VECTOR(FY_F32, 1, 2);
        stale[i + 1] = i % 4 ? VECTOR(FY_F32, 1, 2) : fy_float(1e300);
        fy_free(stale[i + 1]);
        fy_scope_end(scope, NULL);
    }
    fy_tensor *first = VECTOR(FY_I64, 0);
    fy_tensor *live[COUNT_OF(stale)];
    for (size_t i = 0; i < COUNT_OF(live); i++)
        live[i] = VECTOR(FY_F32, 7, 8);
    for (size_t i = 0; i < COUNT_OF(stale); i++) {
        float out[2] = {0};
        assert_refused(fy_read(stale[i], out, sizeof out), FY_ERR_ARGUMENT, "read", "freed");
        assert_true(out[0] == 0 && out[1] == 0);
        assert_refused(fy_assign(stale[i], fy_int(0)), FY_ERR_ARGUMENT, "assign", "freed");
        assert_fails(fy_add(live[i], stale[i]), FY_ERR_ARGUMENT, "add", "freed");
        assert_fails(fy_take(stale[i], first, 0, FY_INDEX_CHECK), FY_ERR_ARGUMENT, "freed");
        assert_fails(fy_take(live[i], stale[i], 0, FY_INDEX_CHECK), FY_ERR_ARGUMENT, "freed");
        assert_fails(fy_gather(live[i], FY_DIMS(0), 1, &stale[i], FY_INDEX_CHECK), FY_ERR_ARGUMENT,
                     "freed");
        assert_fails(fy_retain(stale[i]), FY_ERR_ARGUMENT, "retain", "freed");
        assert_fails(fy_concat(FY_LIST(live[i], stale[i]), 0), FY_ERR_ARGUMENT, "concat", "freed");
        assert_fails(fy_scope_end(fy_scope_begin(), stale[i]), FY_ERR_ARGUMENT, "freed");
        fy_error_clear();
        fy_free(stale[i]);
        assert_contains(fy_error_message(), "free", "freed");
    }
    for (size_t i = 0; i < COUNT_OF(live); i++)
        assert_values(live[i], 7, 8);
}

static void a_scope_keeps_several_handles(void **state) {
    fy_scope outer = fy_scope_begin();
    fy_scope inner = fy_scope_begin();
    fy_tensor *first = fy_scope_keep(inner, block());
    block();
    fy_tensor *second = fy_scope_keep(inner, fy_scope_keep(inner, block()));
    fy_tensor *number = fy_scope_keep(inner, fy_float(1e300));
    fy_tensor *farthest = fy_scope_keep(inner, fy_scope_keep(outer, block()));
    fy_free(fy_scope_keep(inner, block()));
    fy_scope_end(inner, NULL);
    assert_int_equal(live_blocks(), 3);
    assert_true(fy_size(first) == BYTES && fy_size(second) == BYTES && fy_size(number) == 1);
    fy_scope_end(outer, NULL);
    assert_int_equal(live_blocks(), 1);
    assert_int_equal(fy_size(farthest), BYTES);
    assert_int_equal(fy_error_code(), FY_OK);
    assert_fails(fy_retain(number), FY_ERR_ARGUMENT, "freed");
}

/* The model is the depth that owns each handle; 0 is the test's own scope, and -1 is freed. */
static void random_nesting_matches_a_model(void **state) {
    enum {
        MOST_DEPTH = 70,
        HANDLES = 3000
    };
    fy_scope open[MOST_DEPTH + 1];
    fy_tensor **handles = test_memory(HANDLES * sizeof *handles);
    int *owners = test_memory(HANDLES * sizeof *owners);
    int depth = 0;
    for (int made = 0; made < HANDLES; made++) {
        if (depth == 0 || (depth < MOST_DEPTH && test_random_int(0, 2)))
            open[++depth] = fy_scope_begin();
        handles[made] = block();
        owners[made] = depth;
        int chosen = (int)test_random_int(made > 40 ? made - 40 : 0, made + 1);
        int level = (int)test_random_int(1, depth + 1);
        int64_t action = test_random_int(0, 100);
        if (action < 50 && owners[chosen] >= 0) {
            assert_ptr_equal(fy_scope_keep(open[level], handles[chosen]), handles[chosen]);
            owners[chosen] = owners[chosen] < level ? owners[chosen] : level - 1;
        } else if (action < 70) {
            fy_free(handles[chosen]);
            owners[chosen] = -1;
        } else if (action > 80) {
            level = action == 99 ? level : depth;
            fy_scope_end(open[level], NULL);
            depth = level - 1;
        }
        for (int i = 0; i <= made; i++) {
            owners[i] = owners[i] > depth ? -1 : owners[i];
            if (action > 80 && (i > made - 100 || action == 99))
                assert_int_equal(fy_size(handles[i]), owners[i] < 0 ? -1 : BYTES);
        }
    }
}

typedef struct every_kind {
    fy_sparse *sparse;
    fy_csr *csr;
    fy_generator *generator;
    fy_kernel *kernel;
    fy_timer *timer;
    fy_file *file;
    fy_pin *pin;
} every_kind;

#define HANDLES_OF(all) \
    ((void *[]){all.sparse, all.csr, all.generator, all.kernel, all.timer, all.file, all.pin})

static every_kind make_every_kind(void) {
    fy_tensor *x = TENSOR(FY_F32, FY_DIMS(1, 2), 0, 3);
    assert_ok(fy_save(test_path("kept.npy"), x));
    return (every_kind){fy_sparse_from_dense(x, fy_int(0)),
                        fy_csr_from_dense(x),
                        fy_generator_new(1),
                        fy_elementwise_kernel("float *x", "x[i] = 1;", "one", NULL),
                        fy_timer_start(test_cpu()),
                        fy_file_open(test_path("kept.npy")),
                        fy_pin_memory(block(), &(fy_native_memory){sizeof(fy_native_memory)})};
}

static void assert_objects_work(every_kind all) {
    assert_made(fy_random_uniform(all.generator, test_cpu(), FY_F32, FY_DIMS(2)));
    assert_refused(fy_kernel_run(all.kernel, 0, NULL), FY_ERR_ARGUMENT, "one", "1 arguments");
    assert_ok(fy_timer_stop(all.timer));
    assert_values(fy_file_read(all.file, test_cpu(), ""), 0, 3);
    assert_int_equal(live_blocks(), 1);
}

#define assert_free_refused(call) assert_refused((call, fy_error_code()), FY_ERR_ARGUMENT, "freed")

static void assert_all_are_gone(every_kind all) {
    assert_int_equal(live_blocks(), 0);
    assert_fails(fy_sparse_dense(all.sparse), FY_ERR_ARGUMENT, "sparse_dense", "freed");
    assert_fails(fy_csr_dense(all.csr), FY_ERR_ARGUMENT, "csr_dense", "freed");
    assert_fails(fy_random_normal(all.generator, test_cpu(), FY_F32, FY_NO_DIMS), FY_ERR_ARGUMENT,
                 "random_normal", "freed");
    assert_refused(fy_kernel_run(all.kernel, 0, NULL), FY_ERR_ARGUMENT, "kernel_run", "freed");
    assert_refused(fy_timer_stop(all.timer), FY_ERR_ARGUMENT, "timer_stop", "freed");
    assert_fails(fy_file_read(all.file, test_cpu(), ""), FY_ERR_ARGUMENT, "file_read", "freed");
    assert_free_refused(fy_sparse_free(all.sparse));
    assert_free_refused(fy_csr_free(all.csr));
    assert_free_refused(fy_generator_free(all.generator));
    assert_free_refused(fy_kernel_free(all.kernel));
    assert_free_refused(fy_timer_free(all.timer));
    assert_free_refused(fy_file_close(all.file));
    assert_free_refused(fy_unpin(all.pin));
}

static void free_objects(every_kind all) {
    fy_error_clear();
    fy_generator_free(all.generator);
    fy_kernel_free(all.kernel);
    fy_timer_free(all.timer);
    fy_file_close(all.file);
    fy_unpin(all.pin);
    assert_int_equal(fy_error_code(), FY_OK);
}

static void only_values_belong_to_a_scope_unasked(void **state) {
    fy_scope scope = fy_scope_begin();
    every_kind all = make_every_kind();
    fy_csr *retained = fy_csr_retain(all.csr);
    fy_scope_end(scope, NULL);
    assert_objects_work(all);
    free_objects(all);
    assert_all_are_gone(all);
    assert_values(fy_csr_dense(retained), 0, 3);
    fy_csr_free(retained);
}

static void a_scope_adopts_and_keeps_every_kind(void **state) {
    for (int frees_early = 0; frees_early < 2; frees_early++) {
        fy_scope outer = fy_scope_begin();
        fy_scope inner = fy_scope_begin();
        every_kind all = make_every_kind();
        for (size_t i = 0; i < COUNT_OF(HANDLES_OF(all)); i++) {
            void *handle = HANDLES_OF(all)[i];
            assert_made(handle);
            assert_ptr_equal(fy_scope_keep(inner, fy_scope_adopt(handle)), handle);
            assert_ptr_equal(fy_scope_adopt(handle), handle);
        }
        fy_scope_end(inner, NULL);
        assert_objects_work(all);
        assert_values(fy_sparse_dense(all.sparse), 0, 1);
        assert_values(fy_csr_dense(all.csr), 0, 3);
        if (frees_early)
            free_objects(all);
        fy_scope_end(outer, NULL);
        assert_all_are_gone(all);
    }
}

static void adopting_leaves_alone_what_others_share(void **state) {
    test_end(state);
    fy_tensor *first = fy_float(1e300);
    fy_tensor *second = fy_float(1e300);
    fy_tensor *unowned = fy_scope_adopt(block());
    fy_scope scope = fy_scope_begin();
    fy_tensor *adopted = fy_scope_adopt(first);
    assert_values(fy_full(test_cpu(), FY_F64, FY_DIMS(1), adopted), 1e300);
    fy_generator *global = fy_scope_adopt(fy_generator_global());
    fy_scope_end(scope, NULL);
    test_begin(state);
    assert_made(fy_random_uniform(global, test_cpu(), FY_F32, FY_NO_DIMS));
    assert_values(fy_full(test_cpu(), FY_F64, FY_DIMS(1), second), 1e300);
    assert_int_equal(fy_size(fy_scope_adopt(unowned)), BYTES);
    fy_free(second);
    assert_fails(fy_retain(adopted), FY_ERR_ARGUMENT, "freed");
    assert_fails(fy_retain(second), FY_ERR_ARGUMENT, "freed");
}

static void keeping_and_adopting_refuse_misuse(void **state) {
    fy_scope ended = fy_scope_begin();
    fy_tensor *stale = block();
    fy_scope_end(ended, NULL);
    fy_scope scope = fy_scope_begin();
    assert_fails(fy_scope_keep(ended, block()), FY_ERR_ARGUMENT, "scope_keep", "not open");
    assert_fails(fy_scope_keep(scope, stale), FY_ERR_ARGUMENT, "scope_keep", "freed");
    assert_fails(fy_scope_adopt(stale), FY_ERR_ARGUMENT, "scope_adopt", "freed");
    assert_fails(fy_scope_keep(scope, fy_select(block(), 3, 0)), FY_ERR_INDEX, "select");
    assert_fails(fy_scope_adopt(fy_file_open(test_path("absent"))), FY_ERR_IO, "file_open");
    assert_fails(fy_scope_adopt(test_cpu()), FY_ERR_ARGUMENT, "scope_adopt");
    void *generator = fy_scope_adopt(fy_generator_new(1));
    assert_refused(fy_timer_stop(generator), FY_ERR_ARGUMENT, "not a timer");
    assert_refused(fy_timer_stop((void *)block()), FY_ERR_ARGUMENT, "not a timer");
    fy_scope_end(scope, NULL);
    assert_int_equal(live_blocks(), 0);
}

static fy_status meddle(size_t index, void *handle) {
    fy_scope scope = fy_scope_begin();
    fy_scope_end(scope, fy_scope_keep(scope, fy_scope_adopt(handle)));
    if (fy_error_code() == FY_OK)
        fy_free(handle);
    return fy_error_code();
}

static void a_thread_cannot_take_a_handle_from_the_scope_of_another(void **state) {
    fy_scope scope = fy_scope_begin();
    fy_device *cpu = test_cpu();
    assert_refused(fy_parallel_run(1, &cpu, meddle, block()), FY_ERR_ARGUMENT, "free",
                   "another thread");
    assert_int_equal(live_blocks(), 1);
    fy_scope_end(scope, NULL);
    assert_int_equal(live_blocks(), 0);
}

/* Whether the number lies in the handle or in a record. */
static void scalars_keep_every_bit(void **state) {
    for (int i = 0; i < 4000; i++) {
        uint64_t bits = test_random_bits() >> test_random_int(0, 64) << test_random_int(0, 64);
        double parts[2] = {0, (double)test_random_int(-9, 9)};
        memcpy(parts, &bits, sizeof bits);
        int64_t integer = (int64_t)(i % 2 ? bits : 0 - bits);
        fy_device *cpu = test_cpu();
        assert_memory_equal(bytes_of(fy_full(cpu, FY_U64, FY_NO_DIMS, fy_uint(bits))), &bits, 8);
        assert_memory_equal(bytes_of(fy_full(cpu, FY_I64, FY_NO_DIMS, fy_int(integer))), &integer,
                            8);
        if (isnan(parts[0]))
            continue;
        assert_memory_equal(bytes_of(fy_full(cpu, FY_F64, FY_NO_DIMS, fy_float(parts[0]))), parts,
                            8);
        assert_memory_equal(
            bytes_of(fy_full(cpu, FY_C128, FY_NO_DIMS, fy_complex(parts[0], parts[1]))), parts, 16);
    }
}

static void equal_scalars_outside_a_scope_are_freed_one_by_one(void **state) {
    test_end(state);
    fy_tensor *first = fy_float(1e300);
    fy_tensor *second = fy_float(1e300);
    fy_free(first);
    test_begin(state);
    assert_values(fy_full(test_cpu(), FY_F64, FY_DIMS(1), second), 1e300);
    fy_free(second);
    assert_int_equal(fy_error_code(), FY_OK);
}

static void one_check_serves_a_chain(void **state) {
    float out[2];
    fy_tensor *bad = fy_add(VECTOR(FY_F32, 1, 2), VECTOR(FY_F32, 1, 2, 3));
    fy_tensor *like = fy_zeros(fy_device_of(bad), fy_dtype_of(bad), fy_shape(bad));
    fy_tensor *end = fy_sum(fy_transpose(fy_to(fy_exp(like), test_cpu())), FY_DIMS(0), false);
    assert_int_equal(fy_read(end, out, sizeof out), FY_ERR_SHAPE);
    assert_int_equal(fy_eval(1, &end), FY_ERR_SHAPE);
    assert_null(fy_reshape(VECTOR(FY_F32, 1), fy_shape(bad)));
    assert_null(fy_retain(bad));
    assert_string_equal(fy_error_message(), "add: shapes (2,) and (3,) do not broadcast");
}

static void a_failed_optional_operand_fails_the_call(void **state) {
    fy_tensor *x = fy_ones(test_cpu(), FY_F32, FY_DIMS(1, 1, 3));
    fy_tensor *line = fy_view(x, "0, 0");
    fy_sparse *spikes = fy_sparse_from_dense(x, fy_int(0));
#define BAD(Type, field) (&(Type){sizeof(Type), .field = fy_given(fy_select(x, 0, 9))})
    assert_fails(fy_conv1d(x, x, BAD(fy_conv_options, bias)), FY_ERR_INDEX, "select");
    assert_fails(fy_sparse_conv1d(spikes, x, BAD(fy_conv_options, bias)), FY_ERR_INDEX, "select");
    assert_fails(fy_diff(x, 1, -1, BAD(fy_diff_options, prepend)), FY_ERR_INDEX, "select");
    assert_fails(fy_diff(x, 1, -1, BAD(fy_diff_options, append)), FY_ERR_INDEX, "select");
    assert_fails(fy_searchsorted(line, line, BAD(fy_searchsorted_options, sorter)), FY_ERR_INDEX,
                 "select");
    assert_fails(fy_pinv(x, BAD(fy_rank_options, relative_tolerance)), FY_ERR_INDEX, "select");
    assert_fails(fy_matrix_rank(x, BAD(fy_rank_options, relative_tolerance)), FY_ERR_INDEX,
                 "select");
    assert_values(fy_conv1d(x, x, &(fy_conv_options){sizeof(fy_conv_options)}), 3);
}

static void success_leaves_the_error_and_failure_replaces_it(void **state) {
    assert_string_equal(fy_error_message(), "");
    fy_tensor *x = VECTOR(FY_F32, 1, 2);
    assert_null(fy_select(x, 0, 7));
    assert_values(fy_add(x, x), 2, 4);
    assert_int_equal(fy_error_code(), FY_ERR_INDEX);
    assert_null(fy_reshape(x, FY_DIMS(3)));
    assert_string_equal(fy_status_name(fy_error_code()), "FY_ERR_SHAPE");
    assert_fails(fy_exp(NULL), FY_ERR_ARGUMENT, "exp", "NULL");
}

static void properties_describe_a_tensor_or_fail(void **state) {
    fy_tensor *x = fy_zeros(test_cpu(), FY_I16, FY_DIMS(2, 3, 4));
    assert_int_equal(fy_ndim(x), 3);
    assert_int_equal(fy_dim(x, -1), 4);
    assert_int_equal(fy_size(x), 24);
    assert_int_equal(fy_nbytes(x), 48);
    assert_dims(fy_strides(x), FY_DIMS(12, 4, 1));
    assert_true(fy_dim(x, 3) == -1 && fy_error_code() == FY_ERR_INDEX);
    assert_true(fy_ndim(NULL) == -1 && fy_size(NULL) == -1 && fy_nbytes(NULL) == -1);
    assert_true(fy_dtype_of(NULL) == FY_DEFAULT_TYPE && !fy_is_ready(NULL));
    assert_false(fy_is_contiguous(NULL));
    assert_refused(fy_eval(1, NULL), FY_ERR_ARGUMENT, "NULL");
    assert_ok(fy_eval(0, NULL));
}

static void settings_are_checked_and_then_fixed(void **state) {
    if (!test_is_child()) {
        test_rerun(__func__, WORDS("FERRY_FUSION=1", "FERRY_THREADS=many"));
        return;
    }
    fy_config config = {.size = sizeof config, .thread_count = -3};
    assert_refused(fy_configure(&config), FY_ERR_ARGUMENT, "-3");
    config = (fy_config){.size = sizeof config, .ignore_environment = true, .no_fusion = true};
    assert_ok(fy_configure(&config));
    assert_true(fy_is_ready(fy_exp(VECTOR(FY_F32, 1))));
    assert_refused(fy_configure(&config), FY_ERR_ARGUMENT, "before");
}

static void a_bad_variable_is_reported(void **state) {
    if (test_is_child())
        assert_fails(fy_device_get("cpu"), FY_ERR_ARGUMENT, "FERRY_THREADS", "many");
    else
        test_rerun(__func__, WORDS("FERRY_THREADS=many"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_scope_frees_all_but_what_it_keeps),
        TEST(ending_a_scope_ends_those_inside_it),
        TEST(an_ended_scope_cannot_end_its_successor),
        TEST(keeping_an_outer_handle_leaves_its_owner),
        TEST(a_retained_handle_outlives_its_scope),
        TEST(without_a_scope_the_caller_frees),
        TEST(a_freed_handle_never_names_another_tensor),
        TEST(a_scope_keeps_several_handles),
        TEST(random_nesting_matches_a_model),
        TEST(only_values_belong_to_a_scope_unasked),
        TEST(a_scope_adopts_and_keeps_every_kind),
        TEST(adopting_leaves_alone_what_others_share),
        TEST(keeping_and_adopting_refuse_misuse),
        TEST(a_thread_cannot_take_a_handle_from_the_scope_of_another),
        TEST(scalars_keep_every_bit),
        TEST(equal_scalars_outside_a_scope_are_freed_one_by_one),
        TEST(one_check_serves_a_chain),
        TEST(a_failed_optional_operand_fails_the_call),
        TEST(success_leaves_the_error_and_failure_replaces_it),
        TEST(properties_describe_a_tensor_or_fail),
        TEST(settings_are_checked_and_then_fixed),
        TEST(a_bad_variable_is_reported),
    };
    return RUN_TESTS(tests);
}
