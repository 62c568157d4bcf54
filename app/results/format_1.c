#include "app/results/format_1.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

#include "app/results/frame.h"
#include "mesh/text/text.h"

/* The attribute `carried` has these restart scalars, and water's state is followed by these arrays. */
static const char *const carried[] = {
    "first_total", "last_total",         "restoring_factor", "least_preconditioning",
    "volume_in",   "volume_in_rounding", "volume_out",       "volume_out_rounding"};

int64_t format_1_describe(ff_hdf *file, ff_checkpoint *checkpoint)
{
    ff_position *position = &checkpoint->position;
    hdf_get_text(file, "constants", checkpoint->constants, sizeof checkpoint->constants);
    for (int i = 0; i < FF_LENGTH(carried); i++)
        restart_scalar(&position->scalars, "%s", carried[i]);
    hdf_get_numbers(file, "carried", position->scalars.values, FF_LENGTH(carried));
    const int64_t integers[] = {checkpoint->mesh.cell_count,
                                checkpoint->mesh.checksum,
                                position->step,
                                position->limiting_cell,
                                hdf_get_integer(file, "state_count"),
                                checkpoint->closing_frame};
    const double numbers[] = {position->time, position->stable_dt};
    uLong sum =
        crc32_z(crc32_z(0, (const Bytef *)integers, sizeof integers), (const Bytef *)numbers, sizeof numbers);
    sum = crc32_z(sum, (const Bytef *)position->scalars.values, FF_LENGTH(carried) * sizeof(double));
    sum = crc32_z(sum, (const Bytef *)checkpoint->model, strlen(checkpoint->model));
    return (int64_t)crc32_z(sum, (const Bytef *)checkpoint->constants, strlen(checkpoint->constants));
}

static bool has_constant(const ff_checkpoint *checkpoint, const char *name, double value)
{
    const char *found = strstr(checkpoint->constants, name);
    double stored;
    return !found || (text_scan_number(found + strlen(name), &stored) ? stored == value : value == 0);
}

ff_status format_1_require_constants(const char *path, const ff_checkpoint *found, const ff_problem *problem,
                                     ff_error *error)
{
    const ff_constants *now = &problem->constants;
    if (problem->steady == (*found->constants == 's') &&
        now->sutherland == (strstr(found->constants, "sutherland") != NULL) &&
        has_constant(found, "gravity ", now->gravity) && has_constant(found, "gamma ", now->gamma) &&
        has_constant(found, "gas_constant ", now->gas_constant) &&
        has_constant(found, "viscosity ", now->viscosity) && has_constant(found, "prandtl ", now->prandtl))
        return FF_OK;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s belongs to another model, %s (%s); `initial: {from: DIR}` starts a new run from it",
                   path, found->model, found->constants);
}

typedef enum { BED, LEVEL, MAX_LEVEL, NO_FIELD } telling_field;

static const char *const names[NO_FIELD] = {"bed", "level", "max_level"};

typedef struct {
    telling_field field;
    ff_array array;
} source;

/* A frame that is missing or damaged does not block a good checkpoint. */
static source find_source(const char *folder, int64_t step)
{
    ff_frame frame;
    ff_error ignored;
    if (frame_describe(folder, FF_OF_CELLS, step, &frame, &ignored) == FF_OK)
        for (telling_field field = BED; field < NO_FIELD; field++)
            if (frame_field(&frame, names[field]))
                return (source){field, *frame_field(&frame, names[field])};
    return (source){.field = NO_FIELD};
}

static ff_status read_field(const char *folder, int64_t step, ff_array array, const ff_share *cells,
                            double *values, ff_error *error)
{
    ff_hdf file;
    array.type = FF_FLOAT64;
    if (ranks_self(cells->ranks) == 0)
        hdf_open(&file, path_of_frame(folder, step).text, error);
    ff_status status =
        share_scatter(cells, &array, slabs_in_file(&(ff_hdf_reader){&file, cells->made, 0}), values, error);
    FF_TRY(FF_ON_FIRST(cells->ranks, hdf_close(&file), error));
    return status;
}

ff_status format_1_recover_bed(const char *folder, int64_t step, const ff_model *model, const ff_share *cells,
                               double *state, bool *is_unknown, ff_error *error)
{
    int64_t count = cells->count, whole = count;
    double *bed = state + model_find_variable(model, 2, "bed") * count;
    double *sea = state + model_find_variable(model, 2, "sea_level") * count;
    const double *max_depth = state + model_find_variable(model, 2, "max_depth") * count;
    source found = ranks_self(cells->ranks) == 0 ? find_source(folder, step) : (source){0};
    ranks_broadcast(cells->ranks, 0, &found, sizeof found);
    ranks_sum(cells->ranks, &whole, 1);
    *is_unknown = found.field == NO_FIELD || found.array.rows != whole || found.array.width != 1;
    if (!*is_unknown)
        FF_TRY(read_field(folder, step, found.array, cells, bed, error));
    for (int64_t i = 0; i < count; i++) {
        double depth = found.field == LEVEL ? state[i] : fmax(state[i], max_depth[i]);
        bed[i] = *is_unknown ? NAN : found.field == BED ? bed[i] : bed[i] - depth;
        sea[i] = NAN;
    }
    return FF_OK;
}
