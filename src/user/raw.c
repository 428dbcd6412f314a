/* Kernels with a grid of their own. */
#include "kernel/cache.h"
#include "kernel/source.h"
#include "user/call.h"

#include <inttypes.h>

#define SHARED_STEP 512

/* The lowest limits among the backends, so that a grid which works anywhere works everywhere. */
static const int64_t most_groups[] = {INT32_MAX, 65535, 65535};
static const int64_t most_items[] = {INT32_MAX, INT32_MAX, 64};

typedef struct raw_launch {
    const fyi_call *call;
    const fy_dims *group_size;
    fyi_launch grid;
    fyi_address arrays[FYI_MAX_PARAMETERS];
} raw_launch;

static fy_status read_grid(const char *name, const fy_dims *groups, const fy_dims *group_size,
                           fyi_launch *grid) {
    FYI_TRY(fyi_dims_check(name, "list of groups", groups));
    FYI_TRY(fyi_dims_check(name, "group size", group_size));
    bool valid = groups->count == group_size->count && groups->count >= 1 && groups->count <= 3;
    for (int axis = 0; axis < 3 && valid; axis++) {
        int64_t count = axis < groups->count ? groups->values[axis] : 1;
        int64_t items = axis < groups->count ? group_size->values[axis] : 1;
        valid = count >= 0 && count <= most_groups[axis] && items >= 1 &&
                items <= most_items[axis] && count * items <= UINT32_MAX;
        grid->groups[axis] = (size_t)count;
        grid->group_size[axis] = (size_t)items;
    }
    if (valid && (uint64_t)grid->groups[0] * grid->groups[1] * grid->groups[2] <= INT32_MAX)
        return FY_OK;
    return fyi_fail(FY_ERR_ARGUMENT,
                    "%s: %s groups of %s is not a grid; it has 1 to 3 axes and under 2^31 groups, "
                    "with at most 65535 on axes 1 and 2, under 2^32 work-items on each axis, and a "
                    "group at most 64 deep",
                    name, FYI_DIMS_TEXT(groups), FYI_DIMS_TEXT(group_size));
}

/* Some drivers end the process when a launch is beyond these limits. */
static fy_status check_limits(const raw_launch *raw, const fyi_compiled *limits) {
    const char *name = raw->call->kernel->name;
    const fy_device *runner = raw->call->runner;
    const size_t *size = raw->grid.group_size;
    if ((double)size[0] * (double)size[1] * (double)size[2] > (double)limits->max_group_size)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: a group of %s is too large; %s runs it with up to %zu work-items",
                        name, FYI_DIMS_TEXT(raw->group_size), runner->name, limits->max_group_size);
    if (limits->local_bytes > runner->capabilities.local_bytes)
        return fyi_fail(FY_ERR_COMPILE,
                        "%s: it needs %" PRIu64 " bytes of local memory, and %s has %zu", name,
                        limits->local_bytes, runner->name, runner->capabilities.local_bytes);
    return FY_OK;
}

/* The axis that changes places with axis 0 in the launch. */
static int first_axis(const raw_launch *raw) {
    for (int axis = 0; axis < 3 && raw->call->runner->capabilities.repeats_first_item; axis++)
        if (raw->grid.group_size[axis] > 1)
            return axis;
    return 0;
}

static fyi_launch launched_grid(const raw_launch *raw) {
    int first = first_axis(raw);
    fyi_launch grid = raw->grid;
    grid.groups[0] = raw->grid.groups[first];
    grid.groups[first] = raw->grid.groups[0];
    grid.group_size[0] = raw->grid.group_size[first];
    grid.group_size[first] = raw->grid.group_size[0];
    return grid;
}

/* What the source must know of the group. */
static void describe_group(fyi_text *text, const fy_device *device, const raw_launch *raw) {
    const size_t *size = raw->grid.group_size;
    fyi_source_limit_group(text, device, size[0] * size[1] * size[2]);
    if (first_axis(raw) != 0)
        fyi_text_add(text, "#define FY_FIRST_AXIS %d\n", first_axis(raw));
}

static void write_source(fyi_text *source, const fy_device *device, const void *context) {
    const raw_launch *raw = context;
    describe_group(source, device, raw);
    fyi_user_write_raw(source, device, raw->call);
}

static fy_status launch(fy_device *runner, void *context) {
    const raw_launch *raw = context;
    void *memories[FYI_MAX_PARAMETERS];
    fyi_resource *owners[FYI_MAX_PARAMETERS];
    fyi_command command = {.is_unbounded = true, .owners = owners, .launch = launched_grid(raw)};
    command.launch.memories = memories;
    for (size_t i = 0; i < raw->grid.memory_count; i++) {
        memories[i] = raw->arrays[i].memory;
        owners[i] = raw->arrays[i].owner;
    }
    fyi_text key = {0};
    fyi_call_write_key(&key, raw->call);
    describe_group(&key, runner, raw);
    fyi_kernel_request request = {raw->call->kernel->name, key.data, key.length, write_source, raw};
    fyi_kernel *compiled = key.failed ? NULL : fyi_kernel_acquire(runner, &request);
    fyi_text_free(&key);
    if (!compiled)
        return fyi_last_failure();
    fy_status status = check_limits(raw, fyi_kernel_limits(compiled));
    if (status == FY_OK)
        status = fyi_kernel_launch(compiled, &command);
    fyi_kernel_release(compiled);
    return status;
}

static fy_status run(fyi_call *call, raw_launch raw) {
    FYI_TRY(fyi_call_begin(call));
    fyi_reach reaches[FYI_MAX_PARAMETERS];
    fyi_element values[FYI_MAX_PARAMETERS];
    size_t count = 0;
    for (int i = 0; i < call->kernel->count; i++) {
        const fyi_argument *argument = &call->arguments[i];
        if (!call->kernel->parameters[i].is_array) {
            values[i] = fyi_number_as(FYI_NUMBER(argument->given), argument->dtype);
            continue;
        }
        reaches[count] = fyi_reach_of_array(argument, &raw.arrays[count]);
        if (call->kernel->is_module)
            reaches[count].bytes = ((const fyi_buffer *)raw.arrays[count].owner)->bytes;
        count++;
        values[i] = (fyi_element){.words = {fyi_address_of(fyi_array_of(argument)).offset,
                                            (uint64_t)fy_size(argument->given)}};
    }
    raw.grid.memory_count = count;
    raw.grid.arguments = values;
    raw.grid.argument_bytes = (size_t)call->kernel->count * sizeof *values;
    return fyi_call_launch(call, reaches, count, launch, &raw);
}

/* The size is part of the source, so it is rounded up, and nearby sizes share a compilation. */
static fy_status read_shared(fyi_call *call, size_t bytes) {
    size_t limit = call->runner->capabilities.local_bytes;
    if (bytes > limit)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%s: it asks for %zu bytes of shared memory, and %s has %zu",
                        call->kernel->name, bytes, call->runner->name, limit);
    if (call->kernel->mentions & FYI_MENTIONS_EXTERN)
        call->shared_words =
            fyi_divide_up(fyi_max((int64_t)bytes, 1), SHARED_STEP) * SHARED_STEP / 4;
    return FY_OK;
}

static fy_status launch_grid(const fy_kernel *kernel, fy_dims groups, fy_dims group_size,
                             size_t shared_bytes, size_t count, fy_tensor *const *arguments) {
    fyi_call call;
    raw_launch raw = {&call, &group_size};
    FYI_TRY(fyi_call_bind(&call, FYI_USER_RAW, kernel, count, arguments));
    FYI_TRY(read_grid(call.kernel->name, &groups, &group_size, &raw.grid));
    FYI_TRY(read_shared(&call, shared_bytes));
    if (fyi_shape_size(&groups) == 0)
        return FY_OK;
    fy_scope scope = fy_scope_begin();
    return fyi_finish_status(scope, fyi_call_end(&call, run(&call, raw)));
}

fy_status fy_kernel_launch(const fy_kernel *kernel, fy_dims groups, fy_dims group_size,
                           size_t count, fy_tensor *const *arguments) {
    return launch_grid(kernel, groups, group_size, 0, count, arguments);
}

static fy_dims with_three_axes(fy_dims dims) {
    while (dims.count >= 1 && dims.count < 3)
        dims.values[dims.count++] = 1;
    return dims;
}

fy_status fy_cuda_launch(const fy_kernel *kernel, fy_dims grid, fy_dims block, size_t shared_bytes,
                         size_t count, fy_tensor *const *arguments) {
    return launch_grid(kernel, with_three_axes(grid), with_three_axes(block), shared_bytes, count,
                       arguments);
}
