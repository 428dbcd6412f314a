#include "platform/symbols.h"

#include <string.h>

const char *fyi_library_bind(void *library, const fyi_symbol *symbols, void *table) {
    return fyi_library_bind_by(fyi_library_symbol, library, symbols, table);
}

const char *fyi_library_bind_by(fyi_function (*find)(void *library, const char *name),
                                void *library, const fyi_symbol *symbols, void *table) {
    for (; symbols->name; symbols++) {
        fyi_function function = find(library, symbols->name);
        if (!function)
            return symbols->name;
        memcpy((char *)table + symbols->offset, &function, sizeof function);
    }
    return NULL;
}
