/* The function fy_compute, which is a job's program as device source. */
#ifndef FYI_COMPUTE_H
#define FYI_COMPUTE_H

#include "codegen/plan.h"

/* The name of a value's type. */
const char *fyi_value_type(const fyi_job *job, int value);

/* For one element, on a GPU. */
void fyi_write_element_compute(fyi_text *source, const fyi_job *job);

/* For a block of elements, on a CPU. */
void fyi_write_block_compute(fyi_text *source, const fyi_job *job, const fyi_variant *variant);

#endif
