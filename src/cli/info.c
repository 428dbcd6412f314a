/* `ferry info FILE`: what a tensor file holds. */
#include "base/base.h"
#include "base/dims.h"
#include "base/dtype.h"
#include "base/text.h"
#include "cli/commands.h"

#include <ferry/ferry.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define WIDEST_COLUMN 60
#define LONGEST_VALUE 200

/* Controls, line separators, and the marks that change the direction of text. */
static bool steers_terminal(uint32_t point) {
    return point < ' ' || (point >= 0x7f && point < 0xa0) || point == 0x61c || point == 0x200e ||
           point == 0x200f || (point >= 0x2028 && point <= 0x202e) ||
           (point >= 0x2066 && point <= 0x2069);
}

/* Shows at most `limit` characters of text from a file, escaping those that would steer a terminal
 * and bytes that are not UTF-8. Returns the columns taken; with no stream it only counts them. */
static int show(FILE *stream, const char *text, int limit) {
    int columns = 0;
    while (*text) {
        if (columns >= limit)
            return columns + show(stream, "...", limit);
        uint32_t point;
        int length = fyi_utf8_decode(text, &point);
        bool escaped = length == 0 || steers_terminal(point);
        char shown[8] = "";
        if (escaped)
            snprintf(shown, sizeof shown, point > 0xff ? "\\u%04x" : "\\x%02x", (uint16_t)point);
        else
            memcpy(shown, text, (size_t)length);
        columns += escaped ? (int)strlen(shown) : 1;
        if (stream)
            fputs(shown, stream);
        text += fyi_max(length, 1);
    }
    return columns;
}

/* An error quotes the path and the members' names. */
static int show_error(void) {
    fputs("ferry: ", stderr);
    show(stderr, fy_error_message(), INT32_MAX);
    fputs("\n", stderr);
    return FYI_EXIT_FAILED;
}

static void show_column(const char *text, int width) {
    printf("%*s", (int)fyi_max(width - show(stdout, text, INT32_MAX), 0) + 2, "");
}

/* Complex numbers are measured by magnitude, and NaN is counted apart. */
static fy_status print_range(const fy_tensor *x) {
    fy_dtype dtype = fy_dtype_of(x);
    bool is_complex = fyi_kind_of(dtype) == FYI_KIND_COMPLEX;
    const fy_tensor *least = is_complex ? fy_abs(x) : x;
    const fy_tensor *greatest = least;
    int64_t nans = 0;
    if (fyi_is_inexact(dtype))
        FYI_TRY(fy_item_int(fy_count_nonzero(fy_isnan(x), FY_ALL_AXES, false), &nans));
    if (nans > 0) {
        least = fy_where(fy_isnan(x), fy_float(INFINITY), least);
        greatest = fy_where(fy_isnan(x), fy_float(-INFINITY), greatest);
    }
    char low[64];
    char high[64];
    if (fy_format(fy_min(least, FY_ALL_AXES, false), low, sizeof low) < 0 ||
        fy_format(fy_max(greatest, FY_ALL_AXES, false), high, sizeof high) < 0)
        return fyi_last_failure();
    if (nans == fy_size(x))
        printf("all NaN");
    else
        printf("%s%s to %s", is_complex ? "magnitude " : "", low, high);
    if (nans > 0 && nans < fy_size(x))
        printf(", %" PRId64 " NaN", nans);
    return FY_OK;
}

/* GGUF has no u8 but its blocks. */
static fy_status print_values(fy_file_format format, const fy_tensor *x) {
    if (format != FY_FILE_GGUF || fy_dtype_of(x) != FY_U8)
        return print_range(x);
    printf("Q%d_0 blocks of ", fy_dim(x, -1) > FY_BLOCK_VALUES ? FY_Q8_0 : FY_Q4_0);
    const fy_tensor *values = fy_dequantize(x, FY_F32);
    return values ? print_range(values) : fyi_last_failure();
}

static fy_status print_contents(const fy_file *file, fy_file_format format,
                                const fy_member_properties *member) {
    if (member->unsupported) {
        printf("unsupported: %s", member->unsupported);
        return FY_OK;
    }
    fy_device *cpu = fy_device_get("cpu");
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = fy_file_read(file, cpu, member->name);
    fy_status status = !x ? fyi_last_failure() : fy_size(x) > 0 ? print_values(format, x) : FY_OK;
    if (status != FY_OK || fy_size(x) == 0)
        printf(status == FY_OK ? "empty" : "unreadable");
    fy_scope_end(scope, NULL);
    return status;
}

static fy_member_properties member_at(const fy_file *file, size_t index) {
    fy_member_properties member = {sizeof member};
    fy_file_member_info(file, index, &member);
    return member;
}

/* A member that cannot be read does not hide the others. */
static int print_members(const fy_file *file, const fy_file_properties *contents) {
    int64_t name_width = (int64_t)strlen("name");
    int64_t shape_width = (int64_t)strlen("shape");
    for (size_t i = 0; i < contents->member_count; i++) {
        fy_member_properties member = member_at(file, i);
        name_width = fyi_max(name_width, show(NULL, member.name, WIDEST_COLUMN));
        shape_width = fyi_max(shape_width, (int64_t)strlen(FYI_DIMS_TEXT(&member.shape)));
    }
    bool named = contents->format != FY_FILE_NPY;
    if (named)
        show_column("name", (int)name_width);
    printf("type  %-*s  range\n", (int)shape_width, "shape");
    int exit_status = FYI_EXIT_OK;
    for (size_t i = 0; i < contents->member_count; i++) {
        fy_member_properties member = member_at(file, i);
        bool has_shape = !member.unsupported || member.shape.count > 0;
        if (named)
            show_column(member.name, (int)name_width);
        printf("%-4s  %-*s  ", member.unsupported ? "-" : fy_dtype_name(member.dtype),
               (int)shape_width, has_shape ? FYI_DIMS_TEXT(&member.shape) : "-");
        fy_status status = print_contents(file, contents->format, &member);
        printf("\n");
        if (status != FY_OK)
            exit_status = show_error();
    }
    return exit_status;
}

int fyi_command_info(int count, char **arguments) {
    static const char *const formats[] = {[FY_FILE_NPY] = ".npy",
                                          [FY_FILE_NPZ] = ".npz",
                                          [FY_FILE_SAFETENSORS] = ".safetensors",
                                          [FY_FILE_GGUF] = ".gguf"};
    if (count > 1 || (count == 1 && arguments[0][0] == '-'))
        return fyi_command_refuse("info", arguments[arguments[0][0] == '-' ? 0 : 1]);
    if (count == 0) {
        fprintf(stderr, "ferry info: name a file\nUsage: ferry info FILE\n");
        return FYI_EXIT_USAGE;
    }
    fy_file *file = fy_file_open(arguments[0]);
    fy_file_properties contents = {sizeof contents};
    if (fy_file_info(file, &contents) != FY_OK)
        return show_error();
    printf("%s with %zu member%s\n", formats[contents.format], contents.member_count,
           contents.member_count == 1 ? "" : "s");
    for (size_t i = 0; i < contents.metadata_count; i++) {
        printf("metadata ");
        show(stdout, contents.metadata_keys[i], LONGEST_VALUE);
        printf(": ");
        show(stdout, contents.metadata_values[i], LONGEST_VALUE);
        printf("\n");
    }
    int exit_status = contents.member_count > 0 ? print_members(file, &contents) : FYI_EXIT_OK;
    fy_file_close(file);
    return exit_status;
}
