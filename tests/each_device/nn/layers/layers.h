/* The parts of the suite of layers. */
#ifndef TEST_LAYERS_H
#define TEST_LAYERS_H

#include "support/support.h"

/* f32, and on the host or in a full run the other floats. */
#define FOR_EACH_FLOAT(name) \
    FOR_EACH_TYPE (name)     \
        if (type_is_float(name) && test_has_type(name) && (name == FY_F32 || test_exhaustive()))

/* Within one rounding to the type, and some units of the type that was computed in. */
void assert_layer(const fy_tensor *result, fy_dtype dtype, const double *expected, double units);

void attention_matches_the_formula(void **state);
void unseen_keys_have_no_effect(void **state);
void attention_survives_extreme_scores(void **state);
void attention_takes_empty_operands(void **state);
void attention_stores_no_scores(void **state);
void attention_refuses_bad_input(void **state);
void generating_settles_on_its_kernels(void **state);

#endif
