/* The paths in a deck. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "app/deck/deck.h"

enum { MAX_FILES_COMPARED = 500 };

/* Adds to the message the file in the same folder whose name is nearest. */
static ff_status suggest_file(ff_arena *arena, const char *path, ff_error *error)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *folder;
    FF_TRY(arena_print(arena, &folder, error, "%.*s.", (int)(name - path), path));
    DIR *listing = opendir(folder);
    if (!listing)
        return FF_OK;
    const char *files[MAX_FILES_COMPARED + 1] = {0};
    ff_status status = FF_OK;
    int count = 0;
    for (struct dirent *file; status == FF_OK && count < MAX_FILES_COMPARED && (file = readdir(listing));)
        if (file->d_name[0] != '.')
            status = arena_print(arena, &files[count++], error, "%s", file->d_name);
    closedir(listing);
    const char *nearest = status == FF_OK ? names_nearest(NAMES_OF(files), name) : NULL;
    if (nearest)
        ff_error_set(error, "%s; did you mean '%s'?", error->message, nearest);
    return status;
}

ff_status deck_expand_home(ff_deck *deck, const char *written, const char **path, ff_error *error)
{
    const char *home = getenv("HOME");
    bool at_home = home && written[0] == '~' && (written[1] == '/' || written[1] == '\0');
    return arena_print(&deck->arena, path, error, "%s%s", at_home ? home : "", written + at_home);
}

ff_status deck_path(ff_deck *deck, ff_node *node, const char **path, ff_error *error)
{
    const char *written, *slash = strrchr(deck->path, '/');
    FF_TRY(deck_text(node, "a path", &written, error));
    FF_TRY(deck_expand_home(deck, written, &written, error));
    bool beside_deck = slash && written[0] != '/' && !node_from_command_line(node);
    FF_TRY(arena_print(&deck->arena, path, error, "%.*s%s", beside_deck ? (int)(slash + 1 - deck->path) : 0,
                       deck->path, written));
    if (deck->folder && **path != '/')
        FF_TRY(arena_print(&deck->arena, path, error, "%s/%s", deck->folder, *path));

    node->is_path = true;
    FF_TRY(FF_RESERVE(deck->files, 1, error));
    if ((deck->files.items[deck->files.count] = realpath(*path, NULL))) {
        node->text = deck->files.items[deck->files.count++];
        return FF_OK;
    }
    ff_error_set(error, "cannot open '%.500s': %s%s", *path, strerror(errno),
                 strchr(written, '\\') ? "; write / between folders" : "");
    FF_TRY(suggest_file(&deck->arena, *path, error));
    node_blame(node, error);
    return FF_BAD_INPUT;
}
