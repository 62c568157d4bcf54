/* Reading polygons, and lines widened into polygons. */
#include <cpl_conv.h>
#include <math.h>
#include <ogr_api.h>
#include <string.h>

#include "app/gis/module.h"

typedef struct {
    const ff_map_request *request;
    const char *path;
    GDALDatasetH dataset;
    OGRLayerH layer;
    int attribute; /* or -1 */
    gis_placing placing;
    OGRCoordinateTransformationH to_deck;
    ff_outlines *out;
} reader;

static void append_name(char *names, size_t size, const char *name)
{
    snprintf(names + strlen(names), size - strlen(names), "%s%s", *names ? ", " : "", name);
}

static ff_status find_layer(reader *self, ff_error *error)
{
    char names[512] = "";
    int found = 0;
    for (int i = 0; i < GDALDatasetGetLayerCount(self->dataset); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(self->dataset, i);
        if (OGR_L_GetGeomType(layer) == wkbNone)
            continue;
        append_name(names, sizeof names, OGR_L_GetName(layer));
        if (!self->request->layer || EQUAL(self->request->layer, OGR_L_GetName(layer)))
            self->layer = layer, found++;
    }
    if (!*names)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s has no outlines; in a table of well-known text, head their column WKT",
                       self->path);
    return found == 1 ? FF_OK
                      : FF_FAIL(error, FF_BAD_INPUT, "%s: choose one of its layers with `layer` (it has: %s)",
                                self->path, names);
}

static ff_status select_features(reader *self, ff_error *error)
{
    const ff_map_request *request = self->request;
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(self->layer);
    char names[512] = "";
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++)
        append_name(names, sizeof names, OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i)));
    self->attribute = request->attribute ? OGR_FD_GetFieldIndex(fields, request->attribute) : -1;
    if (request->attribute && self->attribute < 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s has no attribute '%.100s' (it has: %s)", self->path,
                       request->attribute, names);
    /* SQLite would take a misspelt "name" for a text, so the filter is first held against the fields alone.
     */
    GDALDatasetH memory = GDALCreate(GDALGetDriverByName("Memory"), "", 0, 0, 0, GDT_Unknown, NULL);
    OGRLayerH empty = GDALDatasetCreateLayer(memory, "fields", NULL, wkbNone, NULL);
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++)
        OGR_L_CreateField(empty, OGR_FD_GetFieldDefn(fields, i), true);
    bool is_sound = OGR_L_SetAttributeFilter(empty, request->filter) == OGRERR_NONE &&
                    OGR_L_SetAttributeFilter(self->layer, request->filter) == OGRERR_NONE;
    GDALClose(memory);
    if (!is_sound)
        return gis_failure(self->path, "the filter is not understood", error),
               FF_FAIL(error, FF_BAD_INPUT, "%s (the attributes are: %s)", error->message, names);
    return FF_OK;
}

/* GeoJSON says that it is in degrees unless it names a system, but is often saved in the mesh's own
 * coordinates. */
static ff_status place_layer(reader *self, ff_error *error)
{
    const ff_map_request *request = self->request;
    ff_outlines *out = self->out;
    OGREnvelope box;
    if (OGR_L_GetExtent(self->layer, &box, true) != OGRERR_NONE)
        return CPLGetLastErrorType() >= CE_Failure
                   ? gis_failure(self->path, "cannot read it", error)
                   : FF_FAIL(error, FF_BAD_INPUT, "%s: there is no outline in it", self->path);
    out->low[0] = box.MinX, out->low[1] = box.MinY, out->high[0] = box.MaxX, out->high[1] = box.MaxY;
    OGRSpatialReferenceH system = OGR_L_GetSpatialRef(self->layer);
    bool is_on_globe = box.MinX >= -180 && box.MaxX <= 360 && box.MinY >= -90 && box.MaxY <= 90;
    bool is_on_mesh = box.MaxX >= request->low[0] && box.MinX <= request->high[0] &&
                      box.MaxY >= request->low[1] && box.MinY <= request->high[1];
    if (system && OSRIsGeographic(system) && (!is_on_globe || (request->text && is_on_mesh)))
        system = NULL;
    snprintf(out->system, sizeof out->system, "%s", system && OSRGetName(system) ? OSRGetName(system) : "");
    FF_TRY(gis_place(request, self->path, system, is_on_globe && !is_on_mesh && request->crs->wkt, out->low,
                     out->high, &self->placing, error));
    double margin = self->placing.own && OSRIsGeographic(self->placing.own) ? request->line_width * 1e-4
                                                                            : 4 * request->line_width;
    OGR_L_SetSpatialFilterRect(self->layer, self->placing.low[0] - margin, self->placing.low[1] - margin,
                               self->placing.high[0] + margin, self->placing.high[1] + margin);
    if (request->text)
        OGR_L_SetSpatialFilter(self->layer, NULL); /* which would hide a row that cannot be read */
    self->to_deck =
        self->placing.own ? OCTNewCoordinateTransformation(self->placing.own, self->placing.decks) : NULL;
    return FF_OK;
}

static ff_status add_ring(OGRGeometryH ring, ff_outlines *out, ff_error *error)
{
    int count = OGR_G_GetPointCount(ring), sides = 0;
    for (int i = 0; i < count; i++) {
        double a[] = {OGR_G_GetX(ring, i), OGR_G_GetY(ring, i)},
               b[] = {OGR_G_GetX(ring, (i + 1) % count), OGR_G_GetY(ring, (i + 1) % count)};
        const double *low = a[1] < b[1] ? a : b, *high = a[1] < b[1] ? b : a;
        if (!(fabs(a[0]) < 1e30 && fabs(a[1]) < 1e30))
            return FF_FAIL(error, FF_BAD_INPUT, "a coordinate is too large");
        sides += a[0] != b[0] || a[1] != b[1];
        FF_TRY(FF_APPEND(out->edges, ((ff_edge){{low[0], low[1]}, {high[0], high[1]}}), error));
    }
    return sides >= 3 ? FF_OK : FF_FAIL(error, FF_BAD_INPUT, "a ring has fewer than three corners");
}

static void note_width(OGRGeometryH polygon, ff_outlines *out)
{
    double perimeter = 0;
    for (int i = 0; i < OGR_G_GetGeometryCount(polygon); i++)
        perimeter += OGR_G_Length(OGR_G_GetGeometryRef(polygon, i));
    double width = 2 * OGR_G_Area(polygon) / perimeter;
    if (width > 0 && (out->narrowest == 0 || width < out->narrowest))
        out->narrowest = width;
}

static ff_status add_geometry(OGRGeometryH geometry, double value, ff_outlines *out, ff_error *error)
{
    OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    if (type != wkbPolygon && type != wkbMultiPolygon && type != wkbGeometryCollection)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "a %s encloses no region; leave it out with `filter`, or read the file as `lines` with a `width`",
            OGR_G_GetGeometryName(geometry));
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++)
        FF_TRY(type == wkbPolygon ? add_ring(OGR_G_GetGeometryRef(geometry, i), out, error)
                                  : add_geometry(OGR_G_GetGeometryRef(geometry, i), value, out, error));
    if (type != wkbPolygon || OGR_G_IsEmpty(geometry))
        return FF_OK;
    note_width(geometry, out);
    return FF_APPEND(out->polygons, ((ff_outline){out->edges.count, value}), error);
}

/* A polygon's rings are lines too. `value` is NaN without an attribute. */
static ff_status add_lines(OGRGeometryH geometry, double value, ff_outlines *out, ff_error *error)
{
    if (OGR_G_GetDimension(geometry) == 0 && !OGR_G_IsEmpty(geometry))
        return FF_FAIL(error, FF_BAD_INPUT, "a %s is no line; leave it out with `filter`",
                       OGR_G_GetGeometryName(geometry));
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++)
        FF_TRY(add_lines(OGR_G_GetGeometryRef(geometry, i), value, out, error));
    for (int i = 0;
         wkbFlatten(OGR_G_GetGeometryType(geometry)) == wkbLineString && i < OGR_G_GetPointCount(geometry);
         i++) {
        ff_vertex vertex = {{OGR_G_GetX(geometry, i), OGR_G_GetY(geometry, i)},
                            isnan(value) && OGR_G_Is3D(geometry) ? OGR_G_GetZ(geometry, i) : value,
                            i == 0};
        if (!(fabs(vertex.at[0]) < 1e30 && fabs(vertex.at[1]) < 1e30))
            return FF_FAIL(error, FF_BAD_INPUT, "a coordinate is too large");
        FF_TRY(FF_APPEND(out->vertices, vertex, error));
    }
    return FF_OK;
}

static ff_status add_feature(const reader *self, OGRFeatureH feature, ff_error *error)
{
    double value = 1;
    char *end = "";
    if (self->attribute >= 0) {
        const char *text = OGR_F_GetFieldAsString(feature, self->attribute);
        value = CPLStrtodDelim(text, &end, strchr(text, ',') && strlen(strchr(text, ',')) != 4 ? ',' : '.');
        if (end == text || *end || !isfinite(value) || value == -9999)
            return FF_FAIL(error, FF_BAD_INPUT,
                           "its %s is '%.60s', which is no value; give it one, or leave it out with `filter`",
                           self->request->attribute, text);
    }
    if (!OGR_F_GetGeometryRef(feature)) /* only GeoJSON's and a database's may be null */
        return self->request->text && *self->request->text != '{'
                   ? FF_FAIL(error, FF_BAD_INPUT, "its well-known text cannot be read")
                   : FF_OK;
    OGRGeometryH geometry = OGR_G_GetLinearGeometry(OGR_F_GetGeometryRef(feature), 0, NULL), widened = NULL;
    bool keeps = self->request->keeps_lines;
    if (!keeps)
        OGR_G_FlattenTo2D(geometry);
    bool is_sound = geometry && (!self->to_deck || OGR_G_Transform(geometry, self->to_deck) == OGRERR_NONE) &&
                    (self->request->line_width == 0 || keeps ||
                     (widened = OGR_G_Buffer(geometry, self->request->line_width / 2, 8)));
    ff_status status = !is_sound ? FF_FAIL(error, FF_BAD_INPUT, "%.500s", CPLGetLastErrorMsg())
                       : keeps   ? add_lines(geometry, self->attribute >= 0 ? value : NAN, self->out, error)
                                 : add_geometry(widened ? widened : geometry, value, self->out, error);
    OGR_G_DestroyGeometry(widened);
    OGR_G_DestroyGeometry(geometry);
    return status;
}

static ff_status read_features(reader *self, const char *name, ff_error *error)
{
    FF_TRY(gis_open(self->request, self->path, name, GDAL_OF_VECTOR, &self->dataset, error));
    FF_TRY(find_layer(self, error));
    FF_TRY(place_layer(self, error));
    FF_TRY(select_features(self, error));
    OGR_L_ResetReading(self->layer);
    for (OGRFeatureH feature; (feature = OGR_L_GetNextFeature(self->layer));) {
        ff_status status = add_feature(self, feature, error);
        if (status != FF_OK)
            ff_error_prefix(error, "%s: feature %lld: ", self->path, (long long)OGR_F_GetFID(feature));
        OGR_F_Destroy(feature);
        FF_TRY(status);
    }
    return CPLGetLastErrorType() >= CE_Failure ? gis_failure(self->path, "cannot read it", error) : FF_OK;
}

ff_status gis_read_outlines(const ff_map_request *request, ff_outlines *outlines, ff_error *error)
{
    const char *text = request->text, *name = !text          ? request->paths[0]
                                              : *text == '{' ? "/vsimem/outlines.geojson"
                                                             : "/vsimem/outlines.csv";
    if (text)
        VSIFCloseL(VSIFileFromMemBuffer(name, (GByte *)text, strlen(text), false));
    reader self = {.request = request, .path = request->paths[0], .out = outlines};
    ff_status status = read_features(&self, name, error);
    OCTDestroyCoordinateTransformation(self.to_deck);
    gis_placing_destroy(&self.placing);
    GDALClose(self.dataset);
    if (text)
        VSIUnlink(name);
    return status;
}
