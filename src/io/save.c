/* The public calls that write files. All that can be checked is checked before a file is made. */
#include "io/formats.h"

#include "tensor/tensor.h"

#include <string.h>

static bool ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    size_t count = strlen(ending);
    for (size_t i = 0; i < count && count <= length; i++) {
        char given = path[length - count + i];
        if ((given >= 'A' && given <= 'Z' ? given - 'A' + 'a' : given) != ending[i])
            return false;
    }
    return count <= length;
}

static const char *const endings[] = {
    [FY_FILE_NPY] = ".npy", [FY_FILE_NPZ] = ".npz", [FY_FILE_SAFETENSORS] = ".safetensors"};

static fy_file_format format_of_path(const char *path) {
    for (size_t format = FY_FILE_NPY; format < FYI_COUNT(endings); format++)
        if (ends_with(path, endings[format]))
            return (fy_file_format)format;
    return FY_FILE_DEFAULT;
}

static fy_status check_strings(const char *what, const char *const *strings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!strings || !strings[i])
            return fyi_fail(FY_ERR_ARGUMENT, "%s %zu is NULL", what, i);
        if (!fyi_is_utf8(strings[i]))
            return fyi_fail(FY_ERR_ARGUMENT, "%s %zu is not valid UTF-8", what, i);
    }
    return FY_OK;
}

static fy_status check_options(const fy_save_options *options, size_t count) {
    if (options->format == FY_FILE_DEFAULT)
        return fyi_fail(FY_ERR_ARGUMENT, "the path does not end in .npy, .npz or .safetensors, and "
                                         "the options name no format");
    if (options->format == FY_FILE_GGUF)
        return fyi_fail(FY_ERR_ARGUMENT, "Ferry does not write .gguf; use .safetensors");
    if ((size_t)options->format >= FYI_COUNT(endings))
        return fyi_fail(FY_ERR_ARGUMENT, "%d is not a file format", (int)options->format);
    const char *format = endings[options->format];
    if (options->format == FY_FILE_NPY && count != 1)
        return fyi_fail(FY_ERR_ARGUMENT, ".npy holds one tensor, not %zu; use .npz or .safetensors",
                        count);
    if (options->compress && options->format != FY_FILE_NPZ)
        return fyi_fail(FY_ERR_ARGUMENT, "%s cannot be compressed; use .npz", format);
    if (options->metadata_count > 0 && options->format != FY_FILE_SAFETENSORS)
        return fyi_fail(FY_ERR_ARGUMENT, "%s cannot hold metadata; use .safetensors", format);
    if (count > FYI_MAX_ENTRIES || options->metadata_count > FYI_MAX_ENTRIES - count)
        return fyi_fail(FY_ERR_ARGUMENT,
                        "%zu members and %zu metadata pass the limit of %d entries", count,
                        options->metadata_count, FYI_MAX_ENTRIES);
    FYI_TRY(check_strings("metadata key", options->metadata_keys, options->metadata_count));
    FYI_TRY(check_strings("metadata value", options->metadata_values, options->metadata_count));
    return fyi_names_check_distinct(options->metadata_keys, options->metadata_count,
                                    FY_ERR_ARGUMENT);
}

static fy_status check_member(fy_file_format format, const char *name, fy_dtype dtype) {
    if (format != FY_FILE_SAFETENSORS && dtype == FY_BF16)
        return fyi_fail(FY_ERR_TYPE, "%s cannot hold bf16; cast to f32, or use .safetensors",
                        endings[format]);
    if (format == FY_FILE_SAFETENSORS && !fyi_safetensors_type(dtype))
        return fyi_fail(FY_ERR_TYPE, ".safetensors cannot hold %s; cast to c64, or use .npz",
                        fy_dtype_name(dtype));
    if (format == FY_FILE_SAFETENSORS && strcmp(name, FYI_SAFETENSORS_METADATA) == 0)
        return fyi_fail(FY_ERR_ARGUMENT, ".safetensors reserves this name");
    return FY_OK;
}

static fy_status check_contents(const fyi_contents *contents) {
    fy_file_format format = contents->options.format;
    FYI_TRY(check_options(&contents->options, contents->count));
    FYI_TRY(check_strings("name", contents->names, contents->count));
    for (size_t i = 0; i < contents->count; i++) {
        const char *name = format == FY_FILE_NPY ? "" : contents->names[i];
        fy_status status = check_member(format, name, fy_dtype_of(contents->tensors[i]));
        FYI_TRY(fyi_member_context(name, status));
    }
    return fyi_names_check_distinct(contents->names, contents->count, FY_ERR_ARGUMENT);
}

static fy_status write_file(const char *path, const fyi_contents *contents) {
    FYI_TRY(check_contents(contents));
    fyi_output output;
    FYI_TRY(fyi_output_open(path, &output));
    fy_status status;
    if (contents->options.format == FY_FILE_NPY)
        status = fyi_npy_write(contents->tensors[0], fyi_output_sink(&output));
    else if (contents->options.format == FY_FILE_NPZ)
        status = fyi_npz_write(&output, contents);
    else
        status = fyi_safetensors_write(&output, contents);
    return fyi_output_close(&output, status, true);
}

static fy_status save(const char *operation, const char *path, fyi_contents *contents,
                      fy_file_format fallback) {
    FYI_TRY(fyi_check_list(operation, "tensors", contents->count,
                           (fy_tensor *const *)contents->tensors));
    if (!path)
        return fyi_fail(FY_ERR_ARGUMENT, "%s: the path is NULL", operation);
    if (contents->options.format == FY_FILE_DEFAULT)
        contents->options.format = format_of_path(path);
    if (contents->options.format == FY_FILE_DEFAULT)
        contents->options.format = fallback;
    fy_status status = write_file(path, contents);
    if (status != FY_OK)
        return fyi_fail(status, "%s: %s: %s", operation, path, fy_error_message());
    return FY_OK;
}

fy_status fy_save(const char *path, const fy_tensor *x) {
    const char *name = "arr_0";
    return save("save", path, &(fyi_contents){&name, 1, &x}, FY_FILE_NPY);
}

fy_status fy_save_members(const char *path, const char *const *names, size_t count,
                          fy_tensor *const *tensors, const fy_save_options *options) {
    fyi_contents contents = {names, count, (const fy_tensor *const *)tensors};
    FYI_TRY(fyi_options_read("save_members", options, &contents.options, sizeof contents.options));
    return save("save_members", path, &contents, FY_FILE_DEFAULT);
}
