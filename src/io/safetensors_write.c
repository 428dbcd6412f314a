/* Writes .safetensors. The header lists the members in the caller's order. Their data follows from
 * the widest type to the narrowest, which aligns each without the gaps that the format forbids. */
#include "base/dtype.h"
#include "io/bytes.h"
#include "io/formats.h"
#include "io/json.h"

#include <ferry/tensor.h>

#include <inttypes.h>
#include <string.h>

#define WIDEST 8

const char *fyi_safetensors_type(fy_dtype dtype) {
    static const char *const names[FYI_DTYPE_COUNT] = {
        [FY_BOOL] = "BOOL", [FY_I8] = "I8",   [FY_I16] = "I16", [FY_I32] = "I32", [FY_I64] = "I64",
        [FY_U8] = "U8",     [FY_U16] = "U16", [FY_U32] = "U32", [FY_U64] = "U64", [FY_F16] = "F16",
        [FY_BF16] = "BF16", [FY_F32] = "F32", [FY_F64] = "F64", [FY_C64] = "C64",
    };
    return names[dtype];
}

static size_t width_of(const fy_tensor *x) {
    return fy_dtype_size(fy_dtype_of(x));
}

static fy_status add_string(fyi_text *header, const char *before, const char *text) {
    fyi_text_add(header, "%s", before);
    size_t start = header->length;
    fyi_text_append(header, "\"", 1);
    for (const char *next = text; *next; next++) {
        if ((unsigned char)*next < ' ')
            fyi_text_add(header, "\\u%04x", (unsigned)*next);
        else if (*next == '"' || *next == '\\')
            fyi_text_add(header, "\\%c", *next);
        else
            fyi_text_append(header, next, 1);
    }
    fyi_text_append(header, "\"", 1);
    if (header->length - start > FYI_MAX_JSON_STRING_BYTES)
        return fyi_fail(FY_ERR_ARGUMENT, "a string of %zu bytes passes the limit of %zu",
                        header->length - start, FYI_MAX_JSON_STRING_BYTES);
    return FY_OK;
}

static fy_status add_metadata(fyi_text *header, const fy_save_options *options) {
    fyi_text_add(header, "\"" FYI_SAFETENSORS_METADATA "\":{");
    for (size_t i = 0; i < options->metadata_count; i++) {
        FYI_TRY(add_string(header, i > 0 ? "," : "", options->metadata_keys[i]));
        FYI_TRY(add_string(header, ":", options->metadata_values[i]));
    }
    fyi_text_add(header, "}");
    return FY_OK;
}

static void add_description(fyi_text *header, const fy_tensor *x, uint64_t offset) {
    fy_dims shape = fy_shape(x);
    fyi_text_add(header, ":{\"dtype\":\"%s\",\"shape\":[", fyi_safetensors_type(fy_dtype_of(x)));
    for (int64_t i = 0; i < shape.count; i++)
        fyi_text_add(header, "%s%" PRId64, i > 0 ? "," : "", shape.values[i]);
    fyi_text_add(header, "],\"data_offsets\":[%" PRIu64 ",%" PRIu64 "]}", offset,
                 offset + (uint64_t)fy_nbytes(x));
}

static fy_status build_header(fyi_text *header, const fyi_contents *contents) {
    /* Where the next member of each width goes. */
    uint64_t offsets[WIDEST + 1] = {0};
    for (size_t i = 0; i < contents->count; i++)
        for (size_t width = 1; width < width_of(contents->tensors[i]); width *= 2)
            offsets[width] += (uint64_t)fy_nbytes(contents->tensors[i]);

    bool has_metadata = contents->options.metadata_count > 0;
    fyi_text_add_little_endian(header, 0, sizeof(uint64_t));
    fyi_text_add(header, "{");
    if (has_metadata)
        FYI_TRY(add_metadata(header, &contents->options));
    for (size_t i = 0; i < contents->count; i++) {
        const fy_tensor *x = contents->tensors[i];
        FYI_TRY(add_string(header, i > 0 || has_metadata ? "," : "", contents->names[i]));
        add_description(header, x, offsets[width_of(x)]);
        offsets[width_of(x)] += (uint64_t)fy_nbytes(x);
    }
    fyi_text_add(header, "}%*s", (int)(WIDEST - 1 - header->length % WIDEST), "");
    if (header->failed)
        return FY_ERR_MEMORY;
    uint64_t length = header->length - sizeof length;
    if (length > FYI_MAX_INDEX_BYTES)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "a header of %" PRIu64 " bytes passes the limit of %" PRIu64, length,
                        FYI_MAX_INDEX_BYTES);
    memcpy(header->data, &length, sizeof length);
    return FY_OK;
}

fy_status fyi_safetensors_write(fyi_output *output, const fyi_contents *contents) {
    fyi_text header = {0};
    fy_status status = build_header(&header, contents);
    if (status == FY_OK)
        status = fyi_output_append(output, header.data, header.length);
    fyi_text_free(&header);
    for (size_t width = WIDEST; width > 0; width /= 2) {
        for (size_t i = 0; status == FY_OK && i < contents->count; i++) {
            if (width_of(contents->tensors[i]) != width)
                continue;
            status = fyi_elements_write(contents->tensors[i], fyi_output_sink(output));
            status = fyi_member_context(contents->names[i], status);
        }
    }
    return status;
}
