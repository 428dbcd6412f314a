/* Matrix products. */
#ifndef FERRY_MATMUL_H
#define FERRY_MATMUL_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

/* The product over the last two axes, broadcasting the others. A vector acts as a row on the left
 * and as a column on the right. Transposed views are read where they lie. */
FY_API fy_tensor *fy_matmul(const fy_tensor *a, const fy_tensor *b);

FY_END_DECLARATIONS

#endif
