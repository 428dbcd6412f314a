#include "io/json.h"

#include "io/names.h"

#include <string.h>

fy_status fyi_json_damaged(const fyi_json_parser *in, const char *what) {
    return fyi_fail(FY_ERR_FORMAT, "the %s is damaged at its byte %d: %s", in->subject,
                    (int)(in->next - in->start), what);
}

char fyi_json_peek(fyi_json_parser *in) {
    in->next += strspn(in->next, " \t\r\n");
    return *in->next;
}

static bool accept(fyi_json_parser *in, char token) {
    bool found = fyi_json_peek(in) == token;
    in->next += found;
    return found;
}

fy_status fyi_json_value(fyi_json_parser *in, size_t limit, fyi_json **value) {
    size_t left = (size_t)(in->end - in->next);
    size_t flags = FYI_JSON_REJECT_DUPLICATES | FYI_JSON_DISABLE_EOF_CHECK | FYI_JSON_DECODE_ANY;
    fyi_json_error error = {0};
    *value = in->json->json_loadb(in->next, left < limit ? left : limit, flags, &error);
    if (!*value && left > limit && (size_t)error.position >= limit)
        return fyi_fail(FY_ERR_FORMAT, "a value in the %s passes the limit of %zu bytes",
                        in->subject, limit);
    in->next += fyi_min(fyi_max(error.position, 0), (int64_t)left);
    if (*value)
        return FY_OK;
    return fyi_json_damaged(in,
                            error.text[0] && fyi_is_utf8(error.text) ? error.text : "invalid JSON");
}

fy_status fyi_json_string(fyi_json_parser *in, fyi_json **value) {
    *value = NULL;
    if (fyi_json_peek(in) != '"')
        return fyi_json_damaged(in, "a string should begin");
    return fyi_json_value(in, FYI_MAX_JSON_STRING_BYTES, value);
}

fy_status fyi_json_object(fyi_json_parser *in, fyi_json_visitor *visit, void *context) {
    if (!accept(in, '{'))
        return fyi_json_damaged(in, "an object should begin");
    if (accept(in, '}'))
        return FY_OK;
    do {
        fyi_json *key;
        FYI_TRY(fyi_json_string(in, &key));
        fy_status status = accept(in, ':') ? visit(context, in->json->json_string_value(key))
                                           : fyi_json_damaged(in, "':' should follow a key");
        in->json->json_delete(key);
        FYI_TRY(status);
    } while (accept(in, ','));
    return accept(in, '}') ? FY_OK : fyi_json_damaged(in, "',' or '}' should follow a value");
}

fy_status fyi_json_document(fyi_json_parser *in, fyi_json_visitor *visit, void *context) {
    FYI_TRY(fyi_json_object(in, visit, context));
    fyi_json_peek(in);
    return in->next == in->end ? FY_OK : fyi_json_damaged(in, "only spaces may follow the object");
}
