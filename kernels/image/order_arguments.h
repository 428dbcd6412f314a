/* The arguments of the order filters. */
#ifndef FY_IMAGE_ORDER_ARGUMENTS_H
#define FY_IMAGE_ORDER_ARGUMENTS_H

#include "image/layout.h"

/* Turns the bits of any real type into a signed integer that is less for the preferred value, and
 * back. The shift wraps around, which brings the NaNs of both signs to one end. */
typedef struct {
    uint64_t magnitude; /* the bits that a negative float inverts; 0 for integers */
    uint64_t flip;
    uint64_t shift;
    uint64_t outside; /* the border's constant, as bits of the image's type */
} order_keys;

/* A tile of results needs a patch of the image, which is larger by the window's reach. */
typedef struct {
    int64_t length;
    int64_t tile;
    int64_t patch;
    int64_t before;
    int64_t border;
} order_axis;

#define ORDER_AXES 5
#define ORDER_LINE_AXIS (ORDER_AXES - 1)
#define ORDER_MOST_UNIT 16 /* more channels than this are an axis of their own */
#define ORDER_BLOCK 64     /* bytes: a CPU's loops run on to a multiple of it */

/* The methods. A GPU has only the first. */
#define ORDER_STEPS 0      /* the table has order_step */
#define ORDER_MEDIAN_3 1   /* of a box of 3 by 3, with a network to fall back on */
#define ORDER_MEDIAN_5 2   /* likewise of 5 by 5 */
#define ORDER_NETWORK 3    /* the table has pairs of keys to put in order */
#define ORDER_SLIDE 4      /* the table has the taps, then where each run begins and ends */
#define ORDER_HISTOGRAMS 5 /* of a box of bytes */

#define ORDER_CHUNK 1024 /* the bytes of a patch that a CPU computes between requests to memory */
#define ORDER_SLOT 256   /* the bytes that go through a network side by side */
#define ORDER_BINS 256

/* Places in a group's scratch memory count keys. The patch is at 0, in row-major order, and a
 * result has the place in its buffer that its window's first tap has in the patch. */
typedef struct {
    order_axis axes[ORDER_AXES];
    order_keys keys;
    int64_t unit; /* the channels of an element of the last axis */
    int64_t tiles;
    int64_t pitch;       /* from a line of the patch to the next */
    int64_t size;        /* of the patch */
    int64_t span;        /* up to the last result */
    int64_t result;      /* where the results are */
    int64_t spare;       /* where the method's own memory is */
    int64_t scratch;     /* of one group */
    int64_t accumulates; /* the output holds the minimum under other parts of the window */
    int64_t has_floats;  /* its keys are floats, negated for a maximum, and all steps are lifted */
    int64_t method;
    int64_t entries; /* the steps, pairs or runs in the table */
    int64_t taps;
    int64_t rank;
    int64_t inner_axis; /* the window's last */
    int64_t sides[2];   /* of the window's last two axes */
    int64_t strides[2]; /* of the same, in the patch */
} order_arguments;

#define ORDER_SOURCES 5

/* A height to add to a key: a float's bits, or an integer after clamping to where the sum fits. */
typedef struct {
    int64_t height;
    int64_t low;
    int64_t high;
} order_lift;

/* Each of `count` keys becomes the least of its sources; those beyond `sources` repeat the last. */
typedef struct {
    int64_t to;
    int64_t count;
    int64_t sources;
    int64_t from[ORDER_SOURCES];
    int64_t is_lifted;
    order_lift lifts[ORDER_SOURCES];
} order_step;

/* For a GPU's ranks: a tap's distance from its pixel in memory, and its place in the window. */
typedef struct {
    int64_t offset;
    int32_t at[4];
} rank_tap;

/* A launch settles the bits from `high_bit` down to `low_bit`, or counts some taps for two bits. */
typedef struct {
    image_layout image;
    image_window window;
    order_keys keys;
    int64_t count; /* of elements */
    int64_t taps;
    int64_t rank;
    int64_t first_tap;
    int64_t end_tap;
    int64_t high_bit;
    int64_t low_bit;
} rank_arguments;

#endif
