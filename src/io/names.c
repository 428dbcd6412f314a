#include "io/names.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool fyi_is_utf8(const char *text) {
    uint32_t point;
    for (int length; *text; text += length)
        if ((length = fyi_utf8_decode(text, &point)) == 0)
            return false;
    return true;
}

char *fyi_from_code_page_437(const char *text) {
    static const uint16_t upper_half[128] = {
        0x00c7, 0x00fc, 0x00e9, 0x00e2, 0x00e4, 0x00e0, 0x00e5, 0x00e7, 0x00ea, 0x00eb, 0x00e8,
        0x00ef, 0x00ee, 0x00ec, 0x00c4, 0x00c5, 0x00c9, 0x00e6, 0x00c6, 0x00f4, 0x00f6, 0x00f2,
        0x00fb, 0x00f9, 0x00ff, 0x00d6, 0x00dc, 0x00a2, 0x00a3, 0x00a5, 0x20a7, 0x0192, 0x00e1,
        0x00ed, 0x00f3, 0x00fa, 0x00f1, 0x00d1, 0x00aa, 0x00ba, 0x00bf, 0x2310, 0x00ac, 0x00bd,
        0x00bc, 0x00a1, 0x00ab, 0x00bb, 0x2591, 0x2592, 0x2593, 0x2502, 0x2524, 0x2561, 0x2562,
        0x2556, 0x2555, 0x2563, 0x2551, 0x2557, 0x255d, 0x255c, 0x255b, 0x2510, 0x2514, 0x2534,
        0x252c, 0x251c, 0x2500, 0x253c, 0x255e, 0x255f, 0x255a, 0x2554, 0x2569, 0x2566, 0x2560,
        0x2550, 0x256c, 0x2567, 0x2568, 0x2564, 0x2565, 0x2559, 0x2558, 0x2552, 0x2553, 0x256b,
        0x256a, 0x2518, 0x250c, 0x2588, 0x2584, 0x258c, 0x2590, 0x2580, 0x03b1, 0x00df, 0x0393,
        0x03c0, 0x03a3, 0x03c3, 0x00b5, 0x03c4, 0x03a6, 0x0398, 0x03a9, 0x03b4, 0x221e, 0x03c6,
        0x03b5, 0x2229, 0x2261, 0x00b1, 0x2265, 0x2264, 0x2320, 0x2321, 0x00f7, 0x2248, 0x00b0,
        0x2219, 0x00b7, 0x221a, 0x207f, 0x00b2, 0x25a0, 0x00a0};
    fyi_text out = {0};
    fyi_text_append(&out, "", 0);
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        int point = *next < 0x80 ? *next : upper_half[*next - 0x80];
        if (point < 0x80)
            fyi_text_add(&out, "%c", point);
        else if (point < 0x800)
            fyi_text_add(&out, "%c%c", 0xc0 | point >> 6, 0x80 | (point & 0x3f));
        else
            fyi_text_add(&out, "%c%c%c", 0xe0 | point >> 12, 0x80 | (point >> 6 & 0x3f),
                         0x80 | (point & 0x3f));
    }
    if (out.failed)
        fyi_text_free(&out);
    return out.data;
}

static int compare_slots(const void *a, const void *b) {
    return strcmp(**(const fyi_name_slot *)a, **(const fyi_name_slot *)b);
}

fyi_name_slot *fyi_names_sort(const void *first, size_t stride, size_t count, fy_status code) {
    fyi_name_slot *sorted = fyi_allocate_zeroed(count, sizeof *sorted);
    if (!sorted)
        return NULL;
    for (size_t i = 0; i < count; i++)
        sorted[i] = (fyi_name_slot)((const char *)first + i * stride);
    qsort(sorted, count, sizeof *sorted, compare_slots);
    for (size_t i = 1; i < count; i++) {
        if (compare_slots(&sorted[i - 1], &sorted[i]) == 0) {
            fyi_set_error(code, "the name '%s' appears twice", *sorted[i]);
            free(sorted);
            return NULL;
        }
    }
    return sorted;
}

fyi_name_slot fyi_names_find(const fyi_name_slot *sorted, size_t count, const char *name) {
    fyi_name_slot key = &name;
    const fyi_name_slot *found = bsearch(&key, sorted, count, sizeof *sorted, compare_slots);
    return found ? *found : NULL;
}

fy_status fyi_names_check_distinct(const char *const *names, size_t count, fy_status code) {
    fyi_name_slot *sorted = fyi_names_sort(names, sizeof *names, count, code);
    fy_status status = sorted ? FY_OK : fyi_last_failure();
    free(sorted);
    return status;
}
