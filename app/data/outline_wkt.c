/* Polygons in well-known text, as a GIS writes them into a column of a CSV file. */
#include <string.h>

#include "app/data/outline.h"
#include "mesh/scanner.h"

static bool take(ff_scanner *scanner, char wanted)
{
    scanner_skip_spaces(scanner);
    bool is_there = *scanner->at == wanted;
    scanner->at += is_there;
    return is_there;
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
    return outline_add_point(outline, values[0], values[1], scanner->error);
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
    ff_status status =
        depth == 1 ? outline_end_ring(outline, scanner->error) : outline_end_polygon(outline, scanner->error);
    if (status != FF_OK)
        scanner_locate(scanner);
    return status;
}

ff_status outline_from_wkt(const char *name, const ff_text *text, ff_outline *outline, ff_error *error)
{
    static const char word[] = "POLYGON";
    ff_scanner scanner = {.name = name, .text = text, .error = error};
    for (scanner.at = text->bytes; *scanner.at;) {
        if (strncasecmp(scanner.at++, word, strlen(word)) != 0)
            continue;
        scanner.at += strlen(word) - 1;
        scanner.at += strspn(scanner.at, " ZM");
        int depth = 0;
        for (const char *c = scanner.at; depth < 3 && (*c == '(' || *c == ' '); c++)
            depth += *c == '(';
        if (depth >= 2)
            FF_TRY(read_list(&scanner, depth, outline));
    }
    return FF_OK;
}
