/* Filling a table of function pointers from a library that was loaded at run time. */
#ifndef FYI_SYMBOLS_H
#define FYI_SYMBOLS_H

#include "platform/platform.h"

typedef struct fyi_symbol {
    const char *name;
    size_t offset; /* of its pointer in the table */
} fyi_symbol;

/* `symbols` ends with a NULL name. Returns the first name that the library lacks, or NULL. */
const char *fyi_library_bind(void *library, const fyi_symbol *symbols, void *table);
/* The same, with `find` in the place of fyi_library_symbol. */
const char *fyi_library_bind_by(fyi_function (*find)(void *library, const char *name),
                                void *library, const fyi_symbol *symbols, void *table);

#endif
