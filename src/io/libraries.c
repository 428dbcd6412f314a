#include "io/libraries.h"

#include "platform/config.h"
#include "platform/library_search.h"
#include "platform/platform.h"
#include "platform/symbols.h"

#include <stdio.h>
#include <string.h>

#define SYMBOL(table, name) \
    { #name, offsetof(table, name) }

typedef struct outcome {
    bool loaded;
    char reason[256];
} outcome;

typedef struct wanted {
    outcome *result;
    const fyi_symbol *symbols;
    void *table;
} wanted;

static bool bind_library(void *library, const wanted *w) {
    const char *missing = library ? fyi_library_bind(library, w->symbols, w->table) : NULL;
    if (missing)
        snprintf(w->result->reason, sizeof w->result->reason, "it lacks %s", missing);
    w->result->loaded = library && !missing;
    return w->result->loaded;
}

static bool take_bundled(const char *path, void *context) {
    return bind_library(fyi_library_open(path, NULL, NULL, 0), context);
}

/* The system's copy comes before the wheel's, as it is the one that gets updates. */
static void load(wanted w, const char *path, const char *const *names, const char *bundled) {
    void *library = fyi_library_open(path, names, w.result->reason, sizeof w.result->reason);
    if (!bind_library(library, &w) && !path && bundled)
        fyi_search_packages(&(fyi_library_search){bundled, take_bundled, &w}, FYI_WHEEL_FOLDER);
}

static fyi_zlib zlib_table;
static outcome zlib_outcome;

static void load_zlib(void) {
    static const char *const names[] = {"libz.so.1", "libz.so", "libz.1.dylib", "zlib1.dll", NULL};
    static const fyi_symbol symbols[] = {
        SYMBOL(fyi_zlib, crc32),      SYMBOL(fyi_zlib, inflateInit2_), SYMBOL(fyi_zlib, inflate),
        SYMBOL(fyi_zlib, inflateEnd), SYMBOL(fyi_zlib, deflateInit2_), SYMBOL(fyi_zlib, deflate),
        SYMBOL(fyi_zlib, deflateEnd), SYMBOL(fyi_zlib, inflateCopy),   {NULL},
    };
    load((wanted){&zlib_outcome, symbols, &zlib_table}, fyi_config()->zlib_library, names, NULL);
}

const fyi_zlib *fyi_zlib_load(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, load_zlib);
    if (!zlib_outcome.loaded)
        return fyi_fail_null(
            FY_ERR_UNAVAILABLE,
            ".npz needs zlib, which did not load (%s); install it (Debian: zlib1g) "
            "or set FERRY_ZLIB_LIBRARY",
            zlib_outcome.reason);
    return &zlib_table;
}

/* zlib compares only the first digit of the version. A negative window means no wrapper. */
#define ZLIB_VERSION "1"
#define RAW_WINDOW (-15)

static fy_status check_begun(int result) {
    if (result == FYI_ZLIB_OK)
        return FY_OK;
    return fyi_fail(result == FYI_ZLIB_MEMORY_ERROR ? FY_ERR_MEMORY : FY_ERR_UNAVAILABLE,
                    "zlib could not start a stream (error %d)", result);
}

fy_status fyi_zlib_begin_inflate(const fyi_zlib *zlib, fyi_zlib_stream *stream) {
    return check_begun(zlib->inflateInit2_(stream, RAW_WINDOW, ZLIB_VERSION, (int)sizeof *stream));
}

fy_status fyi_zlib_begin_copy(const fyi_zlib *zlib, fyi_zlib_stream *stream,
                              fyi_zlib_stream *from) {
    return check_begun(zlib->inflateCopy(stream, from));
}

fy_status fyi_zlib_begin_deflate(const fyi_zlib *zlib, fyi_zlib_stream *stream) {
    enum {
        DEFAULT_LEVEL = -1,
        DEFLATED = 8,
        DEFAULT_MEMORY_LEVEL = 8,
        DEFAULT_STRATEGY = 0
    };
    return check_begun(zlib->deflateInit2_(stream, DEFAULT_LEVEL, DEFLATED, RAW_WINDOW,
                                           DEFAULT_MEMORY_LEVEL, DEFAULT_STRATEGY, ZLIB_VERSION,
                                           (int)sizeof *stream));
}

static fyi_jansson jansson_table;
static outcome jansson_outcome;

static void load_jansson(void) {
    static const char *const names[] = {"libjansson.so.4",
                                        "libjansson.4.dylib",
                                        "/opt/homebrew/lib/libjansson.4.dylib",
                                        "/usr/local/lib/libjansson.4.dylib",
                                        "libjansson-4.dll",
                                        "libjansson.dll",
                                        "jansson.dll",
                                        NULL};
    static const fyi_symbol symbols[] = {
        SYMBOL(fyi_jansson, json_loadb),         SYMBOL(fyi_jansson, json_delete),
        SYMBOL(fyi_jansson, json_object_get),    SYMBOL(fyi_jansson, json_array_size),
        SYMBOL(fyi_jansson, json_array_get),     SYMBOL(fyi_jansson, json_string_value),
        SYMBOL(fyi_jansson, json_integer_value), {NULL},
    };
    load((wanted){&jansson_outcome, symbols, &jansson_table}, fyi_config()->jansson_library, names,
         "libferry_jansson.*");
}

const fyi_jansson *fyi_jansson_load(void) {
    static fyi_once once = FYI_ONCE_INIT;
    fyi_call_once(&once, load_jansson);
    if (!jansson_outcome.loaded)
        return fyi_fail_null(
            FY_ERR_UNAVAILABLE,
            "reading .safetensors needs the JSON library Jansson, which did not "
            "load (%s); install it (Debian: libjansson4, Homebrew: jansson) or set "
            "FERRY_JANSSON_LIBRARY",
            jansson_outcome.reason);
    return &jansson_table;
}
