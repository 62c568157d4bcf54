/* The calls of faceflux.h that do what one of the program's commands does. */
#include "app/commands/commands.h"
#include "app/library/entry.h"

const faceflux_build *faceflux_this_build(void)
{
    static const faceflux_build build = {FF_VERSION, FF_BACKENDS, FF_HAS_MPI, FF_FORMAT_VERSION};
    return &build;
}

faceflux_status faceflux_run(const char *deck, const faceflux_options *options, char folder[4096],
                             faceflux_error *error)
{
    FF_ENTER(0);
    FF_SCOPED_BY(request_release) ff_run_request request;
    ff_error own;
    ff_path found = {""};
    int verdict = 0;
    ff_status status = request_of(deck, "deck", options, &request, &own);
    if (status == FF_OK)
        status = run_deck(&request, &found, &verdict, &own);
    if (folder)
        snprintf(folder, 4096, "%.4095s", found.text);
    return status_of(status, verdict, &own, error);
}

typedef struct {
    ff_command *command;
    const char *path, *needed; /* as for request_of */
    bool is_collective;
    int64_t most_steps; /* or negative */
} order;

static ff_status carry_out(order what, ff_task task, const faceflux_options *options, int *verdict,
                           ff_error *error)
{
    FF_SCOPED_BY(request_release) ff_run_request request;
    FF_TRY(request_of(what.path, what.needed, options, &request, error));
    if (!task.report)
        return FF_FAIL(error, FF_BAD_INPUT, "no stream was given for the report");
    if (!(task.tolerance >= 0 || task.tolerance == FACEFLUX_SAME_BITS))
        return FF_FAIL(error, FF_BAD_INPUT, "a tolerance is 0 or more, or FACEFLUX_SAME_BITS");
    if (!what.is_collective && ranks_self(request.deck.ranks) != 0)
        return FF_OK;
    task.run = request;
    task.run.deck.ranks = what.is_collective ? request.deck.ranks : NULL;
    task.run.most_steps = what.most_steps < 0 ? INT64_MAX : what.most_steps;
    return what.command(&task, verdict, error);
}

static faceflux_status call(order what, ff_task task, const faceflux_options *options, faceflux_error *error)
{
    FF_ENTER(0);
    ff_error own;
    int verdict = 0;
    ff_status status = carry_out(what, task, options, &verdict, &own);
    if (status == FF_OK && verdict == FF_EXIT_NOT_MET)
        ff_error_set(&own, "the results differ");
    return status_of(status, verdict, &own, error);
}

faceflux_status faceflux_check(const char *deck_or_mesh, const faceflux_options *options,
                               faceflux_format format, FILE *report, faceflux_error *error)
{
    return call((order){command_check, deck_or_mesh, "deck or mesh", false, -1},
                (ff_task){.report = report, .json = format == FACEFLUX_JSON}, options, error);
}

faceflux_status faceflux_init(const char *mesh, const char *model, const faceflux_options *options,
                              FILE *report, faceflux_error *error)
{
    return call((order){command_init, mesh, "mesh", false, -1}, (ff_task){.report = report, .model = model},
                options, error);
}

faceflux_status faceflux_verify(const char *deck, const faceflux_options *options, int64_t steps,
                                double tolerance, FILE *report, faceflux_error *error)
{
    return call((order){command_verify, deck, "deck", false, steps},
                (ff_task){.report = report, .tolerance = tolerance}, options, error);
}

faceflux_status faceflux_compare(const char *first, const char *second, double tolerance, FILE *report,
                                 faceflux_error *error)
{
    return call((order){command_compare, second ? first : NULL, "folder", false, -1},
                (ff_task){.report = report, .tolerance = tolerance, .other = second}, NULL, error);
}

faceflux_status faceflux_bench(const char *name, const char *program, const faceflux_options *options,
                               faceflux_format format, FILE *report, faceflux_error *error)
{
    return call((order){command_bench, name, NULL, true, -1},
                (ff_task){.report = report, .json = format == FACEFLUX_JSON, .program = program}, options,
                error);
}

faceflux_status faceflux_join_ranks(char *const *command, const void **communicator, int *rank,
                                    faceflux_error *error)
{
    FF_ENTER(0);
    ff_error own;
    ff_ranks *ranks;
    ff_status status = ranks_start(command, &ranks, &own);
    *communicator = ranks_communicator(ranks);
    *rank = ranks_self(ranks);
    return status_of(status, 0, &own, error);
}

void faceflux_leave_ranks(const void *communicator)
{
    ranks_finish(ranks_of_communicator(communicator));
}
