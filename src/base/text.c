#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(fyi_text *text, size_t count) {
    if (text->failed)
        return false;
    if (text->length + count < text->capacity)
        return true;
    size_t capacity = 2 * (text->length + count) + 256;
    char *data = fyi_reallocate(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void fyi_text_append(fyi_text *text, const char *bytes, size_t count) {
    if (!make_room(text, count))
        return;
    if (count > 0)
        memcpy(text->data + text->length, bytes, count);
    text->length += count;
    text->data[text->length] = '\0';
}

void fyi_text_add(fyi_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int count = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (count < 0 || !make_room(text, (size_t)count))
        return;
    va_start(arguments, format);
    vsnprintf(text->data + text->length, (size_t)count + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)count;
}

void fyi_text_free(fyi_text *text) {
    free(text->data);
    *text = (fyi_text){0};
}

int64_t fyi_text_deliver(fyi_text *text, const char *operation, char *out, size_t capacity) {
    int64_t length = text->failed ? -1 : (int64_t)text->length;
    if (!out && capacity > 0) {
        fyi_set_error(FY_ERR_ARGUMENT, "%s: the text buffer is NULL with a capacity of %zu",
                      operation, capacity);
        length = -1;
    } else if (capacity > 0) {
        snprintf(out, capacity, "%s", length > 0 ? text->data : "");
    }
    fyi_text_free(text);
    return length;
}

int fyi_utf8_decode(const char *text, uint32_t *point) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    uint32_t value = *point = bytes[0];
    if (value < 0x80)
        return 1;
    if (value < 0xc0 || value >= 0xf8)
        return 0;
    int following = 1 + (value >= 0xe0) + (value >= 0xf0);
    value &= 0x3fu >> following;
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fu);
    }
    if (value < least[following] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 0;
    *point = value;
    return 1 + following;
}
