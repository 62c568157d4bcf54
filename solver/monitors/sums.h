/* Exact sums over lists of cells, gates or boundary faces. All the lists of one kind share one job and one
 * sum by id. A list that lies on one rank is rounded there, and takes only a slot of the record. */
#pragma once

#include "solver/space/space.h"

typedef enum { FF_SUMS_OF_CELLS, FF_SUMS_OF_GATES, FF_SUMS_OF_FACES, FF_SUM_KINDS } ff_sum_kind;

/* Where a list's sums are, one for each row of its job. */
typedef struct {
    int first, rows; /* among all the monitors' slots, or their exact sums if it is shared by ranks */
    bool is_shared;
} ff_sum_place;

/* The lists of one kind that are shared, or those that are not. Starts zeroed. */
typedef struct {
    ff_job job;
    int rows;
    FF_LIST(char) members;   /* as the job takes them */
    FF_LIST(int32_t) firsts; /* [member] of its list's place */
    ff_id_plan *plan;
} ff_sum_batch;

typedef struct {
    ff_sum_batch batches[FF_SUM_KINDS][2]; /* by `is_shared` */
    FF_LIST(ff_sum_place) places;          /* of the lists, in the order that they were added */
} ff_list_sums;

/* This rank's part of a list. All lists of a kind have the same job and rows. */
typedef struct {
    ff_sum_kind kind;
    ff_job job;
    int rows;
    int32_t count;
    const void *members;
    size_t member_size;
} ff_sum_list;

/* Collective. Takes its slots or sums from the space's `step_end`. */
ff_status list_sums_add(ff_list_sums *sums, ff_space *space, const ff_sum_list *list, ff_error *error);

/* After the last list. Raises `scratch_doubles` to what the jobs need. */
ff_status list_sums_finish(ff_list_sums *sums, ff_space *space, int64_t *scratch_doubles, ff_error *error);

/* Queues the jobs and their sums. */
ff_status list_sums_measure(const ff_list_sums *sums, ff_space *space, const ff_stage *stage, double *scratch,
                            ff_error *error);

/* Writes the rows of `count` lists from the `first` on. */
void list_sums_report(const ff_list_sums *sums, const ff_space *space, ff_record *record, int first,
                      int count, double *columns);
void list_sums_destroy(ff_list_sums *sums);
