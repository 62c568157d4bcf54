#include "app/case/case.h"

#include <stdlib.h>

#include "app/case/extent.h"
#include "app/case/layers.h"
#include "mesh/readers/mesh_file.h"
#include "solver/problem/corners.h"
#include "solver/problem/sample_cells.h"
#include "solver/problem/sealed_rooms.h"
#include "solver/problem/wind_axes.h"

static ff_status read_title(const ff_section *top, ff_case *loaded, ff_error *error)
{
    const ff_node *title = section_find(top, "title");
    FF_TRY(case_name(top->deck, &loaded->title, error));
    if (title && (title->kind == FF_NODE_EMPTY || node_is(title, "")))
        return FF_OK;
    FF_TRY(section_default(top, "title", loaded->title, error));
    return section_text(top, "title", &loaded->title, error);
}

/* --set cannot tell a new constant from a misspelt one, but nothing uses the second. */
static ff_status check_set_constants(const ff_node *constants, ff_case *loaded, ff_error *error)
{
    const ff_constant *constant = loaded->storage->deck.constants.items;
    for (const ff_node *entry = constants->first; entry; entry = entry->next, constant++) {
        if (constant->used || entry->key_place.line != 0)
            continue;
        const char **names;
        int count = 0;
        FF_TRY(ARENA_NEW(case_arena(loaded), names, constants->count, error));
        for (ff_node *other = constants->first; other; other = other->next)
            if (other != entry)
                names[count++] = other->key;
        ff_error_set(error, "the deck neither has nor uses a constant '%s'", entry->key);
        names_offer(NAMES_OF(names), entry->key, error);
        node_blame_key(entry, error);
        return FF_BAD_INPUT;
    }
    return FF_OK;
}

#define UNIT_IN_DOUBT                                                                                        \
    "%s names the length unit '%s', which its coordinates may or may not be in; as they stand, they span "   \
    "%s. Give `mesh.scale`: the metres in one unit, or 1 if they are metres already"

/* Reading the section gives `scale` its default, so the deck's own is looked for first. */
static ff_status read_mesh_in_metres(const ff_section *top, const ff_case_request *request, ff_case *loaded,
                                     ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    const ff_node *scale = node_find(section_find(top, "mesh"), "scale");
    bool has_scale = scale && scale->kind != FF_NODE_EMPTY;
    FF_TRY(read_mesh(top, request, loaded, error));
    if (has_scale || !*mesh->named_unit)
        return FF_OK;
    return KEY_FAIL(section_find(top, "mesh"), error, UNIT_IN_DOUBT, mesh->source, mesh->named_unit,
                    extent_text(mesh).text);
}

/* What needs no mesh is read before it, so that a slip does not wait for a large file. */
static ff_status read_sections(const ff_case_request *request, ff_case *loaded, ff_error *error)
{
    ff_deck *deck = &loaded->storage->deck;
    ff_section top;
    ff_node *constants;
    FF_TRY(section_open(deck, deck->root, "", &top, error));
    if (section_find(&top, "model"))
        FF_TRY(read_model_name(&top, loaded, error));
    FF_TRY(section_check(&top, error));
    FF_TRY(read_title(&top, loaded, error));
    FF_TRY(section_entries(&top, "constants", &constants, error));
    FF_TRY(deck_define_constants(deck, constants, error));
    FF_TRY(read_time(&top, loaded, error));
    FF_TRY(read_numerics(&top, loaded, error));
    FF_TRY(read_mesh_in_metres(&top, request, loaded, error));
    FF_TRY(settle_crs(&top, loaded, error));
    FF_TRY(read_initial(&top, request->resuming, loaded, error));
    FF_TRY(read_model(&top, loaded, error));
    FF_TRY(read_boundaries(&top, loaded, error));
    FF_TRY(take_given_start(&request->start, loaded, error));
    FF_TRY(heed_slow_gas(&top, loaded, error));
    FF_TRY(heed_thin_cells(&top, loaded, error));
    FF_TRY(read_weirs(&top, loaded, error));
    FF_TRY(request->one_height_a_cell ? FF_OK : take_terrain_below_cells(&top, loaded, error));
    FF_TRY(sample_bed(&loaded->problem, error));
    FF_TRY(corners_find(&loaded->problem, error));
    FF_TRY(read_links(&top, loaded, error));
    FF_TRY(orient_free_stream(&loaded->problem, error));
    FF_TRY(read_sources(&top, loaded, error));
    FF_TRY(heed_strong_sources(&top, loaded, error));
    FF_TRY(read_local_steps(&top, loaded, error));
    FF_TRY(read_monitors(&top, loaded, error));
    FF_TRY(place_gates(loaded, error));
    FF_TRY(place_vortex(loaded, error));
    FF_TRY(warn_of_turbulence(&top, loaded, error));
    FF_TRY(place_tables(&top, loaded, error));
    FF_TRY(read_output(&top, loaded, error));
    FF_TRY(plan_sealed_rooms(&loaded->problem, error));
    FF_TRY(read_steady_method(&top, loaded, error));
    FF_TRY(check_precision(&top, loaded, error));
    return check_set_constants(constants, loaded, error);
}

static ff_status start(ff_case *loaded, ff_error *error)
{
    FF_TRY(FF_NEW(loaded->storage, 1, error));
    loaded->problem.mesh = &loaded->mesh;
    loaded->deck = &loaded->storage->deck;
    loaded->warnings = loaded->storage->warnings;
    return FF_OK;
}

static ff_status load(const ff_case_request *request, ff_case *loaded, ff_error *error)
{
    ff_deck *deck = &loaded->storage->deck;
    ff_file_kind kind = FF_FILE_DECK;
    FF_TRY(request->text ? FF_OK : case_file_kind(request->path, &kind, error));
    if (kind != FF_FILE_DECK)
        return FF_FAIL(error, FF_BAD_INPUT, "%s is a %s, not a deck; `faceflux init` prints a deck for it",
                       request->path, kind == FF_FILE_MESH ? "mesh" : "raster");
    FF_TRY(request->text ? deck_parse(deck, request->path, request->text, error)
                         : deck_read(deck, request->path, error));
    deck->folder = request->folder;
    for (int i = 0; i < request->setting_count; i++)
        FF_TRY(tree_set(&deck->arena, deck->root, request->settings[i], error));
    ff_status status = read_sections(request, loaded, error);
    point_tree_destroy(&loaded->storage->cell_tree);
    table_files_destroy(&loaded->storage->table_files);
    FF_TRY(status);
    if (!request->output)
        return FF_OK;
    return deck_expand_home(deck, request->output, &loaded->output.directory, error);
}

ff_status case_load(const ff_case_request *request, ff_case *loaded, ff_error *error)
{
    FF_TRY(collective_status(request->ranks, start(loaded, error), error));
    loaded->storage->ranks = request->ranks;
    loaded->one_height_a_cell = request->one_height_a_cell;
    return collective_status(request->ranks, load(request, loaded, error), error);
}

/* As the deck `mesh: {raster: PATH}` would have it. */
static ff_status mesh_from_raster(const char *path, ff_case *loaded, ff_error *error)
{
    ff_deck *deck = &loaded->storage->deck;
    ff_node *node;
    ff_section section;
    FF_TRY(ARENA_NEW(&deck->arena, deck->root, 1, error));
    *deck->root = (ff_node){.kind = FF_NODE_MAP, .place.source = "as the terrain of a deck"};
    deck->path = "";
    FF_TRY(node_add(&deck->arena, deck->root, "mesh", NULL, &node, error));
    FF_TRY(node_add(&deck->arena, node, "raster", path, &node, error));
    FF_TRY(section_open(deck, node, "mesh.raster", &section, error));
    FF_TRY(read_terrain(&section, loaded, error));
    loaded->problem.materials.of[FF_INPUT_BED] = loaded->storage->mesh_terrain;
    return raster_make_mesh(loaded->output.maps.terrain, raster_blocks(loaded->output.maps.terrain, 0), path,
                            &loaded->mesh, error);
}

ff_status case_load_mesh(const char *path, ff_file_kind kind, ff_case *loaded, ff_error *error)
{
    FF_TRY(start(loaded, error));
    ff_mesh *mesh = &loaded->mesh;
    FF_TRY(kind == FF_FILE_RASTER ? mesh_from_raster(path, loaded, error) : mesh_read(path, mesh, error));
    FF_TRY(mesh_finish_as_stated(mesh, error));
    if (*mesh->named_unit)
        FF_TRY(case_warn(loaded, NULL, error, UNIT_IN_DOUBT, path, mesh->named_unit, extent_text(mesh).text));
    return case_warn_of_mesh(loaded, error);
}

void case_destroy(ff_case *loaded)
{
    if (loaded->storage)
        deck_destroy(&loaded->storage->deck);
    free((void *)loaded->inputs.items);
    free(loaded->output.maps.crs.wkt);
    free(loaded->storage);
    problem_destroy(&loaded->problem);
    if (!loaded->borrows_mesh)
        mesh_destroy(&loaded->mesh);
    *loaded = (ff_case){0};
}

void case_hand_over_mesh(ff_case *lender, ff_case *borrower)
{
    if (!borrower->borrows_mesh)
        return;
    borrower->borrows_mesh = lender->borrows_mesh;
    lender->borrows_mesh = true;
}
