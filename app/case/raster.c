/* Values from rasters. */
#include <math.h>

#include "app/case/value.h"

static void release_raster(void *raster)
{
    raster_destroy(raster);
}

static ff_status evaluate_raster(const ff_value *value, const ff_sites *sites, double time, double *out,
                                 ff_error *error)
{
    (void)time;
    const ff_raster *raster = value->context;
#pragma omp parallel for if (sites->count > FF_SITES_WORTH_THREADS)
    for (int32_t i = 0; i < sites->count; i++)
        out[i] = raster_sample(raster, sites->at[i][0], sites->at[i][1]);
    for (int32_t i = 0; i < sites->count; i++)
        if (isnan(out[i])) {
            raster_refuse_point(raster, sites->at[i][0], sites->at[i][1], error);
            ff_error_prefix(error, "%s: ", value->origin);
            return FF_BAD_INPUT;
        }
    return FF_OK;
}

static ff_status read_offset(const ff_section *section, double offset[2], ff_error *error)
{
    const ff_node *list = section_find(section, "offset");
    if (list && (list->kind != FF_NODE_LIST || list->count != 2))
        return deck_expected(list, "[dx, dy]", error);
    return section_numbers(section, "offset", 2, offset, error);
}

static bool has_crs(const ff_raster *raster)
{
    return raster->crs.wkt || raster->crs.keys;
}

ff_status value_read_raster(const ff_section *section, const char *key, ff_case *loaded,
                            const ff_value **value, ff_error *error)
{
    ff_node *node = section_find(section, key);
    ff_raster *raster;
    const char *path;
    double offset[2] = {0};
    FF_TRY(read_offset(section, offset, error));
    FF_TRY(deck_path(section->deck, node, &path, error));
    FF_TRY(ARENA_OWN(case_arena(loaded), raster, release_raster, error));
    NODE_TRY(node, raster_read(path, raster, error), error);
    raster->corner[0] += offset[0];
    raster->corner[1] += offset[1];

    /* A raster that was moved is no longer where its coordinate system says. */
    ff_maps *maps = &loaded->output.maps;
    if (!maps->crs && has_crs(raster) && offset[0] == 0 && offset[1] == 0)
        maps->crs = &raster->crs;

    ff_value *made;
    FF_TRY(value_make(loaded, section->node, evaluate_raster, raster, &made, error));
    *value = made;
    return FF_OK;
}
