/* Text and files. Paths and names are UTF-8. docs/files.md has the formats and their limits. */
#ifndef FERRY_IO_H
#define FERRY_IO_H

#include <ferry/dtype.h>

FY_BEGIN_DECLARATIONS

/* The tensor as NumPy's str() would show it, whatever the locale. Of a tensor with more than 1000
 * elements only the edges are shown, and fetched. Like snprintf, it writes at most `capacity`
 * bytes, ends them with a zero, and returns the length of the whole text; -1 on failure. */
FY_API int64_t fy_format(const fy_tensor *x, char *text, size_t capacity);

/* Writes that text and a newline to standard output. */
FY_API fy_status fy_print(const fy_tensor *x);

/* While the thread's error is FY_ERR_IO, its cause as a value of errno, such as ENOENT, also on
 * Windows. Otherwise, and for a code given to fy_error_set, 0. */
FY_API int fy_error_errno(void);

/* The tensor in a .npy file, or in a .npz or .safetensors file that holds only one. The format is
 * told from the content. A tensor stored in Fortran order keeps those strides. */
FY_API fy_tensor *fy_load(fy_device *device, const char *path);

/* One member of a .npz or .safetensors file. The data of the others is not read. */
FY_API fy_tensor *fy_load_member(fy_device *device, const char *path, const char *name);

/* Writes a .npy file, or, if the path ends in ".npz" or ".safetensors", such a file with one member
 * named "arr_0". A failure leaves any old file at `path` whole. */
FY_API fy_status fy_save(const char *path, const fy_tensor *x);

typedef enum fy_file_format {
    FY_FILE_DEFAULT = 0,    /* by the ending of the path */
    FY_FILE_NPY = 1,        /* one tensor; no bf16 */
    FY_FILE_NPZ = 2,        /* no bf16; needs zlib */
    FY_FILE_SAFETENSORS = 3 /* no c128; reading needs Jansson */
} fy_file_format;

typedef struct fy_save_options {
    size_t size;
    fy_file_format format FY_OR_ZERO;
    bool compress FY_OR_ZERO; /* deflate the members; .npz only */
    /* Pairs of strings to store beside the tensors; .safetensors only. */
    size_t metadata_count FY_OR_ZERO;
    const char *const *metadata_keys FY_OR_ZERO;
    const char *const *metadata_values FY_OR_ZERO;
} fy_save_options;

/* Writes tensors, from any devices, under distinct names: fy_save_members(path, names,
 * FY_LIST(a, b), NULL). A path with none of the three endings needs a format in the options. A
 * failure leaves any old file at `path` whole. */
FY_API fy_status fy_save_members(const char *path, const char *const *names, size_t count,
                                 fy_tensor *const *tensors, const fy_save_options *options);

/* An open file, whose headers have been read and checked. It is the caller's until fy_scope_adopt.
 * Threads may use one at once. A NULL file fails a call and keeps the error that made it. */
typedef struct fy_file fy_file;

/* Opens a .npy, .npz or .safetensors file, told from its content. FY_ERR_IO if it cannot be read,
 * and FY_ERR_FORMAT if it is none of them or is damaged. Here and in the calls that load, the
 * model.safetensors.index.json of a model in shards stands for one .safetensors file. */
FY_API fy_file *fy_file_open(const char *path);

/* NULL is ignored. Tensors read from the file stay valid. */
FY_API void fy_file_close(fy_file *file);

/* The strings and lists in these two structs live until the file is closed. */
typedef struct fy_file_properties {
    size_t size;
    fy_file_format format FY_OR_ZERO;
    size_t member_count FY_OR_ZERO;
    size_t metadata_count FY_OR_ZERO;
    const char *const *metadata_keys FY_OR_ZERO;
    const char *const *metadata_values FY_OR_ZERO;
} fy_file_properties;

typedef struct fy_member_properties {
    size_t size;
    const char *name FY_OR_ZERO; /* "" in a .npy file */
    /* what stops Ferry reading it, such as "type F8_E5M2"; else NULL */
    const char *unsupported FY_OR_ZERO;
    fy_dtype dtype FY_OR_ZERO; /* FY_DEFAULT_TYPE if it is unsupported */
    fy_dims shape FY_OR_ZERO;  /* the empty list if it is unsupported and the shape is unknown */
} fy_member_properties;

/* Describes the file. Only .safetensors has metadata. */
FY_API fy_status fy_file_info(const fy_file *file, fy_file_properties *properties);

/* Members are numbered from 0, in the order that the file lists them. */
FY_API fy_status fy_file_member_info(const fy_file *file, size_t index,
                                     fy_member_properties *properties);

/* Reads the member with this name onto a device. FY_ERR_INDEX if there is none. */
FY_API fy_tensor *fy_file_read(const fy_file *file, fy_device *device, const char *name);

/* Its rows start:stop, by the rules of fy_slice along axis 0. Only they take memory, and only they
 * are read, except that the first such call for a member of a .npz file checks all of it. */
FY_API fy_tensor *fy_file_read_rows(const fy_file *file, fy_device *device, const char *name,
                                    int64_t start, int64_t stop);

FY_END_DECLARATIONS

#endif
