/* The scratch folder, files, child processes and locales, on POSIX. */
#include "support/system.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <locale.h>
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

FILE *system_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

void system_remove(const char *path) {
    remove(path);
}

bool test_has_program(const char *path) {
    return access(path, X_OK) == 0;
}

static bool is_named(const char *variable, const char *const *settings) {
    size_t length = strcspn(variable, "=");
    for (; settings && *settings; settings++)
        if (strcspn(*settings, "=") == length && strncmp(*settings, variable, length) == 0)
            return true;
    return false;
}

static char **environment_with(const char *const *settings) {
    size_t room = word_count((const char *const *)environ) + word_count(settings) + 1;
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

/* Under FERRY_TEST_EMULATOR, the programs of this build need the emulator too. */
static const char *const *emulated(const char *const *command) {
    const char *emulator = getenv("FERRY_TEST_EMULATOR");
    bool built_here = strncmp(command[0], FERRY_BUILD_DIR, strlen(FERRY_BUILD_DIR)) == 0 ||
                      strcmp(command[0], test_program()) == 0;
    if (!emulator || !built_here)
        return command;
    const char **words = test_memory((word_count(command) + 2) * sizeof *words);
    words[0] = emulator;
    memcpy(words + 1, command, word_count(command) * sizeof *words);
    return words;
}

void system_start(test_process *process, const char *const *command, const char *const *settings) {
    command = emulated(command);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, process->output, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, process->errors, O_WRONLY | O_CREAT, 0600);
    pid_t id;
    int error = posix_spawnp(&id, command[0], &actions, NULL, (char *const *)command,
                             environment_with(settings));
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        FAIL("cannot run %s: %s", command[0], strerror(error));
    process->id = id;
}

void system_wait(test_process *process) {
    int status;
    while (waitpid(process->id, &status, 0) < 0)
        if (errno != EINTR)
            FAIL("cannot wait for process %d: %s", process->id, strerror(errno));
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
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

bool test_use_decimal_commas(const char *name) {
    if (setlocale(LC_NUMERIC, "de_DE"))
        return true;
    assert_false(test_is_child());
    const char *command = "localedef -i de_DE -f ISO-8859-1 \"$0\"";
    if (test_run(WORDS("/bin/sh", "-c", command, test_path("de_DE")), NULL).status != 0)
        SKIP("there is no German locale, and localedef cannot make one");
    test_rerun(name, WORDS(test_text("LOCPATH=%s", test_path(""))));
    return false;
}
