#include "app/case/value.h"

#include <math.h>
#include <string.h>

#include "app/case/extent.h"
#include "app/data/sheet.h"
#include "app/deck/formula_bounds.h"
#include "app/deck/formula_pulses.h"

ff_status value_make(ff_case *loaded, const ff_node *node, ff_evaluate *evaluate, void *context,
                     ff_value **value, ff_error *error)
{
    FF_TRY(ARENA_NEW(case_arena(loaded), *value, 1, error));
    (*value)->evaluate = evaluate;
    (*value)->context = context;
    return arena_print(case_arena(loaded), &(*value)->origin, error, "%s", node_label(node).text);
}

static ff_status evaluate_formula(const ff_value *value, const ff_points *points, double time, double *out,
                                  ff_error *error)
{
    return formula_evaluate(value->context, points->count, points->at, time, out, error);
}

static ff_verdict judge_formula(const ff_value *value, const ff_bounds *box, double time)
{
    ff_interval range = formula_bounds(value->context, box->low, box->high, (ff_interval){time, time});
    return range.low == 0 && range.high == 0 ? FF_OUTSIDE
           : range.low > 0 || range.high < 0 ? FF_INSIDE
                                             : FF_IN_DOUBT;
}

/* Without an end, only water takes long steps: on dry ground, up to some ten seconds for each metre of a
 * cell. */
static ff_horizon horizon_of(ff_case *loaded)
{
    if (isfinite(loaded->problem.end) || !loaded->problem.model->starts_empty)
        return (ff_horizon){loaded->problem.end, false};
    ff_extent box = case_extent(loaded);
    double area = (box.high[0] - box.low[0]) * (box.high[1] - box.low[1]);
    double steps = 1e4; /* not the deck's, or a run that is resumed for more would take other ones */
    return (ff_horizon){steps * 10 * sqrt(area / (double)mesh_whole_cells(&loaded->mesh)), true};
}

static ff_status find_pulses(ff_case *loaded, const ff_formula *formula, ff_value *value, ff_error *error)
{
    if (!value->varies_in_time || loaded->problem.steady)
        return FF_OK;
    ff_horizon horizon = horizon_of(loaded);
    if (!isfinite(horizon.end))
        return FF_OK;
    ff_extent box = value->same_everywhere ? (ff_extent){0} : case_extent(loaded);
    ff_status status =
        formula_find_pulses(case_arena(loaded), formula, box.low, box.high, horizon, &value->pulses, error);
    if (status == FF_BAD_INPUT)
        ff_error_prefix(error, "%s: ", value->origin);
    return status;
}

ff_status value_read_formula(ff_case *loaded, const ff_node *node, unsigned allowed, const ff_value **value,
                             ff_error *error)
{
    ff_formula *formula;
    ff_value *made;
    FF_TRY(ARENA_NEW(case_arena(loaded), formula, 1, error));
    FF_TRY(deck_formula(&loaded->storage->deck, node, allowed, formula, error));
    FF_TRY(value_make(loaded, node, evaluate_formula, formula, &made, error));
    made->judge = judge_formula;
    made->varies_in_time = formula->variables & FF_IN_TIME;
    made->same_everywhere = !(formula->variables & FF_IN_SPACE);
    made->is_constant = formula->variables == 0;
    made->constant = formula->constant;
    *value = made;
    FF_TRY(find_pulses(loaded, formula, made, error));
    if (!(formula->variables & FF_IN_Z) || loaded->mesh.dimension == 3 || loaded->storage->warned_of_z)
        return FF_OK;
    loaded->storage->warned_of_z = true;
    return case_warn(loaded, node, error, "z is 0 everywhere on a 2D mesh%s",
                     loaded->problem.model->materials & FF_SET(BED) ? "; `bed: mesh` takes the nodes' z"
                                                                    : "");
}

static ff_status evaluate_mesh_height(const ff_value *value, const ff_points *points, double time,
                                      double *out, ff_error *error)
{
    (void)time, (void)error;
    const ff_mesh *mesh = value->context;
    for (int32_t i = 0; i < points->count; i++) {
        int32_t begin = mesh->cell_node_start[points->cell[i]],
                end = mesh->cell_node_start[points->cell[i] + 1];
        double sum = 0;
        for (int32_t corner = begin; corner < end; corner++)
            sum += mesh->points[mesh->cell_nodes[corner]][2];
        out[i] = sum / (end - begin);
    }
    return FF_OK;
}

/* Values that are no input of a model. */
static const ff_input_info other_quantities[] = {
    {.name = "conductivity", .unit = "mm/h"}, {.name = "suction", .unit = "m"},
    {.name = "deficit", .unit = "1"},         {.name = "crest", .unit = "m"},
    {.name = "wind", .unit = "m/s"},          {.name = "initial", .unit = "mm"}};

static bool is_named(const ff_node *node, const ff_input_info *quantity)
{
    if (!node->parent->parent) /* a section, of which the mesh may be a terrain */
        return quantity == &ff_inputs[FF_INPUT_BED] && strcmp(node->key, "mesh") == 0;
    return quantity->name && strcmp(quantity->name, node->key) == 0;
}

const ff_input_info *value_quantity(const ff_node *node)
{
    static const ff_input_info none = {.name = ""};
    for (; node->parent && !(node->key && strcmp(node->key, "exact") == 0); node = node->parent) {
        for (int input = 0; input < FF_INPUT_COUNT && node->key; input++)
            if (is_named(node, &ff_inputs[input]))
                return &ff_inputs[input];
        for (int other = 0; other < FF_LENGTH(other_quantities) && node->key; other++)
            if (is_named(node, &other_quantities[other]))
                return &other_quantities[other];
    }
    return &none;
}

ff_status value_read_mesh_height(ff_case *loaded, const ff_node *node, const ff_value **value,
                                 ff_error *error)
{
    ff_value *made;
    FF_TRY(value_make(loaded, node, evaluate_mesh_height, &loaded->mesh, &made, error));
    *value = made;
    if (case_has_relief(loaded))
        return FF_OK;
    return case_warn(loaded, node, error, "the bed is flat, since all the mesh's nodes have the same z");
}

const char *value_form_of_file(const ff_node *node)
{
    const char *suffix = node->kind == FF_NODE_TEXT ? strrchr(node->text, '.') : NULL;
    return !suffix                                                        ? NULL
           : sheet_is_word(suffix + 1, FF_RASTER_SUFFIXES)                ? "raster"
           : sheet_is_word(suffix + 1, " csv txt dat ")                   ? "table"
           : sheet_is_word(suffix + 1, " geojson json shp gpkg fgb wkt ") ? "polygons"
                                                                          : NULL;
}
