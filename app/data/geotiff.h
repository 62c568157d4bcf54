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

enum {
    GEO_KEY_MODEL = 1024,
    GEO_KEY_RASTER = 1025,
    GEO_KEY_GEOGRAPHIC = 2048,
    GEO_KEY_PROJECTED = 3072,
    GEO_KEY_LENGTH_UNIT = 3076,
    GEO_KEY_HEIGHT_UNIT = 4099
};
enum { GEO_UNIT_FOOT = 9002, GEO_UNIT_US_FOOT = 9003 };
enum { GEO_MODEL_PROJECTED = 1, GEO_MODEL_GEOGRAPHIC = 2, GEO_PIXEL_IS_AREA = 1, GEO_PIXEL_IS_POINT = 2 };

/* After four numbers of its own, the directory has four for each key: its name, 0, 1 and its value. */
static inline uint16_t *geotiff_find_key(const ff_crs *crs, uint16_t key)
{
    for (uint32_t at = 4; at + 4 <= crs->key_count; at += 4)
        if (crs->keys[at] == key && crs->keys[at + 1] == 0)
            return &crs->keys[at + 3];
    return NULL;
}

/* Left alone, libtiff prints to standard error, and warns of every GeoTIFF tag. */
static inline void geotiff_silence_library(void)
{
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
}

#endif
