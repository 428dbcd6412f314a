/* The least that an application can ask for. */
#include <ferry/ferry.h>

int main(void) {
    float values[] = {1, 2};
    fy_scope scope = fy_scope_begin();
    fy_tensor *x = fy_from_host(fy_device_get("cpu"), FY_F32, FY_DIMS(2), values);
    fy_status status = fy_read(fy_add(x, x), values, sizeof values);
    fy_scope_end(scope, NULL);
    return !(status == FY_OK && values[0] == 2 && values[1] == 4);
}
