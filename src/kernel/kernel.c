#include "kernel/kernel.h"

#include "device/queue.h"
#include "kernel/cache.h"
#include "kernel/source.h"

#include <string.h>

#define MAX_ARGUMENT_BYTES 768
#define USUAL_ITEM_STEPS (16 * FYI_STEPS_PER_ACCESS)

static size_t address_count(const fyi_kernel_call *call) {
    size_t count = 0;
    while (count < FYI_MAX_KERNEL_ADDRESSES && call->addresses[count].memory)
        count++;
    return count;
}

static void write_source(fyi_text *source, const fy_device *device, const void *context) {
    const fyi_kernel_call *call = context;
    fyi_source_fix_group(source, device, call->group_size);
    fyi_source_begin(source, device, 1u << call->dtype);
    fyi_source_select_type(source, call->dtype);
    fyi_text_add(source, "%s\n", call->defines ? call->defines : "");
    fyi_source_include(source, call->file);
    fyi_text_add(source, "#define FY_CALLED %s\n#define FY_CALLED_ARGUMENTS %s\n", call->entry,
                 call->argument_type);
    fyi_text_add(source, "#define FY_SHARED_BYTES %zu\n#define FY_ADDRESSES(X)", call->local_bytes);
    for (size_t i = 0; i < address_count(call); i++)
        fyi_text_add(source, " X(%zu)", i);
    fyi_text_add(source, "\n#define FY_ADDRESS_COUNT %zu\n", address_count(call));
    fyi_source_include(source, "entry.h");
}

static fyi_kernel *acquire(fy_device *device, const fyi_kernel_call *call) {
    size_t items = call->group_size > 1 ? call->group_size : 1;
    size_t facts[] = {'F', call->dtype, call->local_bytes, address_count(call),
                      fyi_source_fixed_group(device, items)};
    fyi_text key = {0};
    fyi_text_append(&key, (const char *)facts, sizeof facts);
    fyi_text_append(&key, call->file, strlen(call->file) + 1);
    fyi_text_append(&key, call->entry, strlen(call->entry) + 1);
    if (call->defines)
        fyi_text_append(&key, call->defines, strlen(call->defines));
    fyi_kernel_request request = {call->entry, key.data, key.length, write_source, call, items};
    fyi_kernel *kernel = key.failed ? NULL : fyi_kernel_acquire(device, &request);
    fyi_text_free(&key);
    return kernel;
}

fy_status fyi_kernel_group_size(fy_device *device, const fyi_kernel_call *call, size_t *size) {
    *size = 1;
    if (call->group_size <= 1)
        return FY_OK;
    fyi_kernel *kernel = acquire(device, call);
    if (!kernel)
        return fyi_last_failure();
    *size = fyi_kernel_fit_group(kernel, call->group_size);
    fyi_kernel_release(kernel);
    return FY_OK;
}

static fy_status launch_built_in(fy_device *device, const fyi_kernel_call *call,
                                 fyi_command *command) {
    command->label = call->entry;
    int vector_bytes =
        (int)fyi_min(device->tuning.vector_bytes, call->prefers_narrow_vectors ? 32 : 64);
    command->handle =
        device->backend->built_in_kernel(call->file, call->entry, call->dtype, vector_bytes);
    if (!command->handle)
        return fyi_fail(FY_ERR_TYPE, "%s: %s has no such kernel for %s", call->entry, device->name,
                        fy_dtype_name(call->dtype));
    return fyi_queue_submit(device, command);
}

static fy_status launch_compiled(fy_device *device, const fyi_kernel_call *call,
                                 fyi_command *command) {
    fyi_kernel *kernel = acquire(device, call);
    if (!kernel)
        return fyi_last_failure();
    size_t group_size = fyi_kernel_fit_group(kernel, call->group_size > 0 ? call->group_size : 1);
    double usual_steps = (double)call->groups * (double)group_size * USUAL_ITEM_STEPS;
    command->launch.group_size[0] = group_size;
    command->is_sliced = true;
    command->first_group_word = (uint8_t)command->launch.memory_count;
    command->is_unbounded = call->steps == 0;
    command->steps = call->steps > 0 ? call->steps : usual_steps;
    fy_status status = fyi_kernel_launch(kernel, command);
    fyi_kernel_release(kernel);
    return status;
}

/* The arguments are laid out as in kernels/entry.h. */
fy_status fyi_kernel_run(fy_device *device, const fyi_kernel_call *call) {
    if (call->groups == 0)
        return FY_OK;
    size_t count = address_count(call);
    if (call->argument_bytes > MAX_ARGUMENT_BYTES || count == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: a kernel takes some memory and up to %d bytes more",
                        call->entry, MAX_ARGUMENT_BYTES);
    void *memories[FYI_MAX_KERNEL_ADDRESSES];
    fyi_resource *owners[FYI_MAX_KERNEL_ADDRESSES];
    uint64_t words[FYI_MAX_KERNEL_ADDRESSES + 2 + MAX_ARGUMENT_BYTES / 8];
    for (size_t i = 0; i < count; i++) {
        memories[i] = call->addresses[i].memory;
        owners[i] = call->addresses[i].owner;
        words[i] = call->addresses[i].offset;
    }
    size_t word_count = count + 2 + (call->argument_bytes + 7) / 8;
    words[word_count - 1] = 0;
    words[count + 1] = (uint64_t)call->groups;
    memcpy(words + count + 2, call->arguments, call->argument_bytes);
    fyi_command command = fyi_blank_command;
    command.kind = FYI_COMMAND_KERNEL;
    command.owners = owners;
    command.launch = (fyi_launch){
        memories, count, words, word_count * 8, {(size_t)call->groups, 1, 1}, {1, 1, 1}};
    return device->backend->built_in_kernel ? launch_built_in(device, call, &command)
                                            : launch_compiled(device, call, &command);
}
