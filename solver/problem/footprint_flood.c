/* How water spreads among the pixels under a cell. */
#include <stdlib.h>
#include <string.h>

#include "solver/problem/footprint.h"
#include "solver/problem/saddle.h"

/* The corner that is `along` and then `across` from a low pixel. Water passes it by way of the lower bank. */
static void open_corner(ff_footprint *self, int64_t pixel, int64_t along, int64_t across)
{
    const double *z = self->height.items + pixel, *far = z + along + across;
    if (!(z[along] > *z && z[across] > *z && z[along] > *far && z[across] > *far))
        return;
    ff_saddle saddle = {{*z, *far},
                        {z[along], z[across]},
                        {{z[-along], z[-across]}, {far[along], far[across]}},
                        {{z[along - across], z[2 * along]}, {z[across - along], z[2 * across]}}};
    double *bank = self->passage.items + pixel + (z[along] <= z[across] ? along : across);
    if (saddle_is_ditch(&saddle))
        *bank = fmin(*bank, fmax(*z, *far));
}

void footprint_find_passages(ff_footprint *footprint)
{
    int64_t columns = footprint->columns;
    memcpy(footprint->passage.items, footprint->height.items, footprint->pixels.count * sizeof(double));
    for (int64_t row = 1; row + 2 < footprint->rows; row++)
        for (int64_t column = 1; column + 2 < columns; column++) {
            open_corner(footprint, row * columns + column, 1, columns);
            open_corner(footprint, row * columns + column + 1, -1, columns);
        }
}

static int pixels_beside(const ff_terrain *terrain, int32_t pixel, int32_t found[FF_MAX_NEIGHBOURS])
{
    const ff_footprint *self = terrain->context;
    int32_t column = pixel % self->columns;
    const int32_t beside[] = {column > 0 ? pixel - 1 : -1, column + 1 < self->columns ? pixel + 1 : -1,
                              pixel - self->columns, pixel + self->columns};
    int count = 0;
    for (int i = 0; i < FF_LENGTH(beside); i++)
        if (beside[i] >= 0 && beside[i] < terrain->count && self->pixels.items[beside[i]].area > 0)
            found[count++] = beside[i];
    return count;
}

/* Of equals the first, in whatever order they are met. */
static int32_t lower_of(const ff_footprint *self, int32_t pixel, int32_t other)
{
    if (pixel < 0 || other < 0)
        return pixel < 0 ? other : pixel;
    double own = self->passage.items[pixel], others = self->passage.items[other];
    return others < own || (others == own && other < pixel) ? other : pixel;
}

ff_status footprint_flood_from(const ff_footprint *footprint, const int32_t *seeds, const double *levels,
                               int32_t count, ff_flooding *flooding, ff_error *error)
{
    size_t pixels = footprint->pixels.count;
    FF_SCOPED uint8_t *is_seed = NULL;
    FF_SCOPED double *raised = NULL;
    FF_TRY(FF_NEW(is_seed, pixels, error));
    FF_TRY(levels ? FF_NEW(raised, pixels, error) : FF_OK);
    if (levels)
        memcpy(raised, footprint->passage.items, pixels * sizeof *raised);
    for (int32_t i = 0; i < count; i++) {
        if (levels)
            raised[seeds[i]] = fmax(footprint->passage.items[seeds[i]],
                                    is_seed[seeds[i]] ? fmin(raised[seeds[i]], levels[i]) : levels[i]);
        is_seed[seeds[i]] = 1;
    }
    ff_terrain terrain = {(int32_t)pixels, levels ? raised : footprint->passage.items, is_seed, pixels_beside,
                          footprint};
    return flooding_find(&terrain, flooding, error);
}

ff_status footprint_flood(const ff_ground *ground, const ff_footprint *footprint, ff_flooding *flooding,
                          ff_error *error)
{
    const ff_mesh *mesh = ground->mesh;
    int32_t seed = ground->seeds ? ground->seeds[footprint->cell] : -1;
    if (seed >= 0 && seed < (int32_t)footprint->pixels.count && footprint->pixels.items[seed].area > 0)
        return footprint_flood_from(footprint, &seed, NULL, 1, flooding, error);
    seed = -1;
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++)
        for (int32_t i = footprint_count_samples(ground, FF_ENTRY_SOURCE(mesh->cell_faces[at])) - 1; i >= 0;
             i--)
            seed = lower_of(footprint, seed, footprint_beside(ground, footprint, mesh->cell_faces[at], i, 0));
    for (int32_t pixel = 0; seed < 0; pixel++) /* an island among gaps */
        seed = footprint->pixels.items[pixel].area > 0 ? pixel : -1;
    return footprint_flood_from(footprint, &seed, NULL, 1, flooding, error);
}
