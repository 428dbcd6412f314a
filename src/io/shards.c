/* A model in several .safetensors files, opened by its index, which is JSON:
 *
 *     {"metadata": {"total_size": 8}, "weight_map": {"bias": "model-00001-of-00002.safetensors"}}
 */
#include "io/formats.h"
#include "io/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SHARDS 4096
#define MAX_VALUE_BYTES ((size_t)256 << 10)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#ifdef _WIN32
#define SEPARATORS "/\\:"
#else
#define SEPARATORS "/"
#endif

typedef struct parser {
    fyi_json_parser text;
    fyi_catalog *file;
    char *shard_names[MAX_SHARDS];
    size_t shard_count;
    bool has_map;
} parser;

static const char *after_mark(const char *text) {
    size_t length = strlen(BYTE_ORDER_MARK);
    return strncmp(text, BYTE_ORDER_MARK, length) == 0 ? text + length : text;
}

bool fyi_begins_shard_index(const char *start) {
    start = after_mark(start);
    return start[strspn(start, " \t\r\n")] == '{';
}

/* An index from elsewhere must not name a file outside its own folder. */
static bool stays_inside(const char *path) {
    for (;; path++) {
        size_t length = strcspn(path, "/\\:");
        if (strspn(path, ". ") >= length || path[length] == ':')
            return false;
        path += length;
        if (!*path)
            return true;
    }
}

static fy_status find_shard(parser *in, const char *name, size_t *shard) {
    for (*shard = 0; *shard < in->shard_count; ++*shard)
        if (strcmp(in->shard_names[*shard], name) == 0)
            return FY_OK;
    if (!stays_inside(name))
        return fyi_fail(FY_ERR_FORMAT, "its shard '%.1000s' is not a path below the index's folder",
                        name);
    if (in->shard_count == MAX_SHARDS)
        return fyi_fail(FY_ERR_FORMAT, "the index has more shards than the limit of %d",
                        MAX_SHARDS);
    in->shard_names[*shard] = fyi_duplicate(name);
    return in->shard_names[in->shard_count++] ? FY_OK : FY_ERR_MEMORY;
}

static fy_status parse_member(void *context, const char *name) {
    parser *in = context;
    fyi_member *member = fyi_catalog_add_member(in->file, name);
    if (!member)
        return fyi_last_failure();
    fyi_json *shard;
    FYI_TRY(fyi_member_context(name, fyi_json_string(&in->text, &shard)));
    fy_status status = find_shard(in, in->text.json->json_string_value(shard), &member->input);
    in->text.json->json_delete(shard);
    return fyi_member_context(name, status);
}

/* A value that is not a string is kept as its JSON text. */
static fy_status parse_metadata_value(void *context, const char *key) {
    parser *in = context;
    fyi_json_peek(&in->text);
    const char *start = in->text.next;
    fyi_json *value;
    FYI_TRY(fyi_json_value(&in->text, MAX_VALUE_BYTES, &value));
    const char *string = in->text.json->json_string_value(value);
    fyi_text text = {0};
    fyi_text_append(&text, string ? string : start,
                    string ? strlen(string) : (size_t)(in->text.next - start));
    in->text.json->json_delete(value);
    fy_status status =
        text.failed ? FY_ERR_MEMORY : fyi_catalog_add_metadata(in->file, key, text.data);
    fyi_text_free(&text);
    return status;
}

static fy_status parse_section(void *context, const char *key) {
    parser *in = context;
    if (strcmp(key, "weight_map") == 0) {
        in->has_map = true;
        return fyi_json_object(&in->text, parse_member, in);
    }
    if (strcmp(key, "metadata") == 0 && fyi_json_peek(&in->text) == '{')
        return fyi_json_object(&in->text, parse_metadata_value, in);
    fyi_json *unused;
    FYI_TRY(fyi_json_value(&in->text, MAX_VALUE_BYTES, &unused));
    in->text.json->json_delete(unused);
    return FY_OK;
}

/* Moves over the descriptions of the members that the index places in this shard. */
static fy_status take_members(fyi_catalog *file, size_t index, fyi_catalog *shard) {
    for (size_t i = 0; i < file->member_count; i++) {
        fyi_member *member = &file->members[i];
        if (member->input != index)
            continue;
        fyi_member *found =
            (fyi_member *)fyi_names_find(shard->by_name, shard->member_count, member->name);
        if (!found)
            return fyi_fail(FY_ERR_FORMAT, "it lacks '%.1000s', which the index places there",
                            member->name);
        member->unsupported = found->unsupported;
        member->dtype = found->dtype;
        member->shape = found->shape;
        member->extent = found->extent;
        found->unsupported = NULL;
    }
    return FY_OK;
}

static fy_status add_shard(fyi_catalog *file, const char *name) {
    size_t folder = strlen(file->path);
    while (folder > 0 && !strchr(SEPARATORS, file->path[folder - 1]))
        folder--;
    fyi_text path = {0};
    fyi_text_add(&path, "%.*s%s", (int)folder, file->path, name);
    fyi_catalog *shard = path.failed ? NULL : fyi_catalog_open(path.data, fyi_safetensors_list);
    fyi_text_free(&path);
    fy_status status = shard ? take_members(file, file->input_count, shard) : fyi_last_failure();
    if (status == FY_OK)
        file->inputs[file->input_count++] = shard->inputs[--shard->input_count];
    fyi_catalog_close(shard);
    return status == FY_OK ? FY_OK
                           : fyi_fail(status, "shard '%.1000s': %s", name, fy_error_message());
}

static fy_status read_index(parser *in, char *text, size_t length) {
    fyi_catalog *file = in->file;
    FYI_TRY(fyi_input_read(file->inputs, 0, text, length));
    text[length] = '\0';
    in->text =
        (fyi_json_parser){fyi_jansson_load(), "index", text, after_mark(text), text + length};
    if (!in->text.json)
        return fyi_last_failure();
    FYI_TRY(fyi_json_document(&in->text, parse_section, in));
    if (!in->has_map)
        return fyi_fail(FY_ERR_FORMAT, "it is JSON, but not the index of a model in .safetensors "
                                       "shards, as it has no \"weight_map\"");
    FYI_TRY(fyi_catalog_end_metadata(file));
    fyi_input *inputs = fyi_reallocate(file->inputs, (in->shard_count + 1) * sizeof *inputs);
    if (!inputs)
        return FY_ERR_MEMORY;
    file->inputs = inputs;
    fyi_input_close(&inputs[--file->input_count]);
    for (size_t i = 0; i < in->shard_count; i++)
        FYI_TRY(add_shard(file, in->shard_names[i]));
    return FY_OK;
}

fy_status fyi_shards_list(fyi_catalog *file) {
    uint64_t length = file->inputs->size;
    if (length > FYI_MAX_INDEX_BYTES)
        return fyi_fail(FY_ERR_FORMAT, "the index has %" PRIu64 " bytes; the limit is %" PRIu64,
                        length, FYI_MAX_INDEX_BYTES);
    parser *in = fyi_allocate_zeroed(1, sizeof *in);
    if (!in)
        return FY_ERR_MEMORY;
    in->file = file;
    char *text = fyi_allocate((size_t)length + 1);
    fy_status status = text ? read_index(in, text, (size_t)length) : FY_ERR_MEMORY;
    for (size_t i = 0; i < in->shard_count; i++)
        free(in->shard_names[i]);
    free(text);
    free(in);
    return status;
}
