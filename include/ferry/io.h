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

/* The tensor in a .npy file, or in a .npz, .safetensors or .gguf file that holds only one. The
 * format is told from the content. A tensor stored in Fortran order keeps those strides. One of
 * GGUF has its shape in row-major order, and if it is Q8_0 or Q4_0 comes as its blocks, in u8:
 * (..., n / 32, 34) or (..., n / 32, 18) for rows of n. */
FY_API fy_tensor *fy_load(fy_device *device, const char *path);

/* One member of a .npz, .safetensors or .gguf file. The data of the others is not read. */
FY_API fy_tensor *fy_load_member(fy_device *device, const char *path, const char *name);

/* Writes a .npy file, or, if the path ends in ".npz" or ".safetensors", such a file with one member
 * named "arr_0". A failure leaves any old file at `path` whole. */
FY_API fy_status fy_save(const char *path, const fy_tensor *x);

typedef enum fy_file_format {
    FY_FILE_DEFAULT = 0,     /* by the ending of the path */
    FY_FILE_NPY = 1,         /* one tensor; no bf16 */
    FY_FILE_NPZ = 2,         /* no bf16; needs zlib */
    FY_FILE_SAFETENSORS = 3, /* no c128; reading needs Jansson */
    FY_FILE_GGUF = 4         /* is read, and not written */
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

/* Opens a .npy, .npz, .safetensors or .gguf file, told from its content. FY_ERR_IO if it cannot be
 * read, and FY_ERR_FORMAT if it is none of them or is damaged. Here and in the calls that load, the
 * model.safetensors.index.json of a model in shards stands for one .safetensors file. */
FY_API fy_file *fy_file_open(const char *path);

/* The same, but what is read from it onto "cpu" stays in the file's pages and takes no memory of
 * the device's. The mapping ends once the file is closed and no tensor or pending work needs it.
 * Writing to such a tensor, or sharing its memory, first copies all of it; the file never changes.
 *
 * Reading still copies for another device, in a recording, and where the elements are compressed,
 * big-endian, not aligned for their type, or only some rows of a member in Fortran order.
 *
 * While the mapping lasts the file may be removed or replaced, as fy_save does. It must not be
 * changed in place: values would change, and the system ends a process that reads past its end. */
FY_API fy_file *fy_file_map(const char *path);

/* NULL is ignored. Tensors read from the file stay valid. */
FY_API void fy_file_close(fy_file *file);

/* The strings and lists in these three structs live until the file is closed. */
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

typedef enum fy_metadata_kind {
    FY_METADATA_NUMBER = 1, /* or a bool */
    FY_METADATA_STRING = 2,
    FY_METADATA_LIST = 3
} fy_metadata_kind;

/* Fields that do not apply to the kind are zero. */
typedef struct fy_metadata_value {
    size_t size;
    fy_metadata_kind kind FY_OR_ZERO;
    fy_dtype dtype FY_OR_ZERO;  /* of a number */
    int64_t integer FY_OR_ZERO; /* an integer or a bool; for FY_U64, cast it to uint64_t */
    double real FY_OR_ZERO;     /* any number */
    /* A string as it is stored, with a zero after it. In GGUF it may hold any bytes. */
    const char *text FY_OR_ZERO;
    size_t length FY_OR_ZERO; /* a string's bytes, or a list's items */
} fy_metadata_value;

/* Describes the file. Only .safetensors and .gguf have metadata. The values here are UTF-8 text to
 * show: GGUF's numbers are written out, a list is "[3 items]", and a byte that cannot stand is '?'.
 */
FY_API fy_status fy_file_info(const fy_file *file, fy_file_properties *properties);

/* The exact value of a key, with FY_NO_DIMS as the position. FY_DIMS(i) gives item i of a list, and
 * FY_DIMS(i, j) item j of that, in constant time. FY_ERR_INDEX if there is no such key or item. */
FY_API fy_status fy_file_metadata(const fy_file *file, const char *key, fy_dims position,
                                  fy_metadata_value *value);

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
