/* Fuzzes the parser of device strings. What parses must mean the same when it is written out again
 * in the plain spelling. */
#include "fuzz.h"
#include "registry/selector.h"

static bool survives_respelling(const fyi_selector *first) {
    char text[256];
    const char *kind = fyi_device_kind_name(first->kind);
    if (first->kind == FYI_DEVICE_ID)
        snprintf(text, sizeof text, "%s", first->id);
    else if (first->platform != FYI_NO_INDEX)
        snprintf(text, sizeof text, "%s:%d:%d", kind, first->platform, first->index);
    else if (first->index != FYI_NO_INDEX)
        snprintf(text, sizeof text, "%s:%d", kind, first->index);
    else
        snprintf(text, sizeof text, "%s", kind);
    fyi_selector second;
    const char *cursor = text;
    return fyi_selector_parse(text, &cursor, &second) == FY_OK && !cursor &&
           second.kind == first->kind && second.index == first->index &&
           second.platform == first->platform && strcmp(second.id, first->id) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_of(data, size);
    for (const char *cursor = text; cursor;) {
        fyi_selector selector;
        fy_status status = fyi_selector_parse(text, &cursor, &selector);
        bool refused =
            status == FY_ERR_ARGUMENT && strstr(fy_error_message(), "not a device string");
        REQUIRE(refused || (status == FY_OK && survives_respelling(&selector)));
    }
    free(text);
    return 0;
}
