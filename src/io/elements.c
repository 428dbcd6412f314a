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

/* `buffer` is NULL where the file can be read straight into the tensor. */
static fy_status fill(fyi_reader *reader, const fyi_member *member, const fy_tensor *x,
                      unsigned char *buffer) {
    FYI_TRY(fyi_reader_skip(reader, member->header_bytes));
    for (int64_t done = 0, total = fy_nbytes(x); done < total; done += PIECE_BYTES) {
        size_t bytes = (size_t)fyi_min(PIECE_BYTES, total - done);
        fyi_address to = fyi_address_of(x);
        to.offset += (size_t)done;
        unsigned char *piece = buffer ? buffer : (unsigned char *)to.memory + to.offset;
        FYI_TRY(fyi_reader_read(reader, piece, bytes));
        make_native(member, piece, bytes);
        if (buffer)
            FYI_TRY(fyi_queue_write(x->device, to, piece, bytes));
    }
    return fyi_reader_finish(reader);
}

static fy_status read_into(const fy_file *file, const fyi_member *member, const fy_tensor *x) {
    unsigned char *buffer = NULL;
    if (!x->device->capabilities.host_memory) {
        buffer = fyi_allocate((size_t)fyi_min(PIECE_BYTES, fy_nbytes(x)));
        if (!buffer)
            return FY_ERR_MEMORY;
    }
    fyi_reader reader;
    fy_status status = fyi_reader_open(&reader, &file->input, &member->extent);
    if (status == FY_OK)
        status = fill(&reader, member, x, buffer);
    fyi_reader_close(&reader);
    free(buffer);
    return status;
}

/* Only inflating can show that a compressed member is as large as it says. One that claims far more
 * than the file holds is inflated once for nothing, so that a lie takes no memory. */
static fy_status check_claim(const fy_file *file, const fyi_extent *extent, fy_device *device) {
    if (extent->bytes < LARGE_CLAIM_BYTES || extent->bytes / PLAUSIBLE_RATIO < extent->stored_bytes)
        return FY_OK;
    if (extent->bytes / 2 > device->capabilities.max_allocation)
        return fyi_fail(FY_ERR_MEMORY, "it inflates to %.3g bytes, more than %s can allocate",
                        (double)extent->bytes, fy_device_name(device));
    fyi_reader reader;
    fy_status status = fyi_reader_open(&reader, &file->input, extent);
    if (status == FY_OK)
        status = fyi_reader_finish(&reader);
    fyi_reader_close(&reader);
    return status;
}

fy_tensor *fyi_member_read(const fy_file *file, const fyi_member *member, fy_device *device) {
    if (check_claim(file, &member->extent, device) != FY_OK)
        return NULL;
    fy_dims stored = member->shape;
    fy_dims axes = {stored.count};
    for (int64_t i = 0; member->fortran_order && i < stored.count; i++) {
        axes.values[i] = stored.count - 1 - i;
        stored.values[i] = member->shape.values[axes.values[i]];
    }
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = fyi_empty("its tensor", device, member->dtype, &stored);
    if (!x || read_into(file, member, x) != FY_OK)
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
