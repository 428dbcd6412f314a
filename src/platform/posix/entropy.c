#include "platform/platform.h"

#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/random.h>
#endif

uint64_t fyi_entropy(void) {
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) == 0)
        return bits;
    return fyi_nanoseconds() ^ (uint64_t)time(NULL) << 32 ^ (uint64_t)getpid() << 20;
}
