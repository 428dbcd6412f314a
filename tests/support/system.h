/* What posix.c and windows.c give to system.c. Paths are UTF-8. */
#ifndef TEST_SYSTEM_H
#define TEST_SYSTEM_H

#include "support/support.h"

FILE *system_open(const char *path, const char *mode);
void system_remove(const char *path);

/* Sets `id`. The process writes to the files that `output` and `errors` name. */
void system_start(test_process *process, const char *const *command, const char *const *settings);
/* Sets `status`. */
void system_wait(test_process *process);

/* Of a list that ends with NULL, or is NULL. */
size_t word_count(const char *const *list);

#endif
