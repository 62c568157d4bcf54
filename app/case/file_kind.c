#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "app/case/case.h"

typedef struct {
    const char *text;
    ff_file_kind kind;
} sign;

static const sign suffixes[] = {{".yaml", FF_FILE_DECK},  {".yml", FF_FILE_DECK},   {".msh", FF_FILE_MESH},
                                {".su2", FF_FILE_MESH},   {".asc", FF_FILE_RASTER}, {".tif", FF_FILE_RASTER},
                                {".tiff", FF_FILE_RASTER}};

static const sign openings[] = {{"$MeshFormat", FF_FILE_MESH}, {"NDIME", FF_FILE_MESH},
                                {"NZONE", FF_FILE_MESH},       {"ncols", FF_FILE_RASTER},
                                {"II*", FF_FILE_RASTER},       {"II+", FF_FILE_RASTER}};

static ff_file_kind kind_by_opening(const char *path)
{
    struct stat facts;
    char opening[4096] = "";
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return FF_FILE_DECK;
    opening[fread(opening, 1, sizeof opening - 1, file)] = '\0';
    fclose(file);

    const char *start = opening + strspn(opening, "\xef\xbb\xbf \t\r\n");
    while (*start == '%') { /* SU2's comments */
        start += strcspn(start, "\n");
        start += strspn(start, " \t\r\n");
    }
    for (int i = 0; i < FF_LENGTH(openings); i++)
        if (strncasecmp(start, openings[i].text, strlen(openings[i].text)) == 0)
            return openings[i].kind;
    return FF_FILE_DECK;
}

ff_file_kind case_file_kind(const char *path)
{
    const char *suffix = strrchr(path, '.');
    for (int i = 0; suffix && i < FF_LENGTH(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i].text) == 0)
            return suffixes[i].kind;
    return kind_by_opening(path);
}
