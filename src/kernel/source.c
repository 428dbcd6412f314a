#include "kernel/source.h"

#include "base/dtype.h"

#include <string.h>

static const char *find_text(const fyi_embedded_file *file, const char *path, size_t length) {
    while (file->path && (strlen(file->path) != length || memcmp(file->path, path, length) != 0))
        file++;
    return (const char *)file->text;
}

static void include_file(fyi_text *source, const fyi_kernel_family *family, const char *path,
                         size_t length) {
    static const char directive[] = "\n#include \"";
    const char *rest = find_text(fyi_files_common, path, length);
    if (!rest && family)
        rest = find_text(family->files, path, length);
    if (!rest) {
        fyi_text_add(source, "#error kernels/%.*s is not embedded for this family\n", (int)length,
                     path);
        return;
    }
    /* Every file begins with a newline, so a directive always follows one. */
    for (const char *next; (next = strstr(rest, directive));) {
        fyi_text_append(source, rest, (size_t)(next - rest) + 1);
        const char *name = next + sizeof directive - 1;
        size_t name_length = strcspn(name, "\"");
        include_file(source, family, name, name_length);
        rest = name + name_length + 1;
    }
    fyi_text_append(source, rest, strlen(rest));
}

void fyi_source_include(fyi_text *source, const char *path) {
    include_file(source, NULL, path, strlen(path));
}

void fyi_source_include_from(fyi_text *source, const fyi_kernel_family *family, const char *path) {
    include_file(source, family, path, strlen(path));
}

void fyi_source_select_type(fyi_text *source, fy_dtype dtype) {
    fyi_text_add(source, "#undef FY_TYPE\n#define FY_TYPE _%s\n", fy_dtype_name(dtype));
    fyi_source_include(source, "type.h");
}

static const char *helpers_of(fy_dtype dtype) {
    if (fyi_is_integer(dtype))
        return "math/integer.h";
    if (fyi_kind_of(dtype) == FYI_KIND_COMPLEX)
        return "math/complex.h";
    return dtype == FY_F32 || dtype == FY_F64 ? "math/real.h" : NULL;
}

void fyi_source_limit_group(fyi_text *source, const fy_device *device, size_t items) {
    const fyi_capabilities *can = &device->capabilities;
    if (can->repeats_first_item && (items <= 1 || can->max_group_size == 1))
        fyi_text_add(source, "#define FY_ALONE\n");
    else if (can->repeats_loads)
        fyi_text_add(source, "#define FY_CONTINUATIONS\n");
}

size_t fyi_source_fixed_group(const fy_device *device, size_t items) {
    while (items > 1 && items > device->capabilities.max_group_size)
        items /= 2;
    return device->capabilities.repeats_first_item ? items : 0;
}

void fyi_source_fix_group(fyi_text *source, const fy_device *device, size_t items) {
    fyi_source_limit_group(source, device, items);
    if (fyi_source_fixed_group(device, items) > 1)
        fyi_text_add(source, "#define FY_GROUP_ITEMS %zu\n", fyi_source_fixed_group(device, items));
}

void fyi_source_begin(fyi_text *source, const fy_device *device, uint32_t dtypes) {
    const fyi_capabilities *can = &device->capabilities;
    fyi_text_add(source,
                 "#define FY_FP64 %d\n#define FY_GPU_SHAPED %d\n#define FY_VECTOR_BYTES %d\n",
                 can->fp64, can->gpu_shaped, (int)device->tuning.vector_bytes);
    fyi_text_add(source, "#define FY_SUBGROUPS %d\n",
                 can->shuffles && device->tuning.team_form == 2);
    fyi_source_include(source, device->backend->prelude);
    fyi_source_include(source, "common.h");
    dtypes |= 1u << FY_F32;
    if (dtypes & 1u << FY_C128)
        dtypes |= 1u << FY_F64;
    for (fy_dtype dtype = FY_BOOL; dtype <= FY_C128; dtype++) {
        if (!(dtypes & 1u << dtype))
            continue;
        fyi_source_select_type(source, dtype);
        if (helpers_of(dtype))
            fyi_source_include(source, helpers_of(dtype));
        fyi_source_include(source, "math/cast.h");
    }
}
