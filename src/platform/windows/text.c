/* The system's text as UTF-8, whatever the program's code page is. */
#include "platform/platform.h"
#include "platform/windows/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAME_UNITS 128
#define MAX_REASON_UNITS 256

/* The caller frees it. */
static char *narrowed(const wchar_t *wide) {
    int bytes = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = bytes > 0 ? malloc((size_t)bytes) : NULL;
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, bytes, NULL, NULL);
    return text;
}

void fyi_windows_reason(char *text, size_t capacity) {
    DWORD code = GetLastError();
    wchar_t wide[MAX_REASON_UNITS] = L"";
    char words[3 * MAX_REASON_UNITS] = "";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, code, 0, wide, MAX_REASON_UNITS, NULL);
    while (length > 0 && (wide[length - 1] <= L' ' || wide[length - 1] == L'.'))
        wide[--length] = L'\0';
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, words, sizeof words, NULL, NULL);
    snprintf(text, capacity, "%s (error %lu)", words, (unsigned long)code);
}

typedef struct kept_text {
    struct kept_text *next;
    char *text;
} kept_text;

/* Callers borrow a value as they would from getenv, so each distinct one is kept for good. */
static const char *keep(char *text) {
    static fyi_mutex mutex = FYI_MUTEX_INIT;
    static kept_text *first;
    fyi_lock(&mutex);
    kept_text *found = first;
    while (found && strcmp(found->text, text) != 0)
        found = found->next;
    if (!found && (found = malloc(sizeof *found)) != NULL) {
        *found = (kept_text){first, text};
        first = found;
        text = NULL;
    }
    fyi_unlock(&mutex);
    free(text);
    return found ? found->text : NULL;
}

const char *fyi_system_variable(const char *name) {
    wchar_t wide_name[MAX_NAME_UNITS];
    if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, MAX_NAME_UNITS))
        return NULL;
    DWORD units = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *wide = units > 0 ? calloc(units, sizeof *wide) : NULL;
    bool read = wide && GetEnvironmentVariableW(wide_name, wide, units) < units;
    char *text = read ? narrowed(wide) : NULL;
    free(wide);
    return text ? keep(text) : NULL;
}

int fyi_run_command(int (*run)(int count, char **arguments), int count, wchar_t **arguments) {
    char **texts = calloc((size_t)count + 1, sizeof *texts);
    int done = 0;
    while (texts && done < count && (texts[done] = narrowed(arguments[done])) != NULL)
        done++;
    int status = EXIT_FAILURE;
    if (texts && done == count) {
        /* The console outlives the command. */
        UINT code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        status = run(count, texts);
        SetConsoleOutputCP(code_page);
    }
    while (done > 0)
        free(texts[--done]);
    free(texts);
    return status;
}
