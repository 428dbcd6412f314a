#include "embedding/tour/libraries.h"

#include "interop/dlpack.h"
#include "support/gguf.h"

/* Enough elements for several threads, for pages of Ferry's own, and for staged transfers. */
#define MANY 600000

static void expressions(tour *t) {
    fy_tensor *sum = fy_add(t->x, fy_float(0.1));
    fy_tensor *roots = fy_sqrt(sum);
    char source[8];
    tour_note(t, __LINE__, fy_generated_source(roots, source, sizeof source) > 0);
    SUCCEEDS(t, fy_prepare(FY_LIST(sum, roots)));
    SUCCEEDS(t, fy_eval(FY_LIST(sum, roots)));
    EXPECT(t, roots, 1.76068, 1.04881, 2.02485, 1.44914);
    if (!tour_is_thorough(t))
        return;
    fy_tensor *chain = fy_transpose(t->x);
    for (int step = 0; step < 90; step++)
        chain = fy_add(chain, fy_int(1));
    EXPECT(t, fy_sub(chain, fy_eye(t->device, FY_F32, 2, 2, 0)), 92, 94, 91, 91);
    EXPECT(t, fy_linspace(t->device, FY_F32, 0, 1, 4, true), 0, 0.33333, 0.66667, 1);
    EXPECT(t, fy_arange(t->device, FY_F32, 0.1, 0.5, 0.15), 0.1, 0.25, 0.4);
}

/* Each would trap, or be flushed, in a floating-point mode that let it. */
static void special_values(tour *t) {
    fy_tensor *odd = FLOATS(t, FY_DIMS(4), 0, 1, 3e38f, NAN);
    fy_tensor *quotient = fy_div(odd, FLOATS(t, FY_DIMS(4), 0, 0, 0.125f, 1));
    EXPECT(t, quotient, NAN, INFINITY, INFINITY, NAN);
    int64_t whole = -1;
    if (SUCCEEDS(t, fy_item_int(fy_select(quotient, 0, 0), &whole)))
        HOLDS(t, whole == 0);
    char text[64];
    if (tour_note(t, __LINE__, fy_format(odd, text, sizeof text) > 0))
        HOLDS(t, strcmp(text, "[0.e+00 1.e+00 3.e+38    nan]") == 0);
    if (!tour_is_thorough(t))
        return;
    EXPECT(t, fy_mul(t->target, fy_float(1e300)), INFINITY, INFINITY, INFINITY, INFINITY);
    EXPECT(t, fy_full(t->device, FY_F16, FY_DIMS(1), fy_float(NAN)), NAN);
    fy_tensor *zeros = fy_zeros(t->device, FY_F32, FY_DIMS(MANY));
    EXPECT(t, fy_count_nonzero(fy_isnan(fy_div(zeros, zeros)), FY_ALL_AXES, false), MANY);
    if (strcmp(fy_device_name(t->device), "cpu") != 0)
        return;
    fy_tensor *tiny = fy_mul(fy_add(zeros, fy_float(0x1p-70)), fy_float(0x1p-70));
    EXPECT(t, fy_count_nonzero(tiny, FY_ALL_AXES, false), MANY);
}

static void transfers(tour *t) {
    EXPECT(t, fy_to(fy_to(t->x, t->other), t->device), 3, 1, 4, 2);
    float columns[4];
    if (SUCCEEDS(t, fy_read_strided(t->x, columns, sizeof columns, FY_DIMS(1, 2))))
        HOLDS(t, columns[0] == 3 && columns[1] == 4 && columns[2] == 1 && columns[3] == 2);
    static const float many[MANY] = {5, [MANY - 1] = 7};
    fy_tensor *far = fy_to(fy_from_host(t->device, FY_F32, FY_DIMS(MANY), many), t->other);
    EXPECT(t, fy_select(far, 0, 0), 5);
    EXPECT(t, fy_select(far, 0, -1), 7);
}

static void upload(tour *t) {
    WRITES(t, fy_write(t->target, (const float[]){5, 6, 7, 8}, 4 * sizeof(float)), 5, 6, 7, 8);
}

static void transfers_beside_the_queue(tour *t) {
    float *data = fy_host_allocate(t->device, 8 * sizeof *data, NULL);
    if (!IS_MADE(t, data))
        return;
    memcpy(data, (const float[]){5, 6, 7, 8}, 4 * sizeof *data);
    fy_transfer *write = fy_write_async(t->target, data, 4 * sizeof *data);
    WRITES(t, write ? FY_OK : fy_error_code(), 5, 6, 7, 8);
    fy_transfer_free(write);
    fy_transfer *read = fy_read_async(fy_add(t->target, t->target), data + 4, 4 * sizeof *data);
    bool done;
    if (IS_MADE(t, read) && SUCCEEDS(t, fy_transfer_poll(read, &done)) &&
        SUCCEEDS(t, fy_transfer_wait(read)))
        HOLDS(t, data[4] == 2 * t->written[0] && data[7] == 2 * t->written[3]);
    fy_transfer_free(read);
    fy_host_free(data);
}

static void unified_memory(tour *t) {
    fy_host_options options = {sizeof options, .unified = true};
    float *data = fy_host_allocate(t->device, 4 * sizeof *data, &options);
    if (!IS_MADE(t, data))
        return;
    memcpy(data, (const float[]){5, 6, 7, 8}, 4 * sizeof *data);
    fy_tensor *shared = fy_wrap_unified(t->device, FY_F32, FY_DIMS(4), data, NULL);
    if (SUCCEEDS(t, fy_assign(shared, fy_add(shared, t->target))) &&
        SUCCEEDS(t, fy_synchronize(t->device)))
        HOLDS(t, data[0] == 5 + t->written[0] && data[3] == 8 + t->written[3]);
    fy_host_free(data);
}

static void assignment(tour *t) {
    WRITES(t, fy_assign(fy_view(t->target, "1:"), fy_view(t->target, ":3")), 1, 1, 2, 3);
}

static void assignment_in_place(tour *t) {
    SUCCEEDS(t, fy_eval(1, &t->reader));
    WRITES(t, fy_assign(fy_view(t->target, "2:"), fy_view(t->x, "0")), 1, 2, 3, 1);
}

static void scattering(tour *t) {
    fy_tensor *places = INDICES(t, FY_DIMS(2), 3, 3);
    WRITES(t, fy_scatter_add(t->target, FY_DIMS(0), 1, &places, fy_view(t->x, "1"), FY_INDEX_CHECK),
           1, 2, 3, 10);
}

static void indexing(tour *t) {
    EXPECT(t, fy_take(t->x, INDICES(t, FY_DIMS(3), 1, 0, 1), 1, FY_INDEX_CHECK), 1, 3, 1, 2, 4, 2);
    EXPECT(t, fy_concat(FY_LIST(t->x, t->x), 0), 3, 1, 4, 2, 3, 1, 4, 2);
    if (!tour_is_thorough(t))
        return;
    EXPECT(t, fy_take_masked(t->x, fy_greater(t->x, fy_int(2))), 3, 4);
    EXPECT(t, fy_pad(t->target, FY_DIMS(1), FY_DIMS(1), FY_PAD_REFLECT), 2, 1, 2, 3, 4, 3);
    EXPECT(t, fy_repeat(t->target, INDICES(t, FY_DIMS(4), 0, 2, 0, 1), 0), 2, 2, 4);
    EXPECT(t, fy_tril(fy_roll(t->x, FY_DIMS(1), FY_DIMS(0)), 0), 4, 0, 3, 1);
    fy_tensor *rows[2];
    if (SUCCEEDS(t, fy_unstack(t->x, 0, 2, rows)))
        EXPECT(t, fy_stack(FY_LIST(rows[1], rows[0]), 0), 4, 2, 3, 1);
}

static void reductions(tour *t) {
    EXPECT(t, fy_sum(fy_ones(t->device, FY_F32, FY_DIMS(MANY)), FY_ALL_AXES, false), MANY);
    EXPECT(t, fy_cumulative_sum(t->target, 0, false), 1, 3, 6, 10);
    if (!tour_is_thorough(t))
        return;
    EXPECT(t, fy_var(t->x, FY_ALL_AXES, 0, false), 1.25);
    EXPECT(t, fy_argmax(t->x, FY_ALL_AXES, false), 2);
    EXPECT(t, fy_softmax(t->x, 1), 0.88080, 0.11920, 0.88080, 0.11920);
    EXPECT(t, fy_diff(t->x, 1, 0, NULL), 1, 1);
}

static void sorting(tour *t) {
    EXPECT(t, fy_sort(t->x, 1, false), 1, 3, 2, 4);
    if (!tour_is_thorough(t))
        return;
    fy_tensor *values;
    fy_tensor *inverse;
    fy_tensor *counts;
    if (SUCCEEDS(t, fy_unique_all(t->x, &values, NULL, &inverse, &counts)))
        EXPECT(t, fy_add(fy_reshape(inverse, FY_DIMS(4)), counts), 3, 1, 4, 2);
    else
        HOLDS(t, !values && !inverse && !counts);
    EXPECT(t, fy_searchsorted(t->target, t->x, NULL), 2, 0, 3, 1);
    EXPECT(t, fy_nonzero(fy_isin(t->target, fy_view(t->x, "0"), false)), 0, 2);
    if (SUCCEEDS(t, fy_top_k(t->target, 2, 0, true, &values, NULL)))
        EXPECT(t, values, 4, 3);
    if (SUCCEEDS(t, fy_histogram(t->x, 2, NULL, &counts, NULL)))
        EXPECT(t, counts, 2, 2);
}

/* The row is long enough for a CPU to select in it. */
static void ranks(tour *t) {
    EXPECT(t, fy_partition(t->x, 0, NULL, 1), 1, 3, 2, 4);
    if (!tour_is_thorough(t))
        return;
    fy_tensor *falling = fy_arange(t->device, FY_F32, 200, -1, -1);
    EXPECT(t, fy_median(falling, FY_ALL_AXES, NULL), 100);
    EXPECT(t, fy_view(fy_argpartition(falling, 1, (int64_t[]){3}, 0), "3"), 197);
    fy_quantile_options skipping = {sizeof skipping, .skip_nan = true};
    EXPECT(t, fy_quantile(t->x, 1, (double[]){0.25}, FY_DIMS(0), &skipping), 3.25, 1.25);
    EXPECT(t, fy_lexsort(FY_LIST(t->target, fy_reshape(t->x, FY_DIMS(4))), 0), 1, 3, 0, 2);
}

/* The second product is large enough for a library, and the third takes an ending. */
static void products(tour *t) {
    EXPECT(t, fy_matmul(t->x, t->x), 13, 5, 20, 8);
    fy_tensor *ones = fy_ones(t->device, FY_F32, FY_DIMS(32, 32));
    EXPECT(t, fy_view(fy_matmul(ones, ones), "31, 30:"), 32, 32);
    fy_tensor *tall = fy_ones(t->device, FY_F32, FY_DIMS(600, 32));
    fy_tensor *ended = fy_sqrt(fy_add(fy_matmul(tall, fy_view(ones, "0")), fy_float(4)));
    if (SUCCEEDS(t, fy_eval(1, &ended)))
        EXPECT(t, fy_view(ended, "598:"), 6, 6);
    fy_tensor *blocks = fy_quantize(fy_view(ones, ":2"), FY_Q4_0);
    EXPECT(t, fy_view(fy_dequantize(blocks, FY_F32), "1, 30:"), 1, 1);
    EXPECT(t, fy_linear(fy_view(ones, "0"), blocks, NULL), 32, 32);
}

static void statistics(tour *t) {
    EXPECT(t, fy_cumulative_max(fy_reshape(t->x, FY_DIMS(4)), 0), 3, 3, 4, 4);
    if (!tour_is_thorough(t))
        return;
    fy_tensor *gapped = FLOATS(t, FY_DIMS(3), 1, NAN, 5);
    EXPECT(t, fy_nanargmax(gapped, FY_ALL_AXES, NULL), 2);
    EXPECT(t, fy_nanstd(gapped, FY_ALL_AXES, 0, NULL), 2);
    fy_bincount_options weighted = {sizeof weighted, fy_given(t->target)};
    EXPECT(t, fy_bincount(INDICES(t, FY_DIMS(4), 2, 0, 2, 2), &weighted), 2, 0, 8);
    fy_interp_options periodic = {sizeof periodic, .period = 4};
    EXPECT(t, fy_interp(fy_float(4.5), t->target, t->target, &periodic), 2.5);
}

static void formulas(tour *t) {
    fy_tensor *bits = fy_reinterpret(t->x, FY_U32);
    EXPECT(t, fy_as_strided(fy_reinterpret(bits, FY_F32), FY_DIMS(3), FY_DIMS(1), NULL), 3, 1, 4);
    if (!tour_is_thorough(t))
        return;
    fy_tensor *fraction;
    fy_tensor *exponent;
    if (SUCCEEDS(t, fy_frexp(t->x, &fraction, &exponent)))
        EXPECT(t, fy_ldexp(fraction, exponent), 3, 1, 4, 2);
    else
        HOLDS(t, !fraction && !exponent);
    EXPECT(t, fy_isclose(fy_nan_to_num(t->x, NULL), fy_int(4), NULL), 0, 0, 1, 0);
    EXPECT(t, fy_fmax(fy_sinc(t->x), fy_float(NAN)), 0, 0, 0, 0);
    EXPECT(t, fy_einsum(FY_LIST(t->x, t->x, t->x, fy_int(2)), "ij,jk,kl,->i"), 164, 256);
}

/* Philox 4x32-10 turns a key and a counter of zero into 0x6627e8d5 first. */
static void random_numbers(tour *t) {
    fy_generator *generator = fy_generator_new(0);
    if (!IS_MADE(t, generator))
        return;
    fy_tensor *drawn = fy_random_uniform(generator, t->device, FY_F32, FY_DIMS(1));
    fy_generator_state state = {sizeof state};
    fy_generator_get_state(generator, &state);
    HOLDS(t, state.counter == (drawn != NULL));
    EXPECT(t, drawn, 0x6627e8d5 / 0x1p32);
    fy_generator_free(generator);
}

/* The first makes two draws, and a failure of either gives both back. Each answer is certain. */
static void distributions(tour *t) {
    fy_generator *generator = fy_generator_new(0);
    if (!IS_MADE(t, generator))
        return;
    fy_tensor *weights = fy_arange(t->device, FY_F32, 0, 2, 1);
    fy_tensor *drawn = fy_random_from(generator, t->device, FY_F32, FY_DIMS(2), FY_RANDOM_DIRICHLET,
                                      FY_LIST(weights), NULL);
    fy_generator_state state = {sizeof state};
    fy_generator_get_state(generator, &state);
    HOLDS(t, (state.counter > 0) == (drawn != NULL));
    EXPECT(t, drawn, 0, 1);
    EXPECT(t, fy_random_choice(generator, weights, FY_DIMS(2), NULL), 1, 1);
    fy_generator_free(generator);
}

/* A file holds the last tensor that was saved in it with success. */
static void save_and_load(tour *t, const char *ending, const fy_save_options *options) {
    char path[1024];
    snprintf(path, sizeof path, "%s%s", t->path, ending);
    if (!SUCCEEDS(t, fy_save(path, t->target)))
        return;
    if (SUCCEEDS(t, fy_save_members(path, WORDS("x"), 1, &t->x, options)))
        EXPECT(t, fy_load(t->device, path), 3, 1, 4, 2);
    else
        EXPECT(t, fy_load(t->device, path), 1, 2, 3, 4);
}

static void archives(tour *t) {
    save_and_load(t, ".npz", &(fy_save_options){sizeof(fy_save_options), .compress = true});
}

static void safetensors(tour *t) {
    fy_save_options options = {sizeof options, .metadata_count = 1, WORDS("key"), WORDS("value")};
    save_and_load(t, ".safetensors", &options);
}

/* The member is long enough for bookmarks. */
static void parts_of_a_member(tour *t) {
    static const unsigned char bytes[20000] = {[9000] = 1, [19000] = 2};
    char path[1024];
    snprintf(path, sizeof path, "%s.npz", t->path);
    fy_tensor *x = fy_from_host(t->device, FY_U8, FY_DIMS(sizeof bytes), bytes);
    const fy_save_options options = {sizeof options, .compress = true};
    if (!SUCCEEDS(t, fy_save_members(path, WORDS("x"), 1, &x, &options)))
        return;
    fy_file *file = fy_file_open(path);
    EXPECT(t, fy_file_read_rows(file, t->device, "x", 9000, 9002), 1, 0);
    EXPECT(t, fy_file_read_rows(file, t->device, "x", 18999, 19001), 0, 2);
    fy_file_close(file);
}

static bool write_file(const char *path, const void *data, size_t bytes) {
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(data, 1, bytes, file) == bytes;
    return file && fclose(file) == 0 && is_written;
}

static void shards(tour *t) {
    char path[1024];
    snprintf(path, sizeof path, "%s.safetensors", t->path);
    if (!SUCCEEDS(t, fy_save(path, t->x)))
        return;
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\", name[-1]))
        name--;
    char index[1200];
    snprintf(index, sizeof index, "{\"metadata\":{\"n\":1},\"weight_map\":{\"arr_0\":\"%s\"}}",
             name);
    snprintf(path, sizeof path, "%s.json", t->path);
    if (write_file(path, index, strlen(index)))
        EXPECT(t, fy_load(t->device, path), 3, 1, 4, 2);
}

static void mapped_gguf(tour *t) {
    char path[1024];
    char memory[GGUF_SAMPLE_BYTES];
    snprintf(path, sizeof path, "%s.gguf", t->path);
    if (!write_file(path, memory, gguf_sample(memory, 3, 32).length))
        return;
    fy_file *file = fy_file_map(path);
    fy_metadata_value word = {sizeof word};
    if (SUCCEEDS(t, fy_file_metadata(file, "words", FY_DIMS(0, 0), &word)))
        HOLDS(t, strcmp(word.text, "a") == 0);
    fy_tensor *x = fy_file_read(file, t->device, "x");
    fy_file_close(file);
    if (SUCCEEDS(t, fy_assign(fy_select(x, 0, 1), fy_int(5))))
        EXPECT(t, x, 3, 5, 4, 2);
    else
        EXPECT(t, x, 3, 1, 4, 2);
}

static void end_loan(void *t) {
    ((tour *)t)->open_loans--;
}

static void shared_memory(tour *t) {
    static const float data[] = {1.5f, 2};
    fy_wrap_options options = {sizeof options, .read_only = true, .release = end_loan,
                               .context = t};
    fy_tensor *wrapped = fy_wrap_host(FY_F32, FY_DIMS(2), (void *)data, &options);
    t->open_loans += wrapped != NULL;
    EXPECT(t, wrapped, 1.5, 2);

    fy_native_memory native = {sizeof native};
    fy_pin *pin = fy_pin_memory(t->target, &native);
    if (IS_MADE(t, pin))
        EXPECT(t, fy_wrap_native(t->device, FY_F32, FY_DIMS(2), native.memory, NULL), 1, 2);
    struct DLManagedTensorVersioned *managed = fy_to_dlpack(t->x, NULL);
    if (IS_MADE(t, managed))
        EXPECT(t, fy_from_dlpack(&managed, NULL), 3, 1, 4, 2);
    if (managed)
        managed->deleter(managed);
    fy_unpin(pin);
}

static void user_kernels(tour *t) {
    fy_kernel *kernel = fy_elementwise_kernel("float *x, float *table",
                                              "x[i] += table[0] / (n - 1);", "add_first", NULL);
    fy_tensor *copy = fy_copy(t->target);
    if (SUCCEEDS(t, fy_kernel_run(kernel, FY_LIST(fy_view(copy, "2:"), fy_view(copy, "1::2")))))
        EXPECT(t, copy, 1, 2, 5, 6);
    fy_kernel_free(kernel);
    const fy_reduction squares = {sizeof squares, "float", "x[i] * x[i]", "a + b", "0"};
    kernel = fy_reduction_kernel("float *x", &squares, "squares", NULL);
    EXPECT(t, fy_kernel_reduce(kernel, FY_ALL_AXES, false, 1, &t->target), 30);
    fy_kernel_free(kernel);
}

static void queues(tour *t) {
    fy_timer *timer = fy_timer_start(t->device);
    SUCCEEDS(t, fy_eval_all(t->device));
    double seconds = -1;
    if (SUCCEEDS(t, fy_timer_seconds(timer, &seconds)))
        HOLDS(t, seconds >= 0);
    fy_timer_free(timer);
    SUCCEEDS(t, fy_synchronize(t->device));
    char summary[8];
    tour_note(t, __LINE__, fy_memory_summary(t->device, summary, sizeof summary) > 0);
    SUCCEEDS(t, fy_memory_empty_cache(t->device));
}

static void adoption(tour *t) {
    fy_scope scope = fy_scope_begin();
    fy_generator *generator = fy_scope_keep(scope, fy_scope_adopt(fy_generator_new(0)));
    fy_tensor *twice = fy_scope_keep(scope, fy_add(t->x, t->x));
    IS_MADE(t, fy_scope_adopt(fy_timer_start(t->device)));
    IS_MADE(t, fy_scope_adopt(
                   fy_pin_memory(fy_copy(t->x), &(fy_native_memory){sizeof(fy_native_memory)})));
    fy_scope_end(scope, NULL);
    EXPECT(t, twice, 6, 2, 8, 4);
    EXPECT(t, fy_random_uniform(generator, t->device, FY_F32, FY_DIMS(1)), 0x6627e8d5 / 0x1p32);
}

/* One command writes the target, as a replay that fails keeps what it has done. */
static void replays(tour *t) {
    fy_recording *step = fy_scope_adopt(fy_record_begin(t->device));
    if (!IS_MADE(t, step))
        return;
    fy_tensor *twice = fy_add(t->x, t->x);
    bool is_whole = SUCCEEDS(t, fy_eval(1, &twice)) &&
                    SUCCEEDS(t, fy_assign(fy_view(t->target, "2:"), fy_view(twice, "0")));
    if (!SUCCEEDS(t, fy_record_end(step)) || !is_whole)
        return;
    if (WRITES(t, fy_replay(step, 1), 1, 2, 6, 2))
        EXPECT(t, twice, 6, 2, 8, 4);
}

#define STOP(function) \
    { #function, function }

const tour_stop tour_stops[] = {
    STOP(expressions),
    STOP(special_values),
    STOP(transfers),
    STOP(upload),
    STOP(assignment),
    STOP(assignment_in_place),
    STOP(scattering),
    STOP(indexing),
    STOP(reductions),
    STOP(sorting),
    STOP(ranks),
    STOP(products),
    STOP(statistics),
    STOP(formulas),
    STOP(random_numbers),
    STOP(distributions),
    STOP(archives),
    STOP(safetensors),
    STOP(parts_of_a_member),
    STOP(shards),
    STOP(mapped_gguf),
    STOP(shared_memory),
    STOP(user_kernels),
    STOP(adoption),
    STOP(queues),
    STOP(replays),
    STOP(linear_systems),
    STOP(decompositions),
    STOP(fourier_transforms),
    STOP(convolutions),
    STOP(layers),
    STOP(signals),
    STOP(labelled_images),
    STOP(resampled_images),
    STOP(morphology),
    STOP(binary_sparse),
    STOP(csr_matrices),
    STOP(sparse_layers),
    STOP(sparse_systems),
    STOP(collectives),
    STOP(parallel_map),
    STOP(transfers_beside_the_queue),
    STOP(unified_memory),
    {NULL},
};
