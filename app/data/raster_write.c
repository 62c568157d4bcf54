/* What the writers of rasters share. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/data/raster_formats.h"

double raster_spare_value(const ff_raster *raster)
{
    for (size_t i = 0; i < (size_t)raster->columns * raster->rows; i++)
        if (fabs(raster->values[i] + 9999) < 1)
            return -3e38;
    return -9999;
}

ff_status raster_replace_file(const char *path, bool (*write)(const char *path, const ff_raster *raster),
                              const ff_raster *raster, ff_error *error)
{
    char *temporary;
    FF_TRY(raster_sidecar_path(path, false, ".part", &temporary, error));
    ff_status status = FF_OK;
    if (!write(temporary, raster) || rename(temporary, path) != 0) {
        status = FF_FAIL(error, FF_SYSTEM_FAILED, "%s: cannot write it: %s", path, strerror(errno));
        unlink(temporary);
    }
    free(temporary);
    return status;
}
