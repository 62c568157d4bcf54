#include "app/commands/relative_path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Links are followed in its folders, but a file that is a link keeps its own name. */
static ff_path make_absolute(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    if (path[0] == '/' || !realpath(path_format("%.*s.", (int)(name - path), path).text, folder))
        return path_format("%s", path);
    return path_format("%s/%s", folder[1] ? folder : "", name);
}

static bool find_file(FILE *stream, char file[PATH_MAX])
{
    struct stat facts;
    return fstat(fileno(stream), &facts) == 0 && S_ISREG(facts.st_mode) &&
           realpath(path_format("/proc/self/fd/%d", fileno(stream)).text, file);
}

ff_path path_from_stream(FILE *stream, const char *path)
{
    ff_path absolute = make_absolute(path);
    char file[PATH_MAX];
    if (path[0] == '/' || !find_file(stream, file))
        return absolute;
    size_t shared = 0;
    for (size_t i = 0; file[i] && file[i] == absolute.text[i]; i++)
        if (file[i] == '/')
            shared = i + 1;
    if (shared <= 1) /* they share no folder that could be moved */
        return absolute;
    ff_path relative = path_format("%s", absolute.text + shared);
    for (const char *next = file + shared; *next; next++)
        if (*next == '/')
            relative = path_format("../%s", relative.text);
    return relative;
}
