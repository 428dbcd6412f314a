/* The function fy_compute, which is a job's program as device source. */
#ifndef FYI_COMPUTE_H
#define FYI_COMPUTE_H

#include "codegen/plan.h"

/* The name of a value's type. */
const char *fyi_value_type(const fyi_job *job, int value);

/* Whether a CPU's driver calls its math library for the instruction. */
bool fyi_uses_library(const fyi_instruction *instruction);

/* The largest argument of the instruction's fast function; 0 if there is no limit. */
int fyi_fast_limit(const fyi_instruction *instruction);

/* Declares v<value>. `subscript` follows the name of an input. */
void fyi_write_value(fyi_text *source, const fyi_job *job, int value, const char *subscript,
                     bool careful);

/* The same for element i of a block. A loop that is not `careful` notes in `beyond` whether a fast
 * function has met an argument beyond its limit. */
void fyi_write_block_value(fyi_text *source, const fyi_job *job, const fyi_variant *variant,
                           int value, bool careful);

/* Fills kept<value> from the arrays of its inputs, which have as many elements as `count` names. */
void fyi_write_library_call(fyi_text *source, const fyi_job *job, int value, const char *count);

/* For one element, on a GPU. */
void fyi_write_element_compute(fyi_text *source, const fyi_job *job);

/* For a block of elements, on a CPU. */
void fyi_write_block_compute(fyi_text *source, const fyi_job *job, const fyi_variant *variant);

/* The same two for a job that folds. */
void fyi_write_team_compute(fyi_text *source, const fyi_job *job);
void fyi_write_rows_compute(fyi_text *source, const fyi_job *job, const fyi_variant *variant);

#endif
