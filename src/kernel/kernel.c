#include "kernel/kernel.h"

#include "device/queue.h"
#include "kernel/cache.h"
#include "kernel/hot.h"
#include "kernel/source.h"

#include <string.h>

#define MAX_ARGUMENT_BYTES 768
#define MAX_MEMORIES (FYI_MAX_KERNEL_ADDRESSES + FYI_MAX_ENDING_MEMORIES)
#define USUAL_ITEM_STEPS (16 * FYI_STEPS_PER_ACCESS)

static size_t address_count(const fyi_kernel_call *call) {
    size_t count = 0;
    while (count < FYI_MAX_KERNEL_ADDRESSES && call->addresses[count].memory)
        count++;
    return count;
}

/* A call as it is launched. */
typedef struct form {
    const fyi_kernel_call *call;
    size_t address_count;
    const fyi_ending *ending; /* NULL if it has none, or goes without */
    fyi_kernel *kernel;       /* on a driver */
} form;

static size_t memory_count(const form *f) {
    return f->address_count + (f->ending ? f->ending->memory_count : 0);
}

/* Of the arguments in kernels/entry.h, the words before the ending's. */
static size_t own_words(const form *f) {
    return memory_count(f) + 2 + (f->call->argument_bytes + 7) / 8;
}

static void list_addresses(fyi_text *source, const char *name, size_t first, size_t end) {
    fyi_text_add(source, "#define %s(X)", name);
    for (size_t i = first; i < end; i++)
        fyi_text_add(source, " X(%zu)", i);
    fyi_text_add(source, "\n");
}

static void write_source(fyi_text *source, const fy_device *device, const void *context) {
    const form *f = context;
    const fyi_kernel_call *call = f->call;
    if (f->ending) {
        f->ending->write_source(source, device, f->ending->context, call->group_size);
        list_addresses(source, "FY_OWN_ADDRESSES", 0, f->address_count);
        list_addresses(source, "FY_ENDING_ADDRESSES", f->address_count, memory_count(f));
    } else {
        fyi_source_fix_group(source, device, call->group_size);
        fyi_source_begin(source, device, 1u << call->dtype);
    }
    fyi_source_select_type(source, call->dtype);
    fyi_text_add(source, "%s\n", call->defines ? call->defines : "");
    fyi_source_include_from(source, call->family, call->file);
    fyi_text_add(source, "#define FY_CALLED %s\n#define FY_CALLED_ARGUMENTS %s\n", call->entry,
                 call->argument_type);
    fyi_text_add(source, "#define FY_SHARED_BYTES %zu\n#define FY_ADDRESS_COUNT %zu\n",
                 call->local_bytes, memory_count(f));
    list_addresses(source, "FY_ADDRESSES", 0, memory_count(f));
    fyi_source_include(source, "entry.h");
}

/* A kernel with an ending is one for each program, so it waits until it is hot, and may be NULL. */
static fy_status acquire(fy_device *device, form *f) {
    const fyi_kernel_call *call = f->call;
    size_t items = call->group_size > 1 ? call->group_size : 1;
    size_t facts[] = {'F',
                      call->dtype,
                      call->local_bytes,
                      f->address_count,
                      fyi_source_fixed_group(device, items),
                      f->ending ? f->ending->key.length : 0};
    fyi_text key = {0};
    fyi_text_append(&key, (const char *)facts, sizeof facts);
    if (f->ending)
        fyi_text_append(&key, f->ending->key.data, f->ending->key.length);
    fyi_text_append(&key, call->file, strlen(call->file) + 1);
    fyi_text_append(&key, call->entry, strlen(call->entry) + 1);
    if (call->defines)
        fyi_text_append(&key, call->defines, strlen(call->defines));
    fyi_kernel_request request = {call->entry, key.data, key.length, write_source, f, items};
    fy_status status = key.failed || (f->ending && f->ending->key.failed) ? FY_ERR_MEMORY : FY_OK;
    bool may_wait =
        f->ending && !call->manner.only_compiles && device->compile_mode == FY_COMPILE_DEFAULT;
    if (status == FY_OK && may_wait)
        status = fyi_kernel_if_hot(device, &request, f->ending->work, &f->kernel);
    else if (status == FY_OK && !(f->kernel = fyi_kernel_acquire(device, &request)))
        status = fyi_last_failure();
    fyi_text_free(&key);
    return status;
}

fy_status fyi_kernel_group_size(fy_device *device, const fyi_kernel_call *call, size_t *size) {
    if (call->group_size <= 1) {
        *size = 1;
        return FY_OK;
    }
    form f = {call, address_count(call)};
    FYI_TRY(acquire(device, &f));
    *size = fyi_kernel_fit_group(f.kernel, call->group_size);
    fyi_kernel_release(f.kernel);
    return FY_OK;
}

static bool ending_may_run(const fy_device *device, const form *f) {
    const fyi_capabilities *can = &device->capabilities;
    size_t bytes = (memory_count(f) + own_words(f)) * 8 + f->ending->argument_bytes;
    return device->compile_mode != FY_COMPILE_NEVER && bytes <= can->argument_bytes &&
           (can->max_memories == 0 || memory_count(f) <= (size_t)can->max_memories);
}

/* The ending is left out unless its kernel is at hand, and takes the groups that were planned. */
static fy_status choose_kernel(fy_device *device, form *f) {
    size_t wanted = f->call->group_size > 0 ? f->call->group_size : 1;
    if (f->ending && ending_may_run(device, f))
        FYI_TRY(acquire(device, f));
    if (f->kernel && fyi_kernel_fit_group(f->kernel, wanted) == wanted)
        return FY_OK;
    fyi_kernel_release(f->kernel);
    f->ending = NULL;
    return acquire(device, f);
}

static fy_status launch_built_in(fy_device *device, const fyi_kernel_call *call,
                                 fyi_command *command) {
    command->label = call->entry;
    int vector_bytes =
        (int)fyi_min(device->tuning.vector_bytes, call->prefers_narrow_vectors ? 32 : 64);
    command->handle = device->backend->built_in_kernel(call->family, call->file, call->entry,
                                                       call->dtype, vector_bytes);
    if (!command->handle)
        return fyi_fail(FY_ERR_TYPE, "%s: %s has no such kernel for %s", call->entry, device->name,
                        fy_dtype_name(call->dtype));
    return fyi_queue_submit(device, command);
}

static fy_status launch_compiled(const form *f, fyi_command *command) {
    const fyi_kernel_call *call = f->call;
    size_t group_size =
        fyi_kernel_fit_group(f->kernel, call->group_size > 0 ? call->group_size : 1);
    double usual_steps = (double)call->groups * (double)group_size * USUAL_ITEM_STEPS;
    command->launch.group_size[0] = group_size;
    command->is_sliced = true;
    command->first_group_word = (uint8_t)command->launch.memory_count;
    command->is_unbounded = call->steps == 0;
    command->steps =
        (call->steps > 0 ? call->steps : usual_steps) + (f->ending ? f->ending->steps : 0);
    return fyi_kernel_launch(f->kernel, command);
}

/* The arguments are laid out as in kernels/entry.h. */
static fy_status launch(fy_device *device, const form *f) {
    const fyi_kernel_call *call = f->call;
    size_t count = memory_count(f);
    void *memories[MAX_MEMORIES];
    fyi_resource *owners[MAX_MEMORIES];
    uint64_t words[MAX_MEMORIES + 2 + (MAX_ARGUMENT_BYTES + FYI_MAX_ENDING_BYTES) / 8];
    for (size_t i = 0; i < count; i++) {
        const fyi_address *address =
            i < f->address_count ? &call->addresses[i] : &f->ending->memories[i - f->address_count];
        memories[i] = address->memory;
        owners[i] = address->owner;
        words[i] = address->offset;
    }
    size_t word_count = own_words(f);
    words[word_count - 1] = 0;
    words[count + 1] = (uint64_t)call->groups;
    memcpy(words + count + 2, call->arguments, call->argument_bytes);
    fyi_command command = fyi_blank_command;
    command.kind = FYI_COMMAND_KERNEL;
    command.owners = owners;
    command.launch = (fyi_launch){
        memories, count, words, word_count * 8, {(size_t)call->groups, 1, 1}, {1, 1, 1}};
    if (f->ending) {
        memcpy(words + word_count, f->ending->arguments, f->ending->argument_bytes);
        command.launch.argument_bytes += f->ending->argument_bytes;
        command.launch.ending_word = word_count;
    }
    return f->kernel ? launch_compiled(f, &command) : launch_built_in(device, call, &command);
}

fy_status fyi_kernel_run(fy_device *device, const fyi_kernel_call *call) {
    if (call->groups == 0)
        return FY_OK;
    form f = {call, address_count(call), call->manner.ending};
    if (call->argument_bytes > MAX_ARGUMENT_BYTES || f.address_count == 0)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: a kernel takes some memory and up to %d bytes more",
                        call->entry, MAX_ARGUMENT_BYTES);
    if (!device->backend->built_in_kernel)
        FYI_TRY(choose_kernel(device, &f));
    if (f.ending)
        call->manner.ending->was_taken = true;
    fy_status status = call->manner.only_compiles ? FY_OK : launch(device, &f);
    fyi_kernel_release(f.kernel);
    return status;
}
