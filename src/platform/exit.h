#ifndef FYI_EXIT_H
#define FYI_EXIT_H

typedef enum fyi_exit_turn {
    FYI_EXIT_COMPILING,
    FYI_EXIT_QUEUES,
    FYI_EXIT_TURNS
} fyi_exit_turn;

/* Has the one handler of a turn run once, at exit or when the library is unloaded. With glibc, a
 * main thread that has called it runs these before all other handlers, even those registered later.
 * On Windows it does nothing. */
void fyi_at_exit_first(fyi_exit_turn turn, void (*handler)(void));

#endif
