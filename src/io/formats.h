/* The file formats. */
#ifndef FYI_FORMATS_H
#define FYI_FORMATS_H

#include "base/text.h"
#include "io/catalog.h"
#include "io/elements.h"

#define FYI_NPY_MAGIC "\x93NUMPY"
#define FYI_GGUF_MAGIC "GGUF"

/* These fill the catalog of a file whose input is open. */
fy_status fyi_npy_list(fyi_catalog *file);
fy_status fyi_npz_list(fyi_catalog *file);
fy_status fyi_safetensors_list(fyi_catalog *file);
fy_status fyi_shards_list(fyi_catalog *file);
fy_status fyi_gguf_list(fyi_catalog *file);

/* Whether text that begins so may be the index of a model in shards. */
bool fyi_begins_shard_index(const char *start);

/* Describes the member whose extent holds a .npy file. */
fy_status fyi_npy_describe(const fyi_input *input, fyi_member *member);

/* What is to be saved. It has been checked against the format. */
typedef struct fyi_contents {
    const char *const *names;
    size_t count;
    const fy_tensor *const *tensors;
    fy_save_options options;
} fyi_contents;

fy_status fyi_npy_write(const fy_tensor *x, fyi_sink sink);
fy_status fyi_npz_write(fyi_output *output, const fyi_contents *contents);
fy_status fyi_safetensors_write(fyi_output *output, const fyi_contents *contents);

/* Passes a header to the sink, unless building it failed, and frees it. */
static inline fy_status fyi_header_put(fyi_text *header, fyi_sink sink) {
    fy_status status =
        header->failed ? FY_ERR_MEMORY : sink.put(sink.context, header->data, header->length);
    fyi_text_free(header);
    return status;
}

#define FYI_SAFETENSORS_METADATA "__metadata__"

/* The safetensors name of a type; NULL if it has none. */
const char *fyi_safetensors_type(fy_dtype dtype);

#endif
