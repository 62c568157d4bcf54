/* Polygons in well-known text, as a GIS writes them into a column of a CSV file. */
#include <string.h>

#include "app/data/outline.h"
#include "mesh/text/scanner.h"

static bool take(ff_scanner *scanner, char wanted)
{
    scanner_skip_spaces(scanner);
    bool is_there = *scanner->at == wanted;
    scanner->at += is_there;
    return is_there;
}

static ff_status located(const ff_scanner *scanner, ff_status status)
{
    if (status != FF_OK)
        scanner_locate(scanner);
    return status;
}

/* Any height or measure after x and y is dropped. */
static ff_status read_point(ff_scanner *scanner, ff_outline *outline)
{
    double values[4];
    for (int count = 0; count < FF_LENGTH(values); count++) {
        scanner_skip_spaces(scanner);
        const char *end = text_scan_number(scanner->at, &values[count]);
        if (!end && count >= 2)
            break;
        if (!end || !strchr(" \t\n,)", *end))
            return SCANNER_EXPECTED(scanner, "a coordinate");
        scanner->at = end;
    }
    return located(scanner, outline_add_point(outline, values[0], values[1], scanner->error));
}

/* A list in brackets: of points at depth 1, of rings at 2, of polygons at 3. */
static ff_status read_list(ff_scanner *scanner, int depth, ff_outline *outline)
{
    if (!take(scanner, '('))
        return SCANNER_EXPECTED(scanner, "'('");
    do {
        FF_TRY(depth == 1 ? read_point(scanner, outline) : read_list(scanner, depth - 1, outline));
    } while (take(scanner, ','));
    if (!take(scanner, ')'))
        return SCANNER_EXPECTED(scanner, "',' or ')'");
    return located(scanner, depth == 1 ? outline_end_ring(outline, scanner->error)
                                       : outline_end_polygon(outline, scanner->error));
}

static bool starts_with_point(const char *at)
{
    double value;
    const char *end = text_scan_number(at, &value);
    return end && *end == ' ' && text_scan_number(end + strspn(end, " "), &value);
}

/* The brackets that open after the name of a geometry; 0 where the name is a word of a title or label. */
static int depth_of(const char *at)
{
    int depth = 0;
    for (; depth < 3 && (*at == '(' || text_is_space(*at)); at++)
        depth += *at == '(';
    return depth >= 2 || starts_with_point(at) ? depth : 0;
}

/* The name of a geometry that starts here, or NULL. Their MULTI and COMPOUND forms end in these. */
static const char *geometry_at(const char *at)
{
    static const char *const names[] = {"POLYGON", "LINESTRING", "POINT",   "CIRCULARSTRING",
                                        "CURVE",   "SURFACE",    "TRIANGLE"};
    for (int i = 0; i < FF_LENGTH(names); i++)
        if (strncasecmp(at, names[i], strlen(names[i])) == 0)
            return names[i];
    return NULL;
}

ff_status outline_from_wkt(const char *name, const ff_text *text, ff_outline *outline, ff_error *error)
{
    ff_scanner scanner = {.name = name, .text = text, .error = error};
    for (scanner.at = text->bytes; *scanner.at;) {
        const char *geometry = geometry_at(scanner.at);
        scanner.at += geometry ? strlen(geometry) : 1;
        if (!geometry)
            continue;
        scanner.at += strspn(scanner.at, " ZMzm");
        int depth = depth_of(scanner.at);
        if (depth > 0 && strcmp(geometry, "POLYGON") != 0)
            return SCANNER_FAIL(&scanner,
                                "a %s is not read; keep only POLYGON and MULTIPOLYGON rows (ogr2ogr -nlt "
                                "MULTIPOLYGON turns curved outlines into these)",
                                geometry);
        if (depth == 1)
            return SCANNER_FAIL(&scanner, "a polygon's corners stand in two brackets: POLYGON ((0 0, ...))");
        if (depth > 1)
            FF_TRY(read_list(&scanner, depth, outline));
    }
    return FF_OK;
}
