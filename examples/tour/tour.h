/* The parts of the demo. Each prints a few lines, checks its results against plain C, and returns
 * whether they were right. */
#ifndef EXAMPLE_TOUR_H
#define EXAMPLE_TOUR_H

#include <ferry/ferry.h>

bool show_doubling(fy_device *device);
bool show_products(fy_device *device);
bool show_mandelbrot(fy_device *device);

double seconds(void);

/* Evaluates a tensor and waits for its device; false on failure. */
bool finish(fy_tensor *x);

#endif
