/* The numbers that suit work to a device. Code that cuts up work reads them here, and never asks
 * who made the device or what kind it is.
 *
 * A new value is a field here, and in tuning.c a row of `fields`, which has every field's legal
 * range, and either entries in `table` or a formula in `derive`. A row in choices.c has `ferry
 * tune` time it.
 *
 * No value changes what the manual promises bit for bit, and only those marked "rounds" change any
 * result at all. A size that fixes the order of sums, such as those in kernels/fused/order.h, is a
 * constant beside its kernel and does not belong here. */
#ifndef FYI_TUNING_H
#define FYI_TUNING_H

#include <ferry/device.h>

#define FYI_LARGEST_GROUP 256

typedef struct fyi_tuning {
    /* ---- The hardware. A backend sets what its driver knows when it lists the device. ---- */

    int64_t vector_bytes;       /* at most a CPU's widest registers; 16 on a GPU. Rounds */
    int64_t subgroup_width;     /* work-items that run in step. Rounds */
    int64_t first_cache_bytes;  /* of data, for one core */
    int64_t second_cache_bytes; /* likewise. Rounds: which products go to a library */
    int64_t last_cache_bytes;   /* the one before memory, which the cores share */

    /* ---- Groups. Both sizes are 0 in the CPU shape, as fyi_kernel_call wants. ---- */

    int64_t group_size;       /* the usual one. Rounds: scans, products and factors */
    int64_t small_group_size; /* for few work-items, which must still spread over the device */
    int64_t groups_per_unit;  /* enough to hide memory's latency */
    int64_t team_form; /* of kernels/team.h: 1 through local memory, 2 by subgroups' shuffles */

    /* ---- Tiles on a CPU ---- */

    int64_t block_bytes;     /* of one value of the host's programs; a few are live at once */
    int64_t cached_bytes;    /* a job with more in its operands asks for them ahead of time */
    int64_t streaming_bytes; /* a result of so many is stored past the caches */
    int64_t panel_bytes;     /* of a product's right operand, which are packed at a time */
    int64_t patch_bytes;     /* of a convolution's input, which are copied at a time */
    int64_t sorted_alone;    /* the elements of the longest row that one thread sorts */
    int64_t thread_cost;     /* of handing work to a thread, where one of Ferry's own costs 1 */

    /* ---- Tiles of products and convolutions on a GPU ---- */

    int64_t product_rows;    /* of the results that a work-item of a large tile holds */
    int64_t product_columns; /* likewise */
    int64_t product_depth;   /* of the inner axis, that a large tile takes between barriers */
    int64_t product_tiles; /* the fewest that fill the device; work with fewer gets smaller ones */

    /* ---- A library copies both operands of a product, which a CPU's built-in kernel for reals
     * reads where they lie. These count the multiplications, for each element of the three
     * matrices, from which that pays. All round. ---- */

    int64_t library_reuse;
    int64_t cached_library_reuse; /* where the matrices fit the second cache */
    int64_t library_work;         /* the fewest multiplications in a call that it is given */

    /* ---- Launches, in the steps of device/watchdog.h ---- */

    int64_t unit_steps;   /* what a compute unit does in under a tenth of a second */
    int64_t launch_steps; /* the most in one launch. Rounds: a library's products */
    int64_t item_turns;   /* the most of a work-item's loops. Rounds: products and factors */
    int64_t batch_turns;  /* the most that a group of the interpreter takes in a launch */
    int64_t fence_steps;  /* what takes the device up to about half a second */

    /* ---- Interpreting, in the additions, loads and stores of all the elements ---- */

    int64_t tiny_work;    /* the most that is better shared with other work than launched */
    int64_t hot_work;     /* from which a compilation would have paid */
    int64_t hot_launches; /* which count as that much, whatever their size */

    /* ---- Sums that may overflow are taken at several scales at once, or plainly with a wait to
     * see whether they did. These count elements. ---- */

    int64_t mean_waits_from;
    int64_t norm_waits_from;    /* rounds */
    int64_t norm_doubles_below; /* f64 holds any float's square, and stands in for both. Rounds */
} fyi_tuning;

/* What an open device's tuning is made from (device/choices.h). A field of 0 says nothing. */
typedef struct fyi_choices {
    fyi_tuning answers; /* the backend's */
    fyi_tuning saved;
    fyi_tuning set;
    fyi_tuning deterministic; /* the whole tuning that they come to without `saved` */
} fyi_choices;

/* A whole tuning for the device. A field of `answers` that has a legal value keeps it. The others
 * come from the system, then from the table, and then from the fields before them. */
fyi_tuning fyi_tuning_complete(const fy_device *device, fyi_tuning answers);

/* The tuning to take `group_size` or `library_work` from, once for each plan, where that rounds.
 * It follows deterministic mode even when the device's own cannot change (device/users.h). */
const fyi_tuning *fyi_rounding_tuning(const fy_device *device);

#endif
