/* Water that comes through a gap in a wall within a cell reaches all of the face behind it. But that face
 * must pass only what the gap does. */
#include <math.h>
#include <stdlib.h>

#include "solver/problem/subgrid_builder.h"

typedef struct {
    approach *it;
} ranked;

static int lowest_first(const void *left, const void *right)
{
    const approach *a = ((const ranked *)left)->it, *b = ((const ranked *)right)->it;
    if (a->spill == b->spill && a->barrier != b->barrier)
        return a->barrier > b->barrier ? -1 : 1; /* the lowest ground is where a stream runs */
    return a->spill != b->spill ? compare_doubles(&a->spill, &b->spill) : (a > b) - (a < b);
}

/* The ground that is at least as high as the way through stands for the wall's crest. The samples behind it
 * take its heights, each by its rank. */
static void take_crest(const ranked *behind, int32_t count, const double *heights, int32_t pixels)
{
    int32_t first = 0;
    while (first < pixels - 1 && heights[first] < behind[0].it->spill)
        first++;
    for (int32_t i = 1; i < count; i++) {
        approach *it = behind[i].it;
        double raised = fmax(heights[first + (int32_t)((i + 0.5) / count * (pixels - first))], it->spill);
        it->barrier += (float)(raised - it->spill);
        it->spill = raised;
    }
}

static ff_status sort_heights(const ff_footprint *footprint, double **heights, int32_t *count,
                              ff_error *error)
{
    FF_TRY(FF_NEW(*heights, footprint->pixels.count, error));
    for (size_t i = 0; i < footprint->pixels.count; i++)
        if (footprint->pixels.items[i].area > 0)
            (*heights)[(*count)++] = footprint->height.items[i];
    qsort(*heights, (size_t)*count, sizeof **heights, compare_doubles);
    return FF_OK;
}

ff_status builder_narrow_to_gaps(const builder *self, const ff_footprint *footprint, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    FF_SCOPED double *heights = NULL;
    int32_t pixels = 0;
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++) {
        int32_t entry = mesh->cell_faces[at], count = 0;
        const int64_t *first = self->made->first_sample + FF_ENTRY_SOURCE(entry);
        FF_SCOPED ranked *behind = NULL;
        FF_TRY(FF_NEW(behind, first[1] - first[0], error));
        for (int64_t i = first[0]; i < first[1]; i++) {
            approach *it = &self->approaches[i][FF_ENTRY_SIDE(entry)];
            if (it->barrier > LEAST_WALL && isfinite(it->spill))
                behind[count++].it = it;
        }
        if (count < 2)
            continue;
        FF_TRY(heights ? FF_OK : sort_heights(footprint, &heights, &pixels, error));
        qsort(behind, (size_t)count, sizeof *behind, lowest_first);
        take_crest(behind, count, heights, pixels);
    }
    return FF_OK;
}
