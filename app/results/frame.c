#include "app/results/frame.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "solver/monitors/surface.h"

static void add_field(ff_frame *frame, ff_array array, const ff_field *field, const char *ending)
{
    assert(frame->field_count < FF_MAX_FIELDS);
    array.width = field->vector ? 3 : 1;
    snprintf(array.name, sizeof array.name, "%s%s", field->name, ending);
    frame->fields[frame->field_count++] = array;
}

ff_frame frame_of_problem(const ff_problem *problem, const ff_mesh *mesh, bool single_precision)
{
    const ff_field *fields = problem->model->fields;
    const ff_array cells = {.type = single_precision ? FF_FLOAT32 : FF_FLOAT64,
                            .rows = mesh_whole_cells(mesh)};
    ff_frame frame = {0};
    for (int i = 0; i < problem->field_count; i++)
        add_field(&frame, cells, &fields[problem->fields[i]], "");
    for (int i = 0; i < problem->averaged_count; i++) {
        add_field(&frame, cells, &fields[problem->averaged[i]], "_mean");
        add_field(&frame, cells, &fields[problem->averaged[i]], "_rms");
    }
    return frame;
}

/* In the order of the FF_SITE rows. */
static const ff_field surface_fields[] = {{.name = "pressure"},    {.name = "friction", .vector = true},
                                          {.name = "temperature"}, {.name = "heat_flux"},
                                          {.name = "y_plus"},      {.name = "cp"},
                                          {.name = "cf"}};

bool frame_is_coefficient(const ff_array *field)
{
    return strcmp(field->name, "cp") == 0 || strcmp(field->name, "cf") == 0;
}

ff_frame frame_of_surfaces(const ff_problem *problem, int64_t faces, bool single_precision)
{
    ff_frame frame = {.kind = FF_OF_SURFACES};
    bool has_reference = false;
    for (int boundary = 0; boundary < problem->boundary_count; boundary++)
        has_reference |= surface_reference(problem, boundary) != NULL;
    for (int i = 0; i < FF_LENGTH(surface_fields); i++)
        add_field(&frame, (ff_array){.type = single_precision ? FF_FLOAT32 : FF_FLOAT64, .rows = faces},
                  &surface_fields[i], "");
    while (!has_reference && frame_is_coefficient(&frame.fields[frame.field_count - 1]))
        frame.field_count--;
    return frame;
}

int64_t frame_size(const ff_frame *frame)
{
    int64_t size = 0;
    for (int i = 0; i < frame->field_count; i++)
        size += frame->fields[i].rows * frame->fields[i].width;
    return size;
}

const ff_array *frame_field(const ff_frame *frame, const char *name)
{
    for (int i = 0; i < frame->field_count; i++)
        if (strcmp(frame->fields[i].name, name) == 0)
            return &frame->fields[i];
    return NULL;
}

ff_status frame_describe(const char *folder, ff_frame_kind kind, int64_t step, ff_frame *frame,
                         ff_error *error)
{
    ff_hdf file;
    hdf_open(&file, path_of_frame_file(folder, kind, step).text, error);
    frame->kind = kind;
    frame->face_checksum = kind == FF_OF_SURFACES ? hdf_get_integer(&file, FF_FACE_CHECKSUM) : 0;
    frame->step = hdf_get_integer(&file, "step");
    hdf_get_numbers(&file, "time", &frame->time, 1);
    frame->field_count = hdf_list_arrays(&file, frame->fields, FF_MAX_FIELDS);
    FF_TRY(hdf_close(&file));
    if (frame->step != step)
        return FF_FAIL(error, FF_BAD_INPUT, "%s holds step %" PRId64 ", against its name", file.path.text,
                       frame->step);
    return FF_OK;
}

ff_status frame_read_field(const char *folder, const ff_frame *frame, const ff_array *field, double **values,
                           ff_error *error)
{
    FF_TRY(FF_NEW(*values, field->rows * field->width, error));
    ff_array as_doubles = *field;
    as_doubles.type = FF_FLOAT64;
    ff_hdf file;
    hdf_open(&file, path_of_frame_file(folder, frame->kind, frame->step).text, error);
    hdf_get_array(&file, &as_doubles, *values);
    return hdf_close(&file);
}
