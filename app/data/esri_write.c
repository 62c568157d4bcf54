/* Writing an ESRI ASCII grid. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/data/raster_formats.h"

/* With 15 digits if that reads back exactly, else 17. */
static void print_number(FILE *file, const char *before, double value)
{
    char text[32];
    double back;
    snprintf(text, sizeof text, "%.15g", value);
    if (!text_to_number(text, &back) || back != value)
        snprintf(text, sizeof text, "%.17g", value);
    fprintf(file, "%s%s", before, text);
}

static bool close_file(FILE *file)
{
    bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole;
}

static bool write_grid(const char *path, const ff_raster *raster)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    double nodata = raster_spare_value(raster);
    bool is_square = raster->step[0] == raster->step[1];
    fprintf(file, "ncols %d\nnrows %d", raster->columns, raster->rows);
    print_number(file, "\nxllcorner ", raster->corner[0]);
    print_number(file, "\nyllcorner ", raster->corner[1]);
    print_number(file, is_square ? "\ncellsize " : "\ndx ", raster->step[0]);
    if (!is_square)
        print_number(file, "\ndy ", raster->step[1]);
    print_number(file, "\nNODATA_value ", nodata);
    for (int32_t row = raster->rows - 1; row >= 0; row--)
        for (int32_t column = 0; column < raster->columns; column++) {
            double value = raster->values[(size_t)row * raster->columns + column];
            print_number(file, column ? " " : "\n", isfinite(value) ? value : nodata);
        }
    fputc('\n', file);
    return close_file(file);
}

static bool write_prj(const char *path, const ff_raster *raster)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs(raster->crs.wkt, file);
    return close_file(file);
}

ff_status raster_write_esri(const char *path, const ff_raster *raster, ff_error *error)
{
    FF_TRY(raster_replace_file(path, write_grid, raster, error));
    if (!raster->crs.wkt)
        return FF_OK;
    char *prj;
    FF_TRY(raster_sidecar_path(path, true, ".prj", &prj, error));
    ff_status status = raster_replace_file(prj, write_prj, raster, error);
    free(prj);
    return status;
}
