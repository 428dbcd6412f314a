/* The stops for the numerical libraries. */
#ifndef TEST_TOUR_LIBRARIES_H
#define TEST_TOUR_LIBRARIES_H

#include "embedding/tour/tour.h"

void linear_systems(tour *t);
void decompositions(tour *t);
void fourier_transforms(tour *t);
void convolutions(tour *t);
void layers(tour *t);
void signals(tour *t);
void labelled_images(tour *t);
void resampled_images(tour *t);
void morphology(tour *t);
void binary_sparse(tour *t);
void csr_matrices(tour *t);
void sparse_layers(tour *t);
void sparse_systems(tour *t);
void collectives(tour *t);
void parallel_map(tour *t);

#endif
