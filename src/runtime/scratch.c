/* Memory for the temporaries of a recorded step. */
#include "runtime/recording.h"

#include <stdlib.h>

typedef struct bearers {
    size_t count;
    fyi_placeholder **all;
} bearers;

static void visit_uses(const fyi_recording *recording, bearers *chosen,
                       void (*visit)(bearers *chosen, fyi_placeholder *used, size_t number)) {
    size_t number = 0;
    for (int stage = 0; stage < FYI_STAGES; stage++) {
        const fyi_commands *list = &recording->stages[stage].list;
        for (size_t i = 0; i < list->count; i++, number++)
            for (size_t k = 0; k < list->commands[i]->launch.memory_count; k++) {
                fyi_placeholder *used = fyi_placeholder_of(list->commands[i]->owners[k]);
                if (used)
                    visit(chosen, used, number);
            }
    }
}

static void note_use(bearers *chosen, fyi_placeholder *used, size_t number) {
    (void)chosen;
    used->last_use = number;
}

/* The smallest that has room is best, and failing that the one that has least to grow. */
static bool suits_better(const fyi_placeholder *a, const fyi_placeholder *b, size_t bytes) {
    return b->room >= bytes ? a->room >= bytes && a->room < b->room : a->room > b->room;
}

static void find_bearer(bearers *chosen, fyi_placeholder *used, size_t number) {
    if (used->bearer)
        return;
    size_t bytes = used->buffer.bytes;
    fyi_placeholder *best = NULL;
    for (size_t i = 0; i < chosen->count; i++) {
        fyi_placeholder *other = chosen->all[i];
        if (other->last_use < number && (!best || suits_better(other, best, bytes)))
            best = other;
    }
    if (!best)
        best = chosen->all[chosen->count++] = used;
    used->bearer = best;
    best->last_use = used->last_use;
    best->room = bytes > best->room ? bytes : best->room;
}

fy_status fyi_recording_assign_scratch(fyi_recording *recording) {
    size_t count = 1;
    for (fyi_placeholder *each = recording->draft.placeholders; each; each = each->older, count++)
        each->bearer = each->is_bound ? each : NULL;
    bearers chosen = {0, fyi_allocate_zeroed(count, sizeof(fyi_placeholder *))};
    if (!chosen.all)
        return FY_ERR_MEMORY;
    visit_uses(recording, &chosen, note_use);
    visit_uses(recording, &chosen, find_bearer);
    fy_status status = FY_OK;
    for (size_t i = 0; i < chosen.count && status == FY_OK; i++) {
        fyi_placeholder *bearer = chosen.all[i];
        bearer->scratch = fyi_buffer_new(recording->device, bearer->room);
        if (bearer->scratch)
            bearer->buffer.memory = bearer->scratch->memory;
        else
            status = fyi_last_failure();
    }
    free(chosen.all);
    return status;
}
