/* A scan runs along the middle axis of a row-major (outer, length, inner) tensor, cut into
 * segments. With more than one, a first launch writes each segment's total, as (outer, segments,
 * inner), and the scan of those totals gives the carries of the second. */
#ifndef FY_SCAN_ARGUMENTS_H
#define FY_SCAN_ARGUMENTS_H

#define SCAN_CPU_COLUMNS 256 /* that a task takes side by side */
/* The elements of a work-item; odd, to avoid bank conflicts. */
#define SCAN_GPU_EACH(bytes) ((bytes) <= 4 ? 15 : 7)

#define SCAN_SUM 0
#define SCAN_PRODUCT 1
#define SCAN_MAXIMUM 2
#define SCAN_MINIMUM 3

typedef struct {
    int64_t length;
    int64_t inner;
    int64_t segment; /* its length */
    int64_t segments;
    int64_t tasks;
    int64_t tasks_each; /* for a group in the CPU shape */
    int32_t kind;
    int32_t totals_only;
    int32_t initial;   /* 1 if each line of the result begins with the empty sum or product */
    int32_t is_signed; /* integers are i64, though the kernel has u64 */
} scan_arguments;

#endif
