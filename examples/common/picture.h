/* Pictures in PNG files. On failure these say why on standard error. */
#ifndef EXAMPLE_PICTURE_H
#define EXAMPLE_PICTURE_H

#include <ferry/ferry.h>

/* Writes a u8 tensor of rows and columns of grey, or with a last axis of red, green and blue. */
bool save_picture(const char *path, const fy_tensor *picture);

/* Writes a matrix of escape times, black where a point lasted all the steps. */
bool save_escape_times(const char *path, const fy_tensor *times, int steps);

/* Any PNG in grey, as a u8 matrix, or NULL. */
fy_tensor *load_picture(fy_device *device, const char *path);

#endif
