#include "platform/platform.h"

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)

void fyi_mutex_init(fyi_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

void fyi_lock(fyi_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void fyi_unlock(fyi_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void fyi_condition_init(fyi_condition *condition) {
    pthread_cond_init(condition, NULL);
}

void fyi_wait(fyi_condition *condition, fyi_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

void fyi_wait_briefly(fyi_condition *condition, fyi_mutex *mutex, int milliseconds) {
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    long nanoseconds = end.tv_nsec + milliseconds * 1000000L;
    end.tv_sec += nanoseconds / 1000000000;
    end.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_timedwait(condition, mutex, &end);
}

void fyi_wake_all(fyi_condition *condition) {
    pthread_cond_broadcast(condition);
}

void fyi_call_once(fyi_once *once, void (*function)(void)) {
    pthread_once(once, function);
}

/* A driver's compiler expects a main thread's stack, and musl and macOS give others far less. */
#define LEAST_STACK_BYTES ((size_t)8 << 20)

bool fyi_thread_start(fyi_thread *thread, void *(*run)(void *), void *argument) {
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    /* A fault whose signal is blocked ends the process without the application's handler. */
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    size_t usual = 0;
    if (pthread_attr_getstacksize(&attributes, &usual) != 0 || usual < LEAST_STACK_BYTES)
        pthread_attr_setstacksize(&attributes, LEAST_STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void fyi_thread_join(fyi_thread thread) {
    pthread_join(thread, NULL);
}

void fyi_thread_yield(void) {
    sched_yield();
}

void fyi_thread_sleep(uint64_t nanoseconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)nanoseconds}, NULL);
}

void fyi_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    pthread_atfork(before, in_parent, in_child);
}

uint64_t fyi_process_id(void) {
    return (uint64_t)getpid();
}

int fyi_processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

uint64_t fyi_physical_memory(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t fyi_available_memory(void) {
    static const char label[] = "MemAvailable:";
    uint64_t bytes = UINT64_MAX;
    FILE *file = fopen("/proc/meminfo", "r");
    if (!file)
        return bytes;
    char line[128];
    while (fgets(line, sizeof line, file))
        if (strncmp(line, label, sizeof label - 1) == 0)
            bytes = strtoull(line + sizeof label - 1, NULL, 10) * 1024;
    fclose(file);
    return bytes;
}

uint64_t fyi_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

const char *fyi_system_variable(const char *name) {
    return getenv(name);
}

static size_t whole_huge_pages(size_t bytes) {
    return (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

void *fyi_pages_allocate(size_t bytes) {
    if (bytes < HUGE_PAGE) {
        void *memory = NULL;
        return posix_memalign(&memory, 64, bytes) == 0 ? memory : NULL;
    }
    /* Map a huge page too many, and trim both ends to reach that alignment. */
    size_t kept = whole_huge_pages(bytes);
    char *mapped =
        mmap(NULL, kept + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    size_t head = (HUGE_PAGE - (uintptr_t)mapped % HUGE_PAGE) % HUGE_PAGE;
    if (head > 0)
        munmap(mapped, head);
    munmap(mapped + head + kept, HUGE_PAGE - head);
#ifdef MADV_HUGEPAGE
    madvise(mapped + head, bytes, MADV_HUGEPAGE);
#endif
    return mapped + head;
}

void fyi_pages_free(void *memory, size_t bytes) {
    if (bytes < HUGE_PAGE)
        free(memory);
    else
        munmap(memory, whole_huge_pages(bytes));
}

void *fyi_library_open(const char *path, const char *const *names, char *reason, size_t capacity) {
    const char *only[] = {path, NULL};
    const char *const *candidates = path ? only : names;
    for (size_t i = 0; candidates[i]; i++) {
        void *library = dlopen(candidates[i], RTLD_LAZY | RTLD_LOCAL);
        if (library)
            return library;
        const char *message = dlerror();
        if (i == 0 && capacity > 0)
            snprintf(reason, capacity, "%s", message ? message : candidates[i]);
    }
    return NULL;
}

fyi_function fyi_library_symbol(void *library, const char *name) {
    void *address = dlsym(library, name);
    fyi_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

void *fyi_library_find_loaded(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD);
}

bool fyi_library_path(fyi_function function, char *path, size_t capacity) {
    void *address;
    memcpy((void *)&address, (const void *)&function, sizeof address);
    Dl_info found;
    return dladdr(address, &found) && found.dli_fname &&
           (size_t)snprintf(path, capacity, "%s", found.dli_fname) < capacity;
}
