/* .safetensors: the length of a JSON header, the header, then the elements of all the members. */
#include "base/dims.h"
#include "base/dtype.h"
#include "io/bytes.h"
#include "io/formats.h"
#include "io/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH_BYTES 8
#define MAX_ENTRY_BYTES 16384

typedef struct parser {
    fyi_json_parser text;
    fyi_catalog *file;
    uint64_t data_offset;
    bool has_metadata;
} parser;

static fy_status parse_metadata_value(void *context, const char *key) {
    parser *in = context;
    fyi_json *value;
    FYI_TRY(fyi_json_string(&in->text, &value));
    fy_status status =
        fyi_catalog_add_metadata(in->file, key, in->text.json->json_string_value(value));
    in->text.json->json_delete(value);
    return status;
}

static fy_status parse_metadata(parser *in) {
    if (in->has_metadata)
        return fyi_json_damaged(&in->text, FYI_SAFETENSORS_METADATA " appears twice");
    in->has_metadata = true;
    if (fyi_json_peek(&in->text) == 'n' && strncmp(in->text.next, "null", strlen("null")) == 0) {
        in->text.next += strlen("null");
        return FY_OK;
    }
    FYI_TRY(fyi_json_object(&in->text, parse_metadata_value, in));
    return fyi_catalog_end_metadata(in->file);
}

/* The count may pass FY_MAX_RANK; the values beyond are checked and dropped. */
static fy_status read_list(const parser *in, const fyi_json *entry, const char *key,
                           fy_dims *list) {
    const fyi_json *array = in->text.json->json_object_get(entry, key);
    if (!array || array->type != FYI_JSON_ARRAY)
        return fyi_fail(FY_ERR_FORMAT, "it has no list named \"%s\"", key);
    *list = (fy_dims){(int64_t)in->text.json->json_array_size(array)};
    for (int64_t i = 0; i < list->count; i++) {
        const fyi_json *item = in->text.json->json_array_get(array, (size_t)i);
        int64_t value =
            item->type == FYI_JSON_INTEGER ? in->text.json->json_integer_value(item) : -1;
        if (value < 0)
            return fyi_fail(FY_ERR_FORMAT, "item %d of \"%s\" is not a whole number of 0 or more",
                            (int)i, key);
        if (i < FY_MAX_RANK)
            list->values[i] = value;
    }
    return FY_OK;
}

static fy_status read_extent(const parser *in, const fyi_json *entry, fyi_extent *extent) {
    fy_dims offsets;
    FYI_TRY(read_list(in, entry, "data_offsets", &offsets));
    if (offsets.count != 2 || offsets.values[0] > offsets.values[1])
        return fyi_fail(FY_ERR_FORMAT, "its data_offsets %s are not a start and an end",
                        FYI_DIMS_TEXT(&offsets));
    uint64_t present = in->file->inputs->size - in->data_offset;
    if ((uint64_t)offsets.values[1] > present)
        return fyi_fail(FY_ERR_FORMAT,
                        "it is truncated: its data_offsets are %s, and %" PRIu64
                        " bytes follow the header",
                        FYI_DIMS_TEXT(&offsets), present);
    uint64_t bytes = (uint64_t)(offsets.values[1] - offsets.values[0]);
    *extent = (fyi_extent){in->data_offset + (uint64_t)offsets.values[0], bytes, bytes};
    return FY_OK;
}

static fy_dtype type_named(const char *name) {
    for (int dtype = 0; dtype < FYI_DTYPE_COUNT; dtype++) {
        const char *known = fyi_safetensors_type((fy_dtype)dtype);
        if (known && strcmp(name, known) == 0)
            return (fy_dtype)dtype;
    }
    return FY_DEFAULT_TYPE;
}

static fy_status describe(const parser *in, const fyi_json *entry, fyi_member *member) {
    const char *type =
        in->text.json->json_string_value(in->text.json->json_object_get(entry, "dtype"));
    if (!type)
        return fyi_fail(FY_ERR_FORMAT, "it has no string named \"dtype\"");
    fy_dims shape;
    FYI_TRY(read_list(in, entry, "shape", &shape));
    FYI_TRY(read_extent(in, entry, &member->extent));
    if (shape.count > FY_MAX_RANK)
        return fyi_member_refuse(member, "%d axes (the limit is %d)", (int)shape.count,
                                 FY_MAX_RANK);
    member->shape = shape;
    member->dtype = type_named(type);
    if (member->dtype == FY_DEFAULT_TYPE)
        return fyi_member_refuse(member, "type %.32s", type);
    uint64_t needed;
    FYI_TRY(fyi_member_bytes(member, &needed));
    if (needed != member->extent.bytes)
        return fyi_fail(FY_ERR_FORMAT,
                        "shape %s of %s needs %" PRIu64
                        " bytes, but its data_offsets span %" PRIu64,
                        FYI_DIMS_TEXT(&shape), type, needed, member->extent.bytes);
    return FY_OK;
}

static fy_status parse_member(void *context, const char *name) {
    parser *in = context;
    if (strcmp(name, FYI_SAFETENSORS_METADATA) == 0)
        return parse_metadata(in);
    if (fyi_json_peek(&in->text) != '{')
        return fyi_member_context(name, fyi_json_damaged(&in->text, "an object should begin"));
    fyi_json *entry;
    FYI_TRY(fyi_member_context(name, fyi_json_value(&in->text, MAX_ENTRY_BYTES, &entry)));
    fyi_member *member = fyi_catalog_add_member(in->file, name);
    fy_status status =
        member ? fyi_member_context(name, describe(in, entry, member)) : fyi_last_failure();
    in->text.json->json_delete(entry);
    return status;
}

static fy_status parse_header(const fyi_jansson *json, fyi_catalog *file, char *text,
                              size_t length) {
    FYI_TRY(fyi_input_read(file->inputs, LENGTH_BYTES, text, length));
    text[length] = '\0';
    parser in = {{json, "header", text, text, text + length}, file, LENGTH_BYTES + length};
    return fyi_json_document(&in.text, parse_member, &in);
}

fy_status fyi_safetensors_list(fyi_catalog *file) {
    unsigned char start[LENGTH_BYTES];
    FYI_TRY(fyi_input_read(file->inputs, 0, start, sizeof start));
    uint64_t length = fyi_little_endian(start, sizeof start);
    if (length > FYI_MAX_INDEX_BYTES)
        return fyi_fail(FY_ERR_FORMAT, "the header claims %" PRIu64 " bytes; the limit is %" PRIu64,
                        length, FYI_MAX_INDEX_BYTES);
    if (LENGTH_BYTES + length > file->inputs->size)
        return fyi_fail(FY_ERR_FORMAT,
                        "it is truncated: the header claims %" PRIu64 " bytes of its %" PRIu64,
                        length, file->inputs->size);
    const fyi_jansson *json = fyi_jansson_load();
    if (!json)
        return fyi_last_failure();
    char *text = fyi_allocate((size_t)length + 1);
    fy_status status = text ? parse_header(json, file, text, (size_t)length) : FY_ERR_MEMORY;
    free(text);
    FYI_TRY(status);
    /* The format forbids gaps, so that a file can hide nothing. */
    return fyi_catalog_check_places(file, LENGTH_BYTES + length, false);
}
