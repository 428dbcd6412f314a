/* The syntax of device strings. Nothing here looks at a device. */
#ifndef FYI_SELECTOR_H
#define FYI_SELECTOR_H

#include "base/base.h"

/* A device takes its name from the first of these that counts it. */
typedef enum fyi_device_kind {
    FYI_DEVICE_CPU,
    FYI_DEVICE_CUDA,
    FYI_DEVICE_NVCUDA,
    FYI_DEVICE_MPS,
    FYI_DEVICE_ROCM,
    FYI_DEVICE_XPU,
    FYI_DEVICE_POCL,
    FYI_DEVICE_OPENCL,
    FYI_DEVICE_GPU,
    FYI_DEVICE_AUTO,
    FYI_DEVICE_ID
} fyi_device_kind;

/* The kinds before this one number their devices. */
#define FYI_NUMBERED_KINDS FYI_DEVICE_AUTO

#define FYI_NO_INDEX (-1)

/* One item of a comma-separated list. */
typedef struct fyi_selector {
    fyi_device_kind kind;
    int index;
    int platform; /* the P of "opencl:P:D", whose D is `index`; else FYI_NO_INDEX */
    char id[160]; /* for FYI_DEVICE_ID: "id:...", in lower case */
} fyi_selector;

const char *fyi_device_kind_name(fyi_device_kind kind);
/* What a kind that numbers its devices calls one, for messages. */
const char *fyi_device_kind_noun(fyi_device_kind kind);

/* Reads the item at `*cursor`, which points into `whole`, and moves to the next item, or to NULL
 * after the last. Bad syntax is FY_ERR_ARGUMENT. */
fy_status fyi_selector_parse(const char *whole, const char **cursor, fyi_selector *selector);

#endif
