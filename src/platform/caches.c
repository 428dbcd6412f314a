/* The sizes of the processor's caches. */
#include "platform/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Takes note of a cache that holds data. They may come in any order, and the first of a level
 * stands for the others. */
static void note(fyi_caches *caches, int level, int64_t bytes) {
    if (level == 1 && caches->first == 0)
        caches->first = bytes;
    if (level == 2 && caches->second == 0)
        caches->second = bytes;
    /* A fourth level is too slow to count on. */
    if ((level == 2 || level == 3) && bytes > caches->last)
        caches->last = bytes;
}

#if defined(_WIN32)
#include "platform/windows/system.h"

fyi_caches fyi_processor_caches(void) {
    fyi_caches caches = {0};
    DWORD bytes = 0;
    GetLogicalProcessorInformation(NULL, &bytes);
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION *list = malloc(bytes);
    if (!list || !GetLogicalProcessorInformation(list, &bytes))
        bytes = 0;
    for (size_t i = 0; i < bytes / sizeof *list; i++)
        if (list[i].Relationship == RelationCache && list[i].Cache.Type != CacheInstruction)
            note(&caches, list[i].Cache.Level, list[i].Cache.Size);
    free(list);
    return caches;
}

#elif defined(__APPLE__)
#include <sys/sysctl.h>

/* An answer of 4 bytes fills the low half. */
static int64_t ask(const char *name) {
    int64_t value = 0;
    size_t bytes = sizeof value;
    return sysctlbyname(name, &value, &bytes, NULL, 0) == 0 ? value : 0;
}

/* Apple's fast cores come first. Several of them share a second cache, which is their last. */
fyi_caches fyi_processor_caches(void) {
    int64_t sharers = ask("hw.perflevel0.cpusperl2");
    fyi_caches caches = {.first = ask("hw.perflevel0.l1dcachesize"),
                         .last = ask("hw.perflevel0.l2cachesize")};
    caches.second = sharers > 0 ? caches.last / sharers : 0;
    note(&caches, 1, ask("hw.l1dcachesize"));
    note(&caches, 2, ask("hw.l2cachesize"));
    note(&caches, 3, ask("hw.l3cachesize"));
    return caches;
}

#else

#define MOST_CACHES 8
#define WORD_BYTES 32

static bool read_word(int index, const char *name, char word[WORD_BYTES]) {
    char path[96];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool was_read = fgets(word, WORD_BYTES, file) != NULL;
    fclose(file);
    return was_read;
}

/* sysconf knows nothing on Arm, and on AMD adds up caches that no one core can reach. */
fyi_caches fyi_processor_caches(void) {
    fyi_caches caches = {0};
    char level[WORD_BYTES];
    char type[WORD_BYTES];
    char kibibytes[WORD_BYTES];
    for (int index = 0; index < MOST_CACHES && read_word(index, "level", level); index++)
        if (read_word(index, "type", type) && strcmp(type, "Instruction\n") != 0 &&
            read_word(index, "size", kibibytes))
            note(&caches, (int)strtol(level, NULL, 10),
                 (int64_t)(uint32_t)strtoul(kibibytes, NULL, 10) * 1024);
    return caches;
}

#endif
