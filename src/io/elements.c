/* Moves elements between files and devices through a buffer of bounded size. */
#include "io/elements.h"

#include "device/queue.h"
#include "io/catalog.h"
#include "tensor/tensor.h"

#include <stdlib.h>

#define PIECE_BYTES (INT64_C(4) << 20)
#define LARGE_CLAIM_BYTES ((uint64_t)32 << 20)
#define PLAUSIBLE_RATIO 4

static void normalise_bools(unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = bytes[i] != 0;
}

static inline void reverse_words(unsigned char *bytes, size_t count, size_t width) {
    for (size_t word = 0; word < count; word += width) {
        for (size_t i = 0; i < width / 2; i++) {
            unsigned char first = bytes[word + i];
            bytes[word + i] = bytes[word + width - 1 - i];
            bytes[word + width - 1 - i] = first;
        }
    }
}

static void make_native(const fyi_member *member, unsigned char *bytes, size_t count) {
    size_t width = member->big_endian ? fy_dtype_size(fyi_real_type(member->dtype)) : 1;
    /* Constant widths let the compiler unroll. */
    if (member->dtype == FY_BOOL)
        normalise_bools(bytes, count);
    else if (width == 2)
        reverse_words(bytes, count, 2);
    else if (width == 4)
        reverse_words(bytes, count, 4);
    else if (width == 8)
        reverse_words(bytes, count, 8);
}

/* The bytes of a member that a read takes: runs of one length at even steps. */
typedef struct selection {
    const fyi_catalog *file;
    fyi_member *member;
    bool is_whole;
    uint64_t start;
    uint64_t run;
    uint64_t step;
} selection;

static selection select_rows(const fyi_catalog *file, fyi_member *member, const fyi_rows *rows) {
    uint64_t bytes = (uint64_t)fyi_shape_size(&member->shape) * fy_dtype_size(member->dtype);
    uint64_t length = (uint64_t)member->shape.values[0];
    if (!rows || (uint64_t)rows->count == length)
        return (selection){file, member, true, member->header_bytes, bytes, bytes};
    uint64_t unit = member->fortran_order ? fy_dtype_size(member->dtype) : bytes / length;
    return (selection){file,
                       member,
                       false,
                       member->header_bytes + (uint64_t)rows->first * unit,
                       (uint64_t)rows->count * unit,
                       length * unit};
}

/* Reads the selection's bytes from the one numbered `done`. */
static fy_status read_piece(fyi_reader *reader, const selection *chosen, uint64_t done,
                            unsigned char *piece, size_t bytes) {
    for (size_t filled = 0, length; filled < bytes; filled += length, done += length) {
        uint64_t within = done % chosen->run;
        length = (size_t)fyi_min((int64_t)(chosen->run - within), (int64_t)(bytes - filled));
        FYI_TRY(fyi_bookmarks_seek(chosen->file->bookmarks, chosen->member, reader,
                                   chosen->start + done / chosen->run * chosen->step + within));
        FYI_TRY(fyi_reader_read(reader, piece + filled, length));
    }
    return FY_OK;
}

/* `buffer` is NULL where the file can be read straight into the tensor. */
static fy_status fill(fyi_reader *reader, const selection *chosen, const fy_tensor *x,
                      unsigned char *buffer) {
    for (int64_t done = 0, total = fy_nbytes(x); done < total; done += PIECE_BYTES) {
        size_t bytes = (size_t)fyi_min(PIECE_BYTES, total - done);
        fyi_address to = fyi_address_of(x);
        to.offset += (size_t)done;
        unsigned char *piece = buffer ? buffer : (unsigned char *)to.memory + to.offset;
        FYI_TRY(read_piece(reader, chosen, (uint64_t)done, piece, bytes));
        make_native(chosen->member, piece, bytes);
        if (buffer)
            FYI_TRY(fyi_queue_write(fy_device_of(x), to, piece, bytes));
    }
    return chosen->is_whole ? fyi_reader_finish(reader)
                            : fyi_bookmarks_leave(chosen->file->bookmarks, chosen->member, reader);
}

static fy_status read_into(const selection *chosen, const fy_tensor *x) {
    unsigned char *buffer = NULL;
    if (!fy_device_of(x)->capabilities.host_memory || fyi_queue_is_recording(fy_device_of(x))) {
        buffer = fyi_allocate((size_t)fyi_min(PIECE_BYTES, fy_nbytes(x)));
        if (!buffer)
            return FY_ERR_MEMORY;
    }
    fyi_extent extent = chosen->member->extent;
    extent.has_crc &= chosen->is_whole;
    fyi_reader reader;
    fy_status status =
        fyi_reader_open(&reader, &chosen->file->inputs[chosen->member->input], &extent);
    if (status == FY_OK)
        status = fill(&reader, chosen, x, buffer);
    fyi_reader_close(&reader);
    free(buffer);
    return status;
}

/* Whether a tensor can use the selection where it lies. */
static bool can_map(const selection *chosen, fy_device *device) {
    const fyi_member *member = chosen->member;
    size_t width = fy_dtype_size(fyi_real_type(member->dtype));
    return chosen->file->mappings && device->capabilities.host_memory &&
           !fyi_queue_is_recording(device) && !member->extent.deflated &&
           !(member->big_endian && width > 1) && chosen->run > 0 &&
           (chosen->is_whole || !member->fortran_order) &&
           (member->extent.offset + chosen->start) % width == 0;
}

/* A checksum covers a whole member, so the first read of a part, or in place, passes over all of
 * it. So does a read of one that claims far more than the file holds, as only inflating can show
 * that it is as large as it says, and a lie must take no memory. */
static fy_status check_beforehand(const selection *chosen, fy_device *device, bool is_mapped) {
    fyi_member *member = chosen->member;
    const fyi_extent *extent = &member->extent;
    bool is_plausible =
        extent->bytes < LARGE_CLAIM_BYTES || extent->bytes / PLAUSIBLE_RATIO < extent->stored_bytes;
    bool copies_all = chosen->is_whole && !is_mapped;
    if (!extent->has_crc || member->is_surveyed || (copies_all && is_plausible))
        return FY_OK;
    if (copies_all && extent->bytes / 2 > device->capabilities.max_allocation)
        return fyi_fail(FY_ERR_MEMORY, "it inflates to %.3g bytes, more than %s can allocate",
                        (double)extent->bytes, fy_device_name(device));
    fyi_reader reader;
    fy_status status = fyi_reader_open(&reader, &chosen->file->inputs[member->input], extent);
    if (status == FY_OK)
        status = copies_all ? fyi_reader_finish(&reader)
                            : fyi_bookmarks_survey(chosen->file->bookmarks, member, &reader);
    fyi_reader_close(&reader);
    if (status == FY_OK && !copies_all)
        member->is_surveyed = true;
    return status;
}

fy_tensor *fyi_member_read(const fyi_catalog *file, fyi_member *member, fy_device *device,
                           const fyi_rows *rows) {
    if (member->unsupported)
        return fyi_fail_null(FY_ERR_FORMAT, "Ferry does not support %s", member->unsupported);
    selection chosen = select_rows(file, member, rows);
    if (fyi_device_ready(device) != FY_OK)
        return NULL;
    bool is_mapped = can_map(&chosen, device);
    if (check_beforehand(&chosen, device, is_mapped) != FY_OK)
        return NULL;
    fy_dims shape = member->shape;
    if (rows)
        shape.values[0] = rows->count;
    fy_dims stored = shape;
    fy_dims axes = {stored.count};
    for (int64_t i = 0; member->fortran_order && i < stored.count; i++) {
        axes.values[i] = stored.count - 1 - i;
        stored.values[i] = shape.values[axes.values[i]];
    }
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = is_mapped ? fyi_mapping_tensor(file->mappings[member->input],
                                                  member->extent.offset + chosen.start, device,
                                                  member->dtype, &stored)
                             : fyi_empty("its tensor", device, member->dtype, &stored);
    if (!x || (!is_mapped && read_into(&chosen, x) != FY_OK))
        return fyi_finish(scope, NULL);
    return fyi_finish(scope, member->fortran_order ? fy_permute_dims(x, axes) : x);
}

static fy_status append(void *output, const void *data, size_t bytes) {
    return fyi_output_append(output, data, bytes);
}

fyi_sink fyi_output_sink(fyi_output *output) {
    return (fyi_sink){append, output};
}

static fy_status write_pieces(const fy_tensor *x, fyi_sink sink, unsigned char *buffer) {
    int64_t bytes = fy_nbytes(x);
    if (bytes <= PIECE_BYTES) {
        FYI_TRY(fy_read(x, buffer, (size_t)bytes));
        return sink.put(sink.context, buffer, (size_t)bytes);
    }
    int64_t rows = fy_dim(x, 0);
    int64_t step = fyi_max(PIECE_BYTES / (bytes / rows), 1);
    for (int64_t row = 0; row < rows; row += step) {
        fy_tensor *piece = step > 1 ? fy_slice(x, 0, row, row + step, 1) : fy_select(x, 0, row);
        fy_status status = piece ? write_pieces(piece, sink, buffer) : fyi_last_failure();
        fy_free(piece);
        FYI_TRY(status);
    }
    return FY_OK;
}

fy_status fyi_elements_write(const fy_tensor *x, fyi_sink sink) {
    unsigned char *buffer = fyi_allocate((size_t)fyi_min(PIECE_BYTES, fy_nbytes(x)));
    fy_status status = buffer ? write_pieces(x, sink, buffer) : FY_ERR_MEMORY;
    free(buffer);
    return status;
}
