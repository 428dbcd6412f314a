#ifndef FYI_EXIT_H
#define FYI_EXIT_H

/* Has `handler` run once, at exit or when the library is unloaded. With glibc, a main
 * thread that has called it runs the handler before
 * all others, even those registered later. It serves one handler, and on Windows does nothing. */
void fyi_at_exit_first(void (*handler)(void));

#endif
