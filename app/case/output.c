/* The section `output`. */
#include <math.h>
#include <string.h>

#include "app/case/extent.h"
#include "app/case/value.h"
#include "reduce/exact.h"
#include "solver/problem/subgrid.h"

static ff_status read_schedule(const ff_section *section, ff_case *loaded, ff_error *error)
{
    /* A file's `every: 0` asks for no frames of its own, so it can stand beside an interval. */
    ff_node *every = section_find(section, "every"), *given = section_find(section, "interval");
    if (!node_is(every, "0") || node_from_command_line(every))
        FF_TRY(section_one_of(section, (const char *[]){"every", "interval", NULL}, false, &given, error));
    if (!given)
        FF_TRY(section_default(section, "every", loaded->problem.steady ? "0" : "1", error));
    if (section_find(section, "interval") && loaded->problem.steady)
        return KEY_FAIL(given, error, "a steady run has no time for 'interval' to measure; use 'every'");
    FF_TRY(section_integer(section, "every", &loaded->output.every, error));
    FF_TRY(section_number(section, "interval", &loaded->output.interval, error));
    return section_number(section, "checkpoint_seconds", &loaded->output.checkpoint_seconds, error);
}

static ff_status default_fields(const ff_section *section, bool to_average, ff_error *error)
{
    ff_node *list;
    if (section_find(section, "fields"))
        return FF_OK;
    FF_TRY(node_add(&section->deck->arena, section->node, "fields", NULL, &list, error));
    list->kind = FF_NODE_LIST;
    for (const ff_field *field = section->deck->model->fields; field->name; field++)
        if (field->standard && !(to_average && field->from_gradient))
            FF_TRY(node_add(&section->deck->arena, list, NULL, field->name, NULL, error));
    return FF_OK;
}

/* The rows have room for every field of the model. */
static ff_status read_fields(const ff_section *section, int **rows, int *count, ff_error *error)
{
    ff_names known = NAMES_OF(section->deck->model->fields);
    ff_node *list;
    FF_TRY(section_names(section, "fields", &list, error));
    FF_TRY(ARENA_NEW(&section->deck->arena, *rows, names_count(known), error));
    for (ff_node *item = list->first; item; item = item->next) {
        int row;
        FF_TRY(deck_choice(item, known, "field", &row, error));
        (*rows)[(*count)++] = row;
    }
    return FF_OK;
}

/* The side of a square with the geometric mean of the cells' areas, to two digits. */
static ff_status find_typical_cell_size(const ff_case *loaded, double *size, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    ff_exact sum = {0};
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (mesh_owns(mesh, cell))
            ff_exact_add(&sum, log10(mesh_plain_volume(mesh, cell)));
    FF_TRY(collective_sum(loaded->storage->ranks, sum.word, FF_EXACT_WORDS, error));
    double exponent = ff_exact_round(&sum) / mesh_whole_cells(mesh) / 2, decade = floor(exponent) - 1;
    double digits = round(pow(10, exponent - decade));
    *size = decade < 0 ? digits / pow(10, -decade) : digits * pow(10, decade);
    return FF_OK;
}

static ff_status read_pixel_size(const ff_section *section, ff_case *loaded, ff_error *error)
{
    double *size = &loaded->output.maps.cell_size;
    const ff_raster *terrain = loaded->output.maps.terrain;
    const ff_subgrid *subgrid = loaded->problem.subgrid;
    ff_grain *grain = &loaded->output.maps.grain;
    if (subgrid && !terrain)
        *grain = subgrid->ground.bed->grain.step[0] > 0 ? subgrid->ground.bed->grain : subgrid->ground.grain;
    if (terrain)
        *size = fmin(terrain->step[0], terrain->step[1]);
    else if (subgrid)
        *size = fmin(grain->step[0], grain->step[1]);
    else
        FF_TRY(find_typical_cell_size(loaded, size, error));
    FF_TRY(section_default_number(section, "cell_size", *size, error));
    FF_TRY(section_number(section, "cell_size", size, error));
    ff_extent extent = case_extent(loaded);
    double pixels =
        ceil((extent.high[0] - extent.low[0]) / *size) * ceil((extent.high[1] - extent.low[1]) / *size);
    if (pixels > FF_MAX_PIXELS)
        return NODE_FAIL(section_find(section, "cell_size"), error,
                         "%g gives a map of %.3g pixels, and the most is %d: make it larger", *size, pixels,
                         FF_MAX_PIXELS);
    return FF_OK;
}

static void include_field(int *rows, int *count, int row)
{
    for (int i = 0; i < *count; i++)
        if (rows[i] == row)
            return;
    rows[(*count)++] = row;
}

static ff_status read_maps(const ff_section *output, ff_case *loaded, int *frame_fields, ff_error *error)
{
    ff_maps *maps = &loaded->output.maps;
    ff_section section;
    int *rows, format = 0;
    FF_TRY(section_child(output, "maps", "output.maps", &section, error));
    if (loaded->mesh.dimension != 2)
        return KEY_FAIL(section.node, error, "maps need a 2D mesh");
    FF_TRY(section_check(&section, error));
    NODE_TRY(section.node, gis_load(&maps->gis, error), error);
    FF_TRY(read_fields(&section, &rows, &maps->field_count, error));
    maps->fields = rows;
    const ff_node *item = section_find(&section, "fields")->first;
    for (int i = 0; i < maps->field_count; i++, item = item->next) {
        if (loaded->problem.model->fields[rows[i]].vector)
            return NODE_FAIL(item, error, "a map holds one number a pixel, and '%s' is a vector", item->text);
        include_field(frame_fields, &loaded->problem.field_count, rows[i]);
        loaded->problem.times_pixels |=
            loaded->problem.subgrid && loaded->problem.model->fields[rows[i]].on_pixels >= FF_SHOWS_ARRIVAL;
    }
    FF_TRY(section_choice(&section, "format", &format, error));
    maps->format = (ff_map_format)format;
    return read_pixel_size(&section, loaded, error);
}

static ff_status read_time_average(const ff_section *output, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    ff_node *node = section_find(output, "time_average");
    bool wanted = node != NULL;
    if (node && node->kind == FF_NODE_TEXT && deck_boolean(node, &wanted, error) == FF_OK && wanted) {
        node->kind = FF_NODE_EMPTY;
        node->text = NULL;
    }
    if (!wanted)
        return FF_OK;
    if (problem->steady)
        return KEY_FAIL(node, error, "a steady run has no time to average over; remove this, or run in time");
    ff_section section;
    int *rows;
    FF_TRY(section_child(output, "time_average", "output.time_average", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(section_number(&section, "from", &problem->average_from, error));
    FF_TRY(default_fields(&section, true, error));
    FF_TRY(read_fields(&section, &rows, &problem->averaged_count, error));
    problem->averaged = rows;
    const ff_node *item = section_find(&section, "fields")->first;
    for (int i = 0; i < problem->averaged_count; i++, item = item->next)
        if (problem->model->fields[rows[i]].from_gradient)
            return NODE_FAIL(item, error,
                             "'%s' comes from gradients or fluxes, and is found only for frames; average the "
                             "velocity instead",
                             item->text);
    if (problem->average_from < loaded->stop.end)
        return FF_OK;
    return case_warn(loaded, section_find(&section, "from"), error,
                     "the run ends at t = %g, so nothing is averaged unless it is resumed", loaded->stop.end);
}

/* The deck is not filled in with this default, so that an older run resumes with no change to tell of. */
static ff_status read_surfaces(const ff_section *section, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    bool wanted = problem->model->has_forces;
    FF_TRY(section_boolean(section, "surfaces", &wanted, error));
    if (wanted && !problem->model->has_forces)
        return KEY_FAIL(section_find(section, "surfaces"), error, "surfaces need a gas, not %s",
                        problem->model->name);
    problem->shows_surfaces = wanted && problem->boundary_count > 0;
    ff_free_stream stream;
    if (problem->shows_surfaces && case_free_stream(loaded, true, "", &stream, error) == FF_OK) {
        problem->stream = (ff_force_reference){.density = stream.density, .pressure = stream.pressure};
        memcpy(problem->stream.velocity, stream.velocity, sizeof stream.velocity);
    }
    return FF_OK;
}

ff_status read_output(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_section section;
    const char *name, *directory;
    int *fields, precision = 0;
    FF_TRY(section_child(top, "output", "output", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(case_name(top->deck, &name, error));
    FF_TRY(arena_print(case_arena(loaded), &directory, error, "out/%s", name));
    FF_TRY(section_default(&section, "directory", directory, error));
    FF_TRY(section_text(&section, "directory", &directory, error));
    FF_TRY(deck_expand_home(top->deck, directory, &loaded->output.directory, error));
    FF_TRY(read_schedule(&section, loaded, error));
    FF_TRY(section_choice(&section, "precision", &precision, error));
    loaded->output.single_precision = precision == FF_SINGLE_PRECISION;
    FF_TRY(default_fields(&section, false, error));
    FF_TRY(read_fields(&section, &fields, &loaded->problem.field_count, error));
    loaded->problem.fields = fields;
    FF_TRY(read_surfaces(&section, loaded, error));
    FF_TRY(read_time_average(&section, loaded, error));
    return section_find(&section, "maps") ? read_maps(&section, loaded, fields, error) : FF_OK;
}
