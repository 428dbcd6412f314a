/* Lets a script see files through Ferry.
 *
 *     files_relay print FILE                    each member as text, followed by a form feed
 *     files_relay copy|compress FROM TO         every member that Ferry supports, and the metadata
 *
 * Each member that is refused gives a line on standard error. */
#include <ferry/ferry.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static fy_status print_all(size_t count, fy_tensor *const *tensors) {
    fy_status status = FY_OK;
    for (size_t i = 0; status == FY_OK && i < count; i++) {
        status = fy_print(tensors[i]);
        putchar('\f');
    }
    return status;
}

static fy_status relay(const fy_file *file, const char *action, const char *to) {
    fy_file_properties contents = {sizeof contents};
    if (fy_file_info(file, &contents) != FY_OK)
        return fy_error_code();
    const char **names = calloc(contents.member_count + 1, sizeof(const char *));
    fy_tensor **tensors = calloc(contents.member_count + 1, sizeof(fy_tensor *));
    size_t count = 0;
    for (size_t i = 0; names && tensors && i < contents.member_count; i++) {
        fy_member_properties member = {sizeof member};
        fy_file_member_info(file, i, &member);
        names[count] = member.name;
        tensors[count] = fy_file_read(file, fy_device_current(), member.name);
        if (tensors[count])
            count++;
        else
            fprintf(stderr, "%s\n", fy_error_message());
    }
    fy_save_options options = {sizeof options, .compress = strcmp(action, "compress") == 0};
    if (to && strstr(to, ".safetensors")) {
        options.metadata_count = contents.metadata_count;
        options.metadata_keys = contents.metadata_keys;
        options.metadata_values = contents.metadata_values;
    }
    fy_status status =
        to ? fy_save_members(to, names, count, tensors, &options) : print_all(count, tensors);
    free(names);
    free(tensors);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    fy_scope scope = fy_scope_begin();
    fy_file *file = fy_file_open(argv[2]);
    fy_status status = relay(file, argv[1], argv[3]);
    if (status != FY_OK)
        fprintf(stderr, "%s\n", fy_error_message());
    fy_file_close(file);
    fy_scope_end(scope, NULL);
    return status != FY_OK;
}
