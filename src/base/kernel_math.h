/* The kernel dialect and the math helpers of every type, as C. */
#ifndef FYI_KERNEL_MATH_H
#define FYI_KERNEL_MATH_H

#include "dialect/host.h"

#include "common.h"

#define FYI_TEMPLATE "base/kernel_helpers.h"
#include "base/each_type.h"

#endif
