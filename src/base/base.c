#include "base/base.h"

#include <ferry/io.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(value) #value
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

static _Thread_local fyi_error error;

const char *fy_version(void) {
    return VERSION(FY_VERSION_MAJOR, FY_VERSION_MINOR, FY_VERSION_PATCH);
}

fy_status fy_error_code(void) {
    return error.code;
}

const char *fy_error_message(void) {
    return error.message;
}

int fy_error_errno(void) {
    return error.code == FY_ERR_IO ? error.number : 0;
}

void fyi_set_errno(int number) {
    error.number = number;
}

void fy_error_clear(void) {
    error.code = FY_OK;
    error.message[0] = '\0';
}

fy_status fy_error_set(fy_status code, const char *message) {
    error.number = 0;
    return fyi_fail(code == FY_OK ? FY_ERR_ARGUMENT : code, "%s", message ? message : "");
}

const char *fy_status_name(fy_status status) {
#define NAME(code) [code] = #code
    static const char *const names[] = {
        NAME(FY_OK),          NAME(FY_ERR_ARGUMENT), NAME(FY_ERR_SHAPE),       NAME(FY_ERR_TYPE),
        NAME(FY_ERR_INDEX),   NAME(FY_ERR_OVERFLOW), NAME(FY_ERR_DEVICE),      NAME(FY_ERR_MEMORY),
        NAME(FY_ERR_COMPILE), NAME(FY_ERR_DRIVER),   NAME(FY_ERR_UNAVAILABLE), NAME(FY_ERR_IO),
        NAME(FY_ERR_FORMAT),  NAME(FY_ERR_NUMERIC),  NAME(FY_ERR_INTERRUPTED),
    };
    return (size_t)status < FYI_COUNT(names) ? names[status] : "invalid";
}

void fyi_set_error(fy_status code, const char *format, ...) {
    fyi_error fresh;
    fresh.code = code;
    fresh.number = error.number;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    fyi_error_restore(&fresh);
}

void fyi_keep_error(const char *operation) {
    if (error.code == FY_OK)
        fyi_set_error(FY_ERR_ARGUMENT, "%s: an argument is NULL", operation);
}

static void copy_error(fyi_error *to, const fyi_error *from) {
    to->code = from->code;
    to->number = from->number;
    memcpy(to->message, from->message, strlen(from->message) + 1);
}

void fyi_error_save(fyi_error *saved) {
    copy_error(saved, &error);
}

void fyi_error_restore(const fyi_error *saved) {
    copy_error(&error, saved);
}

void *fyi_reallocate(void *memory, size_t bytes) {
    size_t nonzero = bytes > 0 ? bytes : 1;
    void *result = memory ? realloc(memory, nonzero) : malloc(nonzero);
    if (!result)
        fyi_set_error(FY_ERR_MEMORY, "out of host memory: %zu bytes were refused", bytes);
    return result;
}

void *fyi_allocate(size_t bytes) {
    return fyi_reallocate(NULL, bytes);
}

void *fyi_allocate_zeroed(size_t count, size_t size) {
    if (size > 0 && count > SIZE_MAX / size)
        return fyi_fail_null(FY_ERR_MEMORY, "out of host memory: %zu items of %zu bytes", count,
                             size);
    void *memory = fyi_allocate(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

char *fyi_duplicate(const char *text) {
    size_t bytes = strlen(text) + 1;
    char *copy = fyi_allocate(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

static fy_status declared_size(const char *operation, const void *given, size_t *size) {
    memcpy(size, given, sizeof *size);
    if (*size < sizeof *size || *size > 4096)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the struct's size field is %zu; set it with sizeof",
                        operation, *size);
    return FY_OK;
}

fy_status fyi_options_read(const char *operation, const void *given, void *options, size_t size) {
    memset(options, 0, size);
    if (!given)
        return FY_OK;
    size_t declared;
    FYI_TRY(declared_size(operation, given, &declared));
    for (size_t i = size; i < declared; i++)
        if (((const char *)given)[i] != 0)
            return fyi_fail(FY_ERR_ARGUMENT, "%s: an option is set that Ferry %s does not have",
                            operation, fy_version());
    memcpy(options, given, declared < size ? declared : size);
    return FY_OK;
}

fy_status fyi_info_write(const char *operation, void *given, const void *info, size_t size) {
    if (!given)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the struct to fill is NULL", operation);
    size_t declared;
    FYI_TRY(declared_size(operation, given, &declared));
    memset(given, 0, declared);
    memcpy(given, info, declared < size ? declared : size);
    memcpy(given, &declared, sizeof declared);
    return FY_OK;
}
