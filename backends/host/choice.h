/* The forms of the joint loops that give c where a comparison of a and b holds, and else d. They
 * keep the mask as wide as the values, where two steps would narrow it to bytes and widen it. */
#ifndef FYI_HOST_CHOICE_H
#define FYI_HOST_CHOICE_H

#include "host/loops.h"

enum {
    FYI_CHOICE_EQUAL = FYI_FORM(2, 0, 0, 0), /* after those of arithmetic */
    FYI_CHOICE_LESS,
    FYI_CHOICE_LESS_EQUAL
};

#endif
