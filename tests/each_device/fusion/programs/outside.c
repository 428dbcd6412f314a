/* Memory that is shared with outside code, or was. */
#include "model.h"

#include "device/queue.h"

enum {
    MOST_PINS = 4
};

static struct {
    fy_pin *pin;
    fy_native_memory native;
    uint32_t *first_cell;
    bool is_wrapped; /* so the pin lasts to the end */
} pins[MOST_PINS];

value share(value x) {
    int64_t at = test_random_int(0, MOST_PINS);
    if (pins[at].pin)
        return x;
    fy_native_memory *native = &pins[at].native;
    *native = (fy_native_memory){sizeof *native};
    pins[at].pin = fy_pin_memory(x.tensor, native);
    assert_made(pins[at].pin);
    pins[at].first_cell = x.cells[0];
    pins[at].is_wrapped = !x.repeats && one_in(3);
    if (pins[at].is_wrapped) {
        fy_dims strides = fy_strides(x.tensor);
        fy_wrap_options options = {sizeof options, strides.values,
                                   .byte_offset = native->byte_offset};
        x.tensor = fy_wrap_native(test_device(), element_type, x.shape, native->memory, &options);
    }
    return x;
}

void meddle(void) {
    int64_t at = test_random_int(0, MOST_PINS);
    if (!pins[at].pin)
        return;
    const fy_native_memory *native = &pins[at].native;
    if (!native->read_only) {
        uint32_t element = *pins[at].first_cell = random_element();
        unsigned char bytes[sizeof element];
        /* Any byte but 0 is true. */
        bool is_bool = element_type == FY_BOOL;
        store_integer(is_bool ? FY_U8 : element_type, bytes, 0, is_bool ? element * 6 : element);
        assert_ok(fyi_queue_write(test_device(), (fyi_address){native->memory, native->byte_offset},
                                  bytes, fy_dtype_size(element_type)));
    }
    if (!pins[at].is_wrapped && one_in(2)) {
        fy_unpin(pins[at].pin);
        pins[at].pin = NULL;
    }
}

void end_sharing(void) {
    assert_ok(fy_synchronize(test_device()));
    for (int at = 0; at < MOST_PINS; at++) {
        fy_unpin(pins[at].pin);
        pins[at].pin = NULL;
    }
}
