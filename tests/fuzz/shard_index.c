/* Fuzzes the index of a model in shards, beside two real ones. Whatever opens must give their
 * values, and never those of a file outside their folder. */
#include "files.h"

#include <sys/stat.h>
#include <unistd.h>

#define PATH_BYTES 64

static char folder[] = "/tmp/ferry-fuzz-XXXXXX";
static const char *const entries[] = {"model/a",   "model/sub/b", "outside", "model/index",
                                      "model/sub", "model",       ""};

static const char *path_of(const char *entry) {
    static char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder, entry);
    return path;
}

static void remove_folder(void) {
    for (size_t i = 0; i < sizeof entries / sizeof entries[0]; i++)
        remove(path_of(entries[i]));
}

/* Each has x and y, whose value is the number of the entry. */
static void make_folder(void) {
    REQUIRE(mkdtemp(folder) && mkdir(path_of("model"), 0700) == 0 &&
            mkdir(path_of("model/sub"), 0700) == 0 && atexit(remove_folder) == 0);
    for (int32_t i = 0; i < 3; i++) {
        fy_tensor *x = fy_from_host(fy_device_get("cpu"), FY_I32, FY_NO_DIMS, &i);
        const fy_save_options options = {sizeof options, FY_FILE_SAFETENSORS};
        REQUIRE(fy_save_members(path_of(entries[i]), (const char *[]){"x", "y"}, FY_LIST(x, x),
                                &options) == FY_OK);
        fy_free(x);
    }
}

static void check_member(const fy_file *file, size_t index) {
    fy_member_properties member = {sizeof member};
    REQUIRE(fy_file_member_info(file, index, &member) == FY_OK);
    REQUIRE(strcmp(member.name, "x") == 0 || strcmp(member.name, "y") == 0);
    fy_tensor *x = fy_file_read(file, fy_device_get("cpu"), member.name);
    int64_t value;
    REQUIRE(fy_item_int(x, &value) == FY_OK && (value == 0 || value == 1));
    fy_free(x);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static FILE *index;
    if (!index) {
        make_folder();
        REQUIRE(index = fopen(path_of("model/index"), "wb"));
    }
    if (kind_of(data, size) != INDEX)
        return 0;
    overwrite(fileno(index), data, size);
    fy_error_clear();
    fy_file *file = fy_file_open(path_of("model/index"));
    fy_file_properties contents = {sizeof contents};
    if (fy_file_info(file, &contents) != FY_OK && fy_error_errno() == 0)
        check_refusal();
    for (size_t i = 0; i < contents.member_count; i++)
        check_member(file, i);
    check_metadata(&contents);
    fy_file_close(file);
    return 0;
}
