/* Reading JSON in bounded memory. A parsed tree can take a hundred times the memory of its text, so
 * the outer objects are walked here, and Jansson parses one key or one small value at a time. */
#ifndef FYI_JSON_H
#define FYI_JSON_H

#include "io/libraries.h"

#define FYI_MAX_JSON_STRING_BYTES ((size_t)8 << 20)

/* The text ends with a zero, at `end`. */
typedef struct fyi_json_parser {
    const fyi_jansson *json;
    const char *subject; /* what errors call the text, such as "header" */
    const char *start;
    const char *next;
    const char *end;
} fyi_json_parser;

fy_status fyi_json_damaged(const fyi_json_parser *in, const char *what);

/* Passes over spaces, and gives the character after them. */
char fyi_json_peek(fyi_json_parser *in);

/* The next value: any one of up to `limit` bytes, or a string. Release it with json_delete. */
fy_status fyi_json_value(fyi_json_parser *in, size_t limit, fyi_json **value);
fy_status fyi_json_string(fyi_json_parser *in, fyi_json **value);

/* Called for each key of an object, and reads its value. */
typedef fy_status fyi_json_visitor(void *context, const char *key);

/* The next value, or the whole text, as an object. */
fy_status fyi_json_object(fyi_json_parser *in, fyi_json_visitor *visit, void *context);
fy_status fyi_json_document(fyi_json_parser *in, fyi_json_visitor *visit, void *context);

#endif
