/* Shielding the program's signal handlers from a driver that installs its own. */
#ifndef FYI_SIGNALS_H
#define FYI_SIGNALS_H

/* `restore` puts back every handler, and the thread's signal stack, as `save` found them. One
 * thread at a time is between the two calls, so they do not nest. */
void fyi_signals_save(void);
void fyi_signals_restore(void);

#endif
