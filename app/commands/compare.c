/* `compare`: the frames and histories of two output folders. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "app/commands/commands.h"
#include "app/results/difference.h"
#include "mesh/text/text.h"

typedef struct {
    const char *folder;
    ff_mesh_identity mesh;
    ff_steps steps;
    ff_frame frame;
    ff_csv_reader history;
} side;

static const char *why_no_results(const char *path)
{
    if (!file_exists(path))
        return "there is no such folder";
    return file_exists(path_in(path, ".").text) ? "it has no frames" : "it is a file; name the run's folder";
}

static ff_status open_side(side *run, ff_error *error)
{
    FF_TRY(file_list_steps(run->folder, FF_FRAMES_FOLDER, FF_FRAME_SUFFIX, &run->steps, error));
    if (run->steps.count == 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s holds no results: %s", run->folder,
                       why_no_results(run->folder));
    FF_TRY(mesh_file_identify(run->folder, &run->mesh, error));
    return csv_open(&run->history, path_in(run->folder, FF_HISTORY_FILE).text, error);
}

static ff_status compare_field(const side *a, const side *b, const ff_array *field, ff_difference *difference,
                               ff_error *error)
{
    FF_SCOPED double *first = NULL, *second = NULL;
    FF_TRY(frame_read_field(a->folder, &a->frame, field, &first, error));
    FF_TRY(frame_read_field(b->folder, &b->frame, field, &second, error));
    difference_add_field(difference, &a->frame, field, first, second);
    return FF_OK;
}

static void note_lone_fields(const side *a, const side *b, ff_difference *difference)
{
    for (int i = 0; i < a->frame.field_count; i++)
        if (!frame_field(&b->frame, a->frame.fields[i].name))
            difference_add_outline(difference, "only %s has the field %s at step %" PRId64, a->folder,
                                   a->frame.fields[i].name, a->frame.step);
}

/* Where both have them, on the same faces. Coefficients tell only of the references besides. */
static ff_status compare_surfaces(side *a, side *b, int64_t step, ff_difference *difference, ff_error *error)
{
    if (!file_exists(path_of_frame_file(a->folder, FF_OF_SURFACES, step).text) ||
        !file_exists(path_of_frame_file(b->folder, FF_OF_SURFACES, step).text))
        return FF_OK;
    FF_TRY(frame_describe(a->folder, FF_OF_SURFACES, step, &a->frame, error));
    FF_TRY(frame_describe(b->folder, FF_OF_SURFACES, step, &b->frame, error));
    if (a->frame.face_checksum != b->frame.face_checksum)
        return FF_OK;
    for (const ff_array *field = a->frame.fields; field < a->frame.fields + a->frame.field_count; field++) {
        if (field->rows > FF_MAX_CELL_FACES * a->mesh.cell_count)
            return FF_FAIL(error, FF_BAD_INPUT, "%s: the field %s does not fit the mesh",
                           path_of_frame_file(a->folder, FF_OF_SURFACES, step).text, field->name);
        if (!frame_is_coefficient(field) && frame_field(&b->frame, field->name))
            FF_TRY(compare_field(a, b, field, difference, error));
    }
    return FF_OK;
}

static ff_status compare_frame(side *a, side *b, int64_t step, ff_difference *difference, ff_error *error)
{
    FF_TRY(frame_describe(a->folder, FF_OF_CELLS, step, &a->frame, error));
    FF_TRY(frame_describe(b->folder, FF_OF_CELLS, step, &b->frame, error));
    if (difference_found(difference, a->frame.time, b->frame.time, fabs(a->frame.time)))
        difference_add_outline(difference, "step %" PRId64 " is at time %s against %s", step,
                               number_text(a->frame.time).text, number_text(b->frame.time).text);
    note_lone_fields(a, b, difference);
    note_lone_fields(b, a, difference);
    for (const ff_array *field = a->frame.fields; field < a->frame.fields + a->frame.field_count; field++) {
        if (field->rows != a->mesh.cell_count)
            return FF_FAIL(error, FF_BAD_INPUT, "%s: the field %s does not fit the mesh",
                           path_of_frame(a->folder, step).text, field->name);
        if (frame_field(&b->frame, field->name))
            FF_TRY(compare_field(a, b, field, difference, error));
    }
    difference->frame_count++;
    return difference->tolerance == FF_SAME_BITS ? compare_surfaces(a, b, step, difference, error) : FF_OK;
}

static ff_status compare_frames(side *a, side *b, ff_difference *difference, ff_error *error)
{
    for (size_t i = 0, j = 0; i < a->steps.count || j < b->steps.count;) {
        bool in_a = j == b->steps.count || (i < a->steps.count && a->steps.items[i] <= b->steps.items[j]);
        bool in_b = i == a->steps.count || (j < b->steps.count && b->steps.items[j] <= a->steps.items[i]);
        int64_t step = in_a ? a->steps.items[i] : b->steps.items[j];
        if (in_a && in_b)
            FF_TRY(compare_frame(a, b, step, difference, error));
        else
            difference_add_outline(difference, "only %s has a frame of step %" PRId64, (in_a ? a : b)->folder,
                                   step);
        i += in_a;
        j += in_b;
    }
    return FF_OK;
}

/* `partner` holds the second's column for each of the first's, or -1 for a monitor that it lacks. */
static ff_status compare_rows(side *a, side *b, const int *partner, ff_difference *difference,
                              ff_error *error)
{
    for (;; difference->row_count++) {
        bool in_a, in_b;
        FF_TRY(csv_next(&a->history, &in_a, error));
        FF_TRY(csv_next(&b->history, &in_b, error));
        if (in_a != in_b)
            difference_add_outline(difference, "only the history of %s has step %" PRId64,
                                   (in_a ? a : b)->folder, difference->row_count);
        if (!in_a || !in_b)
            return FF_OK;
        for (size_t i = 0; i < a->history.names.count; i++)
            if (partner[i] >= 0)
                difference_add_number(difference, difference->row_count, a->history.names.items[i],
                                      a->history.row[i], b->history.row[partner[i]]);
    }
}

static ff_status compare_histories(side *a, side *b, ff_difference *difference, ff_error *error)
{
    FF_SCOPED int *partner = NULL;
    FF_TRY(FF_NEW(partner, a->history.names.count, error));
    for (size_t i = 0; i < a->history.names.count; i++)
        partner[i] = csv_column(&b->history, a->history.names.items[i]);
    return compare_rows(a, b, partner, difference, error);
}

static ff_status compare(side *a, side *b, ff_difference *difference, ff_error *error)
{
    FF_TRY(open_side(a, error));
    FF_TRY(open_side(b, error));
    ff_error mismatch;
    if (identity_require(b->folder, b->mesh, a->mesh, &mismatch) != FF_OK)
        difference_add_outline(difference, "%.1000s", mismatch.message);
    if (a->mesh.cell_count == b->mesh.cell_count) {
        FF_TRY(compare_frames(a, b, difference, error));
        FF_TRY(compare_histories(a, b, difference, error));
    }
    return FF_OK;
}

ff_status command_compare(const ff_task *task, int *verdict, ff_error *error)
{
    side sides[2] = {{.folder = task->run.deck.path}, {.folder = task->other}};
    ff_difference difference = {.tolerance = task->tolerance};
    ff_status status = compare(&sides[0], &sides[1], &difference, error);
    if (status == FF_OK)
        difference_print(&difference, sides[0].folder, sides[1].folder, task->report);
    *verdict = difference_any(&difference) ? FF_EXIT_NOT_MET : 0;
    for (int i = 0; i < 2; i++) {
        free(sides[i].steps.items);
        csv_close(&sides[i].history);
    }
    return status;
}
