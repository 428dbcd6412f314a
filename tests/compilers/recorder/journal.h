/* What the recorders write in the folder FERRY_TEST_RECORD: each source as a file named by its
 * hash, and in the file `journal` a line for each event, with tabs between its fields:
 *
 *     case    TITLE                what follows belongs to this case
 *     build   FILE OPTIONS         a source was given to the compiler
 *     launch  FILE GROUPS ITEMS    it was launched */
#ifndef TEST_COMPILERS_JOURNAL_H
#define TEST_COMPILERS_JOURNAL_H

#include <stddef.h>

/* The recorders take the places of functions whose parameters they mostly do without. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef struct journal_name {
    char text[24];
} journal_name;

/* These abort if they cannot write, since a kernel that is lost would pass every check. */
void journal_case(const char *title);
journal_name journal_source(const char *source, const char *suffix);
void journal_build(journal_name name, const char *options);
void journal_launch(journal_name name, size_t groups, size_t items);

#endif
