#ifndef EXAMPLE_PICTURE_H
#define EXAMPLE_PICTURE_H

#include <ferry/ferry.h>

/* Writes a matrix of escape times as a PNG, black where a point lasted all the steps. On failure it
 * says why on standard error. */
bool save_escape_times(const char *path, const fy_tensor *times, int steps);

#endif
