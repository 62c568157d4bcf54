/* What a measured mesh must keep to, whatever file it came from. */
#pragma once

#include "mesh/quality.h"
#include "tests/fuzz/fuzz.h"

static inline void fuzz_check_mesh(const ff_mesh *mesh)
{
    ff_quality quality;
    mesh_quality(mesh, &quality);
    REQUIRE(mesh->cell_count > 0 && quality.least_volume > 0 && isfinite(quality.volume));
    for (int32_t i = 0; i < mesh->face_count * mesh->dimension; i++)
        REQUIRE(isfinite(mesh->face_normal[i]));
    for (const ff_group *zone = mesh->zones; zone && zone < mesh->zones + mesh->zone_count; zone++)
        REQUIRE(zone->count == 0 ||
                (zone->members[0] >= 0 && zone->members[zone->count - 1] < mesh->cell_count));
}
