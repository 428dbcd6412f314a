#ifndef FYI_SCOPE_H
#define FYI_SCOPE_H

#include <ferry/tensor.h>

/* Ends the scope, and hands results[i] to the enclosing one through each outputs[i] that is not
 * NULL. If `status` is a failure or a wanted result is NULL, every output is NULL. The results are
 * distinct handles of this scope, and no weak scalars. */
fy_status fyi_finish_several(fy_scope scope, fy_status status, size_t count,
                             fy_tensor *const *results, fy_tensor **const *outputs);

/* The same for a list that stays where it is: its handles pass to the enclosing scope, or become
 * NULL if `status` is a failure. Only then may the list be NULL or hold anything else. */
fy_status fyi_finish_list(fy_scope scope, fy_status status, size_t count, fy_tensor **results);

#endif
