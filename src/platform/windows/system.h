/* What the files in this folder share. */
#ifndef FYI_WINDOWS_SYSTEM_H
#define FYI_WINDOWS_SYSTEM_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define FYI_MAX_PATH_UNITS 32768

/* The system's words for the thread's last error, and its number. */
void fyi_windows_reason(char *text, size_t capacity);

#endif
