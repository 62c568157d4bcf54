/* A union-find forest of the nodes that all threads grow at once. A node's parent never has a higher number,
 * and only a root is given another family, so the families come out the same in any order. */
#include "mesh/readers/islands.h"

#include <stdatomic.h>

#include "mesh/builder.h"

static int32_t parent_of(const _Atomic int32_t *parents, int32_t node)
{
    return atomic_load_explicit(&parents[node], memory_order_relaxed);
}

static int32_t root_of(_Atomic int32_t *parents, int32_t node)
{
    for (;;) {
        int32_t parent = parent_of(parents, node), above = parent_of(parents, parent);
        if (above == parent)
            return parent;
        atomic_store_explicit(&parents[node], above, memory_order_relaxed);
        node = above;
    }
}

static void unite(_Atomic int32_t *parents, int32_t a, int32_t b)
{
    while ((a = root_of(parents, a)) != (b = root_of(parents, b))) {
        int32_t younger = a > b ? a : b;
        if (atomic_compare_exchange_weak(&parents[younger], &younger, a > b ? b : a))
            return;
    }
}

ff_status islands_find_apart(const ff_mesh *mesh, int32_t *apart, ff_error *error)
{
    FF_SCOPED _Atomic int32_t *parents = NULL;
    FF_TRY(FF_NEW(parents, mesh->node_count, error));
    int32_t first = INT32_MAX;
#pragma omp parallel if (mesh->cell_count > MESH_PARALLEL_FROM)
    {
#pragma omp for
        for (int32_t node = 0; node < mesh->node_count; node++)
            atomic_init(&parents[node], node);
#pragma omp for
        for (int32_t cell = 0; cell < mesh->cell_count; cell++)
            for (int i = 1; i < mesh_corner_count(mesh, cell); i++)
                unite(parents, mesh_cell_corners(mesh, cell)[0], mesh_cell_corners(mesh, cell)[i]);
        int32_t mainland = root_of(parents, mesh->cell_nodes[0]);
#pragma omp for reduction(min : first)
        for (int32_t cell = 0; cell < mesh->cell_count; cell++)
            if (cell < first && root_of(parents, mesh_cell_corners(mesh, cell)[0]) != mainland)
                first = cell;
    }
    *apart = first == INT32_MAX ? FF_NO_CELL : first;
    return FF_OK;
}
