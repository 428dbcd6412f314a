/* Pinning, wrapping and DLPack, with the device's own kind of memory. */
#include "support/support.h"

#include "device/queue.h"
#include "interop/dlpack.h"

typedef struct DLManagedTensorVersioned versioned;
typedef struct DLManagedTensor legacy;

static void count_call(void *counter) {
    ++*(int *)counter;
}

/* What outside code does, behind Ferry's back. */
static void poke(void *memory, size_t offset, float value) {
    assert_ok(fyi_queue_write(test_device(), (fyi_address){memory, offset}, &value, sizeof value));
}

static float peek(void *memory, size_t offset) {
    float value = NAN;
    assert_ok(fyi_queue_read(test_device(), (fyi_address){memory, offset}, &value, sizeof value));
    return value;
}

static fy_pin *pinned(const fy_tensor *x, fy_native_memory *native) {
    *native = (fy_native_memory){sizeof *native};
    fy_pin *pin = fy_pin_memory(x, native);
    assert_made(pin);
    return pin;
}

static void pinned_memory_is_shared_and_each_call_sees_its_moment(void **state) {
    fy_tensor *x = VECTOR(FY_F32, 1, 2, 3);
    fy_tensor *before = fy_add(x, x);
    fy_tensor *copy = fy_copy(x);
    fy_native_memory native;
    fy_pin *pin = pinned(fy_view(x, "1:"), &native);
    assert_false(native.read_only);
    poke(native.memory, native.byte_offset, 20);
    fy_tensor *between = fy_add(x, x);
    fy_tensor *moved = fy_to(x, test_device());
    poke(native.memory, native.byte_offset, 200);
    assert_values(x, 1, 200, 3);
    assert_ok(fy_assign(x, fy_add(x, x)));
    assert_true(peek(native.memory, native.byte_offset) == 400);
    fy_unpin(pin);
    assert_values(before, 2, 4, 6);
    assert_values(copy, 1, 2, 3);
    assert_values(between, 2, 40, 6);
    assert_values(moved, 1, 20, 3);
}

static void a_pin_outlives_its_tensor_and_then_frees_the_memory(void **state) {
    uint64_t used = test_memory_stats(test_device()).used;
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = VECTOR(FY_F32, 4, 5);
    fy_native_memory native;
    fy_pin *pin = pinned(fy_add(x, x), &native);
    fy_scope_end(scope, NULL);
    fy_free(VECTOR(FY_F32, -1, -1));
    assert_true(peek(native.memory, native.byte_offset + 4) == 10);
    fy_unpin(pin);
    assert_int_equal(test_memory_stats(test_device()).used, used);
}

static void native_memory_is_wrapped_with_any_strides_and_released_once(void **state) {
    fy_tensor *owner = tensor_counting(FY_F32, FY_DIMS(8));
    fy_native_memory native;
    fy_pin *pin = pinned(owner, &native);
    int releases = 0;
    fy_wrap_options options = {sizeof options, (int64_t[]){-4, 2},
                               native.byte_offset + 5 * sizeof(float), .release = count_call,
                               .context = &releases};
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = fy_wrap_native(test_device(), FY_F32, FY_DIMS(2, 2), native.memory, &options);
    assert_values(x, 5, 7, 1, 3);
    assert_ok(fy_assign(x, fy_add(x, x)));
    fy_tensor *row = fy_scope_end(scope, fy_select(x, 0, 1));
    assert_int_equal(releases, 0);
    fy_free(row);
    assert_int_equal(releases, 1);
    assert_values(owner, 0, 2, 2, 6, 4, 10, 6, 14);
    fy_unpin(pin);
}

static void memory_at_an_odd_element_serves_long_kernels(void **state) {
    fy_native_memory native;
    fy_pin *pin = pinned(tensor_counting(FY_F32, FY_DIMS(5001)), &native);
    fy_wrap_options options = {sizeof options, .byte_offset = native.byte_offset + sizeof(float)};
    fy_tensor *x = fy_wrap_native(test_device(), FY_F32, FY_DIMS(5000), native.memory, &options);
    assert_ok(fy_assign(x, fy_add(x, x)));
    const double *got = values_of(x);
    for (int i = 0; i < 5000; i++)
        assert_true(got[i] == 2 * (i + 1));
    fy_free(x);
    fy_unpin(pin);
}

static void wrapped_bytes_are_true_unless_zero(void **state) {
    fy_native_memory native;
    fy_pin *pin = pinned(VECTOR(FY_U8, 0, 2, 255), &native);
    fy_wrap_options options = {sizeof options, .byte_offset = native.byte_offset};
    fy_tensor *x = fy_wrap_native(test_device(), FY_BOOL, FY_DIMS(3), native.memory, &options);
    assert_values(fy_astype(x, FY_I32), 0, 1, 1);
    assert_values(fy_equal(x, fy_bool(true)), 0, 1, 1);
    assert_memory_equal(bytes_of(x), "\0\1\1", 3);
    assert_values(fy_to(x, test_second_device()), 0, 1, 1);
    fy_tensor *filled = fy_empty_like(x);
    assert_ok(fy_write_strided(filled, "\7\0\2", 3, FY_DIMS(-1)));
    assert_memory_equal(bytes_of(filled), "\1\0\1", 3);
    fy_free(x);
    fy_unpin(pin);
}

static void views_of_shared_bools_are_indexed_where_they_lie(void **state) {
    enum {
        SIDE = 512
    };
    fy_native_memory native;
    fy_pin *pin = pinned(fy_mul(fy_eye(test_device(), FY_U8, SIDE, SIDE, 0), fy_int(6)), &native);
    fy_wrap_options options = {sizeof options, .byte_offset = native.byte_offset};
    fy_tensor *m =
        fy_wrap_native(test_device(), FY_BOOL, FY_DIMS(SIDE, SIDE), native.memory, &options);
    fy_tensor *rows = VECTOR(FY_I64, 1, 2);
    fy_tensor *taken = fy_take(fy_view(m, ":, 1:4"), rows, 0, FY_INDEX_CHECK);
    assert_memory_equal(bytes_of(taken), "\1\0\0\0\1\0", 6);
    assert_values(fy_astype(taken, FY_I32), 1, 0, 0, 0, 1, 0);
    assert_values(fy_take(fy_view(m, "3::-1, 2::-1"), rows, 0, FY_INDEX_CHECK), 1, 0, 0, 0, 1, 0);
    /* Two rows of a tebibyte, which no copy could hold. */
    fy_tensor *tall = fy_broadcast_to(fy_view(m, "7"), FY_DIMS(INT32_MAX, SIDE));
    assert_values(fy_flatnonzero(fy_take(tall, rows, 0, FY_INDEX_CHECK)), 7, SIDE + 7);
    fy_unpin(pin);
}

static void dlpack_describes_a_view_and_shares_it(void **state) {
    fy_tensor *x = tensor_counting(FY_F32, FY_DIMS(2, 3));
    versioned *managed = fy_to_dlpack(fy_view(x, "::-1, 1:"), NULL);
    assert_made(managed);
    const fyi_dl_tensor *tensor = &managed->tensor;
    fy_native_device native = {sizeof native};
    assert_ok(fy_device_native(test_device(), &native));
    assert_int_equal(managed->major, 1);
    assert_int_equal(managed->flags, 0);
    assert_int_equal(tensor->device_type, native.api);
    assert_ptr_equal(fy_device_from_dlpack(tensor->device_type, tensor->device_id), test_device());
    assert_dims(fy_dims_from((size_t)tensor->rank, tensor->shape), FY_DIMS(2, 2));
    assert_dims(fy_dims_from((size_t)tensor->rank, tensor->strides), FY_DIMS(-3, 1));
    assert_true(peek(tensor->data, tensor->byte_offset) == 4);

    fy_tensor *again = fy_from_dlpack(&managed, NULL);
    assert_ptr_equal(fy_device_of(again), test_device());
    assert_values(again, 4, 5, 1, 2);
    assert_ok(fy_write(fy_view(again, "0, 0"), &(float){9}, sizeof(float)));
    assert_values(x, 0, 1, 2, 3, 9, 5);
}

static void every_type_has_its_dlpack_code(void **state) {
    static const int codes[] = {-1, 6, 0, 0, 0, 0, 1, 1, 1, 1, 2, 4, 2, 2, 5, 5};
    const fy_dims shapes[] = {FY_NO_DIMS, FY_DIMS(2, 0), FY_DIMS(2)};
    FOR_EACH_TYPE (dtype) {
        for (size_t i = 0; test_has_type(dtype) && i < COUNT_OF(shapes); i++) {
            fy_tensor *x = tensor_of(dtype, shapes[i], (double[]){1, 0, 0, 1});
            legacy *managed = fy_to_dlpack_legacy(x, NULL);
            assert_made(managed);
            assert_int_equal(managed->tensor.code, codes[dtype]);
            assert_int_equal(managed->tensor.bits, 8 * fy_dtype_size(dtype));
            assert_int_equal(managed->tensor.lanes, 1);
            assert_int_equal(managed->tensor.data == NULL, fy_size(x) == 0);
            assert_same_bits(fy_from_dlpack_legacy(&managed, NULL), x);
        }
    }
}

static void read_only_tensors_stay_so_unless_copied(void **state) {
    fy_tensor *source = VECTOR(FY_F32, 7, 8);
    fy_tensor *repeated = fy_broadcast_to(source, FY_DIMS(2, 2));
    assert_fails(fy_to_dlpack_legacy(repeated, NULL), FY_ERR_ARGUMENT, "read-only");
    versioned *managed = fy_to_dlpack(repeated, NULL);
    assert_made(managed);
    assert_int_equal(managed->flags, 1);
    fy_tensor *row = fy_select(fy_from_dlpack(&managed, NULL), 0, 0);
    assert_values(row, 7, 8);
    assert_int_not_equal(fy_assign(row, fy_float(0)), FY_OK);
    assert_contains(fy_error_message(), "read-only");

    managed = fy_to_dlpack(
        row, &(fy_dlpack_export_options){sizeof(fy_dlpack_export_options), .copy = true});
    assert_made(managed);
    assert_int_equal(managed->flags, 2);
    poke(managed->tensor.data, managed->tensor.byte_offset, 0);
    assert_values(fy_from_dlpack(&managed, NULL), 0, 8);
    assert_values(source, 7, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(pinned_memory_is_shared_and_each_call_sees_its_moment),
        TEST(a_pin_outlives_its_tensor_and_then_frees_the_memory),
        TEST(native_memory_is_wrapped_with_any_strides_and_released_once),
        TEST(memory_at_an_odd_element_serves_long_kernels),
        TEST(wrapped_bytes_are_true_unless_zero),
        TEST(views_of_shared_bools_are_indexed_where_they_lie),
        TEST(dlpack_describes_a_view_and_shares_it),
        TEST(every_type_has_its_dlpack_code),
        TEST(read_only_tensors_stay_so_unless_copied),
    };
    return RUN_TESTS(tests);
}
