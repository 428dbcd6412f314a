#ifndef FYI_LINALG_DECOMPOSE_H
#define FYI_LINALG_DECOMPOSE_H

#include <ferry/base.h>

/* fy_svd with the operation's name in errors. */
fy_status fyi_svd(const char *operation, const fy_tensor *x, bool full, fy_tensor **u,
                  fy_tensor **values, fy_tensor **vh);

#endif
