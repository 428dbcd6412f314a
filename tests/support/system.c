/* Files and child processes. */
#include "support/system.h"

#include <errno.h>

void test_write_file(const char *path, const void *data, size_t bytes) {
    FILE *file = system_open(path, "wb");
    if (!file)
        FAIL("cannot make %s: %s", path, strerror(errno));
    size_t written = fwrite(data, 1, bytes, file);
    if (fclose(file) != 0 || written != bytes)
        FAIL("cannot write %s: %s", path, strerror(errno));
}

char *test_read_file(const char *path, size_t *bytes) {
    FILE *file = system_open(path, "rb");
    if (!file)
        FAIL("cannot open %s: %s", path, strerror(errno));
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *data = test_memory(size + 1);
    size_t got = fread(data, 1, size, file);
    fclose(file);
    if (got != size)
        FAIL("cannot read %s", path);
    if (bytes)
        *bytes = size;
    return data;
}

size_t word_count(const char *const *list) {
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

/* Windows ends lines with two characters. */
static const char *take_file(const char *path) {
    char *text = test_read_file(path, NULL);
    system_remove(path);
    char *to = text;
    for (const char *from = text; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = *from;
    *to = '\0';
    return text;
}

/* Until test_finish, `output` and `errors` hold the paths of the files that collect them. */
test_process test_start(const char *const *command, const char *const *settings) {
    static int started;
    started++;
    test_process process = {.output = test_path(test_text("output-%d", started)),
                            .errors = test_path(test_text("errors-%d", started))};
    system_start(&process, command, settings);
    return process;
}

void test_finish(test_process *process) {
    system_wait(process);
    process->output = take_file(process->output);
    process->errors = take_file(process->errors);
}

test_process test_run(const char *const *command, const char *const *settings) {
    test_process process = test_start(command, settings);
    test_finish(&process);
    return process;
}

bool test_is_child(void) {
    return getenv("FERRY_TEST_CHILD") != NULL;
}

test_process test_rerun_quietly(const char *name, const char *const *settings) {
    size_t count = word_count(settings);
    const char **all = test_memory((count + 3) * sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = settings[i];
    all[count] = "FERRY_TEST_CHILD=1";
    all[count + 1] = test_text("FERRY_TEST_FILTER=%s", name);
    test_process child = test_run(WORDS(test_program()), all);
    if (child.status != 0 || !strstr(child.output, name))
        FAIL("%s did not pass in a child process, which ended with %d:\n%s%s", name, child.status,
             child.output, child.errors);
    return child;
}

test_process test_rerun(const char *name, const char *const *settings) {
    test_process child = test_rerun_quietly(name, settings);
    fputs(child.errors, stderr);
    return child;
}

bool test_has_own_cache(const char *name) {
    if (!test_is_child())
        test_rerun(name, WORDS(test_text("FERRY_CACHE_DIR=%s", test_path(name))));
    return test_is_child();
}
