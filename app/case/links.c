/* Culverts and pumps among the `structures`. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/case/lines.h"
#include "app/case/places.h"
#include "app/case/regions.h"
#include "app/case/structures.h"
#include "app/data/bins.h"
#include "mesh/ghosts.h"
#include "solver/problem/barrels.h"

/* m over the ground. A structure that would begin to work only above that is in another datum. */
static const double highest_water = 50;

static ff_status read_end(const ff_section *section, const char *key, ff_case *loaded, ff_link_end *end,
                          ff_error *error)
{
    ff_spot spot;
    FF_TRY(section_numbers(section, key, 2, end->at, error));
    FF_TRY(case_find_spot(loaded, section_find(section, key), end->at, &end->cell, &spot, error));
    end->ground = spot.ground;
    return FF_OK;
}

static double distance_between(const double *a, const double *b)
{
    return sqrt(pow(a[0] - b[0], 2) + pow(a[1] - b[1], 2));
}

static bool is_behind_a_weir(const ff_case *loaded, const double *end, const double *center)
{
    for (const ff_line *line = loaded->storage->lines; line; line = line->next)
        if (line->coefficient > 0 && line_parts(line, end, center))
            return true;
    return false;
}

/* Whether a cell is near an end, on its side of the structure, and down a bank from it. */
static ff_status weigh_foot(const ff_case *loaded, const ff_link_end *end, const ff_link_end *other,
                            int32_t cell, double *ground, ff_error *error)
{
    const double *center = loaded->mesh.cell_center + 2 * (int64_t)cell;
    double distance = distance_between(center, end->at), size = sqrt(loaded->mesh.cell_volume[cell]);
    bool is_own = mesh_cell_number(&loaded->mesh, cell) == end->cell;
    *ground = INFINITY;
    if (!is_own && (distance > fmax(4 * end->radius, 1.5 * size) ||
                    mesh_cell_number(&loaded->mesh, cell) == other->cell ||
                    (other->cell != FF_NO_CELL && distance > 0.6 * distance_between(center, other->at)) ||
                    is_behind_a_weir(loaded, end->at, center)))
        return FF_OK;
    FF_TRY(case_lowest_ground(loaded, cell, ground, error));
    *ground = is_own || end->ground - *ground > 0.1 * distance ? *ground : INFINITY;
    return FF_OK;
}

typedef struct {
    const ff_mesh *mesh;
    const ff_link_end *end;
    int32_t cell; /* the end's own, or FF_NO_CELL */
} surroundings;

/* Takes in all that weigh_foot may find near. No cell is larger than its box, unless it is a ring. */
static ff_verdict judge_surroundings(const void *context, const ff_bounds *box)
{
    const surroundings *self = context;
    double size = fmax(box->high[0] - box->low[0], box->high[1] - box->low[1]);
    ff_bounds near = bounds_empty();
    bounds_include(&near, self->end->at, 2);
    near = bounds_grown(near, fmax(4 * self->end->radius, 1.5 * size), 2);
    if (self->cell != FF_NO_CELL)
        bounds_include(&near, self->mesh->cell_center + 2 * (int64_t)self->cell, 2);
    return self->mesh->axisymmetric || bounds_overlap(&near, box) ? FF_IN_DOUBT : FF_OUTSIDE;
}

/* Collective. An end that was put on a bank would stay dry. So where the ground falls by more than `drop`
 * beside it, it moves to the foot; or to the nearest place as low as its `invert`. */
static ff_status move_off_bank(const ff_node *node, ff_case *loaded, ff_link_end *end,
                               const ff_link_end *other, double invert, double drop, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    ff_least best = {INFINITY, FF_NO_CELL};
    double place[3] = {-INFINITY, -INFINITY, -INFINITY}, ground;
    FF_SCOPED_BY(indices_destroy) ff_indices near = {0};
    FF_TRY(case_search_cells(loaded, judge_surroundings,
                             &(surroundings){mesh, end, mesh_find_number(mesh, end->cell)}, &near, error));
    for (size_t i = 0; i < near.count; i++) {
        int32_t cell = near.items[i];
        const double *center = mesh->cell_center + 2 * (int64_t)cell;
        FF_TRY(weigh_foot(loaded, end, other, cell, &ground, error));
        double cost = fmax(ground, invert) + 0.05 * distance_between(center, end->at);
        if (mesh_owns(mesh, cell) && end->ground - fmax(ground, invert) > drop && cost < best.value) {
            best = (ff_least){cost, mesh_cell_number(mesh, cell)};
            place[0] = center[0], place[1] = center[1], place[2] = ground;
        }
    }
    ff_least own = best;
    FF_TRY(collective_least(loaded->storage->ranks, &best, 1, error));
    if (best.key == FF_NO_CELL)
        return FF_OK;
    for (int k = 0; k < 3 && own.key != best.key; k++)
        place[k] = -INFINITY;
    FF_TRY(collective_greatest(loaded->storage->ranks, place, 3, error));
    double bank = end->ground;
    end->at[0] = place[0], end->at[1] = place[1], end->ground = place[2], end->cell = (int32_t)best.key;
    return case_describe_input(
        loaded, node, error, "lies on a bank at %.6g, and is taken at its foot, at %.6g", bank, end->ground);
}

/* `width` stays 0 for a pipe. */
static ff_status read_opening(const ff_section *section, double *width, double *height, ff_error *error)
{
    bool is_box = section_find(section, "width") && section_find(section, "height");
    bool is_pipe = !section_find(section, "width") && !section_find(section, "height");
    if (section_find(section, "diameter") ? !is_pipe : !is_box)
        return KEY_FAIL(section->node, error,
                        "give a pipe its `diameter`, or a box its `width` and `height`");
    FF_TRY(section_number(section, "width", width, error));
    return section_number(section, is_box ? "height" : "diameter", height, error);
}

/* An invert far from the ground is in another datum or unit. */
static ff_status read_inverts(const ff_section *section, const ff_link_end ends[2], ff_link *link,
                              ff_error *error)
{
    double inverts[3] = {ends[0].ground, ends[1].ground};
    FF_TRY(section_numbers(section, "inverts", 2, inverts, error));
    for (int end = 0; end < 2; end++) {
        link->floor[end] = inverts[end];
        if (inverts[end] < ends[end].ground - link->barrel.height - 5 ||
            inverts[end] > ends[end].ground + highest_water)
            return NODE_FAIL(
                section_find(section, "inverts"), error,
                "%g is far %s the ground at `%s`, which is at %.6g; give heights in the terrain's datum",
                inverts[end], inverts[end] < ends[end].ground ? "below" : "above", end ? "to" : "from",
                ends[end].ground);
    }
    return FF_OK;
}

static ff_status read_culvert(const ff_section *section, ff_case *loaded, ff_link *link, ff_link_end ends[2],
                              ff_error *error)
{
    ff_barrel *barrel = &link->barrel;
    double width = 0;
    if (!section_find(section, "to"))
        return KEY_FAIL(section->node, error, "a culvert needs `to`, the point where it ends");
    barrel->length = distance_between(ends[0].at, ends[1].at);
    FF_TRY(read_opening(section, &width, &barrel->height, error));
    FF_TRY(section_number(section, "length", &barrel->length, error));
    FF_TRY(section_number(section, "manning", &barrel->manning, error));
    FF_TRY(section_number(section, "entry_loss", &barrel->entry_loss, error));
    FF_TRY(section_number(section, "exit_loss", &barrel->exit_loss, error));
    FF_TRY(section_number(section, "barrels", &link->barrels, error));
    FF_TRY(section_boolean(section, "flap", &link->has_flap, error));
    double inverts[3] = {-INFINITY, -INFINITY};
    FF_TRY(section_numbers(section, "inverts", 2, inverts, error));
    for (int end = 0; end < 2; end++) {
        ends[end].radius = 0.5 * link->barrels * (width > 0 ? width : barrel->height) + 2 * barrel->height;
        FF_TRY(move_off_bank(section_find(section, end ? "to" : "from"), loaded, ends + end, ends + !end,
                             inverts[end], barrel->height / 2, error));
    }
    FF_TRY(read_inverts(section, ends, link, error));
    barrel_tabulate(barrel, width, loaded->problem.constants.gravity);
    for (int end = 0; end < 2; end++)
        ends[end].highest = fmax(link->floor[end], ends[end].ground) + barrel->height / 2;
    return FF_OK;
}

/* Its sump is as wide as makes the flow towards it slow. */
static ff_status read_pump(const ff_section *section, ff_case *loaded, ff_structure *made,
                           ff_link_end ends[2], ff_error *error)
{
    ff_link *link = &made->link;
    FF_TRY(value_read(loaded, section_find(section, "discharge"), FF_IN_TIME, &made->discharge, error));
    FF_TRY(value_check_table(made->discharge, FF_NOT_NEGATIVE, error));
    link->start_level = -DBL_MAX;
    FF_TRY(section_number(section, "start_level", &link->start_level, error));
    link->stop_level = link->start_level;
    FF_TRY(section_number(section, "stop_level", &link->stop_level, error));
    if (section_find(section, "start_level") && link->stop_level > link->start_level)
        return NODE_FAIL(section_find(section, "stop_level"), error,
                         "must not be above `start_level`: both are levels at `from`");
    if (fmax(link->start_level, link->stop_level) > ends[0].ground + highest_water)
        return KEY_FAIL(
            section->node, error,
            "it would never run: the ground at `from` is at %.6g; give levels in the terrain's datum",
            ends[0].ground);
    link->floor[0] = link->start_level > link->stop_level ? -1e30 : fmax(link->stop_level, -1e30);
    link->floor[1] = -1e30;
    double most = made->discharge->is_constant ? made->discharge->constant : 1;
    for (int32_t row = 0; made->discharge->table && row < made->discharge->table->count; row++)
        most = fmax(most, made->discharge->table->value[row]);
    ends[0].radius = ends[1].radius = 2 * sqrt(fmax(most, 0));
    FF_TRY(
        move_off_bank(section_find(section, "from"), loaded, ends, ends + 1, link->stop_level, 0.5, error));
    for (int end = 0; end < 2; end++)
        ends[end].highest = ends[end].ground + 0.25;
    return FF_OK;
}

ff_status read_link(const ff_section *section, ff_case *loaded, ff_structure *made, ff_link_end ends[2],
                    ff_error *error)
{
    ends[1].cell = FF_NO_CELL;
    FF_TRY(read_end(section, "from", loaded, ends, error));
    FF_TRY(section_find(section, "to") ? read_end(section, "to", loaded, ends + 1, error) : FF_OK);
    if (ends[0].cell == ends[1].cell)
        return KEY_FAIL(section->node, error,
                        "both ends lie in the water of one cell; move them apart%s, or make the mesh finer",
                        strcmp(section->type, "pump") == 0 ? "" : " and give its `length`");
    FF_TRY(strcmp(section->type, "pump") == 0 ? read_pump(section, loaded, made, ends, error)
                                              : read_culvert(section, loaded, &made->link, ends, error));
    for (int end = 0; end < 2 && ends[1].cell != FF_NO_CELL; end++)
        ends[end].radius = fmin(
            ends[end].radius, fmax(0.5 * distance_between(ends[0].at, ends[1].at), 0.75 * ends[end].radius));
    return FF_OK;
}

typedef enum { NOT_IN_THE_END, MEMBER, GAUGE } cell_role;

/* Beside its own cell, an end takes those near it that are about as low, and on its side of the structure.
 * The next ring of such cells are its gauges. */
static ff_status find_role(const ff_case *loaded, const ff_link_end *ends, int32_t index, int32_t cell,
                           cell_role *role, ff_error *error)
{
    const ff_link_end *end = ends + index, *other = ends + (index ^ 1);
    const double *center = loaded->mesh.cell_center + 2 * (int64_t)cell;
    int32_t number = mesh_cell_number(&loaded->mesh, cell);
    double distance = distance_between(center, end->at), size = sqrt(loaded->mesh.cell_volume[cell]), ground;
    double nearness = other->cell == FF_NO_CELL ? 0 : distance / distance_between(center, other->at);
    *role = number == end->cell ? MEMBER : NOT_IN_THE_END;
    if (number == end->cell || number == other->cell || nearness > 0.6 ||
        distance > fmax(end->radius + 1.5 * size, 2 * size))
        return FF_OK;
    FF_TRY(case_lowest_ground(loaded, cell, &ground, error));
    if (ground <= end->highest && ground >= 2 * end->ground - end->highest - 1 &&
        !is_behind_a_weir(loaded, end->at, center))
        *role = distance <= end->radius ? MEMBER : GAUGE;
    return FF_OK;
}

static int compare_cells(const void *left, const void *right)
{
    const ff_link_cell *a = left, *b = right;
    return a->link != b->link ? a->link - b->link
           : a->end != b->end ? a->end - b->end
                              : (a->cell > b->cell) - (a->cell < b->cell);
}

typedef FF_LIST(ff_link_cell) cell_list;

static void release_cells(cell_list *list)
{
    free(list->items);
}

static ff_status list_own_members(const ff_case *loaded, const ff_link_end *ends, cell_list *list,
                                  ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    int32_t count = 2 * loaded->problem.link_count, across = 4 + 4 * (int32_t)sqrt(count);
    double reach = 0;
    for (int64_t i = 0; i < 4 * (int64_t)mesh->face_count; i++)
        reach = fmax(reach, 6 * fabsf(mesh->face_offset[i]));
    FF_SCOPED bin_box *boxes = NULL;
    FF_SCOPED_BY(bins_destroy) ff_bins bins = {0};
    FF_TRY(FF_NEW(boxes, count, error));
    for (int32_t i = 0; i < count; i++) {
        const ff_link_end *end = ends + i - (ends[i].cell == FF_NO_CELL);
        for (int axis = 0; axis < 2; axis++)
            boxes[i].low[axis] = end->at[axis] - end->radius - reach,
            boxes[i].high[axis] = end->at[axis] + end->radius + reach;
    }
    FF_TRY(bins_build(boxes, count, across, across, &bins, error));
    FF_TRY(FF_RESERVE(*list, 1, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        const int32_t *near;
        size_t found = bins_find(&bins, mesh->cell_center[2 * (int64_t)cell],
                                 mesh->cell_center[2 * (int64_t)cell + 1], &near);
        for (size_t i = 0; i < found && mesh_owns(mesh, cell); i++) {
            cell_role role = NOT_IN_THE_END;
            FF_TRY(ends[near[i]].cell == FF_NO_CELL ? FF_OK
                                                    : find_role(loaded, ends, near[i], cell, &role, error));
            ff_link_cell member = {near[i] / 2, near[i] % 2, mesh_cell_number(mesh, cell),
                                   role == MEMBER ? mesh->cell_volume[cell] : 0};
            FF_TRY(role != NOT_IN_THE_END ? FF_APPEND(*list, member, error) : FF_OK);
        }
    }
    return FF_OK;
}

ff_status place_links(ff_case *loaded, ff_structure *links, const ff_link_end *ends, ff_error *error)
{
    FF_SCOPED_BY(release_cells) cell_list list = {0};
    FF_TRY(list_own_members(loaded, ends, &list, error));
    int64_t count = (int64_t)list.count;
    if (loaded->storage->ranks)
        FF_TRY(collective_gather(loaded->storage->ranks, (void **)&list.items, &count, sizeof(ff_link_cell),
                                 error));
    qsort(list.items, (size_t)count, sizeof(ff_link_cell), compare_cells);
    ff_link_cell *cells;
    FF_TRY(ARENA_NEW(case_arena(loaded), cells, count, error));
    loaded->problem.link_cells = memcpy(cells, list.items, (size_t)count * sizeof *cells);
    for (int32_t link = 0, next = 0; link < loaded->problem.link_count; link++)
        for (int end = 0; end <= 2; end++) {
            links[link].link.first[end] = next;
            while (next < count && cells[next].link == link && cells[next].end == end)
                next++;
        }
    return FF_OK;
}
