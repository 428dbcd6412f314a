#include "platform/platform.h"

#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/random.h>
#elif defined(__linux__)
#include <sys/syscall.h>
#endif

static bool fill(uint64_t *bits) {
#ifdef SYS_getrandom
    /* The wheel runs on a glibc that is older than getentropy. */
    return syscall(SYS_getrandom, bits, sizeof *bits, 0) == (long)sizeof *bits;
#else
    return getentropy(bits, sizeof *bits) == 0;
#endif
}

uint64_t fyi_entropy(void) {
    uint64_t bits;
    if (fill(&bits))
        return bits;
    return fyi_nanoseconds() ^ (uint64_t)time(NULL) << 32 ^ (uint64_t)getpid() << 20;
}
