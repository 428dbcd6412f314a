/* Generators and their draws. */
#include "binding.h"

DEFINE_DESTRUCTOR(generator, fy_generator_free)

#define RETURN_GENERATOR(made) RETURN_HANDLE("ferry.generator", destroy_generator, made)
#define DRAW POINTER(0), DEVICE(1), DTYPE(2), DIMS(3)

#define FUNCTIONS(X)                                                                              \
    X(GENERATOR, generator_global, "", "/", fy_generator_global())                                \
    X(GENERATOR, generator_new, "u", "seed, /", fy_generator_new(NATURAL(0)))                     \
    X(NATURAL, seed, "u", "seed, /", fy_seed(NATURAL(0)))                                         \
    X(NATURAL, seed_from_entropy, "", "/", fy_seed_from_entropy())                                \
    X(STATUS, generator_set_state, "guuu", "generator, seed, stream, counter, /",                 \
      fy_generator_set_state(                                                                     \
          POINTER(0),                                                                             \
          &(fy_generator_state){sizeof(fy_generator_state), NATURAL(1), NATURAL(2), NATURAL(3)})) \
    X(ARRAY, random_uniform, "gvyd", "generator, device, dtype, shape, /",                        \
      fy_random_uniform(DRAW))                                                                    \
    X(ARRAY, random_normal, "gvyd", "generator, device, dtype, shape, /", fy_random_normal(DRAW)) \
    X(ARRAY, random_integers, "gvydtt", "generator, device, dtype, shape, least, greatest, /",    \
      fy_random_integers_inclusive(DRAW, TENSOR(4), TENSOR(5)))                                   \
    X(ARRAY, random_from, "gvydalb",                                                              \
      "generator, device, dtype, shape, distribution, parameters, check, /",                      \
      fy_random_from(DRAW, (fy_distribution)INT(4), LIST(5),                                      \
                     OPTIONS(fy_random_options, .check = FLAG(6))))                               \
    X(ARRAY, random_permutation, "gvdi", "generator, device, shape, length, /",                   \
      fy_random_permutation(POINTER(0), DEVICE(1), DIMS(2), INTEGER(3)))                          \
    X(ARRAY, random_shuffle, "gta", "generator, x, axis, /",                                      \
      fy_random_shuffle(POINTER(0), TENSOR(1), INT(2)))                                           \
    X(ARRAY, random_choice, "gtdb", "generator, weights, shape, distinct, /",                     \
      fy_random_choice(POINTER(0), TENSOR(1), DIMS(2),                                            \
                       OPTIONS(fy_random_choice_options, FLAG(3))))

FUNCTIONS(DEFINE_ROW)

BINDING(generator_get_state) {
    BEGIN_CALL("g");
    fy_generator_state state = {sizeof state};
    if (!end_call(&call, fy_generator_get_state(POINTER(0), &state) == FY_OK))
        return NULL;
    return Py_BuildValue("KKK", state.seed, state.stream, state.counter);
}

#define OTHER_ENTRIES ENTRY(generator_get_state, "generator, /")

PyMethodDef random_functions[] = {FUNCTIONS(ROW_ENTRY) OTHER_ENTRIES{NULL}};
