/* What VkFFT gets in place of the C library and OpenCL. library.c points its calls here.
 *
 * VkFFT uses some allocations unchecked, and leaks others when it fails. So each one is on a list,
 * and one that fails jumps out of VkFFT instead of returning. */
#ifndef FYI_VKFFT_GUARD_H
#define FYI_VKFFT_GUARD_H

#include "opencl/opencl.h"

#include <setjmp.h>

typedef struct fyi_vkfft_block {
    _Alignas(16) struct fyi_vkfft_block *next;
    struct fyi_vkfft_block *previous;
} fyi_vkfft_block;

/* One for each plan. */
typedef struct fyi_vkfft_guard {
    fy_device *device;
    fyi_vkfft_block blocks; /* the head of a ring */
    jmp_buf *escape;
    size_t device_bytes;
    cl_int failure; /* of the last OpenCL call that failed */
} fyi_vkfft_guard;

void fyi_vkfft_guard_init(fyi_vkfft_guard *guard, fy_device *device);

/* Runs `call`, which uses VkFFT. Fails if memory ran out, on the host or on the device. */
fy_status fyi_vkfft_guarded(fyi_vkfft_guard *guard, void (*call)(void *context), void *context);

/* Frees what VkFFT has not. */
void fyi_vkfft_guard_end(fyi_vkfft_guard *guard);

/* Zeroed memory. Only freeing may happen outside a guarded call. */
void *fyi_vkfft_allocate(size_t bytes);
void fyi_vkfft_free(void *memory);

/* sprintf with a point in every float, whatever the locale. It knows the conversions that VkFFT
 * uses: text, floats, int and 64-bit integers. */
int fyi_vkfft_format(char *text, const char *format, ...);

cl_int fyi_vkfft_device_info(cl_device_id id, cl_uint query, size_t bytes, void *answer);
cl_int fyi_vkfft_build(cl_program program);
cl_mem fyi_vkfft_create_buffer(cl_ulong flags, size_t bytes, void *contents, cl_int *code);
/* Records an OpenCL failure, which VkFFT would hide behind a code of its own, and passes it on. */
cl_int fyi_vkfft_note(cl_int code);

#endif
