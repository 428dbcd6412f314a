/* The archives of scipy.sparse.save_npz. The string `format` says what the other members mean. They
 * are read on "cpu", and all formats but CSR become coordinates. */
#include "base/dims.h"
#include "base/dtype.h"
#include "io/catalog.h"
#include "tensor/scope.h"

#include <ferry/ferry.h>

#include <string.h>

#define FORMAT_LETTERS 3

typedef struct archive {
    const fyi_catalog *file;
    fy_device *cpu;
    fy_dims shape;
    fy_tensor *data;
} archive;

static fyi_member *find(const fyi_catalog *file, const char *name) {
    fyi_member *member = (fyi_member *)fyi_names_find(file->by_name, file->member_count, name);
    if (!member)
        fyi_set_error(FY_ERR_FORMAT, "it has no member '%s', as those of scipy.sparse.save_npz do",
                      name);
    return member;
}

static fy_tensor *read_array(const archive *in, const char *name, int rank) {
    fyi_member *member = find(in->file, name);
    if (!member)
        return NULL;
    fy_tensor *x = member->unsupported || member->shape.count == rank
                       ? fyi_member_read(in->file, member, in->cpu, NULL)
                       : fyi_fail_null(FY_ERR_FORMAT, "its shape is %s, and not of %d axes",
                                       FYI_DIMS_TEXT(&member->shape), rank);
    fyi_member_context(name, x ? FY_OK : fyi_last_failure());
    return x;
}

static fy_tensor *read_integers(const archive *in, const char *name, int rank) {
    fy_tensor *x = read_array(in, name, rank);
    if (x && !fyi_is_integer(fy_dtype_of(x)))
        return fyi_fail_null(FY_ERR_FORMAT, "member '%s' holds %s, not integers", name,
                             fy_dtype_name(fy_dtype_of(x)));
    return fy_astype(x, FY_I64);
}

/* The letters take one byte each, or four. */
static fy_status read_format(const fyi_catalog *file, char *format) {
    const fyi_member *member = find(file, "format");
    if (!member)
        return fyi_last_failure();
    char stored[4 * FORMAT_LETTERS];
    uint64_t bytes = member->extent.bytes - member->header_bytes;
    if (bytes != FORMAT_LETTERS && bytes != sizeof stored)
        return FY_OK;
    fyi_reader reader;
    fy_status status = fyi_reader_open(&reader, &file->inputs[member->input], &member->extent);
    if (status == FY_OK)
        status = fyi_reader_skip(&reader, member->header_bytes);
    if (status == FY_OK)
        status = fyi_reader_read(&reader, stored, (size_t)bytes);
    if (status == FY_OK)
        status = fyi_reader_finish(&reader);
    fyi_reader_close(&reader);
    for (size_t i = 0, count = 0; status == FY_OK && i < bytes && count < FORMAT_LETTERS; i++)
        if (stored[i])
            format[count++] = stored[i];
    return fyi_member_context(member->name, status);
}

static fy_tensor *counting(const archive *in, int64_t count) {
    return fy_arange_int(in->cpu, FY_I64, 0, count, 1);
}

/* The checked matrix that `indices` and `indptr` describe, with these values. */
static fy_csr *compressed(const archive *in, const fy_tensor *values, fy_dims shape) {
    fy_tensor *indices = read_integers(in, "indices", 1);
    fy_tensor *starts = indices ? read_integers(in, "indptr", 1) : NULL;
    return fy_csr_from_arrays(values, indices, starts, shape);
}

static fy_tensor *rows_of_entries(const fy_csr *a) {
    fy_tensor *lengths = fy_diff(fy_csr_starts(a), 1, 0, NULL);
    return lengths ? fy_repeat(fy_arange_int(fy_csr_device(a), FY_I64, 0, fy_size(lengths), 1),
                               lengths, 0)
                   : NULL;
}

static fy_csr *from_csr(const archive *in) {
    return compressed(in, in->data, in->shape);
}

static fy_csr *from_csc(const archive *in) {
    fy_csr *turned = compressed(in, in->data, FY_DIMS(in->shape.values[1], in->shape.values[0]));
    return fy_csr_from_coo(in->data, fy_csr_columns(turned), rows_of_entries(turned), in->shape);
}

static fy_csr *from_coo(const archive *in) {
    if (fyi_names_find(in->file->by_name, in->file->member_count, "coords")) {
        fy_tensor *both = read_integers(in, "coords", 2);
        return fy_csr_from_coo(in->data, fy_select(both, 0, 0), fy_select(both, 0, 1), in->shape);
    }
    fy_tensor *rows = read_integers(in, "row", 1);
    return fy_csr_from_coo(in->data, rows, rows ? read_integers(in, "col", 1) : NULL, in->shape);
}

/* For each element of `data`, the index in a tensor that broadcasts to it. */
static fy_tensor *spread(const archive *in, const fy_tensor *indices) {
    return fy_reshape(fy_broadcast_to(indices, fy_shape(in->data)), FY_DIMS(fy_size(in->data)));
}

/* `data` is a stack of blocks, whose places make a CSR matrix. */
static fy_csr *from_bsr(const archive *in) {
    int64_t count = fy_dim(in->data, 0);
    int64_t height = fy_dim(in->data, 1);
    int64_t width = fy_dim(in->data, 2);
    const int64_t *whole = in->shape.values;
    if (height == 0 || width == 0 || whole[0] % height != 0 || whole[1] % width != 0)
        return fyi_fail_null(FY_ERR_FORMAT, "blocks %s do not tile shape %s",
                             FYI_DIMS_TEXT((fy_dims[]){FY_DIMS(height, width)}),
                             FYI_DIMS_TEXT(&in->shape));
    fy_csr *grid =
        compressed(in, counting(in, count), FY_DIMS(whole[0] / height, whole[1] / width));
    fy_tensor *tops = fy_mul(fy_view(rows_of_entries(grid), ":, None, None"), fy_int(height));
    fy_tensor *lefts = fy_mul(fy_view(fy_csr_columns(grid), ":, None, None"), fy_int(width));
    return fy_csr_from_coo(spread(in, in->data),
                           spread(in, fy_add(tops, fy_view(counting(in, height), ":, None"))),
                           spread(in, fy_add(lefts, counting(in, width))), in->shape);
}

/* data[k, j] lies in column j of the diagonal offsets[k]. Zeros, and what falls outside the matrix,
 * are padding. */
static fy_csr *from_dia(const archive *in) {
    fy_tensor *offsets = read_integers(in, "offsets", 1);
    if (offsets && fy_size(offsets) != fy_dim(in->data, 0))
        return fyi_fail_null(FY_ERR_FORMAT, "it has not as many offsets as diagonals");
    fy_tensor *across = counting(in, fy_dim(in->data, 1));
    fy_tensor *values = spread(in, in->data);
    fy_tensor *columns = spread(in, across);
    fy_tensor *rows = spread(in, fy_sub(across, fy_view(offsets, ":, None")));
    fy_tensor *inside = fy_logical_and(fy_less(rows, fy_int(in->shape.values[0])),
                                       fy_less(columns, fy_int(in->shape.values[1])));
    fy_tensor *kept = fy_logical_and(fy_logical_and(inside, fy_greater_equal(rows, fy_int(0))),
                                     fy_not_equal(values, fy_int(0)));
    return fy_csr_from_coo(fy_take_masked(values, kept), fy_take_masked(rows, kept),
                           fy_take_masked(columns, kept), in->shape);
}

static fy_status read_shape(archive *in) {
    fy_tensor *shape = read_integers(in, "shape", 1);
    if (!shape)
        return fyi_last_failure();
    if (fy_size(shape) != 2)
        return fyi_fail(FY_ERR_FORMAT, "a matrix has 2 axes, and this array has %d",
                        (int)fy_size(shape));
    in->shape.count = 2;
    FYI_TRY(fy_read(shape, in->shape.values, 2 * sizeof *in->shape.values));
    return fyi_shape_check("member 'shape'", &in->shape, FY_U8);
}

static fy_csr *read_matrix(const fyi_catalog *file) {
    static const struct {
        const char *name;
        int data_rank;
        fy_csr *(*convert)(const archive *in);
    } formats[] = {{"csr", 1, from_csr},
                   {"csc", 1, from_csc},
                   {"coo", 1, from_coo},
                   {"bsr", 3, from_bsr},
                   {"dia", 2, from_dia}};
    archive in = {file, fy_device_get("cpu")};
    char format[FORMAT_LETTERS + 1] = "";
    if (!in.cpu || read_format(file, format) != FY_OK || read_shape(&in) != FY_OK)
        return NULL;
    for (size_t i = 0; i < FYI_COUNT(formats); i++) {
        if (strcmp(format, formats[i].name) == 0) {
            in.data = read_array(&in, "data", formats[i].data_rank);
            return in.data ? formats[i].convert(&in) : NULL;
        }
    }
    return fyi_fail_null(FY_ERR_FORMAT, "member 'format' is none of csr, csc, coo, bsr and dia");
}

/* The calls that build the matrix blame their arguments, which here are the file's. */
static fy_status blame_file(fy_status status) {
    return status >= FY_ERR_ARGUMENT && status <= FY_ERR_OVERFLOW ? FY_ERR_FORMAT : status;
}

fy_csr *fy_csr_load(fy_device *device, const char *path) {
    const char *operation = "csr_load";
    fyi_catalog *file = fyi_present(operation, device) ? fyi_file_open(operation, path) : NULL;
    if (!file)
        return NULL;
    fy_scope scope = fy_scope_begin();
    fy_csr *matrix = read_matrix(file);
    fyi_catalog_close(file);
    fy_csr *moved = fyi_finish_any(scope, fy_csr_to(matrix, device));
    return moved ? moved
                 : fyi_fail_null(matrix ? fyi_last_failure() : blame_file(fyi_last_failure()),
                                 "%s: %s: %s", operation, path, fy_error_message());
}
