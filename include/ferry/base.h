/* The version, errors, handles, and lists of dimensions. */
#ifndef FERRY_BASE_H
#define FERRY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FY_VERSION_MAJOR 0
#define FY_VERSION_MINOR 2
#define FY_VERSION_PATCH 0

/* A DLL gets its exports from a list, so that the same objects serve the static library. */
#if defined(__GNUC__) && !defined(_WIN32)
#define FY_API __attribute__((visibility("default")))
#else
#define FY_API
#endif

#ifdef __cplusplus
#define FY_BEGIN_DECLARATIONS extern "C" {
#define FY_END_DECLARATIONS }
#else
#define FY_BEGIN_DECLARATIONS
#define FY_END_DECLARATIONS
#endif

FY_BEGIN_DECLARATIONS

typedef struct fy_device fy_device;
typedef struct fy_tensor fy_tensor;

/* The version of the library in use, as "major.minor.patch". */
FY_API const char *fy_version(void);

/* Later versions may add codes. */
typedef enum fy_status {
    FY_OK = 0,
    FY_ERR_ARGUMENT = 1,     /* a value that the function does not take */
    FY_ERR_SHAPE = 2,        /* shapes that do not fit together */
    FY_ERR_TYPE = 3,         /* a type that the operation or the device does not take */
    FY_ERR_INDEX = 4,        /* an index or an axis out of range */
    FY_ERR_OVERFLOW = 5,     /* a number that does not fit its type */
    FY_ERR_DEVICE = 6,       /* no such device, or operands on different devices */
    FY_ERR_MEMORY = 7,       /* out of host or device memory */
    FY_ERR_COMPILE = 8,      /* a kernel did not compile */
    FY_ERR_DRIVER = 9,       /* the driver failed */
    FY_ERR_UNAVAILABLE = 10, /* an optional library or driver is not installed */
    FY_ERR_IO = 11,          /* a file could not be read or written */
    FY_ERR_FORMAT = 12,      /* a file is damaged or holds something unsupported */
    FY_ERR_NUMERIC = 13,     /* values that defeat an algorithm, such as a singular matrix */
    FY_ERR_INTERRUPTED = 14  /* the thread's interrupt check stopped the call */
} fy_status;

/* The calling thread's last failure. Every fresh failure replaces it, and success leaves it. The
 * message is "" before any failure, and is valid until the thread's next one. */
FY_API fy_status fy_error_code(void);
FY_API const char *fy_error_message(void);

/* Makes the code FY_OK and the message "". No call needs it first. */
FY_API void fy_error_clear(void);

/* Sets the calling thread's error, as a failed call would, and returns its code: for callbacks, and
 * for libraries built on Ferry. FY_OK counts as FY_ERR_ARGUMENT. A long message is cut. */
FY_API fy_status fy_error_set(fy_status code, const char *message);

/* The enumerator's name, such as "FY_ERR_SHAPE"; "invalid" for any other number. */
FY_API const char *fy_status_name(fy_status status);

#define FY_MAX_RANK 16

/* A shape or a list of axes, passed by value. Write one with FY_DIMS(3, 2). */
typedef struct fy_dims {
    int64_t count;
    int64_t values[FY_MAX_RANK];
} fy_dims;

/* A list whose length is known at run time. If it is too long, or `values` is NULL with a count
 * above zero, the call that receives it fails. */
FY_API fy_dims fy_dims_from(size_t count, const int64_t *values);

/* The list that FY_ALL_AXES stands for. Its contents are private. */
FY_API fy_dims fy_all_axes(void);

/* The empty list: the shape of a 0-d tensor, or no axes. */
#define FY_NO_DIMS fy_dims_from(0, NULL)

/* Every axis, whatever the rank. */
#define FY_ALL_AXES fy_all_axes()

FY_END_DECLARATIONS

/* FY_DIMS(3, 2) makes a fy_dims of one or more integers. FY_LIST(a, b, c) expands to the two
 * arguments `count, tensors` that functions such as fy_eval take; the handles may be const. Each
 * evaluates its arguments once. Names that begin with fyi_ are private. */
#ifdef __cplusplus
extern "C++" {
#include <initializer_list>

template <typename... Values> inline fy_dims fyi_dims_of(Values... values) {
    const int64_t list[] = {static_cast<int64_t>(values)...};
    return fy_dims_from(sizeof...(values), list);
}
template <typename... Values> char (&fyi_count_of(Values...))[sizeof...(Values)];
}

#define FY_DIMS(...) fyi_dims_of(__VA_ARGS__)
#define FY_LIST(...)                    \
    sizeof(fyi_count_of(__VA_ARGS__)),  \
        const_cast<fy_tensor *const *>( \
            std::initializer_list<const fy_tensor *>{__VA_ARGS__}.begin())
#else
#define FY_DIMS(...) \
    fy_dims_from(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), (int64_t[]){__VA_ARGS__})
#define FY_LIST(...)                                                  \
    sizeof((const fy_tensor *[]){__VA_ARGS__}) / sizeof(fy_tensor *), \
        ((fy_tensor **)(void *)(const fy_tensor *[]){__VA_ARGS__})
#endif

/* Marks a field that is zero if an initialiser leaves it out, which C++20 warns of unless told. */
#if defined(__cplusplus) && __cplusplus > 201703L
#define FY_OR_ZERO = {}
#else
#define FY_OR_ZERO
#endif

#endif
