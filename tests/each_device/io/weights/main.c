/* The files of models: GGUF, and mapping in every format. */
#include "weights.h"

#define ENTRY(name) TEST(name),

int main(void) {
    const struct CMUnitTest tests[] = {WEIGHTS_TESTS(ENTRY)};
    return RUN_TESTS(tests);
}
