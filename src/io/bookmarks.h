/* Places from which a deflated member can be read on, so that a part of it does not cost all that
 * comes before. A file keeps a bounded number of them, and threads share them. */
#ifndef FYI_BOOKMARKS_H
#define FYI_BOOKMARKS_H

#include "io/reader.h"

typedef struct fyi_bookmarks fyi_bookmarks;

fyi_bookmarks *fyi_bookmarks_new(void);
void fyi_bookmarks_free(fyi_bookmarks *marks);

/* In these, `owner` stands for the member that the reader reads. */

/* Does fyi_reader_finish for a new reader, and leaves marks at even steps on the way. */
fy_status fyi_bookmarks_survey(fyi_bookmarks *marks, const void *owner, fyi_reader *reader);

/* Marks where the reader is, for the one read that goes on from there. */
fy_status fyi_bookmarks_leave(fyi_bookmarks *marks, const void *owner, fyi_reader *reader);

/* Moves the reader forward to `position`. One that sums its bytes passes over them all. */
fy_status fyi_bookmarks_seek(fyi_bookmarks *marks, const void *owner, fyi_reader *reader,
                             uint64_t position);

#endif
