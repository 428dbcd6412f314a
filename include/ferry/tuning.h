/* The settings that suit Ferry's kernels to a device, and the choices that `ferry tune` saves.
 *
 * Nothing here times anything. A setting changes speed, and may change how products, scans and
 * factorisations round. The settings and their candidates differ between devices and versions.
 *
 * A setting takes the first of: the value of fy_tuning_set; the saved one, outside deterministic
 * mode; the usual one. Changing one fails once a second thread has used the device, other than
 * those of a finished call from ferry/parallel.h. */
#ifndef FERRY_TUNING_H
#define FERRY_TUNING_H

#include <ferry/base.h>

FY_BEGIN_DECLARATIONS

#define FY_MAX_CANDIDATES 16

/* Every device has the setting "library_work": the fewest multiplications in a product that goes to
 * a BLAS, CLBlast or cuBLAS. This candidate leaves them all to the built-in kernels. */
#define FY_NO_LIBRARY_WORK INT64_C(1000000000000000)

/* The strings live as long as the library. */
typedef struct fy_tuning_setting {
    size_t size;
    const char *name FY_OR_ZERO;
    /* the rows of `ferry bench` that it affects, separated by spaces */
    const char *benchmarks FY_OR_ZERO;
    int64_t value FY_OR_ZERO; /* in use */
    int64_t usual FY_OR_ZERO; /* from the driver's answers and Ferry's table of makers */
    int64_t saved FY_OR_ZERO; /* 0 if there is none */
    size_t candidate_count FY_OR_ZERO;
    /* every value that it can take, the usual one first */
    int64_t candidates[FY_MAX_CANDIDATES] FY_OR_ZERO;
} fy_tuning_setting;

/* How many settings the device has; 0 on failure. */
FY_API size_t fy_tuning_count(fy_device *device);
FY_API fy_status fy_tuning_info(fy_device *device, size_t index, fy_tuning_setting *setting);

/* Gives a setting one of its candidates in this process, or with 0 takes that back. */
FY_API fy_status fy_tuning_set(fy_device *device, const char *name, int64_t value);

/* Saves a candidate for this process and later ones with the same device, driver, kernel shape and
 * version of Ferry. 0 or the usual value removes the saved one. The file is replaced whole. */
FY_API fy_status fy_tuning_save(fy_device *device, const char *name, int64_t value);

/* Removes the device's file, and with it every saved value. */
FY_API fy_status fy_tuning_forget(fy_device *device);

/* The path of that file, which need not exist. Like snprintf, it writes at most `capacity` bytes,
 * ends them with a zero, and returns the length of the whole path; -1 on failure. */
FY_API int64_t fy_tuning_path(fy_device *device, char *path, size_t capacity);

FY_END_DECLARATIONS

#endif
