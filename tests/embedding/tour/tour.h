/* A tour of the API, in stops of a few calls each. A stop goes on after a failed call, and notes
 * every result that is neither right nor a proper error. It uses none of cmocka's checks, so any
 * thread or forked child may take the tour. */
#ifndef TEST_TOUR_H
#define TEST_TOUR_H

#include "support/support.h"

typedef struct tour {
    fy_device *device;
    fy_device *other; /* the far end of moves */
    const char *path; /* of its files, without the ending */
    bool is_lost;     /* the device, where no stop then costs a kernel */

    fy_tensor *x;      /* [[3, 1], [4, 2]] in f32, never written */
    fy_tensor *target; /* [1, 2, 3, 4] in f32 at first */
    fy_tensor *reader; /* twice that, pending */
    double written[4]; /* what the writes that succeeded have left in the target */
    int open_loans;    /* wrapped memory that has not been released */

    fy_scope scope;
    fy_status failure; /* the first call's that failed */
    uint64_t digest;   /* of the bits of all results */
    char complaint[512];
} tour;

typedef struct tour_stop {
    const char *name;
    void (*visit)(tour *t);
} tour_stop;

/* All of them, up to one without a name. */
extern const tour_stop tour_stops[];
const tour_stop *tour_stop_named(const char *name);

/* Opens a scope and makes the tensors. The first three fields must be set. */
void tour_begin(tour *t);
/* The same for a test's main thread, on the devices under test. */
tour tour_on_test_devices(const char *path);
void tour_visit(tour *t, const tour_stop *stop);
/* Checks that the tensors hold what they should. */
void tour_check_tensors(tour *t);
/* Ends the scope. Returns what went wrong, or NULL; a failed call counts unless `may_fail`. */
const char *tour_end(tour *t, bool may_fail);

/* A stop from beginning to end, with no call allowed to fail. */
const char *tour_take(tour *t, const tour_stop *stop);

#define assert_no_complaint(complaint) check_no_complaint(HERE, complaint)
void check_no_complaint(const char *file, int line, const char *complaint);

/* ---- For the stops ---- */

/* Whether to make calls that cost a driver further kernels. */
bool tour_is_thorough(const tour *t);

#define SUCCEEDS(t, status) tour_note(t, __LINE__, (status) == FY_OK)
#define IS_MADE(t, handle) tour_note(t, __LINE__, (handle) != NULL)
#define HOLDS(t, condition) tour_require(t, __LINE__, condition, #condition)
/* Up to 32 parts, to four digits. */
#define EXPECT(t, x, ...) tour_expect(t, __LINE__, x, DOUBLES(__VA_ARGS__))
/* A write to the target, and what that then holds. */
#define WRITES(t, status, ...)                                                                \
    (SUCCEEDS(t, status) ? memcpy((t)->written, (double[4]){__VA_ARGS__}, sizeof(t)->written) \
                         : NULL)

bool tour_note(tour *t, int line, bool succeeded);
void tour_require(tour *t, int line, bool holds, const char *condition);
void tour_expect(tour *t, int line, const fy_tensor *x, size_t count, const double *expected);

#define FLOATS(t, shape, ...) fy_from_host((t)->device, FY_F32, shape, (const float[]){__VA_ARGS__})
#define INDICES(t, shape, ...) \
    fy_from_host((t)->device, FY_I64, shape, (const int64_t[]){__VA_ARGS__})

#endif
