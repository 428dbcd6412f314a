/* What surrounds a fragment of C or C++ from the manual. */
#include <ferry/ferry.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define sample(...) fy_random_uniform(fy_generator_global(), device, FY_F32, FY_DIMS(__VA_ARGS__))

static void fragment(fy_device *device);

int main(void) {
    fy_scope scope = fy_scope_begin();
    fragment(fy_device_get("cpu"));
    fy_scope_end(scope, NULL);
    /* Success leaves the error alone, so this sees a failure of any call. */
    fputs(fy_error_message(), stderr);
    return fy_error_code() != FY_OK;
}
