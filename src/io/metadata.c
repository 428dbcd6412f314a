/* A list is a head, its items and a zero, with no padding. An item that is a string or a list is
 * the place of that. */
#include "io/metadata.h"

#include "base/float_mode.h"
#include "io/style.h"

#include <inttypes.h>
#include <string.h>

typedef struct head {
    uint32_t type;
    uint32_t count;
} head;

static size_t item_bytes(uint32_t type) {
    return type >= FYI_ITEM_STRING ? sizeof(uint32_t) : fy_dtype_size((fy_dtype)type);
}

static head head_at(const fyi_lists *lists, uint32_t place) {
    head found;
    memcpy(&found, lists->data + place, sizeof found);
    return found;
}

static char *item_at(const fyi_lists *lists, uint32_t place, uint32_t index) {
    return lists->data + place + sizeof(head) + index * item_bytes(head_at(lists, place).type);
}

void *fyi_lists_add(fyi_lists *lists, uint32_t type, uint32_t count, uint32_t *place) {
    size_t end = lists->length + sizeof(head) + count * item_bytes(type) + 1;
    if (end > lists->capacity) {
        size_t capacity = end + lists->length / 2 + 256;
        char *data = fyi_reallocate(lists->data, capacity);
        if (!data)
            return NULL;
        *lists = (fyi_lists){data, lists->length, capacity};
    }
    *place = (uint32_t)lists->length;
    memcpy(lists->data + *place, &(head){type, count}, sizeof(head));
    lists->data[end - 1] = '\0';
    lists->length = end;
    return item_at(lists, *place, 0);
}

void fyi_lists_link(fyi_lists *lists, uint32_t place, uint32_t index, uint32_t inner) {
    memcpy(item_at(lists, place, index), &inner, sizeof inner);
}

static fy_metadata_value number_at(fy_dtype dtype, const char *item) {
    fyi_number number =
        fyi_number_from(dtype, dtype == FY_BOOL ? &(bool){*item != 0} : (const void *)item);
    return (fy_metadata_value){
        .kind = FY_METADATA_NUMBER,
        .dtype = dtype,
        .integer = fyi_is_inexact(dtype) ? 0 : (int64_t)number.integer,
        .real = number.real,
    };
}

fy_metadata_value fyi_lists_item(const fyi_lists *lists, uint32_t place, uint32_t index,
                                 uint32_t *inner) {
    uint32_t type = head_at(lists, place).type;
    const char *item = item_at(lists, place, index);
    if (type < FYI_ITEM_STRING)
        return number_at((fy_dtype)type, item);
    memcpy(&place, item, sizeof place);
    if (inner)
        *inner = place;
    bool is_string = type == FYI_ITEM_STRING;
    return (fy_metadata_value){.kind = is_string ? FY_METADATA_STRING : FY_METADATA_LIST,
                               .text = is_string ? item_at(lists, place, 0) : NULL,
                               .length = head_at(lists, place).count};
}

static void add_number(fyi_text *text, const fy_metadata_value *value) {
    fyi_number number = {fyi_kind_of(value->dtype), (uint64_t)value->integer, value->real};
    fyi_element element = fyi_number_as(&number, value->dtype);
    fyi_scalar_add(text, value->dtype, &element);
}

static void add_string(fyi_text *text, const fy_metadata_value *value) {
    fyi_text_append(text, value->text, value->length);
    for (size_t at = 0; at < text->length;) {
        uint32_t point;
        int length = fyi_utf8_decode(text->data + at, &point);
        if (length == 0 || point == 0)
            text->data[at] = '?';
        at += (size_t)fyi_max(length, 1);
    }
}

fyi_text fyi_metadata_text(const fy_metadata_value *value) {
    fyi_text text = {0};
    if (value->kind == FY_METADATA_NUMBER)
        FYI_IN_DEFAULT_FLOAT_MODE(add_number(&text, value));
    else if (value->kind == FY_METADATA_STRING)
        add_string(&text, value);
    else
        fyi_text_add(&text, "[%zu item%s]", value->length, value->length == 1 ? "" : "s");
    return text;
}
