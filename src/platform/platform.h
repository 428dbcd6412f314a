/* What Ferry needs from the operating system, from posix/ or windows/. Text is UTF-8. Nothing here
 * sets an error. */
#ifndef FYI_PLATFORM_H
#define FYI_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
/* Each is a pointer that starts as NULL, which keeps windows.h and its macros out of the rest. */
typedef struct fyi_mutex {
    void *state;
} fyi_mutex;
typedef struct fyi_condition {
    void *state;
} fyi_condition;
typedef struct fyi_once {
    void *state;
} fyi_once;
typedef uintptr_t fyi_thread;
#define FYI_MUTEX_INIT \
    { NULL }
#define FYI_CONDITION_INIT \
    { NULL }
#define FYI_ONCE_INIT \
    { NULL }
#else
#include <pthread.h>

typedef pthread_mutex_t fyi_mutex;
typedef pthread_cond_t fyi_condition;
typedef pthread_once_t fyi_once;
typedef pthread_t fyi_thread;
#define FYI_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define FYI_CONDITION_INIT PTHREAD_COND_INITIALIZER
#define FYI_ONCE_INIT PTHREAD_ONCE_INIT
#endif

void fyi_mutex_init(fyi_mutex *mutex);
void fyi_lock(fyi_mutex *mutex);
void fyi_unlock(fyi_mutex *mutex);
void fyi_condition_init(fyi_condition *condition);
void fyi_wait(fyi_condition *condition, fyi_mutex *mutex);
/* The same for no longer than about this, which is under a second. */
void fyi_wait_briefly(fyi_condition *condition, fyi_mutex *mutex, int milliseconds);
void fyi_wake_all(fyi_condition *condition);
void fyi_call_once(fyi_once *once, void (*function)(void));

/* Starts a thread that receives no signals but those of its own faults. */
bool fyi_thread_start(fyi_thread *thread, void *(*run)(void *), void *argument);
void fyi_thread_join(fyi_thread thread);
/* Lets another thread that waits for this processor run. */
void fyi_thread_yield(void);
/* For under a second. It only yields where the system cannot sleep so briefly. */
void fyi_thread_sleep(uint64_t nanoseconds);

/* Registers functions to run before a fork, and after it on either side. Any may be NULL. */
void fyi_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

uint64_t fyi_process_id(void);

/* The processors that this process may run on. */
int fyi_processor_count(void);
void fyi_processor_names(char *model, size_t model_capacity, char *vendor, size_t vendor_capacity);
/* In bytes of data, as one core sees them; 0 where the system cannot say. */
typedef struct fyi_caches {
    int64_t first;
    int64_t second;
    int64_t last;
} fyi_caches;
fyi_caches fyi_processor_caches(void);
uint64_t fyi_physical_memory(void);
/* UINT64_MAX where the system cannot say. */
uint64_t fyi_available_memory(void);
/* A monotonic clock. */
uint64_t fyi_nanoseconds(void);
/* Random bits from the system; from the clocks and the process id if it has none to give. */
uint64_t fyi_entropy(void);
/* An environment variable; NULL if it is unset. */
const char *fyi_system_variable(const char *name);

#ifdef _WIN32
/* For a command's wmain: runs it with its arguments, and the console, in UTF-8. */
int fyi_run_command(int (*run)(int count, char **arguments), int count, wchar_t **arguments);
#endif

/* Memory aligned to 64 bytes; large blocks are page-aligned and ask for huge pages. */
void *fyi_pages_allocate(size_t bytes);
void fyi_pages_free(void *memory, size_t bytes);

typedef void (*fyi_function)(void);

/* Loads `path` if it is not NULL, else the first of `names` (ended by NULL) that loads. On failure
 * `reason` holds the loader's words. A library is never unloaded. */
void *fyi_library_open(const char *path, const char *const *names, char *reason, size_t capacity);
fyi_function fyi_library_symbol(void *library, const char *name);
/* The library of that file name, if the process has loaded it from anywhere; else NULL. */
void *fyi_library_find_loaded(const char *name);
/* The path of the library that holds a function. */
bool fyi_library_path(fyi_function function, char *path, size_t capacity);

#endif
