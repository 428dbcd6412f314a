/* Handles of the kinds that the layers above define, such as generators and files. Scopes own them
 * as they do tensors, and a freed one is recognised in the same way. */
#ifndef FYI_OBJECT_H
#define FYI_OBJECT_H

#include "tensor/record.h"

typedef struct fyi_object_type {
    const char *name;              /* for errors, such as "a generator" */
    void (*destroy)(void *object); /* called with no lock held */
} fyi_object_type;

/* A handle that no scope owns. It takes over the object, which may be NULL after a failure, and
 * destroys it if this fails. */
void *fyi_object_handle(const fyi_object_type *type, void *object);

/* NULL, with an error, if the handle is NULL, has been freed or is of another type. */
void *fyi_object_of(const char *operation, const fyi_object_type *type, const void *handle);

/* NULL is ignored. */
void fyi_object_free(const char *operation, const fyi_object_type *type, void *handle);

/* Frees the record of an object, which no scope owns any longer. */
void fyi_object_release(fyi_record *record);

#endif
