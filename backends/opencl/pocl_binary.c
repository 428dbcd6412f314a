/* PoCL makes a kernel's machine code twice: for any group size when it is asked for a binary, and
 * for one group size at the first launch, unless its cache has a file for that size. A binary is an
 * archive of the files in that cache, so one that lists the first code under the second's name too
 * makes the launch compile nothing. The two are called alike. If the file is lost, or a version of
 * PoCL names it otherwise, the launch compiles as it would have. */
#include "opencl/opencl.h"

#include <stdio.h>
#include <string.h>

#define FOLDER "/" FYI_KERNEL_SYMBOL "/"
#define CODE "/" FYI_KERNEL_SYMBOL ".so"

/* A kernel's record begins with its size (8 bytes), that of the files which end it (8), that of its
 * arguments' description (4), and its name. A file is its path and its contents. Each of these
 * strings follows its length (4). Numbers are little-endian. */
#define FILES_SIZE_AT 8
#define NAME_AT 20

typedef struct span {
    const char *data;
    size_t bytes;
} span;

static uint64_t number_at(const char *place, int bytes) {
    uint64_t number = 0;
    for (int i = 0; i < bytes; i++)
        number |= (uint64_t)(unsigned char)place[i] << 8 * i;
    return number;
}

static void set_number(char *place, int bytes, uint64_t number) {
    for (int i = 0; i < bytes; i++)
        place[i] = (char)(number >> 8 * i);
}

/* Takes a string off the front; it has no data if `rest` does not hold one. */
static span take_string(span *rest) {
    if (rest->bytes < 4 || number_at(rest->data, 4) > rest->bytes - 4)
        return (span){0};
    span taken = {rest->data + 4, (size_t)number_at(rest->data, 4)};
    *rest = (span){taken.data + taken.bytes, rest->bytes - 4 - taken.bytes};
    return taken;
}

static void add_string(fyi_text *binary, span string) {
    char length[4];
    set_number(length, 4, string.bytes);
    fyi_text_append(binary, length, sizeof length);
    fyi_text_append(binary, string.data, string.bytes);
}

static bool spells(span string, const char *text) {
    return string.data && string.bytes == strlen(text) &&
           memcmp(string.data, text, string.bytes) == 0;
}

/* What comes before it differs between versions, so it is known by reaching the end, and by its
 * name. Gives 0 if there is none. */
static size_t find_last_record(span binary) {
    if (binary.bytes < 8 || memcmp(binary.data, "poclbin", 8) != 0)
        return 0;
    for (size_t at = 8; at + NAME_AT < binary.bytes; at++) {
        size_t rest = binary.bytes - at;
        if (number_at(binary.data + at, 8) == rest &&
            number_at(binary.data + at + FILES_SIZE_AT, 8) < rest &&
            spells(take_string(&(span){binary.data + at + NAME_AT, rest - NAME_AT}),
                   FYI_KERNEL_SYMBOL))
            return at;
    }
    return 0;
}

static span find_file(span files, const char *path) {
    for (;;) {
        span name = take_string(&files);
        span contents = take_string(&files);
        if (!contents.data || spells(name, path))
            return contents;
    }
}

void fyi_pocl_share_code(const void *binary, size_t bytes, size_t group_size, fyi_text *shared) {
    static const char *const grids[] = {"", "-smallgrid"};
    const char *data = binary;
    size_t record = find_last_record((span){data, bytes});
    size_t file_bytes = record ? (size_t)number_at(data + record + FILES_SIZE_AT, 8) : 0;
    span files = {data + bytes - file_bytes, file_bytes};
    span code = find_file(files, FOLDER "0-0-0" CODE);
    for (size_t i = 0; code.data && i < FYI_COUNT(grids); i++) {
        char path[80];
        snprintf(path, sizeof path, FOLDER "%zu-1-1-goffs0%s" CODE, group_size, grids[i]);
        if (find_file(files, path).data)
            continue;
        if (shared->length == 0)
            fyi_text_append(shared, data, bytes);
        add_string(shared, (span){path, strlen(path)});
        add_string(shared, code);
    }
    if (shared->length == 0 || shared->failed)
        return;
    set_number(shared->data + record, 8, shared->length - record);
    set_number(shared->data + record + FILES_SIZE_AT, 8, file_bytes + shared->length - bytes);
}
