/* Ferry computes in IEEE 754's default mode, whatever the caller has set: rounding to nearest, with
 * denormals and without traps. Host arithmetic, and every call that may start a library's threads,
 * which inherit the mode, goes between these two. They nest, and cost a few cycles in that mode. */
#ifndef FYI_FLOAT_MODE_H
#define FYI_FLOAT_MODE_H

#include <fenv.h>
#include <stdbool.h>

typedef struct fyi_float_mode {
    bool changed;
    fenv_t callers;
} fyi_float_mode;

void fyi_float_mode_enter(fyi_float_mode *mode);
void fyi_float_mode_leave(const fyi_float_mode *mode);

/* For a statement that does not return or jump. */
#define FYI_IN_DEFAULT_FLOAT_MODE(statement)   \
    do {                                       \
        fyi_float_mode mode_of_caller;         \
        fyi_float_mode_enter(&mode_of_caller); \
        statement;                             \
        fyi_float_mode_leave(&mode_of_caller); \
    } while (0)

#endif
