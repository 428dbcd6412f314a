#include "opencl/vkfft/guard.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* VkFFT fills whatever a device offers. A processor's megabytes of local memory would make kernels
 * that take minutes to compile, so it is told no more than GPUs have. */
#define MOST_LOCAL_BYTES 65536
#define MOST_GROUP_SIZE 1024

static _Thread_local fyi_vkfft_guard *current;

void fyi_vkfft_guard_init(fyi_vkfft_guard *guard, fy_device *device) {
    *guard = (fyi_vkfft_guard){device, {&guard->blocks, &guard->blocks}};
}

fy_status fyi_vkfft_guarded(fyi_vkfft_guard *guard, void (*call)(void *context), void *context) {
    jmp_buf escape;
    guard->escape = &escape;
    guard->failure = 0;
    current = guard;
    if (setjmp(escape) != 0) {
        current = NULL;
        return FY_ERR_MEMORY;
    }
    call(context);
    current = NULL;
    if (guard->failure == FYI_CL_MEM_OBJECT_ALLOCATION_FAILURE ||
        guard->failure == FYI_CL_OUT_OF_HOST_MEMORY)
        return fyi_cl_check(guard->device, "transform with VkFFT", guard->failure);
    return FY_OK;
}

void fyi_vkfft_guard_end(fyi_vkfft_guard *guard) {
    for (fyi_vkfft_block *block = guard->blocks.next, *next; block != &guard->blocks;
         block = next) {
        next = block->next;
        free(block);
    }
}

void *fyi_vkfft_allocate(size_t bytes) {
    fyi_vkfft_block *block = fyi_allocate_zeroed(1, sizeof *block + bytes);
    if (!block)
        longjmp(*current->escape, 1);
    *block = (fyi_vkfft_block){current->blocks.next, &current->blocks};
    block->next->previous = block;
    block->previous->next = block;
    return block + 1;
}

void fyi_vkfft_free(void *memory) {
    if (!memory)
        return;
    fyi_vkfft_block *block = (fyi_vkfft_block *)memory - 1;
    block->next->previous = block->previous;
    block->previous->next = block->next;
    free(block);
}

/* Eighteen significant digits. What the locale puts after the first may be several bytes. */
static int format_real(char *text, double value) {
    char local[64];
    snprintf(local, sizeof local, "%.17e", value);
    int whole = local[0] == '-' ? 2 : 1;
    const char *fraction = local + whole + strcspn(local + whole, "0123456789");
    return snprintf(text, sizeof local, "%.*s.%s", whole, local, fraction);
}

static int format_one(char *text, const char *conversion, size_t length, va_list *values) {
    enum {
        INTEGER_BYTES = 21
    };
    switch (conversion[length - 1]) {
    case '%':
        *text = '%';
        return 1;
    case 's': {
        const char *words = va_arg(*values, const char *);
        size_t count = strlen(words);
        memmove(text, words, count + 1);
        return (int)count;
    }
    case 'e':
    case 'f':
        return format_real(text, va_arg(*values, double));
    case 'u':
        return snprintf(text, INTEGER_BYTES, "%" PRIu64, va_arg(*values, uint64_t));
    default:
        return snprintf(text, INTEGER_BYTES, "%" PRId64,
                        length == 1 ? va_arg(*values, int) : va_arg(*values, int64_t));
    }
}

int fyi_vkfft_format(char *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *end = text;
    while (*format) {
        if (*format++ != '%') {
            *end++ = format[-1];
            continue;
        }
        size_t length = strcspn(format, "%sefudi") + 1;
        end += format_one(end, format, length, &values);
        format += length;
    }
    va_end(values);
    *end = '\0';
    return (int)(end - text);
}

cl_int fyi_vkfft_note(cl_int code) {
    if (code != 0)
        current->failure = code;
    return code;
}

cl_int fyi_vkfft_device_info(cl_device_id id, cl_uint query, size_t bytes, void *answer) {
    cl_int code = fyi_cl.GetDeviceInfo(id, query, bytes, answer, NULL);
    if (code == 0 && query == FYI_CL_DEVICE_LOCAL_MEM_SIZE &&
        *(cl_ulong *)answer > MOST_LOCAL_BYTES)
        *(cl_ulong *)answer = MOST_LOCAL_BYTES;
    if (code == 0 && query == FYI_CL_DEVICE_MAX_WORK_GROUP_SIZE &&
        *(size_t *)answer > MOST_GROUP_SIZE)
        *(size_t *)answer = MOST_GROUP_SIZE;
    return fyi_vkfft_note(code);
}

/* Without -w some drivers print warnings themselves. Some of VkFFT's literals lack their suffix,
 * which a device without doubles may refuse. */
cl_int fyi_vkfft_build(cl_program program) {
    fy_device *device = current->device;
    const char *options = device->capabilities.fp64 ? "-w" : "-w -cl-single-precision-constant";
    cl_int code = fyi_cl.BuildProgram(program, 1, &fyi_cl_state(device)->id, options, NULL, NULL);
    fyi_cl_drain_at_exit(device);
    device->counters.compilations++;
    return fyi_vkfft_note(code);
}

cl_mem fyi_vkfft_create_buffer(cl_ulong flags, size_t bytes, void *contents, cl_int *code) {
    cl_context context = fyi_cl_state(current->device)->context;
    cl_mem buffer = fyi_cl.CreateBuffer(context, flags, bytes, contents, code);
    current->device_bytes += fyi_vkfft_note(*code) == 0 ? bytes : 0;
    return buffer;
}
