#include "embedding/faults.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
#define WRAPPED(result, name, ...)     \
    result __real_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__)

static fault_plan plan;
static atomic_long asked;
static atomic_long blocks;
static atomic_long bytes;
static atomic_long requests;

void heap_refuse(fault_plan wanted) {
    plan = wanted;
    asked = 0;
}

bool heap_relent(void) {
    bool refused = plan.first > 0 && asked >= plan.first;
    plan.first = 0;
    return refused;
}

heap_totals heap_now(void) {
    return (heap_totals){blocks, bytes, requests};
}

/* Relaxed, so that counting orders no threads and hides no race from ThreadSanitizer. */
static void add(atomic_long *total, long amount) {
    atomic_fetch_add_explicit(total, amount, memory_order_relaxed);
}

static bool is_refused(void) {
    add(&requests, 1);
    if (plan.first == 0)
        return false;
    long number = ++asked;
    return plan.persists ? number >= plan.first : number == plan.first;
}

static void *counted(void *memory, long sign) {
    if (memory) {
        add(&blocks, sign);
        add(&bytes, sign * (long)malloc_usable_size(memory));
    }
    return memory;
}

WRAPPED(void *, malloc, size_t size) {
    return is_refused() ? NULL : counted(__real_malloc(size), 1);
}

WRAPPED(void *, calloc, size_t count, size_t size) {
    return is_refused() ? NULL : counted(__real_calloc(count, size), 1);
}

WRAPPED(void *, realloc, void *memory, size_t size) {
    return is_refused() ? NULL : counted(__real_realloc(counted(memory, -1), size), 1);
}

WRAPPED(int, posix_memalign, void **memory, size_t alignment, size_t size) {
    int error = is_refused() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
    if (error == 0)
        counted(*memory, 1);
    return error;
}

WRAPPED(void, free, void *memory) {
    __real_free(counted(memory, -1));
}

WRAPPED(void *, mmap64, void *address, size_t size, int protection, int flags, int file, off_t at) {
    if (is_refused()) {
        errno = ENOMEM;
        return MAP_FAILED;
    }
    void *memory = __real_mmap64(address, size, protection, flags, file, at);
    add(&bytes, memory == MAP_FAILED ? 0 : (long)size);
    return memory;
}

WRAPPED(int, munmap, void *memory, size_t size) {
    add(&bytes, -(long)size);
    return __real_munmap(memory, size);
}

WRAPPED(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
        void *(*run)(void *), void *argument) {
    return is_refused() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}
/* NOLINTEND(bugprone-reserved-identifier) */
