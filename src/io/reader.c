#include "io/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define WINDOW_BYTES 65536

fy_status fyi_reader_open(fyi_reader *reader, const fyi_input *input, const fyi_extent *extent) {
    *reader = (fyi_reader){input, *extent};
    if (!extent->has_crc && !extent->deflated)
        return FY_OK;
    reader->zlib = fyi_zlib_load();
    if (!reader->zlib)
        return fyi_last_failure();
    if (!extent->deflated)
        return FY_OK;
    FYI_TRY(fyi_zlib_begin_inflate(reader->zlib, &reader->stream));
    reader->window = fyi_allocate(WINDOW_BYTES);
    if (!reader->window)
        reader->zlib->inflateEnd(&reader->stream);
    return reader->window ? FY_OK : FY_ERR_MEMORY;
}

void fyi_reader_close(fyi_reader *reader) {
    if (reader->window)
        reader->zlib->inflateEnd(&reader->stream);
    free(reader->window);
}

static fy_status read_stored(fyi_reader *reader, void *data, size_t bytes) {
    uint64_t start = reader->consumed;
    reader->consumed += bytes;
    if (bytes >= sizeof reader->ahead)
        return fyi_input_read(reader->input, reader->extent.offset + start, data, bytes);
    if (start < reader->ahead_start || start + bytes > reader->ahead_start + reader->ahead_bytes) {
        uint64_t left = reader->extent.stored_bytes - start;
        reader->ahead_start = start;
        reader->ahead_bytes = left < sizeof reader->ahead ? (size_t)left : sizeof reader->ahead;
        FYI_TRY(fyi_input_read(reader->input, reader->extent.offset + start, reader->ahead,
                               reader->ahead_bytes));
    }
    memcpy(data, reader->ahead + (start - reader->ahead_start), bytes);
    return FY_OK;
}

static fy_status read_deflated(fyi_reader *reader, void *data, size_t bytes) {
    fyi_zlib_stream *stream = &reader->stream;
    stream->next_out = data;
    stream->avail_out = (unsigned)bytes;
    while (stream->avail_out > 0) {
        if (stream->avail_in == 0) {
            uint64_t left = reader->extent.stored_bytes - reader->consumed;
            stream->next_in = reader->window;
            stream->avail_in = left < WINDOW_BYTES ? (unsigned)left : WINDOW_BYTES;
            FYI_TRY(read_stored(reader, reader->window, stream->avail_in));
        }
        int result = reader->zlib->inflate(stream, FYI_ZLIB_NO_FLUSH);
        if (result == FYI_ZLIB_OK || (result == FYI_ZLIB_STREAM_END && stream->avail_out == 0))
            continue;
        if (result == FYI_ZLIB_MEMORY_ERROR)
            return fyi_fail(FY_ERR_MEMORY, "out of host memory in zlib");
        if (stream->message)
            return fyi_fail(FY_ERR_FORMAT, "the compressed data is damaged: %s", stream->message);
        return fyi_fail(FY_ERR_FORMAT,
                        "the compressed data ends after %" PRIu64 " of the %" PRIu64
                        " bytes that it claims",
                        reader->position + bytes - stream->avail_out, reader->extent.bytes);
    }
    return FY_OK;
}

fy_status fyi_reader_read(fyi_reader *reader, void *data, size_t bytes) {
    if (bytes > reader->extent.bytes - reader->position)
        return fyi_fail(FY_ERR_FORMAT, "it is truncated: %" PRIu64 " bytes of at least %" PRIu64,
                        reader->extent.bytes, reader->position + bytes);
    FYI_TRY(reader->window ? read_deflated(reader, data, bytes) : read_stored(reader, data, bytes));
    if (reader->extent.has_crc)
        reader->crc = (uint32_t)reader->zlib->crc32(reader->crc, data, (unsigned)bytes);
    reader->position += bytes;
    return FY_OK;
}

fy_status fyi_reader_skip(fyi_reader *reader, uint64_t bytes) {
    bool is_plain = !reader->extent.deflated && !reader->extent.has_crc;
    if (is_plain && bytes <= reader->extent.bytes - reader->position) {
        reader->position += bytes;
        reader->consumed += bytes;
        return FY_OK;
    }
    unsigned char scratch[16384];
    while (bytes > 0) {
        size_t step = bytes < sizeof scratch ? (size_t)bytes : sizeof scratch;
        FYI_TRY(fyi_reader_read(reader, scratch, step));
        bytes -= step;
    }
    return FY_OK;
}

fy_status fyi_reader_finish(fyi_reader *reader) {
    if (!reader->extent.has_crc)
        return FY_OK;
    FYI_TRY(fyi_reader_skip(reader, reader->extent.bytes - reader->position));
    if (reader->crc != reader->extent.crc)
        return fyi_fail(FY_ERR_FORMAT,
                        "the data is damaged: its checksum is %08" PRIx32 ", not %08" PRIx32,
                        reader->crc, reader->extent.crc);
    return FY_OK;
}

fyi_place *fyi_reader_place(fyi_reader *reader) {
    fyi_place *place = fyi_allocate(sizeof *place);
    if (!place)
        return NULL;
    *place =
        (fyi_place){reader->position, reader->consumed - reader->stream.avail_in, reader->zlib};
    if (fyi_zlib_begin_copy(reader->zlib, &place->stream, &reader->stream) == FY_OK)
        return place;
    free(place);
    return NULL;
}

void fyi_place_free(fyi_place *place) {
    if (place)
        place->zlib->inflateEnd(&place->stream);
    free(place);
}

fy_status fyi_reader_resume(fyi_reader *reader, fyi_place *place) {
    reader->zlib->inflateEnd(&reader->stream);
    fy_status status = fyi_zlib_begin_copy(reader->zlib, &reader->stream, &place->stream);
    if (status != FY_OK) {
        free(reader->window);
        reader->window = NULL;
        return status;
    }
    reader->stream.avail_in = 0;
    reader->position = place->position;
    reader->consumed = place->consumed;
    return FY_OK;
}
