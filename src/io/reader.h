/* Reads a stretch of a file from its start to its end, inflating and checking it if it asks. */
#ifndef FYI_READER_H
#define FYI_READER_H

#include "io/libraries.h"
#include "platform/file.h"

/* It lies within its file. */
typedef struct fyi_extent {
    uint64_t offset;
    uint64_t stored_bytes;
    uint64_t bytes; /* once inflated */
    uint32_t crc;
    bool has_crc;
    bool deflated;
} fyi_extent;

typedef struct fyi_reader {
    const fyi_input *input;
    fyi_extent extent;
    uint64_t position; /* in the inflated bytes */
    uint64_t consumed; /* of the stored bytes */
    uint32_t crc;
    const fyi_zlib *zlib;
    fyi_zlib_stream stream;
    unsigned char *window; /* the input of `stream`; NULL unless that has begun */
    /* Stored bytes that were read ahead, so that small reads need no call to the system each. */
    uint64_t ahead_start;
    size_t ahead_bytes;
    unsigned char ahead[4096];
} fyi_reader;

/* A reader must not move, and must be closed even if opening it failed. */
fy_status fyi_reader_open(fyi_reader *reader, const fyi_input *input, const fyi_extent *extent);
void fyi_reader_close(fyi_reader *reader);

/* Reads exactly `bytes`, which is below 2 GiB. */
fy_status fyi_reader_read(fyi_reader *reader, void *data, size_t bytes);
fy_status fyi_reader_skip(fyi_reader *reader, uint64_t bytes);

/* Passes over what is left and compares the checksum, if there is one. */
fy_status fyi_reader_finish(fyi_reader *reader);

/* How far a reader of deflated bytes had got. */
typedef struct fyi_place {
    uint64_t position;
    uint64_t consumed;
    const fyi_zlib *zlib;
    fyi_zlib_stream stream;
} fyi_place;

fyi_place *fyi_reader_place(fyi_reader *reader);
void fyi_place_free(fyi_place *place);

/* Goes on from a place in the same extent. The reader must have no checksum to compare. */
fy_status fyi_reader_resume(fyi_reader *reader, fyi_place *place);

#endif
