#ifndef FYI_CONFIG_H
#define FYI_CONFIG_H

#include <ferry/config.h>

/* The settings, with the environment's filled in. The first call fixes them. */
const fy_config *fyi_config(void);

/* Fails if a FERRY_* variable holds something that it cannot take. Finding a device checks this. */
fy_status fyi_config_check(void);

/* A variable; NULL if it is unset, empty or shut out. */
const char *fyi_environment(const char *name);

/* Of compiled kernels and saved tunings; "" if the user has none. It need not exist. */
const char *fyi_cache_directory(void);

/* What fy_is_deterministic says from now on. */
void fyi_config_choose_determinism(bool deterministic);

#endif
