/* An application that is both C11 and C++11. */
#ifdef __cplusplus
extern "C" { /* needless, but many applications wrap every C header */
#endif
#include <ferry/ferry.h>
#ifdef __cplusplus
}
#endif

#include <stdio.h>

int main(void) {
    const float points[] = {1, 2, 3, 4, 5, 6};
    float out[4] = {0};
    fy_scope scope = fy_scope_begin();
    const fy_tensor *x = fy_from_host(fy_device_get("cpu"), FY_F32, FY_DIMS(3, 2), points);
    fy_tensor *y = fy_add(fy_mul(x, fy_float(2)), x);
    fy_scope inner = fy_scope_begin();
    fy_tensor *gram = fy_scope_keep(inner, fy_matmul(fy_transpose(y), x));
    fy_generator *generator = fy_scope_adopt(fy_generator_new(1));
    fy_random_uniform(generator, fy_device_of(x), FY_F32, FY_NO_DIMS);
    fy_scope_end(inner, NULL);
    if (fy_eval(FY_LIST(x, y, gram)) != FY_OK || fy_read(gram, out, sizeof out) != FY_OK)
        fprintf(stderr, "%s\n", fy_error_message());
    fy_scope_end(scope, NULL);
    return !(out[0] == 105 && out[1] == 132 && out[2] == 132 && out[3] == 168);
}
