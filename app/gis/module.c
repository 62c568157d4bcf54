/* Opening files, and writing rasters. */
#include "app/gis/module.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>

enum { MAX_NESTED_VRTS = 8 };

ff_status gis_failure(const char *path, const char *what, ff_error *error)
{
    return FF_FAIL(error, CPLGetLastErrorNo() == CPLE_OutOfMemory ? FF_SYSTEM_FAILED : FF_BAD_INPUT,
                   "%s: %s: %.1000s", path, what,
                   *CPLGetLastErrorMsg() ? CPLGetLastErrorMsg() : "it is damaged, or of another format");
}

static ff_status note_files(GDALDatasetH dataset, int depth, ff_paths *paths, ff_error *error)
{
    char **files = GDALGetFileList(dataset);
    ff_status status = FF_OK;
    for (char **file = files; status == FF_OK && file && *file; file++) {
        char *absolute = realpath(*file, NULL);
        if (absolute && (status = FF_APPEND(*paths, absolute, error)) != FF_OK)
            free(absolute);
        bool is_nested = status == FF_OK && file > files && depth < MAX_NESTED_VRTS &&
                         EQUAL(CPLGetExtension(*file), "vrt");
        GDALDatasetH nested = is_nested ? GDALOpen(*file, GA_ReadOnly) : NULL;
        if (nested)
            status = note_files(nested, depth + 1, paths, error), GDALClose(nested);
    }
    CSLDestroy(files);
    return status;
}

ff_status gis_open(const ff_map_request *request, const char *path, const char *name, unsigned kind,
                   GDALDatasetH *dataset, ff_error *error)
{
    const char *suffix = CPLGetExtension(name), *archive = EQUAL(suffix, "gz")    ? "/vsigzip/"
                                                           : EQUAL(suffix, "zip") ? "/vsizip/"
                                                                                  : "";
    const char *const options[] = {"@AUTODETECT_TYPE=YES", "@AUTODETECT_SIZE_LIMIT=0",
                                   "@GEOM_POSSIBLE_NAMES=wkt*,*geom*,shape", NULL};
    char whole[4200];
    snprintf(whole, sizeof whole, "%s%s", archive, name);
    char **packed = EQUAL(suffix, "zip") && kind == GDAL_OF_RASTER ? VSIReadDirRecursive(whole) : NULL,
         *only = NULL;
    int rasters = 0;
    for (char **file = packed; file && *file; file++)
        if (GDALIdentifyDriverEx(CPLFormFilename(whole, *file, NULL), kind, NULL, NULL))
            only = *file, rasters++;
    if (rasters == 1)
        snprintf(whole, sizeof whole, "%s%s/%s", archive, name, only);
    CSLDestroy(packed);
    if (rasters > 1)
        return FF_FAIL(error, FF_BAD_INPUT, "%s holds %d rasters; unpack it, and name one or list its tiles",
                       path, rasters);
    CPLErrorReset();
    *dataset = GDALOpenEx(whole, kind | GDAL_OF_VERBOSE_ERROR, NULL, options, NULL);
    if (!*dataset || CPLGetLastErrorType() >= CE_Failure)
        return gis_failure(path, "GDAL cannot open it", error);
    ff_status status = note_files(*dataset, 0, request->files_read, error);
    CPLErrorReset();
    return status;
}

GDALDatasetH gis_wrap(const ff_raster *raster, const double transform[6], double nodata,
                      OGRSpatialReferenceH system)
{
    const double *t = transform;
    double from_top[] = {t[0] + raster->rows * t[2], t[1], -t[2], t[3] + raster->rows * t[5], t[4], -t[5]};
    char pointer[64], stride[64];
    snprintf(pointer, sizeof pointer, "DATAPOINTER=%p",
             (void *)(raster->values + (raster->rows - 1L) * raster->columns));
    snprintf(stride, sizeof stride, "LINEOFFSET=%ld", -8L * raster->columns);
    GDALDatasetH dataset =
        GDALCreate(GDALGetDriverByName("MEM"), "", raster->columns, raster->rows, 0, GDT_Float64, NULL);
    GDALAddBand(dataset, GDT_Float64, (char *[]){pointer, stride, NULL});
    GDALSetRasterNoDataValue(GDALGetRasterBand(dataset, 1), nodata);
    GDALSetGeoTransform(dataset, from_top);
    GDALSetSpatialRef(dataset, system);
    return dataset;
}

ff_status gis_write_raster(const char *path, const char *driver, ff_raster *raster, const ff_crs *crs,
                           const double offset[2], ff_error *error)
{
    static const double nodata = -9999;
    static const char *const origins[] = {SRS_PP_FALSE_EASTING, SRS_PP_FALSE_NORTHING};
    for (size_t i = 0; i < (size_t)raster->columns * raster->rows; i++)
        raster->values[i] = isnan(raster->values[i]) ? nodata : raster->values[i];
    OGRSpatialReferenceH system = crs->wkt ? gis_system(crs->wkt) : NULL;
    for (int axis = 0; axis < 2 && system && (offset[0] != 0 || offset[1] != 0); axis++) {
        OSRSetNormProjParm(system, origins[axis],
                           OSRGetNormProjParm(system, origins[axis], 0, NULL) + offset[axis]);
        OSRSetProjCS(system, "moved by the terrain's offset"); /* which drops its code */
    }
    const double transform[] = {raster->corner[0], raster->step[0], 0, raster->corner[1], 0, raster->step[1]};
    char *tiff[] = {"COMPRESS=LZW", "BIGTIFF=IF_SAFER", NULL}, *grid[] = {"SIGNIFICANT_DIGITS=17", NULL};
    GDALDatasetH source = gis_wrap(raster, transform, nodata, system);
    CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
    CPLErrorReset();
    GDALDatasetH copy = GDALCreateCopy(GDALGetDriverByName(driver), path, source, true,
                                       EQUAL(driver, "GTiff") ? tiff : grid, NULL, NULL);
    GDALClose(copy);
    bool failed = !copy || CPLGetLastErrorType() >= CE_Failure;
    CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", NULL);
    GDALClose(source);
    OSRDestroySpatialReference(system);
    return failed ? (gis_failure(path, "cannot write it", error), FF_SYSTEM_FAILED) : FF_OK;
}
