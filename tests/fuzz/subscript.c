/* Fuzzes the subscripts of fy_view. A view must show only elements of its tensor, each once. */
#include "fuzz.h"

#define ELEMENTS 24

static void check_view(const fy_tensor *view, int64_t available) {
    int32_t values[ELEMENTS];
    bool seen[ELEMENTS] = {false};
    int64_t size = fy_size(view);
    REQUIRE(size >= 0 && size <= available);
    REQUIRE(fy_read(view, values, (size_t)size * sizeof *values) == FY_OK);
    for (int64_t i = 0; i < size; i++) {
        REQUIRE(values[i] >= 0 && values[i] < available && !seen[values[i]]);
        seen[values[i]] = true;
    }
}

static fy_tensor *counting(fy_dims shape) {
    int32_t values[ELEMENTS];
    for (int32_t i = 0; i < ELEMENTS; i++)
        values[i] = i;
    return fy_from_host(fy_device_get("cpu"), FY_I32, shape, values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_of(data, size);
    fy_scope scope = fy_scope_begin();
    const fy_tensor *tensors[] = {
        counting(FY_NO_DIMS),
        counting(FY_DIMS(3, 0)),
        fy_flip(fy_transpose(counting(FY_DIMS(4, 6))), FY_DIMS(0)),
        counting(FY_DIMS(2, 1, 3, 1, 1, 4, 1, 1, 1, 1, 1, 1, 1, 1, 1)),
    };
    for (size_t i = 0; i < sizeof tensors / sizeof tensors[0]; i++) {
        REQUIRE(tensors[i]);
        fy_error_clear();
        const fy_tensor *view = fy_view(tensors[i], text);
        if (view)
            check_view(view, fy_size(tensors[i]));
        else
            REQUIRE(strncmp(fy_error_message(), "view: ", strlen("view: ")) == 0);
    }
    fy_scope_end(scope, NULL);
    free(text);
    return 0;
}
