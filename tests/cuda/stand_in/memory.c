/* Device and pinned memory, copies, and the bounds check behind every access of a kernel. */
#include "stand_in.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Device memory is cut from one range of addresses, with a gap after each block. Addresses come
 * round again only when the range is used up, so stale pointers stay invalid. */
#define ARENA_BYTES ((size_t)1 << 38)
#define PAGE ((size_t)4096)
#define GAP ((size_t)65536)
#define DIRTY_BYTES ((size_t)4 << 20)

typedef struct block {
    struct block *next;
    char *begin;
    size_t bytes;
    CUcontext context;
    bool is_mapped; /* pinned memory that kernels and copies take for the card's */
} block;

static char *arena;
static uint16_t *page_bytes; /* how many bytes of each page are allocated */
static size_t arena_used = GAP;
static block *device_blocks;
static block *pinned_blocks;

static void *map(void *address, size_t bytes, int protection) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
    void *memory = mmap(address, bytes, protection, flags, -1, 0);
    if (memory == MAP_FAILED)
        abort();
    return memory;
}

static size_t span_of(size_t bytes) {
    return (bytes + GAP - 1) / GAP * GAP + GAP;
}

static void mark_pages(const block *memory, bool allocated) {
    uint16_t *page = page_bytes + (size_t)(memory->begin - arena) / PAGE;
    for (size_t done = 0; done < memory->bytes; done += PAGE) {
        size_t left = memory->bytes - done;
        *page++ = allocated ? (uint16_t)(left < PAGE ? left : PAGE) : 0;
    }
}

static char *reserve(size_t span) {
    if (!arena) {
        arena = map(NULL, ARENA_BYTES, PROT_NONE);
        page_bytes = map(NULL, ARENA_BYTES / PAGE * sizeof *page_bytes, PROT_READ | PROT_WRITE);
    }
    for (size_t free_bytes = 0; free_bytes < span + GAP; free_bytes += GAP) {
        if (arena_used + free_bytes == ARENA_BYTES) {
            arena_used = free_bytes = 0;
        } else if (page_bytes[(arena_used + free_bytes) / PAGE]) {
            arena_used += free_bytes + GAP;
            free_bytes = 0;
        }
    }
    char *begin = arena + arena_used + GAP;
    arena_used += span;
    return map(begin, span, PROT_READ | PROT_WRITE);
}

static void add_block(block **list, char *begin, size_t bytes) {
    block *added = allocate_or_abort(sizeof *added);
    *added = (block){*list, begin, bytes, current_context()};
    *list = added;
    memset(begin, 0xfd, bytes < DIRTY_BYTES ? bytes : DIRTY_BYTES);
}

/* The link to the block that holds the whole range; it points to NULL if there is none. */
static block **find_block(block **link, uintptr_t address, size_t bytes) {
    for (; *link; link = &(*link)->next) {
        size_t offset = address - (uintptr_t)(*link)->begin;
        if (offset < (*link)->bytes && bytes <= (*link)->bytes - offset)
            break;
    }
    return link;
}

static void remove_block(block **link) {
    block *removed = *link;
    *link = removed->next;
    free(removed);
}

bool is_device_range(CUcontext context, CUdeviceptr address, size_t bytes) {
    const block *found = *find_block(&device_blocks, address, bytes);
    const block *pinned = found ? NULL : *find_block(&pinned_blocks, address, bytes);
    found = pinned && pinned->is_mapped ? pinned : found;
    return found && found->context == context;
}

static bool is_pinned(const void *address, size_t bytes) {
    return *find_block(&pinned_blocks, (uintptr_t)address, bytes) != NULL;
}

CUresult cuMemGetInfo(size_t *available, size_t *total) {
    IN_CONTEXT;
    *total = card_memory_bytes();
    *available = *total - current_context()->used_bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t bytes) {
    IN_CONTEXT;
    REQUIRE(bytes > 0, CUDA_ERROR_INVALID_VALUE, "cuMemAlloc of zero bytes");
    if (bytes > card_memory_bytes() - current_context()->used_bytes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    add_block(&device_blocks, reserve(span_of(bytes)), bytes);
    mark_pages(device_blocks, true);
    current_context()->used_bytes += bytes;
    stand_in_count.blocks++;
    *pointer = (uintptr_t)device_blocks->begin;
    return CUDA_SUCCESS;
}

/* The host can reach all of the stand-in's memory. */
CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t bytes, unsigned flags) {
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL, CUDA_ERROR_INVALID_VALUE, "managed flags %u", flags);
    REQUIRE(setting("FERRY_STAND_IN_MANAGED", 1), CUDA_ERROR_NOT_SUPPORTED,
            "managed memory, which the host could not touch while a kernel runs");
    return cuMemAlloc(pointer, bytes);
}

/* It does not wait for queued work, as the documentation only says that it may. */
CUresult cuMemFree(CUdeviceptr pointer) {
    IN_CONTEXT;
    block **link = find_block(&device_blocks, pointer, 1);
    REQUIRE(*link && (uintptr_t)(*link)->begin == pointer, CUDA_ERROR_INVALID_VALUE,
            "cuMemFree of %#llx, which cuMemAlloc did not give", pointer);
    mark_pages(*link, false);
    map((*link)->begin, span_of((*link)->bytes), PROT_NONE);
    (*link)->context->used_bytes -= (*link)->bytes;
    stand_in_count.blocks--;
    remove_block(link);
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer) {
    IN_CONTEXT;
    const block *found = *find_block(&device_blocks, pointer, 1);
    if (!found)
        return CUDA_ERROR_INVALID_VALUE;
    if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        *(int *)value = found->context->ordinal;
    else if (attribute == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
        *(CUdeviceptr *)value = (uintptr_t)found->begin;
    else if (attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
        *(size_t *)value = found->bytes;
    else
        return rule_broken(CUDA_ERROR_INVALID_VALUE, "the stand-in lacks attribute %d", attribute);
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    IN_CONTEXT;
    REQUIRE(bytes > 0 && flags < 8, CUDA_ERROR_INVALID_VALUE, "cuMemHostAlloc of %zu bytes", bytes);
    if (!setting("FERRY_STAND_IN_PINNING", 1))
        return CUDA_ERROR_OUT_OF_MEMORY;
    *pointer = map(NULL, bytes, PROT_READ | PROT_WRITE);
    add_block(&pinned_blocks, *pointer, bytes);
    pinned_blocks->is_mapped = flags & CU_MEMHOSTALLOC_DEVICEMAP;
    stand_in_count.pinned_blocks++;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *pointer) {
    IN_CONTEXT;
    block **link = find_block(&pinned_blocks, (uintptr_t)pointer, 1);
    REQUIRE(*link && (*link)->begin == pointer, CUDA_ERROR_INVALID_VALUE,
            "cuMemFreeHost of memory that is not pinned");
    munmap(pointer, (*link)->bytes);
    stand_in_count.pinned_blocks--;
    remove_block(link);
    return CUDA_SUCCESS;
}

typedef struct copy {
    uintptr_t to;
    uintptr_t from;
    size_t bytes;
    bool pageable;
} copy;

static bool is_live(uintptr_t address, size_t bytes) {
    return *find_block(&device_blocks, address, bytes) ||
           *find_block(&pinned_blocks, address, bytes);
}

static CUresult run_copy(void *work) {
    const copy *job = work;
    REQUIRE(job->pageable || (is_live(job->to, job->bytes) && is_live(job->from, job->bytes)),
            CUDA_ERROR_ILLEGAL_ADDRESS, "memory was freed while a copy was queued");
    memcpy((void *)job->to, (void *)job->from, job->bytes); /* NOLINT(performance-no-int-to-ptr) */
    return CUDA_SUCCESS;
}

static CUresult queue_copy(CUstream stream, copy job) {
    copy *work = allocate_or_abort(sizeof *work);
    *work = job;
    enqueue(stream, run_copy, work);
    return job.pageable ? drain(stream) : CUDA_SUCCESS;
}

static CUresult check_range(const char *function, CUcontext context, CUdeviceptr address,
                            size_t bytes) {
    REQUIRE(bytes > 0, CUDA_ERROR_INVALID_VALUE, "%s of zero bytes", function);
    REQUIRE(is_device_range(context, address, bytes), CUDA_ERROR_INVALID_VALUE,
            "%s of %zu bytes at %#llx, outside the context's allocations", function, bytes,
            address);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    TRY(check_range(__func__, current_context(), to, bytes));
    REQUIRE(is_pinned(from, 1) == is_pinned(from, bytes), CUDA_ERROR_INVALID_VALUE,
            "a copy reads past the end of pinned memory");
    return queue_copy(stream, (copy){to, (uintptr_t)from, bytes, !is_pinned(from, bytes)});
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    TRY(check_range(__func__, current_context(), from, bytes));
    REQUIRE(is_pinned(to, 1) == is_pinned(to, bytes), CUDA_ERROR_INVALID_VALUE,
            "a copy writes past the end of pinned memory");
    return queue_copy(stream, (copy){(uintptr_t)to, from, bytes, !is_pinned(to, bytes)});
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, size_t bytes, CUstream stream) {
    IN_CONTEXT;
    TRY(check_stream(__func__, stream));
    TRY(check_range(__func__, to_context, to, bytes));
    TRY(check_range(__func__, from_context, from, bytes));
    stand_in_count.peer_copies++;
    return queue_copy(stream, (copy){to, from, bytes, false});
}

/* Addresses outside the arena are the kernel's stack, shared memory and constants. */
static void check_byte(uintptr_t address) {
    size_t offset = address - (uintptr_t)arena;
    if (address < GAP ||
        (arena && offset < ARENA_BYTES && offset % PAGE >= page_bytes[offset / PAGE]))
        kernel_fault(CUDA_ERROR_ILLEGAL_ADDRESS, "an access out of bounds", address);
}

/* Kernels are compiled so that they call these before each access. device_code.hpp gives the
 * compiler's calls these names, apart from those of a sanitizer in the test itself. */
#define ACCESS_CHECK(name, parameters, bytes)         \
    void stand_in_##name parameters;                  \
    void stand_in_##name parameters {                 \
        check_byte(address);                          \
        if (address - (uintptr_t)arena < ARENA_BYTES) \
            count_access(address, bytes);             \
        if ((bytes) > 1)                              \
            check_byte(address + (bytes)-1);          \
    }
ACCESS_CHECK(access1, (uintptr_t address), 1)
ACCESS_CHECK(access2, (uintptr_t address), 2)
ACCESS_CHECK(access4, (uintptr_t address), 4)
ACCESS_CHECK(access8, (uintptr_t address), 8)
ACCESS_CHECK(access16, (uintptr_t address), 16)
ACCESS_CHECK(accessN, (uintptr_t address, size_t bytes), bytes)

void stand_in_misaligned(const void *place, uintptr_t address);
void stand_in_misaligned(const void *place, uintptr_t address) {
    (void)place;
    kernel_fault(CUDA_ERROR_MISALIGNED_ADDRESS, "a misaligned access", address);
}
