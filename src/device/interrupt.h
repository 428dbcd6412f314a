/* The calling thread's interrupt check. */
#ifndef FYI_INTERRUPT_H
#define FYI_INTERRUPT_H

#include "base/base.h"

bool fyi_interrupt_is_set(void);

/* Fails with FY_ERR_INTERRUPTED if the check says so. The check may call Ferry, so no lock may be
 * held. */
fy_status fyi_interrupt_ask(const char *operation);

/* Comes before whatever may take long; see fy_set_delay_notice. */
void fyi_notice_delay(void);

/* The check is not asked while the sum of the changes is above 0. */
void fyi_interrupt_hold(int change);

#endif
