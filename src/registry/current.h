#ifndef FYI_CURRENT_H
#define FYI_CURRENT_H

/* For fy_shutdown: drops the default device, and every thread's current and pushed ones. */
void fyi_forget_current_devices(void);

#endif
