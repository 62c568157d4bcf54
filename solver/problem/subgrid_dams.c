/* A stream that only clips the corner of a cell is not in that one's basin, and would pond before a dam that
 * is not there. So where the faces make a pit that such a bypass drains, the stream joins that basin. A true
 * pit, as behind a road or a levee, stays. */
#include <math.h>
#include <stdlib.h>

#include "solver/problem/subgrid_builder.h"

double builder_crest(const builder *self, int32_t face)
{
    bool is_edge = self->made->ground.mesh->face_cells[face][1] == FF_NO_CELL;
    double crest = INFINITY;
    for (int64_t i = self->made->first_sample[face]; i < self->made->first_sample[face + 1]; i++)
        crest = fmin(crest, fmax(self->approaches[i][0].spill, self->approaches[i][!is_edge].spill));
    return crest;
}

/* Collective. The level at which each cell's water runs off the mesh. Ranks go on until they agree. */
static ff_status find_spills(const builder *self, double *spill, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    int32_t cells = mesh->cell_count, places = cells + mesh->face_count;
    FF_SCOPED double *height = NULL;
    FF_SCOPED uint8_t *is_outlet = NULL;
    FF_TRY(FF_NEW(height, places, error));
    FF_TRY(FF_NEW(is_outlet, places, error));
    for (int32_t face = 0; face < mesh->face_count; face++) {
        height[cells + face] = builder_crest(self, face);
        is_outlet[cells + face] = mesh->face_cells[face][1] == FF_NO_CELL && isfinite(height[cells + face]);
    }
    for (int32_t cell = 0; cell < cells; cell++)
        spill[cell] = INFINITY;
    for (bool changed = true; changed;) {
        FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
        for (int32_t cell = 0; cell < cells; cell++) {
            is_outlet[cell] = !mesh_owns(mesh, cell) && isfinite(spill[cell]);
            height[cell] = is_outlet[cell] ? spill[cell] : self->floor[cell];
        }
        FF_TRY(flooding_find(&(ff_terrain){places, height, is_outlet, flooding_cells_and_faces, mesh},
                             &flooding, error));
        changed = false;
        for (int32_t cell = 0; cell < cells; cell++) {
            changed |= mesh->part.ranks && mesh_owns(mesh, cell) && flooding.spill[cell] < spill[cell];
            spill[cell] = flooding.spill[cell];
        }
        FF_TRY(ghosts_update(&self->ghosts, spill, sizeof *spill, error));
        FF_TRY(collective_any(mesh->part.ranks, &changed, error));
    }
    return FF_OK;
}

static void open_bypass(const builder *self, const bypass *way)
{
    for (int end = 0; end < 2; end++) {
        const int64_t *first = self->made->first_sample + FF_ENTRY_SOURCE(way->entries[end]);
        for (int64_t i = first[0]; i < first[1]; i++) {
            approach *it = &self->approaches[i][FF_ENTRY_SIDE(way->entries[end])];
            double lowered = fmin(it->spill, fmax(it->spill - it->barrier, way->level));
            if (lowered < it->spill)
                *it = (approach){lowered, it->barrier - (float)(it->spill - lowered), 0, it->per_manning};
        }
    }
}

/* Returns whether it has opened any, and drops those from the cell's list. */
static bool open_bypasses(const builder *self, int32_t cell, const double *spill)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    cutoffs *own = self->cut_off + cell;
    if (own->is_levee) /* which holds */
        return false;
    size_t all = own->bypasses.count;
    own->bypasses.count = 0;
    for (const bypass *it = own->bypasses.items; it && it < own->bypasses.items + all; it++) {
        int32_t from = mesh_cell_across(mesh, it->entries[0]), to = mesh_cell_across(mesh, it->entries[1]);
        if (spill[from] > fmax(it->level, to == FF_NO_CELL ? -INFINITY : spill[to]) + LEAST_DAM)
            open_bypass(self, it);
        else
            own->bypasses.items[own->bypasses.count++] = *it;
    }
    return own->bypasses.count < all;
}

/* A dam may hide another in its pond, so it takes rounds. */
ff_status builder_open_false_dams(const builder *self, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    FF_SCOPED double *spill = NULL;
    FF_TRY(FF_NEW(spill, mesh->cell_count, error));
    for (bool opened = true; opened;) {
        FF_TRY(find_spills(self, spill, error));
        opened = false;
        for (int32_t cell = 0; cell < mesh->cell_count; cell++)
            opened |= open_bypasses(self, cell, spill);
        FF_TRY(collective_any(mesh->part.ranks, &opened, error));
    }
    return FF_OK;
}
