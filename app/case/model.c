/* The section `model`. */
#include <math.h>
#include <strings.h>

#include "app/case/extent.h"
#include "app/case/value.h"
#include "reduce/exact.h"

static ff_status read_turbulence(const ff_node *node, ff_case *loaded, ff_error *error)
{
    const char **names;
    int count = names_count(NAMES_OF(ff_turbulence_models)), index;
    if (node_is(node, "laminar"))
        return FF_OK;
    FF_TRY(ARENA_NEW(case_arena(loaded), names, count + 2, error));
    for (int i = 0; i < count; i++)
        names[i] = ff_turbulence_models[i].name;
    names[count] = "none";
    FF_TRY(deck_choice(node, NAMES_OF(names), "turbulence model", &index, error));
    if (index < count)
        loaded->problem.model = &ff_turbulence_models[index];
    return FF_OK;
}

ff_status read_model_name(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_section section;
    int index;
    FF_TRY(section_child(top, "model", "model", &section, error));
    FF_TRY(section_type(&section, "name", NAMES_OF(ff_models), "model", &index, error));
    loaded->problem.model = &ff_models[index];
    const ff_node *turbulence = section_find(&section, "turbulence");
    if (turbulence && schema_applies(schema_find("model", "turbulence"), loaded->problem.model, NULL))
        FF_TRY(read_turbulence(turbulence, loaded, error));
    top->deck->model = loaded->problem.model;
    return FF_OK;
}

/* K. A colder gas is in units of its own. */
static const double coldest_air = 5;

static ff_status read_reynolds_number(const ff_section *model, ff_case *loaded, ff_error *error)
{
    ff_section section;
    ff_free_stream stream;
    ff_constants *constants = &loaded->problem.constants;
    double reynolds = 0, length = 0;
    int law = FF_LAW_CONSTANT;
    FF_TRY(section_child(model, "viscosity", "model.viscosity", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(section_number(&section, "reynolds", &reynolds, error));
    FF_TRY(section_number(&section, "length", &length, error));
    FF_TRY(section_choice(&section, "law", &law, error));
    constants->sutherland = law == FF_LAW_SUTHERLAND;
    const char *advice = "write `viscosity: density * speed * length / reynolds` with your own numbers";
    NODE_TRY(section.node, case_free_stream(loaded, true, advice, &stream, error), error);
    if (constants->sutherland && stream.temperature < coldest_air)
        return NODE_FAIL(
            section_find(&section, "law"), error,
            "Sutherland's law needs kelvins, but `initial` has a temperature of %.3g; give the real "
            "one, or leave the law out",
            stream.temperature);
    constants->viscosity = stream.density * speed_of(stream.velocity) * length / reynolds / stream.viscosity;
    return FF_OK;
}

static ff_status read_viscosity(const ff_section *model, ff_case *loaded, ff_error *error)
{
    const ff_node *node = section_find(model, "viscosity");
    ff_constants *constants = &loaded->problem.constants;
    if (!node)
        return FF_OK;
    constants->viscosity = 1;
    if (node->kind == FF_NODE_MAP)
        return read_reynolds_number(model, loaded, error);
    constants->sutherland = node->kind == FF_NODE_TEXT && strcasecmp(node->text, "sutherland") == 0;
    if (constants->sutherland)
        return FF_OK;
    ff_status status = section_number(model, "viscosity", &constants->viscosity, error);
    if (status == FF_BAD_INPUT)
        ff_error_set(error, "%s. A viscosity is a number, `sutherland` or {reynolds: R, length: L}",
                     error->message);
    return status;
}

/* The terrain that gave the mesh is its bed, and so are its nodes' heights, unless the deck says otherwise.
 */
static ff_status default_bed(const ff_section *model, ff_case *loaded, ff_error *error)
{
    loaded->problem.materials.of[FF_INPUT_BED] = loaded->storage->mesh_terrain;
    if (loaded->storage->mesh_terrain || !case_has_relief(loaded))
        return FF_OK;
    return section_default(model, "bed", "mesh", error);
}

/* Only a bed gives the z of a 2D mesh a meaning. */
static ff_status warn_of_relief(const ff_section *top, ff_case *loaded, ff_error *error)
{
    if (!case_has_relief(loaded))
        return FF_OK;
    ff_extent extent = case_extent(loaded);
    return case_warn(
        loaded, section_find(top, "mesh"), error,
        "its z runs from %g to %g, but it has no volume cells and is taken in plan, as 2D; draw it along "
        "x and y, or for 3D mesh its volumes and put them in a physical group",
        extent.low[2], extent.high[2]);
}

enum { CELLS_AT_A_TIME = 1024 };

/* Adds up the area with a real n, and takes off that with an n of 1 or more. A value that cannot
 * be had is left for the solver to report. */
static void weigh_roughness(const ff_mesh *mesh, const ff_value *manning, ff_exact *balance, double *greatest)
{
    double at[CELLS_AT_A_TIME][3], n[CELLS_AT_A_TIME];
    int32_t cells[CELLS_AT_A_TIME];
    for (int32_t cell = 0; cell < mesh->cell_count;) {
        ff_points points = {0, (const double(*)[3])at, cells, false};
        for (; cell < mesh->cell_count && points.count < CELLS_AT_A_TIME; cell++)
            if (mesh_owns(mesh, cell))
                cells[points.count] = cell, mesh_cell_center(mesh, cell, at[points.count++]);
        bool is_known = manning->evaluate(manning, &points, 0, n, &(ff_error){""}) == FF_OK;
        for (int32_t i = 0; i < points.count; i++) {
            ff_exact_add(balance, (is_known && n[i] >= 1 ? -1 : 1) * mesh->cell_volume[cells[i]]);
            *greatest = is_known ? fmax(*greatest, n[i]) : *greatest;
        }
    }
}

/* Rivers and land have an n of 0.01 to 0.8. Strickler's coefficient is its inverse, and classes count from 1.
 */
static ff_status check_roughness(const ff_section *model, ff_case *loaded, ff_error *error)
{
    const ff_value *manning = loaded->problem.materials.of[FF_INPUT_MANNING];
    ff_exact balance = {0};
    double greatest = 0;
    if (!manning || (manning->is_constant && manning->constant <= 1))
        return FF_OK;
    weigh_roughness(&loaded->mesh, manning, &balance, &greatest);
    FF_TRY(collective_sum(loaded->storage->ranks, balance.word, FF_EXACT_WORDS, error));
    FF_TRY(collective_greatest(loaded->storage->ranks, &greatest, 1, error));
    if (greatest <= 1 || ff_exact_round(&balance) >= 0)
        return FF_OK;
    return NODE_FAIL(section_find(model, "manning"), error,
                     "is 1 or more over most of the land, and up to %g, which no real Manning's n is; for a "
                     "Strickler coefficient write 1 / %g, "
                     "and for a raster of land cover give `classes`",
                     greatest, greatest);
}

ff_status read_model(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_section section;
    ff_constants *constants = &loaded->problem.constants;
    FF_TRY(section_child(top, "model", "model", &section, error));
    section.type = loaded->problem.model->name;
    section.inputs = loaded->problem.model->materials;
    FF_TRY(section_check(&section, error));
    FF_TRY(section_number(&section, "gamma", &constants->gamma, error));
    FF_TRY(section_number(&section, "gas_constant", &constants->gas_constant, error));
    FF_TRY(section_number(&section, "prandtl", &constants->prandtl, error));
    FF_TRY(section_number(&section, "turbulent_prandtl", &constants->turbulent_prandtl, error));
    FF_TRY(section_number(&section, "gravity", &constants->gravity, error));
    constants->up[loaded->mesh.dimension - 1] = 1; /* until the boundaries tell of a plane */
    FF_TRY(read_viscosity(&section, loaded, error));
    if (loaded->problem.model->closes && constants->viscosity == 0)
        return NODE_FAIL(section_find(&section, "viscosity"), error,
                         "must be above 0 for a turbulence model");
    FF_TRY(section.inputs & FF_SET(BED) ? default_bed(&section, loaded, error)
                                        : warn_of_relief(top, loaded, error));
    FF_TRY(prescribed_read(&section, loaded, FF_IN_SPACE, &loaded->problem.materials, error));
    FF_TRY(read_water(&section, loaded, error));
    return check_roughness(&section, loaded, error);
}
