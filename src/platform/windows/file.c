#include "platform/file.h"
#include "platform/folder.h"
#include "platform/platform.h"
#include "platform/windows/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define MAX_TRANSFER ((size_t)1 << 30)
#define NAME_ATTEMPTS 100
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_INVALID_NAME:
        return EINVAL;
    default:
        return EIO;
    }
}

static fy_status system_failure(const char *action) {
    int number = errno_of(GetLastError());
    char reason[1024];
    fyi_windows_reason(reason, sizeof reason);
    return fyi_fail_io(number, "cannot %s: %s", action, reason);
}

/* The buffer has room for any path. */
static wchar_t *widened(const char *path) {
    wchar_t *wide = fyi_allocate(FYI_MAX_PATH_UNITS * sizeof *wide);
    if (wide &&
        !MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, FYI_MAX_PATH_UNITS)) {
        free(wide);
        fyi_set_errno(EINVAL);
        return fyi_fail_null(FY_ERR_IO, "the path is too long, or is not UTF-8");
    }
    return wide;
}

static fy_status check_regular(HANDLE handle, uint64_t *size) {
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return fyi_fail_io(EINVAL, "it is a pipe or device, not a regular file");
    if (!GetFileInformationByHandle(handle, &facts))
        return system_failure("examine it");
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return fyi_fail_io(EISDIR, "it is a directory, not a regular file");
    *size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    return FY_OK;
}

/* The flag lets a directory open too, so that the error can say what it is. */
static HANDLE open_existing(const wchar_t *path, DWORD access) {
    return CreateFileW(path, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

fy_status fyi_input_open(const char *path, fyi_input *input) {
    wchar_t *wide = widened(path);
    if (!wide)
        return fyi_last_failure();
    HANDLE handle = open_existing(wide, GENERIC_READ);
    bool opened = handle != INVALID_HANDLE_VALUE;
    fy_status status = opened ? check_regular(handle, &input->size) : system_failure("open it");
    if (opened && status != FY_OK)
        CloseHandle(handle);
    free(wide);
    input->handle = (intptr_t)handle;
    return status;
}

static OVERLAPPED position(uint64_t offset) {
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    return place;
}

fy_status fyi_input_read(const fyi_input *input, uint64_t offset, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        DWORD wanted = (DWORD)(bytes - done < MAX_TRANSFER ? bytes - done : MAX_TRANSFER);
        DWORD got = 0;
        OVERLAPPED place = position(offset + done);
        if (!ReadFile((HANDLE)input->handle, (char *)data + done, wanted, &got, &place) &&
            GetLastError() != ERROR_HANDLE_EOF)
            return system_failure("read it");
        if (got == 0)
            return fyi_fail_io(EIO, "it ends before byte %" PRIu64, offset + bytes);
        done += got;
    }
    return FY_OK;
}

void fyi_input_close(fyi_input *input) {
    CloseHandle((HANDLE)input->handle);
}

void *fyi_input_map(const fyi_input *input) {
    HANDLE section = CreateFileMappingW((HANDLE)input->handle, NULL, PAGE_READONLY, 0, 0, NULL);
    void *data = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, (size_t)input->size) : NULL;
    if (!data && GetLastError() == ERROR_NOT_ENOUGH_MEMORY)
        fyi_set_error(FY_ERR_MEMORY, "the process has no room to map it");
    else if (!data)
        system_failure("map it");
    if (section)
        CloseHandle(section);
    return data;
}

void fyi_unmap(void *data, size_t bytes) {
    (void)bytes;
    UnmapViewOfFile(data);
}

/* Unlocking pages that are not locked takes them out of the working set. */
void fyi_mapped_pages_drop(void *data, size_t bytes) {
    VirtualUnlock(data, bytes);
}

/* If there is a file at `path`, checks that it may be replaced and follows any links to it. */
static fy_status resolve_target(wchar_t *path) {
    HANDLE old = open_existing(path, GENERIC_WRITE);
    if (old == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? FY_OK : system_failure("create it");
    uint64_t size;
    fy_status status = check_regular(old, &size);
    if (status == FY_OK)
        GetFinalPathNameByHandleW(old, path, FYI_MAX_PATH_UNITS, 0);
    CloseHandle(old);
    return status;
}

static fy_status create_temporary(fyi_output *output) {
    static LONG serial;
    wchar_t *path = output->temporary;
    size_t folder = wcslen(output->target);
    wmemcpy(path, output->target, folder);
    while (folder > 0 && !wcschr(L"/\\:", path[folder - 1]))
        folder--;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        if (swprintf(path + folder, FYI_MAX_PATH_UNITS - folder, L".ferry-%lu-%ld.tmp",
                     GetCurrentProcessId(), InterlockedIncrement(&serial)) < 0)
            return fyi_fail_io(ENAMETOOLONG, "the path is too long");
        HANDLE handle = CreateFileW(path, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
        output->handle = (intptr_t)handle;
        if (handle != INVALID_HANDLE_VALUE)
            return FY_OK;
        if (GetLastError() != ERROR_FILE_EXISTS)
            break;
    }
    return system_failure("create a file in its directory");
}

fy_status fyi_output_open(const char *path, fyi_output *output) {
    *output = (fyi_output){.target = widened(path), .temporary = widened(path)};
    fy_status status =
        output->target && output->temporary ? resolve_target(output->target) : fyi_last_failure();
    if (status == FY_OK)
        status = create_temporary(output);
    if (status != FY_OK) {
        free(output->target);
        free(output->temporary);
    }
    return status;
}

fy_status fyi_output_patch(fyi_output *output, uint64_t offset, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        DWORD wanted = (DWORD)(bytes - done < MAX_TRANSFER ? bytes - done : MAX_TRANSFER);
        DWORD put = 0;
        OVERLAPPED place = position(offset + done);
        if (!WriteFile((HANDLE)output->handle, (const char *)data + done, wanted, &put, &place))
            return system_failure("write it");
        done += put;
    }
    return FY_OK;
}

/* ReplaceFileW would keep the access list by itself, but it has a moment with no file in place. */
static void copy_access_list(const wchar_t *from, const wchar_t *to) {
    DWORD descriptor[16384];
    DWORD needed;
    if (GetFileSecurityW(from, DACL_SECURITY_INFORMATION, descriptor, sizeof descriptor, &needed))
        SetFileSecurityW(to, DACL_SECURITY_INFORMATION, descriptor);
}

static bool move_over(const wchar_t *from, const wchar_t *to) {
    return MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);
}

/* A file that is open or mapped cannot be replaced, but it can be renamed, and be marked to go when
 * its last user does. */
static fy_status replace_file_in_use(const fyi_output *output) {
    fyi_output aside = {.target = output->target,
                        .temporary = fyi_allocate(FYI_MAX_PATH_UNITS * sizeof(wchar_t))};
    fy_status status = aside.temporary ? create_temporary(&aside) : FY_ERR_MEMORY;
    if (status != FY_OK) {
        free(aside.temporary);
        return status;
    }
    CloseHandle((HANDLE)aside.handle);
    bool has_moved = move_over(output->target, aside.temporary);
    if (!has_moved || !move_over(output->temporary, output->target))
        status = system_failure("replace it");
    if (has_moved && status != FY_OK) {
        MoveFileExW(aside.temporary, output->target, 0);
    } else {
        HANDLE old = CreateFileW(aside.temporary, DELETE, SHARE_ALL, NULL, OPEN_EXISTING,
                                 FILE_FLAG_DELETE_ON_CLOSE, NULL);
        if (old != INVALID_HANDLE_VALUE)
            CloseHandle(old);
    }
    free(aside.temporary);
    return status;
}

fy_status fyi_output_close(fyi_output *output, fy_status status, bool durable) {
    if (status == FY_OK && durable && !FlushFileBuffers((HANDLE)output->handle))
        status = system_failure("write it");
    CloseHandle((HANDLE)output->handle);
    if (status == FY_OK)
        copy_access_list(output->target, output->temporary);
    if (status == FY_OK && !move_over(output->temporary, output->target))
        status = errno_of(GetLastError()) == EACCES ? replace_file_in_use(output)
                                                    : system_failure("replace it");
    if (status != FY_OK)
        DeleteFileW(output->temporary);
    free(output->target);
    free(output->temporary);
    return status;
}

/* Sharing the file with no other writer reserves it. */
fy_status fyi_output_open_in_place(const char *path, uint64_t kept_size, fyi_output *output) {
    wchar_t *wide = widened(path);
    if (!wide)
        return fyi_last_failure();
    HANDLE handle =
        CreateFileW(wide, GENERIC_WRITE, SHARE_ALL & ~FILE_SHARE_WRITE, NULL, OPEN_ALWAYS, 0, NULL);
    fy_status status = FY_OK;
    if (handle == INVALID_HANDLE_VALUE)
        status = GetLastError() == ERROR_SHARING_VIOLATION
                     ? fyi_fail_io(EBUSY, "another process is writing it")
                     : system_failure("create it");
    free(wide);
    FYI_TRY(status);
    LARGE_INTEGER size = {.QuadPart = 0};
    GetFileSizeEx(handle, &size);
    *output = (fyi_output){(intptr_t)handle, (uint64_t)size.QuadPart == kept_size ? kept_size : 0};
    if (output->size == (uint64_t)size.QuadPart || SetEndOfFile(handle))
        return FY_OK;
    status = system_failure("empty it");
    CloseHandle(handle);
    return status;
}

void fyi_output_close_in_place(fyi_output *output) {
    CloseHandle((HANDLE)output->handle);
}

void fyi_folder_for_cache(char *path, size_t capacity) {
    const char *local = fyi_system_variable("LOCALAPPDATA");
    int length = local && *local ? snprintf(path, capacity, "%s\\ferry\\cache", local) : -1;
    if (length < 0 || (size_t)length >= capacity)
        path[0] = '\0';
}

fy_status fyi_folder_make(const char *path) {
    wchar_t *wide = widened(path);
    if (!wide)
        return fyi_last_failure();
    for (wchar_t *slash = wide; *slash && (slash = wcspbrk(slash + 1, L"/\\"));) {
        wchar_t kept = *slash;
        *slash = L'\0';
        CreateDirectoryW(wide, NULL);
        *slash = kept;
    }
    bool exists = CreateDirectoryW(wide, NULL) || GetLastError() == ERROR_ALREADY_EXISTS;
    fy_status status = exists ? FY_OK : system_failure("create the folder");
    free(wide);
    return status;
}

/* In units of 100 ns. */
static int64_t ticks_of(FILETIME time) {
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

static fy_status visit_found(const WIN32_FIND_DATAW *found,
                             fy_status (*visit)(const fyi_folder_entry *entry, void *context),
                             void *context) {
    char name[4 * MAX_PATH];
    if (found->dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT) ||
        !WideCharToMultiByte(CP_UTF8, 0, found->cFileName, -1, name, sizeof name, NULL, NULL))
        return FY_OK;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    int64_t ticks = ticks_of(now) - ticks_of(found->ftLastWriteTime);
    int64_t age = 100 * fyi_max(INT64_MIN / 100, fyi_min(ticks, INT64_MAX / 100));
    uint64_t bytes = (uint64_t)found->nFileSizeHigh << 32 | found->nFileSizeLow;
    return visit(&(fyi_folder_entry){name, bytes, age}, context);
}

fy_status fyi_folder_list(const char *path,
                          fy_status (*visit)(const fyi_folder_entry *entry, void *context),
                          void *context) {
    wchar_t *pattern = widened(path);
    if (!pattern)
        return fyi_last_failure();
    wcsncat(pattern, L"\\*", FYI_MAX_PATH_UNITS - 1 - wcslen(pattern));
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(pattern, &found);
    fy_status status = FY_OK;
    if (search != INVALID_HANDLE_VALUE) {
        do
            status = visit_found(&found, visit, context);
        while (status == FY_OK && FindNextFileW(search, &found));
        FindClose(search);
    } else if (GetLastError() != ERROR_PATH_NOT_FOUND && GetLastError() != ERROR_FILE_NOT_FOUND) {
        status = system_failure("list the folder");
    }
    free(pattern);
    return status;
}

bool fyi_folder_match(const char *path, const char *pattern,
                      bool (*take)(const char *name, void *context), void *context) {
    char text[4 * MAX_PATH];
    wchar_t wide[4 * MAX_PATH];
    WIN32_FIND_DATAW found;
    bool fits = (size_t)snprintf(text, sizeof text, "%s\\%s", path, pattern) < sizeof text &&
                MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, 4 * MAX_PATH);
    HANDLE search = fits ? FindFirstFileW(wide, &found) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE)
        return false;
    bool taken;
    do
        taken =
            found.cFileName[0] != L'.' &&
            WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, text, sizeof text, NULL, NULL) &&
            take(text, context);
    while (!taken && FindNextFileW(search, &found));
    FindClose(search);
    return taken;
}

fy_status fyi_file_remove(const char *path) {
    wchar_t *wide = widened(path);
    if (!wide)
        return fyi_last_failure();
    bool gone = DeleteFileW(wide) || GetLastError() == ERROR_FILE_NOT_FOUND;
    fy_status status = gone ? FY_OK : system_failure("remove it");
    free(wide);
    return status;
}

void fyi_file_touch(const char *path) {
    wchar_t *wide = widened(path);
    HANDLE handle = wide ? open_existing(wide, FILE_WRITE_ATTRIBUTES) : INVALID_HANDLE_VALUE;
    free(wide);
    if (handle == INVALID_HANDLE_VALUE)
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(handle, NULL, NULL, &now);
    CloseHandle(handle);
}
