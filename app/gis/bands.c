/* The times of a raster's bands. */
#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>
#include <string.h>

#include "app/gis/module.h"

static const char *attribute_of(GDALDatasetH dataset, const char *axis, const char *name)
{
    const char *text = GDALGetMetadataItem(dataset, CPLSPrintf("%s#%s", axis, name), NULL);
    return text ? text : "";
}

/* GDAL lists the dimensions beyond x and y as {time,member}, also in a GeoTIFF that it has made from NetCDF.
 */
static void find_time_axis(GDALDatasetH dataset, char axis[128])
{
    const char *list = GDALGetMetadataItem(dataset, "NETCDF_DIM_EXTRA", NULL);
    char **names = CSLTokenizeString2(list ? list : "", "{,}", 0);
    for (char **name = names; *name; name++)
        if (strcasestr(attribute_of(dataset, *name, "units"), " since "))
            snprintf(axis, 128, "%s", *name);
    CSLDestroy(names);
}

/* They stay NaN unless the file has a pair for each band. */
static void read_bounds(const char *path, const char *name, ff_bands *bands)
{
    GDALDatasetH file =
        GDALOpenEx(path, GDAL_OF_MULTIDIM_RASTER, (const char *[]){"netCDF", NULL}, NULL, NULL);
    GDALGroupH root = file ? GDALDatasetGetRootGroup(file) : NULL;
    GDALMDArrayH array = root ? GDALGroupOpenMDArray(root, name, NULL) : NULL;
    GDALExtendedDataTypeH type = GDALExtendedDataTypeCreate(GDT_Float64);
    bool fits = array && GDALMDArrayGetDimensionCount(array) == 2 &&
                GDALMDArrayGetTotalElementsCount(array) == 2 * (GUInt64)bands->count;
    for (int32_t i = 0; fits && i < bands->count; i++)
        fits = GDALMDArrayRead(array, (GUInt64[]){(GUInt64)i, 0}, (size_t[]){1, 2}, NULL, NULL, type,
                               bands->bands[i].bounds, NULL, 0);
    GDALExtendedDataTypeRelease(type);
    GDALMDArrayRelease(array);
    GDALGroupRelease(root);
    GDALClose(file);
}

ff_status gis_list_bands(const ff_map_request *request, ff_bands *bands, ff_error *error)
{
    GDALDatasetH dataset = *request->kept;
    char axis[128] = "";
    int count = GDALGetRasterCount(dataset);
    bands->count =
        count -
        (count > 1 && GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, count)) == GCI_AlphaBand);
    FF_TRY(FF_NEW(bands->bands, bands->count, error));
    find_time_axis(dataset, axis);
    for (int i = 0; i < bands->count; i++) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, i + 1);
        const char *time = GDALGetMetadataItem(band, CPLSPrintf("NETCDF_DIM_%s", axis), NULL);
        bands->bands[i] = (ff_band){.time = time ? CPLAtof(time) : NAN, .bounds = {NAN, NAN}};
        snprintf(bands->bands[i].description, sizeof bands->bands[i].description, "%s",
                 GDALGetDescription(band));
    }
    snprintf(bands->units, sizeof bands->units, "%s", attribute_of(dataset, axis, "units"));
    snprintf(bands->calendar, sizeof bands->calendar, "%s", attribute_of(dataset, axis, "calendar"));
    bands->names_bounds = *attribute_of(dataset, axis, "bounds");
    if (bands->names_bounds)
        read_bounds(request->paths[0], attribute_of(dataset, axis, "bounds"), bands);
    return FF_OK;
}

void gis_close_raster(void **kept)
{
    GDALClose(*kept);
    *kept = NULL;
}
