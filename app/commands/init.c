/* `init`: a first deck for a mesh, with the schema's help beside each key. */
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "app/case/extent.h"
#include "app/commands/commands.h"
#include "app/commands/init_guess.h"
#include "app/commands/relative_path.h"
#include "app/deck/names.h"
#include "app/deck/tree.h"
#include "app/results/files.h"

enum { COMMENT_COLUMN = 36 };

#define PRESSURE "101325"
#define TEMPERATURE "288.15"

typedef struct {
    FILE *out;
    const ff_case *loaded;
    const ff_model *model;
    ff_extent extent;
    bool raster;
    guessed_flow flow;
    bool is_turbulent; /* and steady, which a real duct is only so */
} draft;

/* As a key or a value, in quotes where it needs them: a list of it alone, less the brackets. */
static void print_text(const draft *deck, const char *text)
{
    char yaml[4 * PATH_MAX] = "";
    FILE *memory = fmemopen(yaml, sizeof yaml - 1, "w");
    ff_node item = {.kind = FF_NODE_TEXT, .text = text}, list = {.kind = FF_NODE_LIST, .first = &item};
    bool is_printed = memory && tree_print(&list, true, memory, &(ff_error){""}) == FF_OK;
    if (memory && fclose(memory) == 0 && is_printed)
        fprintf(deck->out, "%.*s", (int)strlen(yaml) - 3, yaml + 1);
}

/* Ends a line that has `width` characters so far. */
static void comment(const draft *deck, int width, const char *help)
{
    fprintf(deck->out, "%*s # %s\n", width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 1, "", help);
}

FF_PRINTF(3) static void line(const draft *deck, const char *help, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int width = vfprintf(deck->out, format, arguments);
    va_end(arguments);
    comment(deck, width, help);
}

static const char *help_of(const char *section, const char *name)
{
    return schema_find(section, name)->help;
}

static void heading(const draft *deck, const char *name)
{
    fputc('\n', deck->out);
    line(deck, help_of("", name), "%s:", name);
}

static void setting(const draft *deck, const char *section, const char *name, const char *value)
{
    line(deck, help_of(section, name), "  %s: %s", name, value);
}

static void suggestion(const draft *deck, const char *section, const char *name, const char *value)
{
    line(deck, help_of(section, name), "  # %s: %s", name, value);
}

static void input(const draft *deck, ff_input which, const char *value)
{
    line(deck, ff_inputs[which].help, "  %s: %s", ff_inputs[which].name, value);
}

static void choice(const draft *deck, const char *name, const ff_choice *choices, int chosen)
{
    ff_error all = {""};
    for (const ff_choice *one = choices; one->name; one++)
        ff_error_set(&all, "%s%s%s", all.message, one == choices ? "" : ", ", one->name);
    line(deck, all.message, "  %s: %s", name, choices[chosen].name);
}

/* The point that lies this share of the way across the mesh in x. */
static double across(const draft *deck, double share)
{
    return deck->extent.low[0] + share * (deck->extent.high[0] - deck->extent.low[0]);
}

static void print_mesh(const draft *deck, const char *path)
{
    const ff_mesh *mesh = &deck->loaded->mesh;
    fprintf(deck->out, "# A first deck, with guesses to check. The mesh has %d cells in %dD and spans %s.\n",
            mesh->cell_count, mesh->dimension, extent_text(mesh).text);
    heading(deck, "mesh");
    fprintf(deck->out, "  %s: ", deck->raster ? "raster" : "file");
    print_text(deck, path);
    fputc('\n', deck->out);
    if (mesh->angle_offsets[0] != 0 || mesh->angle_offsets[1] != 0)
        setting(deck, "mesh", "discard_offsets", "true");
    if (mesh->axisymmetric)
        setting(deck, "mesh", "axisymmetric", deck->model->most_dimensions == 3 ? "true" : "false");
    if (!deck->raster)
        suggestion(deck, "mesh", "scale", "0.001");
    if (!mesh->face_table_start)
        suggestion(deck, "mesh", "refine", "1");
    if (!deck->raster)
        suggestion(deck, "mesh", "periodic", "[[left, right]]");
}

static void input_along_stream(const draft *deck, double speed)
{
    const double *direction = deck->flow.direction;
    double parts[3];
    for (int a = 0; a < 3; a++)
        parts[a] = rint(1e4 * direction[a]) / 1e4 * speed + 0;
    input(deck, FF_INPUT_VELOCITY,
          (deck->loaded->mesh.dimension == 2 ? path_format("[%g, %g]", parts[0], parts[1])
                                             : path_format("[%g, %g, %g]", parts[0], parts[1], parts[2]))
              .text);
}

static bool can_be_turbulent(const ff_model *model)
{
    return schema_applies(schema_find("model", "turbulence"), model, NULL);
}

static void print_model(const draft *deck)
{
    const ff_model *model = deck->model;
    heading(deck, "model");
    line(deck, model->help, "  name: %s", model->name);
    for (const ff_key *key = ff_keys; key->name; key++)
        if (strcmp(key->section, "model") == 0 && key->fallback && schema_applies(key, model, NULL))
            setting(deck, "model", key->name, key->fallback);
    if (schema_applies(schema_find("model", "viscosity"), model, NULL))
        setting(deck, "model", "viscosity", "sutherland");
    if (can_be_turbulent(model))
        (deck->is_turbulent ? setting : suggestion)(deck, "model", "turbulence", "spalart_allmaras");
    if (model->materials & FF_SET(BED) && !deck->raster)
        input(deck, FF_INPUT_BED, extent_has_relief(deck->extent) ? "mesh" : "0");
    if (model->materials & FF_SET(MANNING))
        input(deck, FF_INPUT_MANNING, "0.03");
    if (model->materials & FF_SET(VELOCITY))
        input_along_stream(deck, 1);
    if (model->materials & FF_SET(DIFFUSIVITY))
        input(deck, FF_INPUT_DIFFUSIVITY, "0");
}

static void print_initial(const draft *deck)
{
    char step[64];
    snprintf(step, sizeof step, "if(x < %.8g, 1, 0)", across(deck, 0.25));
    heading(deck, "initial");
    if (!(deck->model->initial & FF_SET(TEMPERATURE))) {
        for (int which = 0; which < FF_INPUT_COUNT; which++)
            if (deck->model->initial & ~(FF_SET(VELOCITY) | FF_SET(LEVEL)) & FF_BIT(which))
                input(deck, which, ff_inputs[which].sign == FF_POSITIVE ? "1" : step);
        return;
    }
    input(deck, FF_INPUT_PRESSURE, PRESSURE);
    input(deck, FF_INPUT_TEMPERATURE, TEMPERATURE);
    if (deck->flow.in_duct)
        return;
    if (deck->flow.direction[0] != 1) {
        input_along_stream(deck, deck->flow.is_supersonic ? 680 : 102);
        return;
    }
    input(deck, FF_INPUT_MACH, deck->flow.is_supersonic ? "2" : "0.3");
    if (!deck->loaded->mesh.axisymmetric)
        input(deck, FF_INPUT_ANGLE_OF_ATTACK, number_text(deck->loaded->mesh.angle_offsets[0]).text);
}

static const ff_boundary_type *type_of(const draft *deck, const ff_group *group)
{
    bool is_stated = group && group->kind != FF_KIND_UNSTATED && !deck->flow.is_supersonic;
    return guess_type(deck->model, group ? guess_kind(group) : FF_KIND_UNSTATED,
                      deck->flow.in_duct || is_stated);
}

/* An inlet's totals give a Mach number of 0.12 in a duct, and are else the stream's. Any other input that the
 * type needs is 1. */
static int print_condition(const draft *deck, const ff_boundary_type *type)
{
    FILE *out = deck->out;
    const char *const values[FF_INPUT_COUNT] = {
        [FF_INPUT_PRESSURE] = PRESSURE,
        [FF_INPUT_TOTAL_PRESSURE] = deck->flow.in_duct ? "102325" : "107853",
        [FF_INPUT_TOTAL_TEMPERATURE] = deck->flow.in_duct ? TEMPERATURE : "293.34"};
    if (!type->required)
        return fprintf(out, "%s", type->name);
    int width = fprintf(out, "{type: %s", type->name);
    for (int which = 0; which < FF_INPUT_COUNT; which++)
        if (type->required & FF_BIT(which))
            width += fprintf(out, ", %s: %s", ff_inputs[which].name, values[which] ? values[which] : "1");
    return width + fprintf(out, "}");
}

/* YAML limits a key's length. */
static bool can_be_a_key(const char *name)
{
    return strlen(name) < 160 && strcmp(name, "<<") != 0 && strcmp(name, "default") != 0;
}

/* A group that shares faces with an earlier one is left to `default`, so that no two guesses conflict. */
static bool claim_faces(const ff_group *group, bool *claimed)
{
    for (int32_t i = 0; i < group->count; i++)
        if (claimed[group->members[i]])
            return false;
    for (int32_t i = 0; i < group->count; i++)
        claimed[group->members[i]] = true;
    return group->count > 0;
}

/* Inside the mesh, a name that says nothing is more often an interface between blocks than a wall. */
static bool is_named_as_wall(const draft *deck, const ff_group *group)
{
    return can_be_a_key(group->name) && guess_kind(group) != FF_KIND_UNSTATED &&
           strstr(type_of(deck, group)->name, "wall");
}

/* Such a name's outer faces are left to `default`, since an entry of its own would close the rest. */
static bool gets_boundary_entry(const ff_mesh *mesh, const ff_group *group)
{
    return can_be_a_key(group->name) &&
           mesh_find_group(mesh->boundaries, mesh->boundary_count, group->name) >= 0 &&
           (guess_kind(group) != FF_KIND_UNSTATED ||
            mesh_find_group(mesh->interior_groups, mesh->interior_group_count, group->name) < 0);
}

static void print_entry(const draft *deck, const char *before, const char *name, const ff_boundary_type *type,
                        const char *help)
{
    fputs(before, deck->out);
    print_text(deck, name);
    fputs(": ", deck->out);
    comment(deck, (int)(strlen(before) + strlen(name)) + 2 + print_condition(deck, type), help);
}

static void print_boundary(const draft *deck, const ff_group *group)
{
    const ff_mesh *mesh = &deck->loaded->mesh;
    const ff_boundary_type *type = type_of(deck, group);
    int inside = mesh_find_group(mesh->interior_groups, mesh->interior_group_count, group->name);
    char help[96];
    int used = snprintf(help, sizeof help, "%d face%s", group->count, group->count == 1 ? "" : "s");
    if (inside >= 0)
        snprintf(help + used, sizeof help - used, ", and %d inside the mesh, %s",
                 mesh->interior_groups[inside].count,
                 type->closed ? "a wall on both sides" : "which stay open");
    print_entry(deck, "  ", group->name, type, help);
}

static void print_interior_groups(const draft *deck)
{
    const ff_mesh *mesh = &deck->loaded->mesh;
    for (int i = 0; i < mesh->interior_group_count; i++) {
        const ff_group *group = &mesh->interior_groups[i];
        if (!can_be_a_key(group->name) || gets_boundary_entry(mesh, group))
            continue;
        bool is_wall = is_named_as_wall(deck, group);
        char help[96];
        snprintf(help, sizeof help,
                 "%d face%s inside the mesh: a wall on both sides, or open without this line", group->count,
                 group->count == 1 ? "" : "s");
        print_entry(deck, is_wall ? "  " : "  # ", group->name, type_of(deck, is_wall ? group : NULL), help);
    }
}

static void print_boundaries(const draft *deck, bool *claimed)
{
    const ff_mesh *mesh = &deck->loaded->mesh;
    bool needs_default = false;
    heading(deck, "boundaries");
    for (const ff_boundary_type *type = deck->model->boundary_types; type->name; type++)
        fprintf(deck->out, "  # %-10s %s\n", type->name, type->help);
    for (const ff_group *group = mesh->boundaries; group < mesh->boundaries + mesh->boundary_count; group++) {
        if (gets_boundary_entry(mesh, group) && claim_faces(group, claimed))
            print_boundary(deck, group);
        else
            needs_default = true;
    }
    print_interior_groups(deck);
    if (needs_default)
        line(deck, "every other boundary", "  default: %s", type_of(deck, NULL)->name);
}

static void print_numerics(const draft *deck)
{
    const ff_numerics *defaults = deck->is_turbulent ? &deck->model->steady : &deck->model->unsteady;
    heading(deck, "numerics");
    setting(deck, "numerics", "order", number_text(defaults->order).text);
    choice(deck, "flux", deck->model->fluxes, defaults->flux);
    choice(deck, "limiter", ff_limiters, defaults->limiter);
    suggestion(deck, "numerics", "cfl", number_text(defaults->cfl).text);
}

static void print_run(const draft *deck)
{
    heading(deck, "time");
    setting(deck, "time", "steps", deck->is_turbulent ? "300" : "100");
    if (!deck->is_turbulent)
        line(deck, "the time to stop at; then remove `steps`, or it may come first", "  # end: 1");
    (deck->is_turbulent ? setting : suggestion)(deck, "time", "steady", "true");

    heading(deck, "output");
    setting(deck, "output", "every", "20");
    fputs("  # fields: [", deck->out);
    for (const ff_field *field = deck->model->fields; field->name; field++)
        fprintf(deck->out, "%s%s", field->name, field[1].name ? ", " : "]\n");
    if (names_find(NAMES_OF(deck->model->fields), "max_depth") >= 0)
        suggestion(deck, "output", "maps", "{fields: [max_depth]}");
}

/* The first group that is guessed to be a wall, or NULL. One inside the mesh is likelier to be the body. */
static const char *find_body(const draft *deck)
{
    const ff_mesh *mesh = &deck->loaded->mesh;
    for (int i = 0; i < mesh->interior_group_count; i++)
        if (is_named_as_wall(deck, &mesh->interior_groups[i]))
            return mesh->interior_groups[i].name;
    for (const ff_group *group = mesh->boundaries; group < mesh->boundaries + mesh->boundary_count; group++)
        if (can_be_a_key(group->name) && strstr(type_of(deck, group)->name, "wall"))
            return group->name;
    return NULL;
}

static void print_monitors(const draft *deck)
{
    heading(deck, "monitors");
    line(deck, "what crosses each boundary", "  # budget: {type: flux}");
    const char *body = find_body(deck);
    if (!body || !deck->model->has_forces)
        return;
    fputs("  # body: {type: force, boundaries: [", deck->out);
    print_text(deck, body);
    fputs("], reference: {area: 1, length: 1, origin: ", deck->out);
    fputs(deck->loaded->mesh.dimension == 2 ? "[0, 0]" : "[0, 0, 0]", deck->out);
    fputs("}}  # lift and drag; give the body's own sizes\n", deck->out);
}

ff_status command_init(const ff_task *task, int *verdict, ff_error *error)
{
    (void)verdict;
    const char *mesh_path = task->run.deck.path, *model = task->model;
    ff_file_kind kind;
    FF_TRY(case_file_kind(mesh_path, &kind, error));
    FF_SCOPED_BY(case_destroy) ff_case loaded = {0};
    draft deck = {.out = task->report, .loaded = &loaded, .raster = kind == FF_FILE_RASTER};
    int row = model ? names_find(NAMES_OF(ff_models), model) : 0;
    if (row < 0)
        return names_refuse(NAMES_OF(ff_models), "model", model, error);
    FF_TRY(case_load_mesh(mesh_path, kind, &loaded, error));
    deck.flow = guess_flow(&loaded.mesh);
    deck.model = &ff_models[row];
    while (!model && (deck.raster ? !(deck.model->materials & FF_SET(BED))
                                  : deck.flow.in_duct && !can_be_turbulent(deck.model)))
        deck.model++;
    deck.is_turbulent = deck.flow.in_duct && can_be_turbulent(deck.model);
    const ff_mesh *mesh = &deck.loaded->mesh;
    if (mesh->dimension > deck.model->most_dimensions)
        return FF_FAIL(error, FF_BAD_INPUT, "%s is 3D, and %s needs a 2D mesh", mesh_path, deck.model->name);
    FF_SCOPED bool *claimed = NULL;
    FF_TRY(FF_NEW(claimed, mesh->boundary_face_count, error));
    deck.extent = extent_of(mesh);
    print_mesh(&deck, path_from_stream(deck.out, mesh_path).text);
    print_model(&deck);
    print_initial(&deck);
    print_boundaries(&deck, claimed);
    print_numerics(&deck);
    print_run(&deck);
    print_monitors(&deck);
    ff_console console = console_create(task->run.caller, NULL);
    for (int i = 0; i < loaded.warning_count; i++)
        console_warn(&console, "%s", loaded.warnings[i]);
    return FF_OK;
}
