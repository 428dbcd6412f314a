/* The scratch folder, files and child processes, on Windows. Only the wide calls are used, so the
 * program keeps a code page that is not UTF-8 and any narrow call in the library shows. */
#include "support/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define PATH_UNITS 1024

static wchar_t folder[PATH_UNITS];

static wchar_t *widened(const char *text) {
    int units = (int)strlen(text) + 1;
    wchar_t *wide = test_memory((size_t)units * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, units);
    return wide;
}

static char *narrowed(const wchar_t *wide) {
    int bytes = 3 * (int)wcslen(wide) + 1;
    char *text = test_memory((size_t)bytes);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, bytes, NULL, NULL);
    return text;
}

static void remove_tree(const wchar_t *path) {
    wchar_t inner[PATH_UNITS];
    swprintf(inner, PATH_UNITS, L"%ls\\*", path);
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(inner, &found);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &found)) {
        swprintf(inner, PATH_UNITS, L"%ls\\%ls", path, found.cFileName);
        if (!(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
            DeleteFileW(inner);
        else if (wcscmp(found.cFileName, L".") != 0 && wcscmp(found.cFileName, L"..") != 0)
            remove_tree(inner);
    }
    FindClose(search);
    RemoveDirectoryW(path);
}

static void remove_folder(void) {
    remove_tree(folder);
}

const char *test_path(const char *name) {
    if (!folder[0]) {
        DWORD length = GetTempPathW(PATH_UNITS, folder);
        swprintf(folder + length, PATH_UNITS - length, L"ferry-test-%lu-%lu", GetCurrentProcessId(),
                 GetTickCount());
        if (!CreateDirectoryW(folder, NULL))
            FAIL("cannot make %s: error %lu", narrowed(folder), GetLastError());
        atexit(remove_folder);
    }
    return test_text("%s%s%s", narrowed(folder), *name ? "/" : "", name);
}

FILE *system_open(const char *path, const char *mode) {
    return _wfopen(widened(path), widened(mode));
}

void system_remove(const char *path) {
    DeleteFileW(widened(path));
}

bool test_has_program(const char *path) {
    return GetFileAttributesW(widened(test_text("%s.exe", path))) != INVALID_FILE_ATTRIBUTES;
}

/* Backslashes are doubled only before a quote. */
static const char *quoted(const char *word) {
    char *text = test_memory(2 * strlen(word) + 3);
    char *to = text;
    *to++ = '"';
    for (; *word; word++) {
        char after = word[strspn(word, "\\")];
        if (after == '"' || after == '\0')
            *to++ = '\\';
        *to++ = *word;
    }
    *to = '"';
    return text;
}

static HANDLE inheritable_file(const char *path) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(widened(path), GENERIC_WRITE,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                       CREATE_ALWAYS, 0, NULL);
}

/* Applies a setting to this process, and returns the one that undoes it. */
static const char *apply(const char *setting) {
    const char *equals = strchr(setting, '=');
    const char *name = test_text("%.*s", (int)strcspn(setting, "="), setting);
    wchar_t old[PATH_UNITS] = L"";
    bool was_set = GetEnvironmentVariableW(widened(name), old, PATH_UNITS) > 0;
    SetEnvironmentVariableW(widened(name), equals ? widened(equals + 1) : NULL);
    return was_set ? test_text("%s=%s", name, narrowed(old)) : name;
}

void system_start(test_process *process, const char *const *command, const char *const *settings) {
    const char *line = quoted(command[0]);
    for (size_t i = 1; command[i]; i++)
        line = test_text("%s %s", line, quoted(command[i]));
    size_t count = word_count(settings);
    const char **undo = test_memory(count * sizeof *undo);
    for (size_t i = 0; i < count; i++)
        undo[i] = apply(settings[i]);
    STARTUPINFOW streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdOutput = inheritable_file(process->output),
                            .hStdError = inheritable_file(process->errors)};
    PROCESS_INFORMATION child;
    bool started =
        CreateProcessW(NULL, widened(line), NULL, NULL, TRUE, 0, NULL, NULL, &streams, &child);
    DWORD error = GetLastError();
    CloseHandle(streams.hStdOutput);
    CloseHandle(streams.hStdError);
    while (count > 0)
        apply(undo[--count]);
    if (!started)
        FAIL("cannot run %s: error %lu", command[0], error);
    CloseHandle(child.hThread);
    process->id = HandleToLong(child.hProcess);
}

void system_wait(test_process *process) {
    HANDLE child = LongToHandle(process->id);
    DWORD status = 0;
    if (WaitForSingleObject(child, INFINITE) != WAIT_OBJECT_0 ||
        !GetExitCodeProcess(child, &status))
        FAIL("cannot wait for a process: error %lu", GetLastError());
    CloseHandle(child);
    process->status = (int)status;
}

const char *test_program(void) {
    wchar_t path[PATH_UNITS];
    if (!GetModuleFileNameW(NULL, path, PATH_UNITS))
        FAIL("cannot find the running program");
    return narrowed(path);
}

void test_skip_on_windows(void **state) {
    SKIP("a test of POSIX, on Windows");
}
