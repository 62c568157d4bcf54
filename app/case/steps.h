/* The steps of case_load, in its order. Each reads one section under `top`, the deck's outermost map. */
#pragma once

#include "app/case/case.h"
#include "app/case/extent.h"
#include "app/data/table.h"
#include "app/deck/section.h"

enum { FF_MAX_WARNINGS = 50 };

struct ff_case_storage {
    ff_deck deck;
    const char *warnings[FF_MAX_WARNINGS];
    const char **boundary_names;  /* the problem's, ending with NULL */
    bool *boundary_is_shared;     /* [the problem's] some faces of its group count under another name */
    const ff_value *mesh_terrain; /* of mesh.raster, or NULL */
    ff_prescribed stated_initial; /* the deck's, from which boundaries and references take their defaults */
    const char *terrain_path;
    const char *mesh_recipe, *walls; /* all that the mesh was made from, and the names that may be baffles */
    double pixel_size;               /* of terrain below the cell */
    /* These two last while the deck is read. For the first, see case_cell_tree. */
    ff_point_tree cell_tree;
    ff_table_files table_files;
    struct ff_outline_text *outline_text; /* of the last region's file */
    struct ff_timetable *tables;
    struct ff_line *lines;
    const ff_node *circulation; /* the first that a far field has */
    double vortex[3];
    ff_extent extent; /* of the mesh: see case_extent */
    bool has_extent, warned_of_z;
    const ff_ranks *ranks;
};

ff_status read_model_name(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status read_time(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status read_numerics(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status read_steady_method(const ff_section *top, ff_case *loaded,
                             ff_error *error); /* after the sealed rooms */
ff_status read_mesh(const ff_section *top, const ff_case_request *request, ff_case *loaded, ff_error *error);
ff_status read_initial(const ff_section *top, bool resuming, ff_case *loaded, ff_error *error);
ff_status take_given_start(const ff_given_start *start, ff_case *loaded,
                           ff_error *error); /* after the boundaries */
ff_status read_model(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status read_boundaries(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status read_sources(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status read_monitors(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status read_output(const ff_section *top, ff_case *loaded, ff_error *error);

/* The keys of the section `model` that only water has. */
ff_status read_water(const ff_section *model, ff_case *loaded, ff_error *error);

/* The structures. A breach changes the bed, so weirs come before the terrain below the cells, and links after
 * it. Gates are the faces that all lines cross, the monitors' too. */
ff_status read_weirs(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status read_links(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status place_gates(ff_case *loaded, ff_error *error);

/* Of a monitor or a structure. */
ff_status check_column_name(const ff_node *entry, ff_error *error);

/* In the problem, and in the deck's `node`, which is saved as the run had it. */
void change_default_integrator(ff_problem *problem, ff_node *node, ff_integrator integrator);

/* Once the initial state, the mesh and the sources are known, these may change the default integrator. */
ff_status heed_slow_gas(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status heed_thin_cells(const ff_section *top, ff_case *loaded, ff_error *error);
ff_status heed_strong_sources(const ff_section *top, ff_case *loaded, ff_error *error);

ff_status read_local_steps(const ff_section *top, ff_case *loaded, ff_error *error);

/* Collective, once all else is read. */
ff_status check_precision(const ff_section *top, const ff_case *loaded, ff_error *error);

/* Where the bed is finer than the mesh, tabulates it, and takes the scheme for that. */
ff_status take_terrain_below_cells(const ff_section *top, ff_case *loaded, ff_error *error);

/* The first gives a far field with `circulation` its way from the vortex; the second, once the monitors are
 * read, places that. */
ff_status read_circulation(const ff_section *section, ff_case *loaded, ff_prescribed *given, ff_error *error);
ff_status place_vortex(ff_case *loaded, ff_error *error);

/* Says so if a laminar gas has a Reynolds number at which it is surely turbulent. */
ff_status warn_of_turbulence(const ff_section *top, ff_case *loaded, ff_error *error);

/* Once all tables have been read. */
ff_status place_tables(const ff_section *top, ff_case *loaded, ff_error *error);

/* Takes the warnings of a finished mesh. */
ff_status case_warn_of_mesh(ff_case *loaded, ff_error *error);

/* `node` gives the place, and may be NULL. */
ff_status case_warn(ff_case *loaded, const ff_node *node, ff_error *error, const char *format, ...)
    FF_PRINTF(4);

/* Says how the node's file was read, for `check`. */
ff_status case_describe_input(ff_case *loaded, const ff_node *node, ff_error *error, const char *format, ...)
    FF_PRINTF(4);

/* The deck's file name without folder and suffix. */
ff_status case_name(ff_deck *deck, const char **name, ff_error *error);

/* The names of the mesh's boundaries or zones, ending with NULL, and with room for one more. */
ff_status case_group_names(ff_case *loaded, const ff_group *groups, int count, const char ***names,
                           ff_error *error);

ff_status read_conditions(ff_case *loaded, ff_node *entry, ff_boundary *boundary, ff_error *error);

ff_status read_rating(const ff_section *section, ff_case *loaded, ff_condition *condition, ff_error *error);

/* Refuses an inlet whose uniform direction points out of the mesh. The faces must have been assigned. */
ff_status check_directions(const ff_case *loaded, ff_error *error);

/* Reads a boundary's state, and takes what it leaves out from `initial`. */
ff_status read_boundary_state(const ff_section *section, ff_case *loaded, ff_prescribed *given,
                              ff_error *error);

/* Gives a boundary that has no temperature that of `initial`, if that holds a state. */
ff_status borrow_temperature(const ff_section *section, ff_case *loaded, ff_prescribed *given,
                             ff_error *error);

/* Checks what a section says of its turbulence, and takes what it leaves out from `initial`. */
ff_status borrow_turbulence(const ff_section *section, ff_case *loaded, ff_prescribed *given,
                            ff_error *error);

/* The gas state of `initial` or of a steady run's far field, which must be uniform in what is asked for: its
 * velocity, or the rest. `advice` ends the message if it is not. */
ff_status case_free_stream(const ff_case *loaded, bool with_velocity, const char *advice,
                           ff_free_stream *state, ff_error *error);

static inline ff_extent case_extent(const ff_case *loaded)
{
    if (!loaded->storage->has_extent)
        loaded->storage->extent = extent_of(&loaded->mesh), loaded->storage->has_extent = true;
    return loaded->storage->extent;
}

static inline bool case_has_relief(const ff_case *loaded)
{
    return loaded->mesh.dimension == 2 && extent_has_relief(case_extent(loaded));
}

static inline ff_arena *case_arena(const ff_case *loaded)
{
    return &loaded->storage->deck.arena;
}
