/* Processors, memory, the clock, entropy and libraries. */
#define _CRT_RAND_S
#include "platform/windows/system.h"
#include "platform/platform.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LARGE_BLOCK ((size_t)2 << 20)
#define MAX_LIBRARY_UNITS 2048

int fyi_processor_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    int count = 0;
    /* The masks describe one group of 64, and are empty for a process that spans several. */
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present))
        for (; allowed; allowed &= allowed - 1)
            count++;
    if (count == 0)
        count = (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 0 ? count : 1;
}

uint64_t fyi_physical_memory(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

uint64_t fyi_available_memory(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullAvailPhys : UINT64_MAX;
}

uint64_t fyi_nanoseconds(void) {
    LARGE_INTEGER now;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)now.QuadPart;
    uint64_t rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * 1000000000u + ticks % rate * 1000000000u / rate;
}

uint64_t fyi_process_id(void) {
    return GetCurrentProcessId();
}

uint64_t fyi_entropy(void) {
    unsigned high;
    unsigned low;
    if (rand_s(&high) == 0 && rand_s(&low) == 0)
        return (uint64_t)high << 32 | low;
    return fyi_nanoseconds() ^ (uint64_t)time(NULL) << 32 ^ (uint64_t)GetCurrentProcessId() << 20;
}

/* Huge pages need a privilege that programs seldom have. */
void *fyi_pages_allocate(size_t bytes) {
    if (bytes < LARGE_BLOCK)
        return _aligned_malloc(bytes, 64);
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void fyi_pages_free(void *memory, size_t bytes) {
    if (bytes < LARGE_BLOCK)
        _aligned_free(memory);
    else
        VirtualFree(memory, 0, MEM_RELEASE);
}

/* A library named by a path may need others that lie beside it. */
static HMODULE load(const char *name) {
    wchar_t wide[MAX_LIBRARY_UNITS];
    wchar_t full[MAX_LIBRARY_UNITS];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, -1, wide, MAX_LIBRARY_UNITS))
        return NULL;
    DWORD length = strpbrk(name, "/\\") ? GetFullPathNameW(wide, MAX_LIBRARY_UNITS, full, NULL) : 0;
    if (length > 0 && length < MAX_LIBRARY_UNITS)
        return LoadLibraryExW(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    return LoadLibraryW(wide);
}

void *fyi_library_open(const char *path, const char *const *names, char *reason, size_t capacity) {
    const char *only[] = {path, NULL};
    const char *const *candidates = path ? only : names;
    /* Otherwise a damaged library opens a dialog. */
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    HMODULE library = NULL;
    for (size_t i = 0; !library && candidates[i]; i++) {
        library = load(candidates[i]);
        if (!library && i == 0 && capacity > 0) {
            char words[1024];
            fyi_windows_reason(words, sizeof words);
            snprintf(reason, capacity, "%s: %s", candidates[i], words);
        }
    }
    SetThreadErrorMode(mode, NULL);
    return library;
}

fyi_function fyi_library_symbol(void *library, const char *name) {
    return (fyi_function)GetProcAddress(library, name);
}

void *fyi_library_find_loaded(const char *name) {
    HMODULE library;
    return GetModuleHandleExA(0, name, &library) ? library : NULL;
}

bool fyi_library_path(fyi_function function, char *path, size_t capacity) {
    const wchar_t *address;
    memcpy((void *)&address, (const void *)&function, sizeof function);
    HMODULE library;
    wchar_t wide[MAX_LIBRARY_UNITS];
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address, &library) &&
           GetModuleFileNameW(library, wide, MAX_LIBRARY_UNITS) - 1 < MAX_LIBRARY_UNITS - 1 &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, (int)capacity, NULL, NULL) > 0;
}
