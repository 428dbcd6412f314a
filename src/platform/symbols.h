/* Filling a table of function pointers from a library that was loaded at run time. */
#ifndef FYI_SYMBOLS_H
#define FYI_SYMBOLS_H

#include <stddef.h>

typedef struct fyi_symbol {
    const char *name;
    size_t offset; /* of its pointer in the table */
} fyi_symbol;

/* `symbols` ends with a NULL name. Returns the first name that the library lacks, or NULL. */
const char *fyi_library_bind(void *library, const fyi_symbol *symbols, void *table);

#endif
