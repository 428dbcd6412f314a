/* Ending the library's own scopes. */
#ifndef FYI_SCOPE_H
#define FYI_SCOPE_H

#include <ferry/tensor.h>

/* fy_scope_end for a result of any kind, which is live or NULL. */
void *fyi_finish_any(fy_scope scope, void *result);

static inline fy_tensor *fyi_finish(fy_scope scope, fy_tensor *result) {
    return fyi_finish_any(scope, result);
}

/* Ends the scope, keeping nothing, and passes the status on. */
static inline fy_status fyi_finish_status(fy_scope scope, fy_status status) {
    fyi_finish_any(scope, NULL);
    return status;
}

/* Ends the scope, and hands results[i] to the enclosing one through each outputs[i] that is not
 * NULL. If `status` is a failure or a wanted result is NULL, every output is NULL. */
fy_status fyi_finish_several(fy_scope scope, fy_status status, size_t count,
                             fy_tensor *const *results, fy_tensor **const *outputs);

/* The same for a list that stays where it is: its handles pass to the enclosing scope, or become
 * NULL if `status` is a failure. Only then may the list be NULL or hold anything else. */
fy_status fyi_finish_list(fy_scope scope, fy_status status, size_t count, fy_tensor **results);

#endif
