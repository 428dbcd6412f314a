/* Writes .npz. Every member has zip64 fields, as NumPy's do, so that no size takes another path. */
#include "io/bytes.h"
#include "io/formats.h"
#include "io/zip.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ZIP64_VERSION 45
#define MADE_ON_UNIX (3 << 8)
#define REGULAR_FILE_MODE 0100644u
/* 1 January 1980, the first date that ZIP has: equal tensors give equal files. */
#define FIXED_DATE ((1 << 5) | 1)
#define DEFLATE_BUFFER_BYTES 262144
#define ALIGNMENT 64
#define LEAST_PADDING_BYTES 6

typedef struct member_writer {
    fyi_output *output;
    const fyi_zlib *zlib;
    const char *name;
    uint64_t local_offset;
    fyi_extent extent;
    fyi_zlib_stream stream;
    unsigned char *buffer; /* for the output of `stream`; NULL if members are stored */
} member_writer;

static void add(fyi_text *record, uint64_t value, size_t bytes) {
    fyi_text_add_little_endian(record, value, bytes);
}

/* A stored member begins at a multiple of ALIGNMENT, so that it can be mapped. */
static size_t padding_after(const member_writer *member, size_t header_bytes) {
    uint64_t least_end = member->local_offset + header_bytes + LEAST_PADDING_BYTES;
    return member->buffer ? 0 : LEAST_PADDING_BYTES + (size_t)((0 - least_end) % ALIGNMENT);
}

/* A local header, or the longer entry of the central directory. */
static void add_record(fyi_text *record, const member_writer *member, bool central) {
    size_t wide_bytes = central ? 24 : 16;
    size_t name_bytes = strlen(member->name) + strlen(FYI_NPZ_SUFFIX);
    size_t padding =
        central ? 0 : padding_after(member, FYI_ZIP_LOCAL_BYTES + name_bytes + 4 + wide_bytes);
    fyi_text_add(record, "%s", central ? FYI_ZIP_ENTRY_SIGNATURE : FYI_ZIP_LOCAL_SIGNATURE);
    if (central)
        add(record, MADE_ON_UNIX | ZIP64_VERSION, 2);
    add(record, ZIP64_VERSION, 2);
    add(record, FYI_ZIP_UTF8_FLAG, 2);
    add(record, member->buffer ? FYI_ZIP_DEFLATED : FYI_ZIP_STORED, 2);
    add(record, 0, 2); /* the time of day */
    add(record, FIXED_DATE, 2);
    add(record, member->extent.crc, 4);
    add(record, FYI_ZIP_WIDE, 4);
    add(record, FYI_ZIP_WIDE, 4);
    add(record, name_bytes, 2);
    add(record, 4 + wide_bytes + padding, 2);
    if (central) {
        add(record, 0, 6); /* no comment, the first disk, not text */
        add(record, REGULAR_FILE_MODE << 16, 4);
        add(record, FYI_ZIP_WIDE, 4);
    }
    fyi_text_add(record, "%s" FYI_NPZ_SUFFIX, member->name);
    add(record, FYI_ZIP_WIDE_TAG, 2);
    add(record, wide_bytes, 2);
    add(record, member->extent.bytes, 8);
    add(record, member->extent.stored_bytes, 8);
    if (central)
        add(record, member->local_offset, 8);
    if (padding > 0) {
        add(record, FYI_ZIP_PADDING_TAG, 2);
        add(record, padding - 4, 2);
        add(record, ALIGNMENT, 2);
        fyi_text_append(record, (const char[ALIGNMENT]){0}, padding - LEAST_PADDING_BYTES);
    }
}

static fy_status put_deflated(member_writer *member, const void *data, size_t bytes, int flush) {
    fyi_zlib_stream *stream = &member->stream;
    stream->next_in = data;
    stream->avail_in = (unsigned)bytes;
    /* With a valid stream and room for output, deflate cannot fail. */
    do {
        stream->next_out = member->buffer;
        stream->avail_out = DEFLATE_BUFFER_BYTES;
        member->zlib->deflate(stream, flush);
        FYI_TRY(fyi_output_append(member->output, member->buffer,
                                  DEFLATE_BUFFER_BYTES - stream->avail_out));
    } while (stream->avail_out == 0);
    return FY_OK;
}

static fy_status put_data(void *context, const void *data, size_t bytes) {
    member_writer *member = context;
    member->extent.crc = (uint32_t)member->zlib->crc32(member->extent.crc, data, (unsigned)bytes);
    member->extent.bytes += bytes;
    return member->buffer ? put_deflated(member, data, bytes, FYI_ZLIB_NO_FLUSH)
                          : fyi_output_append(member->output, data, bytes);
}

static fy_status write_data(member_writer *member, const fy_tensor *x) {
    fyi_sink sink = {put_data, member};
    if (!member->buffer)
        return fyi_npy_write(x, sink);
    FYI_TRY(fyi_zlib_begin_deflate(member->zlib, &member->stream));
    fy_status status = fyi_npy_write(x, sink);
    if (status == FY_OK)
        status = put_deflated(member, NULL, 0, FYI_ZLIB_FINISH);
    member->zlib->deflateEnd(&member->stream);
    return status;
}

static fy_status replace_local_header(void *context, const void *data, size_t bytes) {
    member_writer *member = context;
    return fyi_output_patch(member->output, member->local_offset, data, bytes);
}

/* The local header is written twice, as its sizes and checksum are known only afterwards. */
static fy_status write_member(member_writer *member, const fy_tensor *x, fyi_text *directory) {
    if (strlen(member->name) + strlen(FYI_NPZ_SUFFIX) > UINT16_MAX)
        return fyi_fail(FY_ERR_ARGUMENT, "a name of %zu bytes is too long for a ZIP archive",
                        strlen(member->name));
    fyi_text local = {0};
    add_record(&local, member, false);
    FYI_TRY(fyi_header_put(&local, fyi_output_sink(member->output)));
    uint64_t start = member->output->size;
    FYI_TRY(write_data(member, x));
    member->extent.stored_bytes = member->output->size - start;
    add_record(directory, member, true);
    if (directory->length > FYI_MAX_INDEX_BYTES)
        return fyi_fail(FY_ERR_ARGUMENT, "the directory passes its limit of %" PRIu64 " bytes",
                        FYI_MAX_INDEX_BYTES);
    add_record(&local, member, false);
    return fyi_header_put(&local, (fyi_sink){replace_local_header, member});
}

static void add_end_records(fyi_text *directory, uint64_t offset, uint64_t count) {
    uint64_t bytes = directory->length;
    /* NumPy knows an empty archive by the plain end record at its start. */
    if (count > 0) {
        fyi_text_add(directory, FYI_ZIP_END64_SIGNATURE);
        add(directory, FYI_ZIP_END64_BYTES - 12, 8);
        add(directory, MADE_ON_UNIX | ZIP64_VERSION, 2);
        add(directory, ZIP64_VERSION, 2);
        add(directory, 0, 8); /* disk numbers */
        add(directory, count, 8);
        add(directory, count, 8);
        add(directory, bytes, 8);
        add(directory, offset, 8);
        fyi_text_add(directory, FYI_ZIP_LOCATOR_SIGNATURE);
        add(directory, 0, 4);
        add(directory, offset + bytes, 8);
        add(directory, 1, 4); /* the number of disks */
    }
    fyi_text_add(directory, FYI_ZIP_END_SIGNATURE);
    add(directory, 0, 4); /* disk numbers */
    add(directory, count < UINT16_MAX ? count : UINT16_MAX, 2);
    add(directory, count < UINT16_MAX ? count : UINT16_MAX, 2);
    add(directory, bytes, 4);
    add(directory, offset < FYI_ZIP_WIDE ? offset : FYI_ZIP_WIDE, 4);
    add(directory, 0, 2); /* no comment */
}

fy_status fyi_npz_write(fyi_output *output, const fyi_contents *contents) {
    const fyi_zlib *zlib = fyi_zlib_load();
    if (!zlib)
        return fyi_last_failure();
    unsigned char *buffer = contents->options.compress ? fyi_allocate(DEFLATE_BUFFER_BYTES) : NULL;
    fy_status status = contents->options.compress && !buffer ? FY_ERR_MEMORY : FY_OK;
    fyi_text directory = {0};
    for (size_t i = 0; status == FY_OK && i < contents->count; i++) {
        member_writer member = {output, zlib, contents->names[i], output->size, .buffer = buffer};
        status = write_member(&member, contents->tensors[i], &directory);
        status = fyi_member_context(member.name, status);
    }
    if (status == FY_OK) {
        add_end_records(&directory, output->size, contents->count);
        status = fyi_header_put(&directory, fyi_output_sink(output));
    }
    fyi_text_free(&directory);
    free(buffer);
    return status;
}
