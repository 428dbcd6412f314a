/* .npz: a ZIP archive of .npy files. The central directory is the only source of sizes, because
 * writers that stream leave those of the local headers unset. */
#include "io/bytes.h"
#include "io/formats.h"
#include "io/zip.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_COMMENT_BYTES 65535
/* No deflate stream inflates to more than this many times its size. */
#define MAX_DEFLATE_RATIO 1032

static fy_status damaged(const char *what) {
    return fyi_fail(FY_ERR_FORMAT, "the archive is damaged: %s", what);
}

static bool has_signature(const unsigned char *record, const char *signature) {
    return memcmp(record, signature, FYI_ZIP_SIGNATURE_BYTES) == 0;
}

static bool fits(uint64_t offset, uint64_t bytes, uint64_t limit) {
    return offset <= limit && bytes <= limit - offset;
}

typedef struct directory {
    uint64_t offset;
    uint64_t bytes;
} directory;

static fy_status read_wide_end(const fyi_input *input, uint64_t offset, directory *found) {
    unsigned char end[FYI_ZIP_END64_BYTES];
    if (!fits(offset, sizeof end, input->size))
        return damaged("its zip64 record lies outside the file");
    FYI_TRY(fyi_input_read(input, offset, end, sizeof end));
    if (!has_signature(end, FYI_ZIP_END64_SIGNATURE))
        return damaged("its zip64 record is missing");
    *found = (directory){fyi_little_endian(end + 48, 8), fyi_little_endian(end + 40, 8)};
    return FY_OK;
}

/* The end record stands before a comment of unknown length, so it is sought from the back. */
static fy_status search_tail(const fyi_input *input, unsigned char *tail, size_t bytes,
                             directory *found) {
    FYI_TRY(fyi_input_read(input, input->size - bytes, tail, bytes));
    for (int64_t at = (int64_t)bytes - FYI_ZIP_END_BYTES; at >= 0; at--) {
        const unsigned char *end = tail + at;
        if (!has_signature(end, FYI_ZIP_END_SIGNATURE))
            continue;
        if (at >= FYI_ZIP_LOCATOR_BYTES &&
            has_signature(end - FYI_ZIP_LOCATOR_BYTES, FYI_ZIP_LOCATOR_SIGNATURE))
            return read_wide_end(input, fyi_little_endian(end - FYI_ZIP_LOCATOR_BYTES + 8, 8),
                                 found);
        *found = (directory){fyi_little_endian(end + 16, 4), fyi_little_endian(end + 12, 4)};
        if (found->offset + found->bytes != input->size - bytes + (uint64_t)at)
            return damaged("its directory is not where its last record says");
        return FY_OK;
    }
    return fyi_fail(FY_ERR_FORMAT, "it is truncated: the archive has no directory at its end");
}

static fy_status find_directory(const fyi_input *input, directory *found) {
    size_t bytes = (size_t)fyi_min((int64_t)input->size,
                                   FYI_ZIP_LOCATOR_BYTES + FYI_ZIP_END_BYTES + MAX_COMMENT_BYTES);
    unsigned char *tail = fyi_allocate(bytes);
    fy_status status = tail ? search_tail(input, tail, bytes, found) : FY_ERR_MEMORY;
    free(tail);
    FYI_TRY(status);
    if (!fits(found->offset, found->bytes, input->size))
        return damaged("its directory lies outside the file");
    if (found->bytes > FYI_MAX_INDEX_BYTES)
        return fyi_fail(FY_ERR_FORMAT, "the directory has %" PRIu64 " bytes; the limit is %" PRIu64,
                        found->bytes, FYI_MAX_INDEX_BYTES);
    return FY_OK;
}

/* An entry of the central directory. */
typedef struct entry {
    uint64_t flags;
    uint64_t method;
    uint64_t local_offset;
    fyi_extent extent;
    const unsigned char *name;
    size_t name_bytes;
    size_t record_bytes;
} entry;

static fy_status read_wide_fields(entry *item, const unsigned char *extra, size_t extra_bytes) {
    uint64_t *fields[] = {&item->extent.bytes, &item->extent.stored_bytes, &item->local_offset};
    for (size_t at = 0; at + 4 <= extra_bytes;) {
        uint64_t tag = fyi_little_endian(extra + at, 2);
        size_t end = at + 4 + (size_t)fyi_little_endian(extra + at + 2, 2);
        at += 4;
        for (size_t i = 0; tag == FYI_ZIP_WIDE_TAG && i < FYI_COUNT(fields); i++) {
            if (*fields[i] != FYI_ZIP_WIDE)
                continue;
            if (at + 8 > end || end > extra_bytes)
                return damaged("a zip64 field is cut short");
            *fields[i] = fyi_little_endian(extra + at, 8);
            at += 8;
        }
        at = end;
    }
    return FY_OK;
}

static fy_status parse_entry(const unsigned char *record, size_t available, entry *item) {
    if (available < FYI_ZIP_ENTRY_BYTES || !has_signature(record, FYI_ZIP_ENTRY_SIGNATURE))
        return damaged("its directory holds something other than an entry");
    *item = (entry){
        .flags = fyi_little_endian(record + 8, 2),
        .method = fyi_little_endian(record + 10, 2),
        .extent.crc = (uint32_t)fyi_little_endian(record + 16, 4),
        .extent.stored_bytes = fyi_little_endian(record + 20, 4),
        .extent.bytes = fyi_little_endian(record + 24, 4),
        .name_bytes = (size_t)fyi_little_endian(record + 28, 2),
        .local_offset = fyi_little_endian(record + 42, 4),
        .name = record + FYI_ZIP_ENTRY_BYTES,
    };
    item->extent.has_crc = true;
    item->extent.deflated = item->method == FYI_ZIP_DEFLATED;
    size_t extra_bytes = (size_t)fyi_little_endian(record + 30, 2);
    size_t comment_bytes = (size_t)fyi_little_endian(record + 32, 2);
    item->record_bytes = FYI_ZIP_ENTRY_BYTES + item->name_bytes + extra_bytes + comment_bytes;
    if (item->record_bytes > available)
        return damaged("an entry runs past the end of its directory");
    if (memchr(item->name, '\0', item->name_bytes))
        return damaged("a name holds a zero byte");
    return read_wide_fields(item, item->name + item->name_bytes, extra_bytes);
}

/* Tools write UTF-8 without setting the flag for it, so whatever is valid UTF-8 is taken as that.
 */
static fyi_member *add_member(fyi_catalog *file, const entry *item) {
    size_t length = item->name_bytes;
    size_t suffix = strlen(FYI_NPZ_SUFFIX);
    if (length >= suffix && memcmp(item->name + length - suffix, FYI_NPZ_SUFFIX, suffix) == 0)
        length -= suffix;
    char *name = fyi_allocate_zeroed(length + 1, 1);
    if (name && !fyi_is_utf8(memcpy(name, item->name, length))) {
        char *old = name;
        name = fyi_from_code_page_437(old);
        free(old);
    }
    fyi_member *member = name ? fyi_catalog_add_member(file, name) : NULL;
    free(name);
    return member;
}

static fy_status locate_data(const fyi_input *input, entry *item) {
    unsigned char local[FYI_ZIP_LOCAL_BYTES];
    if (!fits(item->local_offset, sizeof local, input->size))
        return damaged("the member lies outside the file");
    FYI_TRY(fyi_input_read(input, item->local_offset, local, sizeof local));
    if (!has_signature(local, FYI_ZIP_LOCAL_SIGNATURE))
        return damaged("the member is not where the directory says");
    item->extent.offset = item->local_offset + sizeof local + fyi_little_endian(local + 26, 2) +
                          fyi_little_endian(local + 28, 2);
    if (!fits(item->extent.offset, item->extent.stored_bytes, input->size))
        return damaged("the member runs past the end of the file");
    return FY_OK;
}

static fy_status describe(const fyi_input *input, entry *item, fyi_member *member) {
    FYI_TRY(locate_data(input, item));
    if (item->flags & FYI_ZIP_ENCRYPTED_FLAG)
        return fyi_member_refuse(member, "encryption");
    if (item->method != FYI_ZIP_STORED && item->method != FYI_ZIP_DEFLATED)
        return fyi_member_refuse(member, "ZIP compression method %d", (int)item->method);
    const fyi_extent *extent = &item->extent;
    if (extent->deflated ? extent->bytes / MAX_DEFLATE_RATIO > extent->stored_bytes
                         : extent->bytes != extent->stored_bytes)
        return fyi_fail(FY_ERR_FORMAT,
                        "it claims %" PRIu64 " bytes, which its %" PRIu64
                        " in the archive cannot hold",
                        extent->bytes, extent->stored_bytes);
    member->extent = *extent;
    return fyi_npy_describe(input, member);
}

static fy_status list_entries(fyi_catalog *file, const unsigned char *records, size_t bytes) {
    /* Members that share their data could make a small file cost any amount of time. */
    uint64_t unclaimed = file->inputs->size;
    entry item;
    for (size_t at = 0; at < bytes; at += item.record_bytes) {
        FYI_TRY(parse_entry(records + at, bytes - at, &item));
        bool is_folder = item.name_bytes > 0 && item.name[item.name_bytes - 1] == '/';
        if (is_folder && item.extent.bytes == 0)
            continue;
        if (item.extent.stored_bytes > unclaimed)
            return damaged("its members claim more bytes than the file has");
        unclaimed -= item.extent.stored_bytes;
        fyi_member *member = add_member(file, &item);
        if (!member)
            return fyi_last_failure();
        FYI_TRY(fyi_member_context(member->name, describe(file->inputs, &item, member)));
    }
    return FY_OK;
}

fy_status fyi_npz_list(fyi_catalog *file) {
    if (!fyi_zlib_load())
        return fyi_last_failure();
    file->bookmarks = fyi_bookmarks_new();
    if (!file->bookmarks)
        return FY_ERR_MEMORY;
    directory found = {0};
    FYI_TRY(find_directory(file->inputs, &found));
    unsigned char *records = fyi_allocate((size_t)found.bytes);
    if (!records)
        return FY_ERR_MEMORY;
    fy_status status = fyi_input_read(file->inputs, found.offset, records, (size_t)found.bytes);
    if (status == FY_OK)
        status = list_entries(file, records, (size_t)found.bytes);
    free(records);
    return status;
}
