/* `ferry cache`: the compiled kernels on disk. */
#include "cli/commands.h"

#include <ferry/cache.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MEBIBYTE 1048576.0

int fyi_command_cache(int count, char **arguments) {
    bool clear = count > 0 && strcmp(arguments[0], "clear") == 0;
    int known = clear || (count > 0 && strcmp(arguments[0], "show") == 0);
    if (count > known)
        return fyi_command_refuse("cache", arguments[known]);
    fy_cache_stats stats = {.size = sizeof stats};
    if (fy_cache_info(&stats) != FY_OK || (clear && fy_cache_clear() != FY_OK))
        return fyi_command_fail();
    printf("Folder:  %s\n", stats.directory[0] ? stats.directory : "none; set FERRY_CACHE_DIR");
    printf("%s %" PRIu64 " (%.1f MiB)\n", clear ? "Removed:" : "Kernels:", stats.kernels,
           (double)stats.bytes / MEBIBYTE);
    if (!clear)
        printf("Limit:   %.1f MiB%s\n", (double)stats.limit / MEBIBYTE,
               stats.enabled ? "" : "; the cache is off");
    return FYI_EXIT_OK;
}
