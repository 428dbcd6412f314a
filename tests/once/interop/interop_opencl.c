/* An application's own OpenCL context, queue and buffers, on PoCL. */
#include "support/support.h"

#include "interop/dlpack.h"
#include "opencl/api.h"

typedef struct application {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
} application;

static fy_native_device native_of(fy_device *device) {
    fy_native_device native = {sizeof native};
    assert_ok(fy_device_native(device, &native));
    return native;
}

/* Adopted contexts last as long as the process, so the tests release none. */
static application new_application(cl_ulong queue_properties) {
    application app = {native_of(fy_device_get("pocl:0")).device};
    app.context = fyi_cl.CreateContext(NULL, 1, &app.id, NULL, NULL, NULL);
    app.queue = fyi_cl.CreateCommandQueue(app.context, app.id, queue_properties, NULL);
    assert_non_null(app.queue);
    return app;
}

static cl_mem new_buffer(const application *app, cl_ulong flags) {
    static const float values[] = {1, 2, 3, 4};
    cl_mem buffer = fyi_cl.CreateBuffer(app->context, flags, sizeof values, NULL, NULL);
    assert_int_equal(fyi_cl.EnqueueWriteBuffer(app->queue, buffer, true, 0, sizeof values, values,
                                               0, NULL, NULL),
                     0);
    return buffer;
}

static void an_adopted_queue_is_a_device(void **state) {
    application app = new_application(0);
    size_t listed = fy_device_count();
    fy_device *device = fy_device_from_opencl(app.context, app.queue);
    fy_native_device native = native_of(device);
    assert_int_equal(native.api, FY_NATIVE_OPENCL);
    assert_ptr_equal(native.device, app.id);
    assert_ptr_equal(native.context, app.context);
    assert_ptr_equal(native.queue, app.queue);
    assert_ptr_equal(fy_device_from_opencl(app.context, app.queue), device);
    assert_ptr_equal(fy_device_from_dlpack(FY_NATIVE_OPENCL, native.index), device);
    assert_int_equal(fy_device_count(), listed);
    assert_string_equal(test_properties(device).backend, "opencl");
    assert_ok(fy_device_push(device));
    assert_ptr_equal(fy_device_current(), device);
    assert_ok(fy_device_pop());

    fy_device *own = fy_device_get("pocl:0");
    assert_ptr_equal(fy_device_from_opencl(native_of(own).context, native_of(own).queue), own);
    fy_tensor *elsewhere = tensor_on(own, FY_F32, FY_DIMS(2), (double[]){5, 6});
    fy_tensor *moved = fy_to(elsewhere, device);
    assert_values(moved, 5, 6);
    assert_fails(fy_add(moved, elsewhere), FY_ERR_DEVICE, "adopted:", "pocl:0");
}

static void a_wrapped_buffer_is_written_in_queue_order_and_retained(void **state) {
    application app = new_application(0);
    cl_mem buffer = new_buffer(&app, FYI_CL_MEM_READ_WRITE);
    fy_wrap_options options = {sizeof options, .byte_offset = sizeof(float)};
    fy_tensor *x = fy_wrap_native(fy_device_from_opencl(app.context, app.queue), FY_F32, FY_DIMS(3),
                                  buffer, &options);
    assert_ok(fy_assign(x, fy_add(x, x)));
    float got[4];
    assert_int_equal(
        fyi_cl.EnqueueReadBuffer(app.queue, buffer, true, 0, sizeof got, got, 0, NULL, NULL), 0);
    assert_memory_equal(got, ((float[]){1, 4, 6, 8}), sizeof got);
    fyi_cl.ReleaseMemObject(buffer);
    assert_values(x, 4, 6, 8);
}

static void unsuitable_queues_and_buffers_are_refused(void **state) {
    application app = new_application(0);
    application unordered = new_application(FYI_CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    assert_fails(fy_device_from_opencl(unordered.context, unordered.queue), FY_ERR_ARGUMENT,
                 "in-order");
    assert_fails(fy_device_from_opencl(unordered.context, app.queue), FY_ERR_ARGUMENT,
                 "another context");
    assert_fails(fy_device_from_opencl(app.context, NULL), FY_ERR_ARGUMENT, "queue is NULL");

    fy_device *device = fy_device_from_opencl(app.context, app.queue);
    cl_mem buffer = new_buffer(&app, FYI_CL_MEM_READ_ONLY);
    fy_wrap_options backwards = {sizeof backwards, (int64_t[]){-1}};
    assert_fails(fy_wrap_native(device, FY_F32, FY_DIMS(5), buffer, NULL), FY_ERR_INDEX, "0 to 20",
                 "16 bytes");
    assert_fails(fy_wrap_native(device, FY_F32, FY_DIMS(2), buffer, &backwards), FY_ERR_INDEX,
                 "-4");
    assert_fails(fy_wrap_native(fy_device_get("pocl:0"), FY_F32, FY_DIMS(4), buffer, NULL),
                 FY_ERR_DEVICE, "another context");
    assert_int_not_equal(
        fy_assign(fy_wrap_native(device, FY_F32, FY_DIMS(4), buffer, NULL), fy_float(0)), FY_OK);
    assert_contains(fy_error_message(), "read-only");
    fyi_cl.ReleaseMemObject(buffer);
}

static void dlpack_finds_the_device_by_the_buffers_context(void **state) {
    application app = new_application(0);
    cl_mem buffer = new_buffer(&app, FYI_CL_MEM_READ_WRITE);
    struct DLManagedTensor source = {{buffer, 4, 0, 1, 2, 32, 1, (int64_t[]){2}, NULL, 8}};
    struct DLManagedTensor *managed = &source;
    assert_fails(fy_from_dlpack_legacy(&managed, NULL), FY_ERR_DEVICE, "fy_device_from_opencl");
    fy_device *device = fy_device_from_opencl(app.context, app.queue);
    fy_tensor *x = fy_from_dlpack_legacy(&managed, NULL);
    assert_values(x, 3, 4);
    assert_ptr_equal(fy_device_of(x), device);
    fy_free(x);
    fyi_cl.ReleaseMemObject(buffer);
}

static void the_example_finds_the_known_record(void **state) {
    const char *program = FERRY_BUILD_DIR "/examples/opencl_collatz";
    if (!test_has_program(program))
        SKIP("the OpenCL example was not built");
    test_process run = test_run(WORDS(program), NULL);
    assert_string_equal(run.output, "Below 100000, 77031 takes the most Collatz steps: 350\n");
    assert_int_equal(run.status, 0);
}

static void a_buffer_closed_to_the_host_can_be_read_and_written(void **state) {
    const cl_ulong host_no_access = 1 << 9;
    application app = new_application(0);
    float values[] = {1, 2, 3, 4};
    cl_mem buffer = fyi_cl.CreateBuffer(app.context, FYI_CL_MEM_READ_WRITE | host_no_access,
                                        sizeof values, NULL, NULL);
    assert_int_equal(fyi_cl.EnqueueReadBuffer(app.queue, buffer, true, 0, 4, values, 0, NULL, NULL),
                     FYI_CL_INVALID_OPERATION);
    fy_tensor *x = fy_wrap_native(fy_device_from_opencl(app.context, app.queue), FY_F32, FY_DIMS(4),
                                  buffer, NULL);
    fyi_cl.ReleaseMemObject(buffer);
    assert_ok(fy_write(x, values, sizeof values));
    assert_ok(fy_write(fy_view(x, "2:"), (float[]){7, 8}, 2 * sizeof(float)));
    assert_values(fy_view(x, "1:"), 2, 7, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_adopted_queue_is_a_device),
        TEST(a_wrapped_buffer_is_written_in_queue_order_and_retained),
        TEST(unsuitable_queues_and_buffers_are_refused),
        TEST(dlpack_finds_the_device_by_the_buffers_context),
        TEST(the_example_finds_the_known_record),
        TEST(a_buffer_closed_to_the_host_can_be_read_and_written),
    };
    return RUN_TESTS(tests);
}
