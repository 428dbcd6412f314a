/* The parts of zlib and Jansson that the file formats use. Both are loaded at first use, so that a
 * program starts, and reads .npy, on a machine without them. The types repeat their stable ABIs. */
#ifndef FYI_IO_LIBRARIES_H
#define FYI_IO_LIBRARIES_H

#include "base/base.h"

typedef struct fyi_zlib_stream {
    const unsigned char *next_in;
    unsigned avail_in;
    unsigned long total_in;
    unsigned char *next_out;
    unsigned avail_out;
    unsigned long total_out;
    const char *message;
    void *state;
    void *allocator[3];
    int data_type;
    unsigned long adler;
    unsigned long reserved;
} fyi_zlib_stream;

enum {
    FYI_ZLIB_OK = 0,
    FYI_ZLIB_STREAM_END = 1,
    FYI_ZLIB_MEMORY_ERROR = -4,
    FYI_ZLIB_NO_FLUSH = 0,
    FYI_ZLIB_FINISH = 4
};

typedef struct fyi_zlib {
    unsigned long (*crc32)(unsigned long crc, const void *data, unsigned bytes);
    int (*inflateInit2_)(fyi_zlib_stream *, int window, const char *version, int size);
    int (*inflate)(fyi_zlib_stream *, int flush);
    int (*inflateCopy)(fyi_zlib_stream *to, fyi_zlib_stream *from);
    int (*inflateEnd)(fyi_zlib_stream *);
    int (*deflateInit2_)(fyi_zlib_stream *, int level, int method, int window, int memory_level,
                         int strategy, const char *version, int size);
    int (*deflate)(fyi_zlib_stream *, int flush);
    int (*deflateEnd)(fyi_zlib_stream *);
} fyi_zlib;

/* Fails with FY_ERR_UNAVAILABLE, saying what to install. */
const fyi_zlib *fyi_zlib_load(void);

/* Start a zeroed stream of raw deflate data, as ZIP holds it. */
fy_status fyi_zlib_begin_inflate(const fyi_zlib *zlib, fyi_zlib_stream *stream);
fy_status fyi_zlib_begin_deflate(const fyi_zlib *zlib, fyi_zlib_stream *stream);
/* Starts one where another, which is inflating, has got to. */
fy_status fyi_zlib_begin_copy(const fyi_zlib *zlib, fyi_zlib_stream *stream, fyi_zlib_stream *from);

/* The start of every Jansson value. */
typedef struct fyi_json {
    int type;
} fyi_json;

enum {
    FYI_JSON_ARRAY = 1,
    FYI_JSON_INTEGER = 3,
    FYI_JSON_REJECT_DUPLICATES = 1,
    FYI_JSON_DISABLE_EOF_CHECK = 2,
    FYI_JSON_DECODE_ANY = 4
};

typedef struct fyi_json_error {
    int line;
    int column;
    int position; /* after a success, the bytes that were read */
    char source[80];
    char text[160];
} fyi_json_error;

/* The getters give NULL or 0 for a NULL value and for one of another type. */
typedef struct fyi_jansson {
    fyi_json *(*json_loadb)(const char *text, size_t bytes, size_t flags, fyi_json_error *error);
    void (*json_delete)(fyi_json *);
    fyi_json *(*json_object_get)(const fyi_json *, const char *key);
    size_t (*json_array_size)(const fyi_json *);
    fyi_json *(*json_array_get)(const fyi_json *, size_t index);
    const char *(*json_string_value)(const fyi_json *);
    long long (*json_integer_value)(const fyi_json *);
} fyi_jansson;

const fyi_jansson *fyi_jansson_load(void);

#endif
