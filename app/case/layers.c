#include "app/case/layers.h"

#include <math.h>
#include <string.h>

#include "app/case/extent.h"

ff_status read_crs(const ff_section *mesh, ff_case *loaded, ff_error *error)
{
    const ff_node *node = section_find(mesh, "crs");
    ff_maps *maps = &loaded->output.maps;
    const char *text = NULL;
    FF_TRY(section_text(mesh, "crs", &text, error));
    maps->crs.is_local = node_is(node, "local");
    if (!node || maps->crs.is_local)
        return FF_OK;
    if (text_to_integer(text, &(int64_t){0}))
        FF_TRY(arena_print(case_arena(loaded), &text, error, "EPSG:%s", text));
    NODE_TRY(node, gis_load(&maps->gis, error), error);
    NODE_TRY(node, maps->gis->parse_crs(text, &maps->crs, error), error);
    return FF_OK;
}

ff_status settle_crs(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_maps *maps = &loaded->output.maps;
    const ff_node *given = node_find(section_find(top, "mesh"), "crs");
    if (given && maps->crs.wkt) {
        ff_extent mesh = case_extent(loaded);
        NODE_TRY(given,
                 maps->gis->check_crs(&maps->crs, (mesh.low[0] + mesh.high[0]) / 2,
                                      (mesh.low[1] + mesh.high[1]) / 2, error),
                 error);
    }
    ff_node *bed = node_find(section_find(top, "model"), "bed");
    while (node_find(bed, "value"))
        bed = node_find(bed, "value");
    if (maps->crs.wkt || !node_find(bed, "raster"))
        return FF_OK;
    ff_map_request request;
    ff_raster none;
    FF_TRY(layer_request(&(ff_section){top->deck, bed, "VALUE", NULL, 0}, "raster", loaded, &request,
                         maps->offset, error));
    request.only_crs = true;
    request.band = 1;
    NODE_TRY(node_find(bed, "raster"), maps->gis->read_raster(&request, &none, error), error);
    return FF_OK;
}

static ff_status read_pair(const ff_section *section, const char *key, double pair[2], ff_error *error)
{
    const ff_node *list = section_find(section, key);
    if (list && (list->kind != FF_NODE_LIST || list->count != 2))
        return deck_expected(list, "[x, y]", error);
    return section_numbers(section, key, 2, pair, error);
}

ff_status layer_request(const ff_section *section, const char *key, ff_case *loaded, ff_map_request *request,
                        double offset[2], ff_error *error)
{
    ff_node *node = section_find(section, key);
    bool is_tiled = node->kind == FF_NODE_LIST && node->count > 0 && strcmp(section->name, "REGION") != 0 &&
                    strcmp(section->name, "LINE") != 0;
    bool is_timed = is_tiled && node->first->kind == FF_NODE_LIST && strcmp(key, "raster") == 0;
    ff_extent wanted = {{-1e9, -1e9}, {1e9, 1e9}};
    const char **paths;
    FF_TRY(ARENA_NEW(case_arena(loaded), paths, node->count + 2, error));
    *request = (ff_map_request){.paths = paths,
                                .crs = &loaded->output.maps.crs,
                                .files_read = &section->deck->files,
                                .nodata = NAN,
                                .has_margin = strcmp(section->name, "mesh.raster") != 0};
    for (ff_node *item = is_tiled ? node->first : node; item; item = is_tiled ? item->next : NULL)
        FF_TRY(deck_path(section->deck,
                         is_timed && item->kind == FF_NODE_LIST && item->last ? item->last : item, paths++,
                         error));
    FF_TRY(section_text(section, "layer", &request->layer, error));
    FF_TRY(read_pair(section, "offset", offset, error));
    bool is_cut = section_find(section, "from") || section_find(section, "to");
    if (request->has_margin) {
        wanted = case_extent(loaded);
    } else {
        FF_TRY(read_pair(section, "from", wanted.low, error));
        FF_TRY(read_pair(section, "to", wanted.high, error));
        if (is_cut && !(wanted.low[0] > -1e9 && wanted.high[0] < 1e9 && wanted.low[0] < wanted.high[0] &&
                        wanted.low[1] < wanted.high[1]))
            return NODE_FAIL(section->node, error,
                             "give both 'from' and 'to', the lowest corner and the highest");
    }
    for (int axis = 0; axis < 2; axis++) {
        request->low[axis] = is_cut || request->has_margin ? wanted.low[axis] - offset[axis] : -INFINITY;
        request->high[axis] = is_cut || request->has_margin ? wanted.high[axis] - offset[axis] : INFINITY;
    }
    NODE_TRY(node, gis_load(&loaded->output.maps.gis, error), error);
    return FF_OK;
}
