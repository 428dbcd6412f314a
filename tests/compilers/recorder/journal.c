#include "journal.h"

#include "base/hash.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_in_folder(const char *name, const char *mode) {
    const char *folder = getenv("FERRY_TEST_RECORD");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "(FERRY_TEST_RECORD is not set)", name);
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        abort();
    }
    return file;
}

/* A line is one write, so those of threads and processes do not mix. */
__attribute__((format(printf, 1, 2))) static void note(const char *format, ...) {
    FILE *file = open_in_folder("journal", "a");
    va_list fields;
    va_start(fields, format);
    int written = vfprintf(file, format, fields);
    va_end(fields);
    if (written < 0 || fclose(file) != 0)
        abort();
}

void journal_case(const char *title) {
    note("case\t%s\n", title);
}

/* The file is not emptied first: any other writer of it writes the same bytes. */
journal_name journal_source(const char *source, const char *suffix) {
    size_t bytes = strlen(source);
    journal_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 ".%s", fyi_hash(source, bytes), suffix);
    fclose(open_in_folder(name.text, "a"));
    FILE *file = open_in_folder(name.text, "r+");
    if (fwrite(source, 1, bytes, file) != bytes || fclose(file) != 0)
        abort();
    return name;
}

void journal_build(journal_name name, const char *options) {
    note("build\t%s\t%s\n", name.text, options);
}

void journal_launch(journal_name name, size_t groups, size_t items) {
    note("launch\t%s\t%zu\t%zu\n", name.text, groups, items);
}
