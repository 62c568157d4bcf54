/* The section `monitors`. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "app/case/extent.h"
#include "app/case/lines.h"
#include "app/case/places.h"
#include "app/case/regions.h"
#include "app/deck/limits.h"
#include "mesh/text/text.h"
#include "solver/problem/wind_axes.h"

static const char *const axes[] = {"x", "y", "z", NULL};

/* A monitor may write NAME.csv or NAME/ beside the results, also where file names ignore case. */
static bool collides_with_results(const char *name)
{
    static const char *const stems[] = {"frames", "history"};
    static const char *const suffixes[] = {".h5",  ".xmf2", ".xmf3", ".csv",  ".json", ".yaml",
                                           ".tif", ".asc",  ".prj",  ".part", ".png"};
    const char *suffix = strrchr(name, '.');
    for (int i = 0; i < FF_LENGTH(stems); i++)
        if (strcasecmp(name, stems[i]) == 0)
            return true;
    for (int i = 0; suffix && i < FF_LENGTH(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i]) == 0)
            return true;
    return false;
}

ff_status check_column_name(const ff_node *entry, ff_error *error)
{
    const char *name = entry->key;
    bool plain = name[0] != '\0' && name[0] != '.' && !strpbrk(name, "/\\\x7f");
    for (const char *next = name; *next; next++)
        plain &= (unsigned char)*next >= ' ';
    if (!plain || strlen(name) > FF_NAME_MAX_BYTES)
        return KEY_FAIL(entry, error,
                        "the name must do as a file's: 1 to %d bytes, no dot first, and no slash or "
                        "control character",
                        FF_NAME_MAX_BYTES);
    if (collides_with_results(name))
        return KEY_FAIL(entry, error, "the name '%s' would collide with a results file: choose another",
                        name);
    for (const ff_node *earlier = entry->parent->first; earlier != entry; earlier = earlier->next)
        if (strcasecmp(earlier->key, name) == 0)
            return KEY_FAIL(entry, error, "'%s' and '%s' differ only in case, which some disks ignore",
                            earlier->key, name);
    return FF_OK;
}

static ff_status read_probe(const ff_section *section, ff_case *loaded, ff_monitor *monitor, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    double at[3] = {0};
    FF_TRY(section_numbers(section, "at", mesh->dimension, at, error));
    return case_find_spot(loaded, section_find(section, "at"), at, &monitor->cell, &monitor->spot, error);
}

static ff_status find_boundary(ff_case *loaded, const ff_node *item, int *index, ff_error *error)
{
    ff_names names = NAMES_OF(loaded->storage->boundary_names);
    if (names_find(names, item->text) < 0 &&
        mesh_find_group(loaded->mesh.boundaries, loaded->mesh.boundary_count, item->text) >= 0)
        return NODE_FAIL(item, error, "'%s' has no faces of its own: other boundaries took them all",
                         item->text);
    if (names_find(names, item->text) < 0 &&
        mesh_find_group(loaded->mesh.interior_groups, loaded->mesh.interior_group_count, item->text) >= 0)
        return NODE_FAIL(item, error,
                         "'%s' lies inside the mesh, and is a boundary only if its own entry under "
                         "`boundaries` makes it a wall",
                         item->text);
    FF_TRY(deck_choice(item, names, "boundary", index, error));
    if (!loaded->storage->boundary_is_shared[*index])
        return FF_OK;
    return case_warn(loaded, item, error, "some faces of '%s' are in another group too, and count only there",
                     item->text);
}

static ff_status read_boundary_list(const ff_section *section, ff_case *loaded, ff_monitor *monitor,
                                    ff_error *error)
{
    ff_node *list;
    int *indices, count = 0;
    FF_TRY(section_names(section, "boundaries", &list, error));
    monitor->boundary_count = list ? list->count : loaded->problem.boundary_count;
    if (monitor->boundary_count == 0)
        return NODE_FAIL(section->node, error, "the mesh has no boundary to measure on");
    FF_TRY(ARENA_NEW(case_arena(loaded), indices, monitor->boundary_count, error));
    monitor->boundaries = indices;
    for (const ff_node *item = list ? list->first : NULL; item; item = item->next)
        FF_TRY(find_boundary(loaded, item, &indices[count++], error));
    for (; count < monitor->boundary_count; count++)
        indices[count] = count;
    return FF_OK;
}

static ff_status read_flux(const ff_section *section, ff_case *loaded, ff_monitor *monitor, ff_error *error)
{
    ff_node *given;
    ff_line *line;
    FF_TRY(section_one_of(section, (const char *[]){"boundaries", "line", NULL}, false, &given, error));
    if (!section_find(section, "line"))
        return read_boundary_list(section, loaded, monitor, error);
    if (!schema_applies(schema_find("", "structures"), loaded->problem.model, NULL))
        return KEY_FAIL(given, error, "a line measures water, not %s", loaded->problem.model->name);
    monitor->type = FF_MONITOR_LINE;
    return line_read(loaded, given, NULL, monitor, &line, error);
}

static ff_status read_integral(const ff_section *section, ff_case *loaded, ff_monitor *monitor,
                               ff_error *error)
{
    return region_read_cells(section, loaded, &monitor->where, error);
}

static ff_status read_average(const ff_section *section, ff_case *loaded, ff_monitor *monitor,
                              ff_error *error)
{
    if (loaded->mesh.grid.cells[0] == 0)
        return NODE_FAIL(section->node, error, "an average needs the rows and columns of a mesh.box");
    ff_node *list;
    FF_TRY(section_names(section, "along", &list, error));
    for (ff_node *item = list->first; item; item = item->next) {
        int axis;
        FF_TRY(deck_choice(item, NAMES_OF(axes), "axis", &axis, error));
        if (axis >= loaded->mesh.dimension)
            return NODE_FAIL(item, error, "the mesh is 2D: its axes are x and y");
        monitor->along[axis] = true;
    }
    return FF_OK;
}

/* One number is a speed along the initial flow, or along x if that has no single direction. */
static ff_status read_speed(const ff_section *section, const ff_case *loaded, double velocity[3],
                            ff_error *error)
{
    double speed = 0;
    ff_free_stream stream;
    FF_TRY(section_number(section, "velocity", &speed, error));
    if (case_free_stream(loaded, true, "", &stream, error) != FF_OK)
        stream = (ff_free_stream){.velocity = {1, 0, 0}};
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = speed * (stream.velocity[axis] / speed_of(stream.velocity));
    return FF_OK;
}

/* What `initial` supplies is not written into the deck, so that it follows a change there. */
static ff_status read_reference_state(const ff_section *section, ff_case *loaded,
                                      ff_force_reference *reference, ff_error *error)
{
    const ff_node *velocity = section_find(section, "velocity");
    if (!velocity || !section_find(section, "density") || !section_find(section, "pressure")) {
        const char *advice = "give `reference: {density: ..., velocity: [...], pressure: ...}`";
        ff_free_stream stream;
        NODE_TRY(section->node, case_free_stream(loaded, !velocity, advice, &stream, error), error);
        reference->density = stream.density;
        reference->pressure = stream.pressure;
        memcpy(reference->velocity, stream.velocity, sizeof stream.velocity);
    }
    FF_TRY(section_number(section, "density", &reference->density, error));
    FF_TRY(section_number(section, "pressure", &reference->pressure, error));
    if (!velocity)
        return check_initial_stream(&loaded->problem, error);
    FF_TRY(velocity->kind == FF_NODE_TEXT
               ? read_speed(section, loaded, reference->velocity, error)
               : section_numbers(section, "velocity", loaded->mesh.dimension, reference->velocity, error));
    if (speed_of(reference->velocity) == 0)
        return NODE_FAIL(velocity, error, "must not be 0: the coefficients divide by its square");
    return FF_OK;
}

static ff_status read_lift(const ff_section *section, ff_case *loaded, ff_force_reference *reference,
                           ff_error *error)
{
    const ff_node *node = section_find(section, "lift");
    double *lift = reference->lift;
    if (!node)
        return default_lift(&loaded->problem, reference->velocity, lift, error);
    FF_TRY(section_numbers(section, "lift", loaded->mesh.dimension, lift, error));
    double largest = fmax(fabs(lift[0]), fmax(fabs(lift[1]), fabs(lift[2])));
    if (largest == 0)
        return NODE_FAIL(node, error, "must not be 0: give the direction of lift, or leave it out");
    for (int axis = 0; axis < 3; axis++)
        lift[axis] /= largest;
    if (!span_a_plane(lift, reference->velocity))
        return NODE_FAIL(node, error,
                         "lies along the reference velocity %s, which is the direction of drag; give a "
                         "direction across it",
                         place_text(reference->velocity, loaded->mesh.dimension).text);
    return FF_OK;
}

static ff_status read_force(const ff_section *section, ff_case *loaded, ff_monitor *monitor, ff_error *error)
{
    if (!loaded->problem.model->has_forces)
        return NODE_FAIL(section_find(section, "type"), error, "a force monitor needs a gas, not %s",
                         loaded->problem.model->name);
    if (!section_find(section, "boundaries"))
        return NODE_FAIL(section->node, error,
                         "a force monitor needs 'boundaries', the surfaces that it acts on");
    FF_TRY(read_boundary_list(section, loaded, monitor, error));

    ff_section inner;
    ff_force_reference *reference = &monitor->reference;
    int dimension = loaded->mesh.dimension;
    FF_TRY(section_child(section, "reference", "monitors.NAME.reference", &inner, error));
    FF_TRY(section_check(&inner, error));
    FF_TRY(section_number(&inner, "area", &reference->area, error));
    FF_TRY(section_number(&inner, "length", &reference->length, error));
    FF_TRY(section_default_numbers(&inner, "origin", dimension, reference->origin, error));
    FF_TRY(section_numbers(&inner, "origin", dimension, reference->origin, error));
    FF_TRY(read_reference_state(&inner, loaded, reference, error));
    return read_lift(&inner, loaded, reference, error);
}

typedef struct {
    const char *name;
    int field, component;
} scalar;

static ff_status list_scalars(ff_case *loaded, scalar **list, ff_error *error)
{
    const ff_field *fields = loaded->problem.model->fields;
    FF_TRY(ARENA_NEW(case_arena(loaded), *list, 3 * names_count(NAMES_OF(fields)) + 1, error));
    scalar *next = *list;
    for (int row = 0; fields[row].name; row++) {
        if (fields[row].from_gradient)
            continue;
        for (int axis = 0; axis < (fields[row].vector ? loaded->mesh.dimension : 1); axis++, next++) {
            *next = (scalar){fields[row].name, row, axis};
            if (fields[row].vector)
                FF_TRY(arena_print(case_arena(loaded), &next->name, error, "%s_%s", fields[row].name,
                                   axes[axis]));
        }
    }
    return FF_OK;
}

static ff_status read_error(const ff_section *section, ff_case *loaded, ff_monitor *monitor, ff_error *error)
{
    scalar *scalars;
    int index;
    FF_TRY(list_scalars(loaded, &scalars, error));
    FF_TRY(deck_choice(section_find(section, "field"), NAMES_OF(scalars), "scalar field", &index, error));
    monitor->field = scalars[index].field;
    monitor->component = scalars[index].component;
    return value_read(loaded, section_find(section, "exact"), FF_IN_SPACE | FF_IN_TIME, &monitor->exact,
                      error);
}

static ff_status (*const readers[])(const ff_section *, ff_case *, ff_monitor *, ff_error *) = {
    [FF_MONITOR_PROBE] = read_probe,       [FF_MONITOR_FLUX] = read_flux,
    [FF_MONITOR_INTEGRAL] = read_integral, [FF_MONITOR_AVERAGE] = read_average,
    [FF_MONITOR_FORCE] = read_force,       [FF_MONITOR_ERROR] = read_error};

static ff_status read_monitor(ff_case *loaded, ff_node *entry, ff_monitor *monitor, ff_error *error)
{
    const ff_choice *types = schema_find("monitors.NAME", "type")->choices;
    ff_section section;
    int type;
    FF_TRY(check_column_name(entry, error));
    FF_TRY(section_open(&loaded->storage->deck, entry, "monitors.NAME", &section, error));
    FF_TRY(section_type(&section, "type", NAMES_OF(types), "monitor type", &type, error));
    FF_TRY(section_check(&section, error));
    monitor->name = entry->key;
    monitor->type = (ff_monitor_type)type;
    FF_TRY(arena_print(case_arena(loaded), &monitor->origin, error, "%s", node_label(entry).text));
    return readers[type](&section, loaded, monitor, error);
}

ff_status read_monitors(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_node *entries;
    ff_monitor *monitors;
    bool has_force = false;
    FF_TRY(section_typed_entries(top, "monitors", &entries, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), monitors, entries->count, error));
    loaded->problem.monitors = monitors;
    for (ff_node *entry = entries->first; entry; entry = entry->next) {
        ff_monitor *monitor = &monitors[loaded->problem.monitor_count++];
        FF_TRY(read_monitor(loaded, entry, monitor, error));
        has_force |= monitor->type == FF_MONITOR_FORCE;
    }
    const ff_node *forces = node_find(node_find(section_find(top, "time"), "steady"), "forces");
    if (forces && !has_force)
        return KEY_FAIL(forces, error,
                        "to stop on settled forces, add a monitor {type: force, boundaries: [...]}");
    return FF_OK;
}
