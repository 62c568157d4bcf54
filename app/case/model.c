/* The sections `model` and `sources`. */
#include <math.h>
#include <strings.h>

#include "app/case/extent.h"
#include "app/case/value.h"

ff_status read_model_name(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_section section;
    int index;
    FF_TRY(section_child(top, "model", "model", &section, error));
    FF_TRY(section_type(&section, "name", NAMES_OF(ff_models), "model", &index, error));
    top->deck->model = loaded->problem.model = &ff_models[index];
    return FF_OK;
}

static ff_status read_reynolds_number(const ff_section *model, ff_case *loaded, ff_error *error)
{
    ff_section section;
    ff_free_stream stream;
    double reynolds = 0, length = 0;
    FF_TRY(section_child(model, "viscosity", "model.viscosity", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(section_number(&section, "reynolds", &reynolds, error));
    FF_TRY(section_number(&section, "length", &length, error));
    const char *advice = "write `viscosity: density * speed * length / reynolds` with your own numbers";
    NODE_TRY(section.node, case_free_stream(loaded, true, advice, &stream, error), error);
    const double *u = stream.velocity;
    double speed = sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    loaded->problem.constants.viscosity = stream.density * speed * length / reynolds;
    return FF_OK;
}

static ff_status read_viscosity(const ff_section *model, ff_case *loaded, ff_error *error)
{
    const ff_node *node = section_find(model, "viscosity");
    ff_constants *constants = &loaded->problem.constants;
    if (!node)
        return FF_OK;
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

/* The terrain that gave the mesh is its bed, unless the deck says otherwise. */
static ff_status default_bed(const ff_section *top, const ff_section *model, ff_case *loaded, ff_error *error)
{
    ff_given *materials = &loaded->problem.materials;
    if (!(model->inputs & FF_SET(BED)) || materials->of[FF_INPUT_BED])
        return FF_OK;
    materials->of[FF_INPUT_BED] = loaded->storage->mesh_terrain;
    if (materials->of[FF_INPUT_BED] || !extent_has_relief(&loaded->mesh))
        return FF_OK;
    return case_warn(loaded, section_find(top, "model"), error,
                     "the bed is flat although the mesh's nodes have heights; `bed: mesh` takes them");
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
    FF_TRY(section_number(&section, "gravity", &constants->gravity, error));
    FF_TRY(read_viscosity(&section, loaded, error));
    FF_TRY(given_read(&section, loaded, FF_IN_SPACE, &loaded->problem.materials, error));
    return default_bed(top, &section, loaded, error);
}

static ff_status read_source(ff_case *loaded, ff_node *entry, ff_source *source, ff_error *error)
{
    const ff_choice *types = schema_find("sources.NAME", "type")->choices;
    ff_section section;
    int type;
    FF_TRY(section_open(&loaded->storage->deck, entry, "sources.NAME", &section, error));
    FF_TRY(section_type(&section, "type", NAMES_OF(types), "source type", &type, error));
    FF_TRY(section_check(&section, error));
    source->input = type == FF_SOURCE_RAIN ? FF_INPUT_RATE : FF_INPUT_DISCHARGE;
    ff_node *amount = section_find(&section, ff_inputs[source->input].name);
    FF_TRY(value_read(loaded, amount, FF_IN_SPACE | FF_IN_TIME, &source->value, error));
    FF_TRY(value_check_table(source->value, ff_inputs[source->input].sign, error));
    return region_read_cells(&section, loaded, &source->where, error);
}

ff_status read_sources(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_node *entries;
    ff_source *sources;
    FF_TRY(section_entries(top, "sources", &entries, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), sources, entries->count, error));
    loaded->problem.sources = sources;
    for (ff_node *entry = entries->first; entry; entry = entry->next)
        FF_TRY(read_source(loaded, entry, &sources[loaded->problem.source_count++], error));
    return FF_OK;
}
