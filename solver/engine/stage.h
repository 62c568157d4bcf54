/* The arguments of the kernels. Pointers lead to memory where the back end computes. */
#ifndef FF_SOLVER_ENGINE_STAGE_H
#define FF_SOLVER_ENGINE_STAGE_H

#include "solver/engine/clock.h"
#include "solver/physics/settings.h"

/* One condition of a boundary; the one that follows it in time is next in memory. */
typedef struct {
    int type;
    double until;
    ff_feed feeds[FF_INPUT_COUNT];
} ff_rule;

/* Where the kernels of a step leave what is summed over cells. Workers spread over the replicas. */
typedef struct {
    ff_exact *sums;   /* [replica][FF_TALLY_COUNT] */
    ff_least *stable; /* one for each part of the mesh */
    uint64_t *fault;
    int replicas, parts;
} ff_tallies;

/* Rows of a cell's shape, as cell_damping has them; the symmetric matrix by its lower triangle, b <= a. */
enum { FF_SHAPE_CONDUCTANCE };
#define FF_SHAPE_FACING(a, b) (1 + (a) * ((a) + 1) / 2 + (b))

/* Cells are in the back end's order, and their arrays are [value][stride]. */
typedef struct {
    ff_physics physics;
    const ff_tick *tick;

    int index;         /* of the stage in its step */
    int reads, writes; /* state buffers, counted on from the current one */
    bool last;
    bool trial; /* no step: only look at the current state's fluxes and wave speeds */
    bool local_steps, restores_total;
    double blend;  /* of this stage's result with the step's first state */
    double weight; /* of this stage's fluxes in the whole step */

    int32_t cells;
    int64_t stride;
    const int32_t *number; /* in the mesh file */
    const double *volume;
    const double *shapes;    /* only if preconditioned */
    const double *cell_data; /* NULL if all are 0 */
    double *states;          /* [buffer][value][stride] */
    double *kept;
    double *slopes; /* records of all cells, where they outlive a tile */

    const ff_rule *rules;
    const ff_feed *sources;
    int source_count;
    const double *pool;
    const double *signals; /* of this stage */

    int32_t boundary_faces;
    double *passed; /* [STATES + 1][boundary face]: flux, then pressure, times area; NULL if nobody looks */

    ff_tallies tallies;
} ff_stage;

/* What the last kernel of a step needs to turn the tallies into a record. */
typedef struct {
    ff_schedule schedule;
    ff_tallies tallies;
    ff_clock *clock;
    char *records;
    size_t record_bytes;
    ff_exact *monitor_sums;
    ff_least *monitor_leasts;
    int monitor_sum_count, monitor_least_count;
} ff_closing;

FF_INLINE ff_record *record_at(const ff_closing *closing, char *records, int index)
{
    return (ff_record *)(records + (size_t)index * closing->record_bytes);
}

FF_INLINE ff_least *record_leasts(const ff_closing *closing, ff_record *record)
{
    return (ff_least *)(record_sums(record) + FF_TALLY_COUNT + closing->monitor_sum_count);
}

/* Moves one word of one sum into the record, and clears it for the next step. */
FF_INLINE void record_take_word(const ff_closing *closing, ff_record *record, int sum, int word)
{
    bool tally = sum < FF_TALLY_COUNT;
    ff_exact *from = tally ? closing->tallies.sums + sum : closing->monitor_sums + (sum - FF_TALLY_COUNT);
    int copies = tally ? closing->tallies.replicas : 1;
    int64_t total = 0;
    for (int copy = 0; copy < copies; copy++)
        total += from[copy * FF_TALLY_COUNT].word[word];
    for (int copy = 0; copy < copies; copy++)
        from[copy * FF_TALLY_COUNT].word[word] = 0;
    record_sums(record)[sum].word[word] = total;
}

FF_INLINE void record_take_rest(const ff_closing *closing, ff_record *record, ff_least stable)
{
    record->stable = stable;
    record->fault = *closing->tallies.fault;
    *closing->tallies.fault = 0;
    for (int i = 0; i < closing->monitor_least_count; i++)
        record_leasts(closing, record)[i] = closing->monitor_leasts[i];
}

#endif
