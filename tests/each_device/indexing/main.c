/* Indexing, and the operations that join, repeat and pad. */
#include "model.h"

int main(void) {
    return run_index_tests() + run_manipulation_tests();
}
