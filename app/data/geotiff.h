/* The tags and keys of GeoTIFF (OGC 19-008r4), and GDAL's two. Private to app/data. */
#ifndef FF_APP_DATA_GEOTIFF_H
#define FF_APP_DATA_GEOTIFF_H

#include <tiffio.h>

#include "app/data/raster_formats.h"

enum {
    GEO_TAG_SCALE = 33550,
    GEO_TAG_TIE_POINTS = 33922,
    GEO_TAG_MATRIX = 34264,
    GEO_TAG_KEYS = 34735,
    GEO_TAG_NUMBERS = 34736,
    GEO_TAG_TEXT = 34737,
    GEO_TAG_METADATA = 42112,
    GEO_TAG_NODATA = 42113
};

enum { GEO_KEY_MODEL = 1024, GEO_KEY_RASTER = 1025, GEO_KEY_GEOGRAPHIC = 2048, GEO_KEY_PROJECTED = 3072 };
enum { GEO_MODEL_PROJECTED = 1, GEO_MODEL_GEOGRAPHIC = 2, GEO_PIXEL_IS_AREA = 1, GEO_PIXEL_IS_POINT = 2 };

/* Left alone, libtiff prints to standard error, and warns of every GeoTIFF tag. */
static inline void geotiff_silence_library(void)
{
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
}

#endif
