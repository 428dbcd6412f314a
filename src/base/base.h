/* Errors, host allocation and small helpers that every part uses. Internal names begin with fyi_.
 * An internal function that returns a failure, or NULL, has already set the thread's error. */
#ifndef FYI_BASE_H
#define FYI_BASE_H

#include <ferry/base.h>

#ifdef __GNUC__
#define FYI_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define FYI_PRINTF(position)
#endif

#define FYI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns a failure to the caller. */
#define FYI_TRY(call)                      \
    do {                                   \
        fy_status status_of_call = (call); \
        if (status_of_call != FY_OK)       \
            return status_of_call;         \
    } while (0)

/* Sets the thread's error. A message reads "operation: cause, with the values". The arguments may
 * include fy_error_message(), to add context to it. */
void fyi_set_error(fy_status code, const char *format, ...) FYI_PRINTF(2);

/* The same as an expression, whose value is the code or NULL. */
#define fyi_fail(code, ...) (fyi_set_error(code, __VA_ARGS__), (fy_status)(code))
#define fyi_fail_null(code, ...) (fyi_set_error(code, __VA_ARGS__), NULL)

/* FY_ERR_IO, with a value of errno. That stays while context is added under the same code. */
void fyi_set_errno(int number);
#define fyi_fail_io(number, ...) \
    (fyi_set_errno(number), fyi_set_error(FY_ERR_IO, __VA_ARGS__), FY_ERR_IO)

void fyi_keep_error(const char *operation);

/* The status after a call that returned NULL; never FY_OK. */
static inline fy_status fyi_last_failure(void) {
    fy_status code = fy_error_code();
    return code != FY_OK ? code : FY_ERR_ARGUMENT;
}

/* Whether a tensor, device or other handle is there. If not, the error that made it NULL stays, or
 * one is set when there is none. */
static inline bool fyi_present(const char *operation, const void *handle) {
    if (!handle)
        fyi_keep_error(operation);
    return handle != NULL;
}

#define FYI_MESSAGE_BYTES 4096

/* Success must leave the thread's error alone, so code that recovers from a failure saves the error
 * before the attempt and restores it afterwards. */
typedef struct fyi_error {
    fy_status code;
    int number; /* errno, for FY_ERR_IO */
    char message[FYI_MESSAGE_BYTES];
} fyi_error;

void fyi_error_save(fyi_error *saved);
void fyi_error_restore(const fyi_error *saved);

/* All host allocation goes through these, which set FY_ERR_MEMORY. Release with free(). */
void *fyi_allocate(size_t bytes);
void *fyi_allocate_zeroed(size_t count, size_t size);
void *fyi_reallocate(void *memory, size_t bytes);
char *fyi_duplicate(const char *text);

/* Copy a struct that begins with its size, from or to a caller built against another version. A
 * NULL `given` yields the defaults. */
fy_status fyi_options_read(const char *operation, const void *given, void *options, size_t size);
fy_status fyi_info_write(const char *operation, void *given, const void *info, size_t size);

static inline int64_t fyi_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t fyi_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t fyi_abs(int64_t a) {
    return a < 0 ? -a : a;
}

static inline int64_t fyi_divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

#endif
