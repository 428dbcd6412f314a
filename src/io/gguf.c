/* GGUF: a header, typed metadata, the tensors' descriptions, then their elements, each tensor at a
 * multiple of the file's alignment. */
#include "base/dims.h"
#include "io/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Twice the other formats' limit, as the largest tokenizers come near that. */
#define MAX_HEADER_BYTES ((uint64_t)32 << 20)
#define MAX_NAME_BYTES 65535
#define DEFAULT_ALIGNMENT 32
#define ALIGNMENT_KEY "general.alignment"

/* By their numbers in the file. One without a dtype is unsupported, but its size is checked. */
static const struct tensor_type {
    const char *name;
    uint16_t block_length;
    uint16_t block_bytes;
    fy_dtype dtype;
} tensor_types[] = {
    [0] = {"F32", 1, 4, FY_F32},   [1] = {"F16", 1, 2, FY_F16},    [2] = {"Q4_0", 32, 18, FY_U8},
    [3] = {"Q4_1", 32, 20},        [6] = {"Q5_0", 32, 22},         [7] = {"Q5_1", 32, 24},
    [8] = {"Q8_0", 32, 34, FY_U8}, [9] = {"Q8_1", 32, 36},         [10] = {"Q2_K", 256, 84},
    [11] = {"Q3_K", 256, 110},     [12] = {"Q4_K", 256, 144},      [13] = {"Q5_K", 256, 176},
    [14] = {"Q6_K", 256, 210},     [15] = {"Q8_K", 256, 292},      [16] = {"IQ2_XXS", 256, 66},
    [17] = {"IQ2_XS", 256, 74},    [18] = {"IQ3_XXS", 256, 98},    [19] = {"IQ1_S", 256, 50},
    [20] = {"IQ4_NL", 32, 18},     [21] = {"IQ3_S", 256, 110},     [22] = {"IQ2_S", 256, 82},
    [23] = {"IQ4_XS", 256, 136},   [24] = {"I8", 1, 1, FY_I8},     [25] = {"I16", 1, 2, FY_I16},
    [26] = {"I32", 1, 4, FY_I32},  [27] = {"I64", 1, 8, FY_I64},   [28] = {"F64", 1, 8, FY_F64},
    [29] = {"IQ1_M", 256, 56},     [30] = {"BF16", 1, 2, FY_BF16}, [34] = {"TQ1_0", 256, 54},
    [35] = {"TQ2_0", 256, 66},     [39] = {"MXFP4", 32, 17},
};

static const uint32_t value_types[] = {FY_U8,  FY_I8,  FY_U16,  FY_I16,          FY_U32,
                                       FY_I32, FY_F32, FY_BOOL, FYI_ITEM_STRING, FYI_ITEM_LIST,
                                       FY_U64, FY_I64, FY_F64};

typedef struct parser {
    fyi_catalog *file;
    fyi_reader reader;
    uint64_t promised; /* the least that the items to come in the open lists will take */
    uint64_t alignment;
    char name[MAX_NAME_BYTES + 1];
} parser;

/* Checks that so many more items can follow, before anything is allocated for them. */
static fy_status expect(const parser *in, uint64_t count, uint64_t bytes_each, const char *what) {
    uint64_t size = in->file->inputs->size;
    uint64_t taken = in->reader.position + in->promised;
    if (count > (size - taken) / bytes_each)
        return fyi_fail(FY_ERR_FORMAT,
                        "it is truncated: %" PRIu64 " %s do not fit between byte %" PRIu64
                        " and the end at %" PRIu64,
                        count, what, in->reader.position, size);
    if (count > (MAX_HEADER_BYTES - taken) / bytes_each)
        return fyi_fail(FY_ERR_FORMAT,
                        "with %" PRIu64 " %s, the header passes the limit of %" PRIu64 " bytes",
                        count, what, MAX_HEADER_BYTES);
    return FY_OK;
}

static fy_status read_field(parser *in, void *field, size_t bytes) {
    FYI_TRY(expect(in, bytes, 1, "bytes of a field"));
    return fyi_reader_read(&in->reader, field, bytes);
}

#define READ(in, field) read_field(in, &(field), sizeof(field))

static fy_status read_name(parser *in) {
    uint64_t length;
    FYI_TRY(READ(in, length));
    if (length > MAX_NAME_BYTES)
        return fyi_fail(FY_ERR_FORMAT, "a name claims %" PRIu64 " bytes; the limit is %d", length,
                        MAX_NAME_BYTES);
    FYI_TRY(read_field(in, in->name, (size_t)length));
    in->name[length] = '\0';
    if (strlen(in->name) < length || !fyi_is_utf8(in->name))
        return fyi_fail(FY_ERR_FORMAT,
                        "the name before byte %" PRIu64 " holds a zero byte or is not UTF-8",
                        in->reader.position);
    return FY_OK;
}

/* ---- Metadata ---- */

static fy_status read_value_type(parser *in, uint32_t *type) {
    uint32_t number;
    FYI_TRY(READ(in, number));
    if (number >= FYI_COUNT(value_types))
        return fyi_fail(FY_ERR_FORMAT, "%" PRIu32 " is not a type of value", number);
    *type = value_types[number];
    return FY_OK;
}

/* Numbers, or the bytes of a string. */
static fy_status read_numbers(parser *in, uint32_t type, uint64_t count, uint32_t *place) {
    size_t width = fy_dtype_size((fy_dtype)type);
    FYI_TRY(expect(in, count, width, width == 1 ? "bytes" : "numbers"));
    void *items = fyi_lists_add(&in->file->lists, type, (uint32_t)count, place);
    return items ? fyi_reader_read(&in->reader, items, (size_t)count * width) : FY_ERR_MEMORY;
}

static fy_status read_items(parser *in, uint32_t type, uint64_t count, int depth, uint32_t *place) {
    if (type != FYI_ITEM_STRING && type != FYI_ITEM_LIST)
        return read_numbers(in, type, count, place);
    bool are_lists = type == FYI_ITEM_LIST;
    if (are_lists && count > 0 && depth == FY_MAX_RANK)
        return fyi_fail(FY_ERR_FORMAT, "its lists lie deeper than the limit of %d", FY_MAX_RANK);
    uint64_t least_bytes = sizeof(uint64_t) + (are_lists ? sizeof(uint32_t) : 0);
    FYI_TRY(expect(in, count, least_bytes, are_lists ? "lists" : "strings"));
    if (!fyi_lists_add(&in->file->lists, type, (uint32_t)count, place))
        return FY_ERR_MEMORY;
    in->promised += count * least_bytes;
    for (uint32_t i = 0; i < count; i++) {
        in->promised -= least_bytes;
        uint32_t inner_type = FY_U8;
        uint64_t length;
        uint32_t inner;
        if (are_lists)
            FYI_TRY(read_value_type(in, &inner_type));
        FYI_TRY(READ(in, length));
        FYI_TRY(read_items(in, inner_type, length, depth + 1, &inner));
        fyi_lists_link(&in->file->lists, *place, i, inner);
    }
    return FY_OK;
}

static fy_status take_alignment(parser *in, const fy_metadata_value *value) {
    int64_t bytes = value->integer;
    bool is_power_of_two = bytes > 0 && (bytes & (bytes - 1)) == 0;
    if (bytes < 1 || bytes > UINT32_MAX || value->dtype == FY_BOOL ||
        !(is_power_of_two || bytes % 8 == 0))
        return fyi_fail(FY_ERR_FORMAT, "it is not a power of two or a multiple of 8, in 32 bits");
    in->alignment = (uint64_t)bytes;
    return FY_OK;
}

static fy_status read_entry(parser *in, uint32_t *place) {
    uint32_t type;
    FYI_TRY(read_value_type(in, &type));
    FYI_TRY(read_items(in, type, 1, 0, place));
    fy_metadata_value value = fyi_lists_item(&in->file->lists, *place, 0, NULL);
    if (strcmp(in->name, ALIGNMENT_KEY) == 0)
        FYI_TRY(take_alignment(in, &value));
    fyi_text text = fyi_metadata_text(&value);
    fy_status status =
        text.failed ? FY_ERR_MEMORY : fyi_catalog_add_metadata(in->file, in->name, text.data);
    fyi_text_free(&text);
    return status;
}

static fy_status read_metadata(parser *in, size_t count) {
    in->file->entries = fyi_allocate_zeroed(count, sizeof *in->file->entries);
    if (!in->file->entries)
        return FY_ERR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        FYI_TRY(read_name(in));
        fy_status status = read_entry(in, &in->file->entries[i]);
        if (status != FY_OK)
            return fyi_fail(status, "metadata '%.1000s': %s", in->name, fy_error_message());
    }
    return fyi_catalog_end_metadata(in->file);
}

/* ---- Tensors ---- */

/* The file has the innermost axis first. A shape with too many axes keeps only their count. */
static fy_status read_shape(parser *in, fy_dims *shape) {
    uint32_t rank;
    FYI_TRY(READ(in, rank));
    FYI_TRY(expect(in, rank, sizeof(uint64_t), "axes"));
    *shape = (fy_dims){rank};
    for (uint32_t axis = rank; axis-- > 0;) {
        uint64_t length;
        FYI_TRY(READ(in, length));
        if (length > INT64_MAX)
            return fyi_fail(FY_ERR_FORMAT, "an axis of %" PRIu64 " is too large", length);
        if (axis < FY_MAX_RANK)
            shape->values[axis] = (int64_t)length;
    }
    return FY_OK;
}

static fy_status describe(fyi_member *member, const fy_dims *shape, uint32_t number) {
    const struct tensor_type *type = number < FYI_COUNT(tensor_types) && tensor_types[number].name
                                         ? &tensor_types[number]
                                         : NULL;
    bool has_blocks = type && type->block_length > 1;
    if (shape->count + has_blocks > FY_MAX_RANK)
        return fyi_member_refuse(member, "%" PRId64 " axes (the limit is %d)", shape->count,
                                 FY_MAX_RANK - has_blocks);
    member->shape = *shape;
    if (!type)
        return fyi_member_refuse(member, "type number %" PRIu32, number);
    member->dtype = has_blocks ? FY_U8 : type->dtype;
    if (has_blocks) {
        if (shape->count == 0 || shape->values[shape->count - 1] % type->block_length != 0)
            return fyi_fail(FY_ERR_FORMAT, "the rows of shape %s are not whole %s blocks of %d",
                            FYI_DIMS_TEXT(shape), type->name, type->block_length);
        member->shape.values[shape->count - 1] /= type->block_length;
        member->shape.values[member->shape.count++] = type->block_bytes;
    }
    FYI_TRY(fyi_member_bytes(member, &member->extent.bytes));
    member->extent.stored_bytes = member->extent.bytes;
    if (type->dtype != FY_DEFAULT_TYPE)
        return FY_OK;
    member->shape = *shape;
    return fyi_member_refuse(member, "type %s", type->name);
}

static fy_status read_member(parser *in, fyi_member *member) {
    fy_dims shape;
    uint32_t type;
    FYI_TRY(read_shape(in, &shape));
    FYI_TRY(READ(in, type));
    FYI_TRY(READ(in, member->extent.offset));
    if (member->extent.offset % in->alignment != 0)
        return fyi_fail(FY_ERR_FORMAT,
                        "its offset %" PRIu64 " is not a multiple of the alignment, %" PRIu64,
                        member->extent.offset, in->alignment);
    return describe(member, &shape, type);
}

/* Offsets count from the padded end of the header. A file without data may lack the padding. */
static fy_status place_members(const parser *in) {
    fyi_catalog *file = in->file;
    int64_t alignment = (int64_t)in->alignment;
    uint64_t start =
        (uint64_t)fyi_min(fyi_divide_up((int64_t)in->reader.position, alignment) * alignment,
                          (int64_t)file->inputs->size);
    uint64_t present = file->inputs->size - start;
    for (size_t i = 0; i < file->member_count; i++) {
        fyi_extent *extent = &file->members[i].extent;
        if (extent->offset > present || extent->bytes > present - extent->offset)
            return fyi_member_context(file->members[i].name,
                                      fyi_fail(FY_ERR_FORMAT,
                                               "it is truncated: it has %" PRIu64
                                               " bytes at offset %" PRIu64 ", and %" PRIu64
                                               " follow the header",
                                               extent->bytes, extent->offset, present));
        extent->offset += start;
    }
    return fyi_catalog_check_places(file, start, true);
}

static fy_status read_version(parser *in) {
    uint32_t start[2]; /* the magic and the version */
    FYI_TRY(READ(in, start));
    uint32_t version = start[1];
    if (version != 0 && version % (1 << 24) == 0)
        return fyi_fail(FY_ERR_FORMAT, "it is big-endian GGUF, which Ferry does not support");
    if (version != 2 && version != 3)
        return fyi_fail(FY_ERR_FORMAT, "it is GGUF version %" PRIu32 ", and Ferry reads 2 and 3",
                        version);
    return FY_OK;
}

static fy_status read_header(parser *in) {
    uint64_t members;
    uint64_t entries;
    FYI_TRY(read_version(in));
    FYI_TRY(READ(in, members));
    FYI_TRY(READ(in, entries));
    if (members > FYI_MAX_ENTRIES || entries > FYI_MAX_ENTRIES - members)
        return fyi_fail(FY_ERR_FORMAT,
                        "it claims %" PRIu64 " members and %" PRIu64
                        " metadata entries; the limit is %d together",
                        members, entries, FYI_MAX_ENTRIES);
    FYI_TRY(read_metadata(in, (size_t)entries));
    for (uint64_t i = 0; i < members; i++) {
        FYI_TRY(read_name(in));
        fyi_member *member = fyi_catalog_add_member(in->file, in->name);
        if (!member)
            return fyi_last_failure();
        FYI_TRY(fyi_member_context(member->name, read_member(in, member)));
    }
    return place_members(in);
}

fy_status fyi_gguf_list(fyi_catalog *file) {
    parser *in = fyi_allocate_zeroed(1, sizeof *in);
    if (!in)
        return FY_ERR_MEMORY;
    in->file = file;
    in->alignment = DEFAULT_ALIGNMENT;
    uint64_t size = file->inputs->size;
    fy_status status = fyi_reader_open(&in->reader, file->inputs, &(fyi_extent){0, size, size});
    if (status == FY_OK)
        status = read_header(in);
    fyi_reader_close(&in->reader);
    free(in);
    return status;
}
