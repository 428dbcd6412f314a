/* The arguments of the kernel that interpolates. */
#ifndef FY_INTERP_ARGUMENTS_H
#define FY_INTERP_ARGUMENTS_H

typedef struct {
    int64_t length; /* of the table, at least 1 */
    int64_t count;  /* of the queries */
    int64_t chunk;  /* queries for a group */
    int64_t parts;  /* of each value: 2 if it is complex */
} interp_arguments;

#endif
