#include "host/lookup.h"

#include <string.h>

/* The sizes are constants once this is inlined. */
static inline void look_up(const fyi_loop_call *call, int count, bool wide, int64_t bytes) {
    const void *positions = call->inputs[0];
    const char *table = call->inputs[1];
    char *out = call->out;
    for (int i = 0; i < count; i++) {
        int64_t at = wide ? ((const int64_t *)positions)[i] : ((const int32_t *)positions)[i];
        memcpy(out + i * bytes, table + at * bytes, (size_t)bytes);
    }
}

#define EACH_WIDTH(X) X(1) X(2) X(4) X(8) X(16)
#define DEFINE(bytes)                                                  \
    static void narrow_##bytes(const fyi_loop_call *call, int count) { \
        look_up(call, count, false, bytes);                            \
    }                                                                  \
    static void wide_##bytes(const fyi_loop_call *call, int count) {   \
        look_up(call, count, true, bytes);                             \
    }
#define ROW(bytes) [bytes] = {narrow_##bytes, wide_##bytes},

EACH_WIDTH(DEFINE)

fyi_loop fyi_host_lookup_loop(fy_dtype positions, fy_dtype elements) {
    static const fyi_loop loops[][2] = {EACH_WIDTH(ROW)};
    return loops[fy_dtype_size(elements)][positions == FY_I64];
}
