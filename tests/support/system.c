/* The scratch folder and child processes, on POSIX. */
#include "support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char **environ;
#endif

static char folder[PATH_MAX];
static pid_t folder_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(void) {
    if (getpid() == folder_owner)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_path(const char *name) {
    if (!folder_owner) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/ferry-test-XXXXXX", parent ? parent : "/tmp");
        if (!mkdtemp(folder))
            FAIL("cannot make %s: %s", folder, strerror(errno));
        folder_owner = getpid();
        atexit(remove_folder);
    }
    return test_text("%s%s%s", folder, *name ? "/" : "", name);
}

void test_write_file(const char *path, const void *data, size_t bytes) {
    FILE *file = fopen(path, "wb");
    if (!file)
        FAIL("cannot make %s: %s", path, strerror(errno));
    size_t written = fwrite(data, 1, bytes, file);
    if (fclose(file) != 0 || written != bytes)
        FAIL("cannot write %s: %s", path, strerror(errno));
}

char *test_read_file(const char *path, size_t *bytes) {
    FILE *file = fopen(path, "rb");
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

static size_t list_length(const char *const *list) {
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

static bool is_named(const char *variable, const char *const *settings) {
    size_t length = strcspn(variable, "=");
    for (; settings && *settings; settings++)
        if (strcspn(*settings, "=") == length && strncmp(*settings, variable, length) == 0)
            return true;
    return false;
}

static char **environment_with(const char *const *settings) {
    size_t room = list_length((const char *const *)environ) + list_length(settings) + 1;
    char **variables = test_memory(room * sizeof *variables);
    size_t count = 0;
    for (char **variable = environ; *variable; variable++)
        if (!is_named(*variable, settings))
            variables[count++] = *variable;
    for (; settings && *settings; settings++)
        if (strchr(*settings, '='))
            variables[count++] = (char *)*settings;
    return variables;
}

/* Until test_finish, `output` and `errors` hold the paths of the files that collect them. */
test_process test_start(const char *const *command, const char *const *settings) {
    static int started;
    started++;
    test_process process = {.output = test_path(test_text("output-%d", started)),
                            .errors = test_path(test_text("errors-%d", started))};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, process.output, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, process.errors, O_WRONLY | O_CREAT, 0600);
    pid_t id;
    int error = posix_spawnp(&id, command[0], &actions, NULL, (char *const *)command,
                             environment_with(settings));
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        FAIL("cannot run %s: %s", command[0], strerror(error));
    process.id = id;
    return process;
}

static const char *take_file(const char *path) {
    const char *text = test_read_file(path, NULL);
    remove(path);
    return text;
}

void test_finish(test_process *process) {
    int status;
    while (waitpid(process->id, &status, 0) < 0)
        if (errno != EINTR)
            FAIL("cannot wait for process %d: %s", process->id, strerror(errno));
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    process->output = take_file(process->output);
    process->errors = take_file(process->errors);
}

test_process test_run(const char *const *command, const char *const *settings) {
    test_process process = test_start(command, settings);
    test_finish(&process);
    return process;
}

const char *test_program(void) {
    char *path = test_memory(PATH_MAX);
#ifdef __APPLE__
    uint32_t capacity = PATH_MAX;
    bool found = _NSGetExecutablePath(path, &capacity) == 0;
#else
    bool found = readlink("/proc/self/exe", path, PATH_MAX - 1) > 0;
#endif
    if (!found)
        FAIL("cannot find the running program");
    return path;
}

bool test_is_child(void) {
    return getenv("FERRY_TEST_CHILD") != NULL;
}

test_process test_rerun(const char *name, const char *const *settings) {
    size_t count = list_length(settings);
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
