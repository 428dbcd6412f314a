#include "io/bookmarks.h"

#include "platform/platform.h"

#include <stdlib.h>

/* A mark takes about 40 KiB, most of it zlib's window. Those of surveys have the first slots, where
 * the many that reads leave behind cannot push them out. */
#define LASTING_MARKS 512
#define MAX_MARKS (LASTING_MARKS + 256)
#define SURVEY_STEPS 128
#define LEAST_STEP_BYTES ((uint64_t)128 << 10)
/* Inflating this much costs about as much as making and using a mark. */
#define LEAST_JUMP_BYTES 4096

typedef struct slot {
    fyi_place *place; /* NULL in a free slot */
    const void *owner;
    uint64_t last_use; /* 0 in a free slot */
} slot;

struct fyi_bookmarks {
    fyi_mutex mutex;
    uint64_t uses;
    slot slots[MAX_MARKS];
};

fyi_bookmarks *fyi_bookmarks_new(void) {
    fyi_bookmarks *marks = fyi_allocate_zeroed(1, sizeof *marks);
    if (marks)
        fyi_mutex_init(&marks->mutex);
    return marks;
}

static void clear(slot *mark) {
    fyi_place_free(mark->place);
    *mark = (slot){0};
}

void fyi_bookmarks_free(fyi_bookmarks *marks) {
    for (size_t i = 0; marks && i < MAX_MARKS; i++)
        clear(&marks->slots[i]);
    free(marks);
}

static fy_status add(fyi_bookmarks *marks, const void *owner, fyi_reader *reader, bool is_lasting) {
    if (!reader->extent.deflated || reader->position < LEAST_JUMP_BYTES ||
        reader->position == reader->extent.bytes)
        return FY_OK;
    fyi_place *place = fyi_reader_place(reader);
    if (!place)
        return fyi_last_failure();
    fyi_lock(&marks->mutex);
    slot *oldest = marks->slots + (is_lasting ? 0 : LASTING_MARKS);
    const slot *end = marks->slots + (is_lasting ? LASTING_MARKS : MAX_MARKS);
    for (slot *each = oldest; each < end; each++)
        oldest = each->last_use < oldest->last_use ? each : oldest;
    clear(oldest);
    *oldest = (slot){place, owner, ++marks->uses};
    fyi_unlock(&marks->mutex);
    return FY_OK;
}

fy_status fyi_bookmarks_survey(fyi_bookmarks *marks, const void *owner, fyi_reader *reader) {
    uint64_t step = reader->extent.bytes / SURVEY_STEPS;
    step = step > LEAST_STEP_BYTES ? step : LEAST_STEP_BYTES;
    while (reader->extent.bytes - reader->position > step) {
        FYI_TRY(fyi_reader_skip(reader, step));
        FYI_TRY(add(marks, owner, reader, true));
    }
    return fyi_reader_finish(reader);
}

fy_status fyi_bookmarks_leave(fyi_bookmarks *marks, const void *owner, fyi_reader *reader) {
    return add(marks, owner, reader, false);
}

static fy_status jump_toward(fyi_bookmarks *marks, const void *owner, fyi_reader *reader,
                             uint64_t position) {
    fyi_lock(&marks->mutex);
    slot *nearest = NULL;
    uint64_t reached = reader->position;
    for (slot *each = marks->slots; each < marks->slots + MAX_MARKS; each++) {
        if (each->place && each->owner == owner && each->place->position > reached &&
            each->place->position <= position) {
            nearest = each;
            reached = each->place->position;
        }
    }
    fy_status status = nearest ? fyi_reader_resume(reader, nearest->place) : FY_OK;
    if (nearest)
        nearest->last_use = ++marks->uses;
    if (nearest && nearest - marks->slots >= LASTING_MARKS && reached == position)
        clear(nearest);
    fyi_unlock(&marks->mutex);
    return status;
}

fy_status fyi_bookmarks_seek(fyi_bookmarks *marks, const void *owner, fyi_reader *reader,
                             uint64_t position) {
    bool is_far = position - reader->position >= LEAST_JUMP_BYTES;
    if (is_far && reader->extent.deflated && !reader->extent.has_crc) {
        FYI_TRY(fyi_bookmarks_leave(marks, owner, reader));
        FYI_TRY(jump_toward(marks, owner, reader, position));
    }
    return fyi_reader_skip(reader, position - reader->position);
}
