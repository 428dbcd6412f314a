#include "platform/symbols.h"

#include "platform/platform.h"

#include <string.h>

const char *fyi_library_bind(void *library, const fyi_symbol *symbols, void *table) {
    for (; symbols->name; symbols++) {
        fyi_function function = fyi_library_symbol(library, symbols->name);
        if (!function)
            return symbols->name;
        memcpy((char *)table + symbols->offset, &function, sizeof function);
    }
    return NULL;
}
