/* sweep.jsonl: what a sweep needs to go on, and which folders are its own. The first line says what is
 * varied. Each further one tells of a case, and replaces any earlier line on it. The file also carries the
 * lock. */
#pragma once

#include "app/sweep/study.h"
#include "mesh/ranks/ranks.h"
#include "mesh/text/text.h"

#define FF_JOURNAL_FILE "sweep.jsonl"

/* Starts zeroed; journal_close is safe after any failure. Every other call is collective. */
typedef struct {
    const ff_ranks *ranks;
    const char *path;
    FILE *stream; /* on rank 0 */
    ff_text old;  /* its whole lines, as they were found */
} ff_journal;

/* Makes the folder, locks the file and reads it. */
ff_status journal_open(ff_journal *journal, ff_study *study, const char *folder, const ff_ranks *ranks,
                       ff_error *error);
void journal_close(ff_journal *journal);

/* Gives the study's points what the old lines say, and adds those that it lacks. Each old stamp goes into
 * `stamps`, by folder. Refuses the journal of a sweep of other keys. */
ff_status journal_recall(const ff_journal *journal, ff_study *study, json_t *stamps, ff_error *error);

/* Adds the folders of the old lines to an object, as its keys. */
void journal_list_folders(const ff_journal *journal, json_t *folders);

/* Makes ready for lines that follow the old ones, or take their place. */
ff_status journal_begin(ff_journal *journal, const ff_study *study, bool keeps_old, ff_error *error);

/* Returns when the line is on the disk. */
ff_status journal_note(ff_journal *journal, const ff_study *study, ff_point *point, ff_error *error);
