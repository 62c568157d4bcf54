#include <string.h>

#include "app/run/amend.h"
#include "app/run/fields.h"
#include "mesh/text/suggest.h"

enum { MAX_NAMES = 64 };

typedef struct {
    const char *of[MAX_NAMES];
    int count;
} name_list;

static ff_status find_name(const name_list *names, const char *name, const char *owner, int *index,
                           ff_error *error)
{
    for (*index = 0; *index < names->count; ++*index)
        if (strcmp(names->of[*index], name) == 0)
            return FF_OK;
    ff_error_set(error, "%s has no field '%.200s'", owner, name);
    suggest_append(error, name, "it has", names->of, names->count, sizeof names->of[0]);
    return FF_BAD_INPUT;
}

static ff_status make_room(const ff_run *run, ff_field_room *room, int64_t rows, int width,
                           faceflux_array *field, ff_error *error)
{
    FF_TRY(FF_ON_ALL(run->simulation.ranks, FF_RESERVE(*room, (size_t)(rows * width) + 1, error), error));
    *field = (faceflux_array){room->items, rows, width};
    return FF_OK;
}

static void measure_cells(const ff_run *run, bool centers, double *values)
{
    const ff_share *cells = &run->simulation.cells;
    for (int64_t i = 0; i < cells->count; i++) {
        int32_t cell = cells->rows ? cells->rows[i].item : (int32_t)i;
        if (centers)
            mesh_cell_center(&run->loaded->mesh, cell, values + 3 * i);
        else
            values[i] = run->loaded->mesh.cell_volume[cell];
    }
}

static bool keeps_records(const ff_solver_info *info)
{
    for (int i = 0; i < info->kept_count; i++)
        if (info->kept[i].is_record)
            return true;
    return false;
}

ff_status fields_get(ff_run *run, const char *name, ff_field_room *room, faceflux_array *field,
                     ff_error *error)
{
    enum { CENTER, VOLUME, FIRST_FIELD };
    const ff_model *model = run->loaded->problem.model;
    name_list names = {{"cell_center", "cell_volume"}, FIRST_FIELD};
    for (const ff_field *it = model->fields; it->name; it++)
        names.of[names.count++] = it->name;
    int index;
    FF_TRY(find_name(&names, name, model->name, &index, error));
    const ff_field *kind = index < FIRST_FIELD ? NULL : &model->fields[index - FIRST_FIELD];
    FF_TRY(make_room(run, room, run->simulation.cells.count, (kind ? kind->vector : index == CENTER) ? 3 : 1,
                     field, error));
    if (!kind) {
        measure_cells(run, index == CENTER, room->items);
        return FF_OK;
    }
    const ff_solver_info *info = solver_info(run->simulation.solver);
    if (kind->is_record && !keeps_records(info))
        return FF_FAIL(error, FF_BAD_INPUT, "%s needs the whole run; name it in output.fields from the start",
                       name);
    if (kind->from_gradient && !info->has_gradients)
        FF_TRY(amend_with_gradients(run, error));
    return solver_get_field(run->simulation.solver, index - FIRST_FIELD, room->items, error);
}

enum { FACE_CENTER, FACE_NORMAL, FACE_AREA, FACE_CELL, FIRST_SURFACE_FIELD };

static void measure_face(const ff_mesh *mesh, const ff_surface_site *site, int quantity, double *values)
{
    int32_t face = mesh->boundary_faces[site->number];
    if (quantity == FACE_CENTER)
        mesh_face_center(mesh, face, values);
    else if (quantity == FACE_NORMAL)
        memcpy(values, site->normal, sizeof site->normal);
    else
        *values = quantity == FACE_AREA ? site->area : mesh_cell_number(mesh, mesh->face_cells[face][0]);
}

static ff_status find_boundary(const ff_problem *problem, const char *name, int *index, ff_error *error)
{
    if (!problem->shows_surfaces)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "only a gas has surfaces, on its boundaries, unless output.surfaces is false");
    for (*index = 0; *index < problem->boundary_count; ++*index)
        if (strcmp(problem->boundaries[*index].name, name) == 0)
            return FF_OK;
    ff_error_set(error, "there is no boundary '%.200s'", name);
    suggest_append(error, name, "there are", &problem->boundaries->name, problem->boundary_count,
                   sizeof *problem->boundaries);
    return FF_BAD_INPUT;
}

/* The surfaces of a frame of the present state. */
static ff_status evaluate_surfaces(ff_run *run, const double **values, ff_error *error)
{
    ff_solver *solver = run->simulation.solver;
    FF_TRY(run->recorder.writer ? writer_drain(run->recorder.writer, error) : FF_OK);
    FF_TRY(solver_frame_begin(solver, 0, error));
    FF_TRY(FF_ON_ALL(run->simulation.ranks, solver_frame_wait(solver, 0, values, error), error));
    *values += solver_info(solver)->surface_offset;
    return FF_OK;
}

ff_status fields_get_surface(ff_run *run, const char *boundary, const char *name, ff_field_room *room,
                             faceflux_array *field, ff_error *error)
{
    const ff_problem *problem = &run->loaded->problem;
    const ff_solver_info *info = solver_info(run->simulation.solver);
    const ff_frame frame = frame_of_surfaces(problem, info->site_count, false);
    name_list names = {{"face_center", "face_normal", "face_area", "face_cell"}, FIRST_SURFACE_FIELD};
    for (int i = 0; i < frame.field_count; i++)
        names.of[names.count++] = frame.fields[i].name;
    int which, index;
    FF_TRY(find_boundary(problem, boundary, &which, error));
    FF_TRY(find_name(&names, name, "a surface", &index, error));
    int64_t first = 0, count = 0;
    for (int32_t i = 0; i < info->site_count; i++) {
        first += problem->boundary_of_face[info->sites[i].number] < which;
        count += problem->boundary_of_face[info->sites[i].number] == which;
    }
    const ff_array *array = index < FIRST_SURFACE_FIELD ? NULL : &frame.fields[index - FIRST_SURFACE_FIELD];
    int width = array ? array->width : index <= FACE_NORMAL ? 3 : 1;
    FF_TRY(make_room(run, room, count, width, field, error));
    for (int64_t i = 0; !array && i < count; i++)
        measure_face(problem->mesh, &info->sites[first + i], index, room->items + i * width);
    if (!array)
        return FF_OK;
    const double *values;
    FF_TRY(evaluate_surfaces(run, &values, error));
    for (const ff_array *before = frame.fields; before < array; before++)
        values += before->rows * before->width;
    memcpy(room->items, values + first * width, (size_t)(count * width) * sizeof *values);
    return FF_OK;
}
