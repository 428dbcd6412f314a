/* NumPy's .npy: a magic string, a version, a Python dict literal, then the elements. */
#include "base/dims.h"
#include "base/dtype.h"
#include "io/bytes.h"
#include "io/formats.h"

#include <ferry/tensor.h>

#include <inttypes.h>
#include <string.h>

#define MAGIC_BYTES (sizeof FYI_NPY_MAGIC - 1)
#define MAX_HEADER_BYTES 10000 /* NumPy's own limit */
#define ALIGNMENT 64

static const char *const type_codes[FYI_DTYPE_COUNT] = {
    [FY_BOOL] = "b1", [FY_I8] = "i1",  [FY_I16] = "i2", [FY_I32] = "i4",   [FY_I64] = "i8",
    [FY_U8] = "u1",   [FY_U16] = "u2", [FY_U32] = "u4", [FY_U64] = "u8",   [FY_F16] = "f2",
    [FY_F32] = "f4",  [FY_F64] = "f8", [FY_C64] = "c8", [FY_C128] = "c16",
};

/* The text ends with a zero. */
typedef struct parser {
    const char *start;
    char *next;
    fyi_member *member;
} parser;

static fy_status expected(const parser *in, const char *what) {
    return fyi_fail(FY_ERR_FORMAT, "the header is damaged: %s should stand at its byte %d", what,
                    (int)(in->next - in->start));
}

static void skip_spaces(parser *in) {
    in->next += strspn(in->next, " \t\r\n");
}

static bool accept(parser *in, const char *token) {
    skip_spaces(in);
    bool found = strncmp(in->next, token, strlen(token)) == 0;
    in->next += found ? strlen(token) : 0;
    return found;
}

/* Ends the string in place. NULL if there is none. */
static const char *parse_string(parser *in) {
    accept(in, "u");
    char quote = *in->next;
    char *end = quote == '\'' || quote == '"' ? strchr(in->next + 1, quote) : NULL;
    if (!end)
        return NULL;
    const char *text = in->next + 1;
    *end = '\0';
    in->next = end + 1;
    return text;
}

static const char *kind_in_words(char kind) {
    switch (kind) {
    case 'O':
        return " (pickled Python objects)";
    case 'U':
        return " (Unicode strings)";
    case 'S':
        return " (byte strings)";
    case 'V':
        return " (raw bytes)";
    case 'M':
    case 'm':
        return " (dates or durations)";
    default:
        return "";
    }
}

/* Passes over the nested lists and tuples that describe a structured type. */
static fy_status skip_fields(parser *in) {
    char quote = '\0';
    for (int depth = 1; depth > 0; in->next++) {
        char character = *in->next;
        if (character == '\0')
            return expected(in, "the end of the list of fields");
        if (quote && character == '\\' && in->next[1] != '\0')
            in->next++;
        else if (quote)
            quote = (char)(character == quote ? '\0' : quote);
        else if (character == '\'' || character == '"')
            quote = character;
        else
            depth += (strchr("[(", character) != NULL) - (strchr("])", character) != NULL);
    }
    return fyi_member_refuse(in->member, "a structured type (records with fields)");
}

static fy_status parse_type(parser *in) {
    if (accept(in, "[") || accept(in, "("))
        return skip_fields(in);
    const char *text = parse_string(in);
    if (!text)
        return expected(in, "a type");
    const char *code = text + (text[0] != '\0' && strchr("<>|=", text[0]));
    in->member->big_endian = text[0] == '>';
    for (int dtype = 0; dtype < FYI_DTYPE_COUNT; dtype++) {
        if (type_codes[dtype] && strcmp(code[0] == '?' ? "b1" : code, type_codes[dtype]) == 0) {
            in->member->dtype = in->member->unsupported ? FY_DEFAULT_TYPE : (fy_dtype)dtype;
            return FY_OK;
        }
    }
    return fyi_member_refuse(in->member, "type '%.32s'%s", text, kind_in_words(code[0]));
}

static fy_status parse_order(parser *in) {
    in->member->fortran_order = accept(in, "True");
    return in->member->fortran_order || accept(in, "False") ? FY_OK : expected(in, "True or False");
}

static fy_status parse_length(parser *in, int64_t *length) {
    skip_spaces(in);
    if (*in->next < '0' || *in->next > '9')
        return expected(in, "a length of 0 or more");
    for (*length = 0; *in->next >= '0' && *in->next <= '9'; in->next++) {
        int digit = *in->next - '0';
        if (*length > (INT64_MAX - digit) / 10)
            return fyi_fail(FY_ERR_FORMAT, "the header's shape has a length beyond 63 bits");
        *length = *length * 10 + digit;
    }
    accept(in, "L");
    return FY_OK;
}

static fy_status parse_shape(parser *in) {
    if (!accept(in, "("))
        return expected(in, "a shape");
    fy_dims shape = {0};
    while (!accept(in, ")")) {
        FYI_TRY(parse_length(in, &shape.values[fyi_min(shape.count++, FY_MAX_RANK - 1)]));
        if (!accept(in, ",") && *in->next != ')')
            return expected(in, "',' or ')'");
    }
    if (shape.count > FY_MAX_RANK)
        return fyi_member_refuse(in->member, "%d axes (the limit is %d)", (int)shape.count,
                                 FY_MAX_RANK);
    in->member->shape = shape;
    return FY_OK;
}

static fy_status parse_dict(parser *in) {
    static const struct {
        const char *key;
        fy_status (*parse)(parser *in);
    } fields[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    bool seen[FYI_COUNT(fields)] = {false};
    if (!accept(in, "{"))
        return expected(in, "'{'");
    while (!accept(in, "}")) {
        const char *key = parse_string(in);
        size_t i = 0;
        while (key && i < FYI_COUNT(fields) && strcmp(key, fields[i].key) != 0)
            i++;
        if (!key || i == FYI_COUNT(fields) || seen[i] || !accept(in, ":"))
            return expected(in, "'descr', 'fortran_order' or 'shape', once each,");
        seen[i] = true;
        FYI_TRY(fields[i].parse(in));
        if (!accept(in, ",") && *in->next != '}')
            return expected(in, "',' or '}'");
    }
    for (size_t i = 0; i < FYI_COUNT(fields); i++)
        if (!seen[i])
            return fyi_fail(FY_ERR_FORMAT, "the header lacks '%s'", fields[i].key);
    skip_spaces(in);
    return *in->next == '\0' ? FY_OK : expected(in, "nothing but padding");
}

static fy_status read_header(fyi_reader *reader, fyi_member *member) {
    unsigned char start[MAGIC_BYTES] = {0};
    if (reader->extent.bytes >= MAGIC_BYTES)
        FYI_TRY(fyi_reader_read(reader, start, MAGIC_BYTES));
    if (memcmp(start, FYI_NPY_MAGIC, MAGIC_BYTES) != 0)
        return fyi_member_refuse(member, "content other than .npy");

    FYI_TRY(fyi_reader_read(reader, start, 2));
    if (start[0] < 1 || start[0] > 3 || start[1] != 0)
        return fyi_member_refuse(member, ".npy version %d.%d (it reads 1.0, 2.0 and 3.0)", start[0],
                                 start[1]);
    int length_bytes = start[0] == 1 ? 2 : 4;
    FYI_TRY(fyi_reader_read(reader, start, (size_t)length_bytes));
    uint64_t length = fyi_little_endian(start, length_bytes);
    if (length > MAX_HEADER_BYTES)
        return fyi_member_refuse(member, "a header of %" PRIu64 " bytes (the limit is %d)", length,
                                 MAX_HEADER_BYTES);

    char text[MAX_HEADER_BYTES + 1];
    FYI_TRY(fyi_reader_read(reader, text, (size_t)length));
    text[length] = '\0';
    member->header_bytes = reader->position;
    return parse_dict(&(parser){text, text, member});
}

fy_status fyi_npy_describe(const fyi_input *input, fyi_member *member) {
    fyi_reader reader;
    fy_status status = fyi_reader_open(&reader, input, &member->extent);
    if (status == FY_OK)
        status = read_header(&reader, member);
    fyi_reader_close(&reader);
    if (status != FY_OK || member->unsupported)
        return status;
    uint64_t needed;
    FYI_TRY(fyi_member_bytes(member, &needed));
    /* NumPy ignores bytes after the elements, as one file may hold several arrays in a row. */
    uint64_t present = member->extent.bytes - member->header_bytes;
    if (needed > present)
        return fyi_fail(FY_ERR_FORMAT,
                        "it is truncated: shape %s of %s needs %" PRIu64 " bytes, and %" PRIu64
                        " follow the header",
                        FYI_DIMS_TEXT(&member->shape), fy_dtype_name(member->dtype), needed,
                        present);
    return FY_OK;
}

fy_status fyi_npy_list(fyi_catalog *file) {
    fyi_member *member = fyi_catalog_add_member(file, "");
    if (!member)
        return fyi_last_failure();
    member->extent = (fyi_extent){0, file->inputs->size, file->inputs->size};
    return fyi_npy_describe(file->inputs, member);
}

fy_status fyi_npy_write(const fy_tensor *x, fyi_sink sink) {
    fy_dtype dtype = fy_dtype_of(x);
    fy_dims shape = fy_shape(x);
    fyi_text header = {0};
    fyi_text_append(&header, FYI_NPY_MAGIC "\1\0\0\0", MAGIC_BYTES + 4);
    size_t prefix = header.length;
    fyi_text_add(&header, "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
                 fy_dtype_size(dtype) == 1 ? '|' : '<', type_codes[dtype], FYI_DIMS_TEXT(&shape));
    fyi_text_add(&header, "%*s\n", (int)(ALIGNMENT - 1 - header.length % ALIGNMENT), "");
    uint16_t length = (uint16_t)(header.length - prefix);
    if (!header.failed)
        memcpy(header.data + prefix - sizeof length, &length, sizeof length);
    FYI_TRY(fyi_header_put(&header, sink));
    return fyi_elements_write(x, sink);
}
