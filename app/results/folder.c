#include "app/results/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/results/identity.h"
#include "mesh/text/text.h"

#define LEDGER_FILE ".faceflux"

/* In the order of removal, in which no file outlives one that it refers to. */
static const char *const usual_names[] = {FF_CHECKPOINT_FILE,
                                          FF_SUMMARY_FILE,
                                          FF_INDEX_FILE,
                                          FF_POLYHEDRAL_INDEX_FILE,
                                          (FF_FRAMES_FOLDER "/" FF_FRAME_SUFFIX),
                                          FF_HISTORY_FILE,
                                          FF_MESH_FILE,
                                          FF_DECK_FILE};

static const char *const surface_names[] = {FF_SURFACE_INDEX_FILE, (FF_SURFACES_FOLDER "/" FF_FRAME_SUFFIX),
                                            FF_SURFACE_FILE};

/* A sync of each new frame takes milliseconds; past this many, one of the whole file system is quicker. */
enum { MAX_SINGLE_SYNCS = 16 };

static bool has_name(const ff_result_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

static bool stays_inside(const char *name)
{
    const char *slash = strchr(name, '/');
    return name[0] != '\0' && name[0] != '.' && slash != name && slash == strrchr(name, '/') &&
           !strchr(name, '\n');
}

static ff_status add_name(ff_result_names *names, const char *name, ff_error *error)
{
    if (has_name(names, name) || !stays_inside(name))
        return FF_OK;
    FF_TRY(FF_RESERVE(*names, 1, error));
    FF_TRY(text_duplicate(name, strlen(name), &names->items[names->count], error));
    names->count++;
    return FF_OK;
}

static void forget_names(ff_result_names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    *names = (ff_result_names){0};
}

/* What a run of this deck writes. */
static ff_status list_names(const ff_node *deck, bool with_surfaces, ff_result_names *names, ff_error *error)
{
    for (int i = 0; i < FF_LENGTH(usual_names); i++)
        if (deck || strcmp(usual_names[i], FF_DECK_FILE) != 0)
            FF_TRY(add_name(names, usual_names[i], error));
    for (int i = 0; with_surfaces && i < FF_LENGTH(surface_names); i++)
        FF_TRY(add_name(names, surface_names[i], error));
    const ff_node *monitors = node_find(deck, "monitors"),
                  *maps = node_find(node_find(deck, "output"), "maps"), *fields = node_find(maps, "fields");
    for (const ff_node *it = monitors ? monitors->first : NULL; it && it->key; it = it->next) {
        bool is_average = node_is(node_find(it, "type"), "average");
        if (is_average || node_is(node_find(it, "type"), "force"))
            FF_TRY(add_name(names, path_format("%s%s" FF_TABLE_SUFFIX, it->key, is_average ? "/" : "").text,
                            error));
    }
    bool is_grid = node_is(node_find(maps, "format"), "asc");
    for (const ff_node *it = fields ? fields->first : NULL; it && it->text; it = it->next) {
        FF_TRY(add_name(names, path_format("%s%s", it->text, is_grid ? ".asc" : ".tif").text, error));
        FF_TRY(is_grid ? add_name(names, path_format("%s.prj", it->text).text, error) : FF_OK);
    }
    return FF_OK;
}

typedef struct {
    ff_path name, suffix;
    ff_steps found;
} series;

static bool is_series(const char *name)
{
    return strchr(name, '/') != NULL;
}

/* `ending` follows the suffix. */
static ff_status list_series(const ff_folder *folder, const char *name, const char *ending, series *files,
                             ff_error *error)
{
    int length = (int)strcspn(name, "/");
    files->name = path_format("%.*s", length, name);
    files->suffix = path_format("%s%s", name + length + 1, ending);
    return file_list_steps(folder->path, files->name.text, files->suffix.text, &files->found, error);
}

static ff_path path_in_series(const ff_folder *folder, const series *files, size_t index)
{
    return path_of_step(folder->path, files->name.text, files->found.items[index], files->suffix.text);
}

static ff_status is_there(const ff_folder *folder, const char *name, bool *there, ff_error *error)
{
    if (!is_series(name)) {
        *there = file_exists(path_in(folder->path, name).text);
        return FF_OK;
    }
    series files;
    ff_status status = list_series(folder, name, "", &files, error);
    *there = files.found.count > 0;
    free(files.found.items);
    return status;
}

static ff_status lock(ff_folder *folder, ff_error *error)
{
    ff_path path = path_in(folder->path, LEDGER_FILE);
    FILE *ledger = fopen(path.text, "a+e");
    if (!ledger)
        return file_failure("write in", folder->path, error);
    /* A file system that has no locks is used without. A ledger with no name was just another run's. */
    struct stat facts;
    bool taken = flock(fileno(ledger), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (taken || (fstat(fileno(ledger), &facts) == 0 && facts.st_nlink == 0)) {
        fclose(ledger);
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s is in use by another run; wait for it, or choose another --output", folder->path);
    }
    folder->ledger = ledger;
    return FF_OK;
}

static bool is_plainly_ours(const ff_folder *folder, const char *name)
{
    ff_mesh_identity identity;
    ff_error ignored;
    return identity_read(path_in(folder->path, name).text, &identity, &ignored) == FF_OK;
}

static ff_status read_ledger(ff_folder *folder, ff_error *error)
{
    rewind(folder->ledger);
    for (ff_path line; fgets(line.text, sizeof line.text, folder->ledger);) {
        line.text[strcspn(line.text, "\n")] = '\0';
        FF_TRY(add_name(&folder->ours, line.text, error));
    }
    bool has_checkpoint = is_plainly_ours(folder, FF_CHECKPOINT_FILE);
    if (folder->ours.count > 0 || !(has_checkpoint || is_plainly_ours(folder, FF_MESH_FILE)))
        return has_checkpoint ? add_name(&folder->ours, FF_CHECKPOINT_FILE, error) : FF_OK;
    /* A copy of a folder can lack the hidden ledger. Its deck then tells, if it has the defaults that a run
     * fills in. */
    ff_deck deck = {0};
    bool was_run = deck_read(&deck, path_in(folder->path, FF_DECK_FILE).text, error) == FF_OK &&
                   node_find(node_find(deck.root, "output"), "checkpoint_seconds") &&
                   node_find(node_find(deck.root, "numerics"), "reduce");
    ff_status status = list_names(was_run ? deck.root : NULL, is_plainly_ours(folder, FF_SURFACE_FILE),
                                  &folder->ours, error);
    deck_destroy(&deck);
    return status;
}

ff_status folder_require_no_inputs(const ff_folder *folder, const ff_deck *deck, ff_error *error)
{
    char home[PATH_MAX];
    size_t length = realpath(folder->path, home) ? strlen(home) : 0;
    for (size_t i = 0; length > 0 && i < deck->files.count; i++) {
        const char *file = deck->files.items[i], *name = file + length + 1;
        if (strncmp(file, home, length) != 0 || file[length] != '/')
            continue;
        ff_path as_series = path_format("%.*s/" FF_TABLE_SUFFIX, (int)strcspn(name, "/"), name);
        if (has_name(&folder->ours, is_series(name) ? as_series.text : name))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "the deck reads %s, which is among the results that this run would replace; copy "
                           "it elsewhere, or choose another --output",
                           file);
    }
    return FF_OK;
}

bool folder_owns(const ff_folder *folder, const char *name)
{
    return has_name(&folder->ours, name);
}

ff_status folder_open(ff_folder *folder, const char *path, const ff_deck *deck, bool with_surfaces,
                      bool *holds_results, ff_error *error)
{
    folder->path = path;
    FF_TRY(list_names(deck->root, with_surfaces, &folder->wanted, error));
    FF_TRY(file_make_folders(path, error));
    FF_TRY(lock(folder, error));
    FF_TRY(read_ledger(folder, error));
    *holds_results = false;
    for (size_t i = 0; i < folder->wanted.count; i++) {
        const char *name = folder->wanted.items[i];
        bool there;
        FF_TRY(is_there(folder, name, &there, error));
        if (there && !has_name(&folder->ours, name))
            return FF_FAIL(
                error, FF_BAD_INPUT,
                "%s holds a '%.*s' that faceflux did not write, so not even --overwrite replaces it; "
                "move it, or choose another --output",
                path, (int)strcspn(name, "/"), name);
        *holds_results |= there;
    }
    return FF_OK;
}

void folder_close(ff_folder *folder)
{
    struct stat facts;
    if (folder->ledger && fstat(fileno(folder->ledger), &facts) == 0 && facts.st_size == 0)
        unlink(path_in(folder->path, LEDGER_FILE).text);
    if (folder->ledger) {
        fflush(folder->ledger);
        flock(fileno(folder->ledger), LOCK_UN); /* or a child of fork() would hold it */
        fclose(folder->ledger);
    }
    forget_names(&folder->ours);
    forget_names(&folder->wanted);
}

static ff_status remove_series(const ff_folder *folder, const char *name, const char *ending, int64_t step,
                               ff_error *error)
{
    series files;
    ff_status status = list_series(folder, name, ending, &files, error);
    for (size_t i = files.found.count; status == FF_OK && i-- > 0 && files.found.items[i] >= step;)
        status = file_remove(path_in_series(folder, &files, i).text, error);
    free(files.found.items);
    return status;
}

static ff_status remove_drafts(const ff_folder *folder, const char *name, ff_error *error)
{
    return is_series(name) ? remove_series(folder, name, FF_DRAFT_SUFFIX, 0, error)
                           : file_remove(path_of_draft(path_in(folder->path, name).text).text, error);
}

ff_status folder_remove_from(const ff_folder *folder, int64_t step, ff_error *error)
{
    for (size_t i = 0; i < folder->ours.count; i++) {
        FF_TRY(remove_drafts(folder, folder->ours.items[i], error));
        if (is_series(folder->ours.items[i]))
            FF_TRY(remove_series(folder, folder->ours.items[i], "", step, error));
    }
    return FF_OK;
}

static ff_path folder_of_series(const ff_folder *folder, const char *name)
{
    return path_in(folder->path, path_format("%.*s", (int)strcspn(name, "/"), name).text);
}

ff_status folder_remove_sidecars(const char *path, ff_error *error)
{
    static const char *const suffixes[] = {".aux.xml", ".ovr", ".ovr.aux.xml", ".msk", ".aux", ".vat.dbf"};
    for (int i = 0; i < FF_LENGTH(suffixes); i++)
        FF_TRY(file_remove(path_format("%s%s", path, suffixes[i]).text, error));
    return FF_OK;
}

ff_status folder_remove_maps(const ff_folder *folder, ff_error *error)
{
    for (size_t i = 0; i < folder->ours.count; i++) {
        ff_path path = path_in(folder->path, folder->ours.items[i]);
        const char *suffix = strrchr(folder->ours.items[i], '.');
        if (suffix && (!strcmp(suffix, ".tif") || !strcmp(suffix, ".asc") || !strcmp(suffix, ".prj"))) {
            FF_TRY(folder_remove_sidecars(path.text, error));
            FF_TRY(file_remove(path.text, error));
        }
    }
    return FF_OK;
}

ff_status folder_clear(ff_folder *folder, ff_error *error)
{
    FF_TRY(file_remove(path_in(folder->path, FF_CHECKPOINT_FILE).text, error));
    FF_TRY(folder_remove_maps(folder, error));
    for (size_t i = 0; i < folder->ours.count; i++) {
        const char *name = folder->ours.items[i];
        FF_TRY(remove_drafts(folder, name, error));
        if (is_series(name)) {
            FF_TRY(remove_series(folder, name, "", 0, error));
            rmdir(folder_of_series(folder, name).text); /* stays if anything else is in it */
        } else if (strcmp(name, FF_DECK_FILE) != 0) {   /* which may be the deck being run */
            FF_TRY(file_remove(path_in(folder->path, name).text, error));
        }
    }
    return FF_OK;
}

/* A name stays in the ledger for as long as it is wanted or its files are there. */
static ff_status list_claims(const ff_folder *folder, ff_result_names *claims, ff_error *error)
{
    for (size_t i = 0; i < folder->wanted.count; i++)
        if (strcmp(folder->wanted.items[i], FF_CHECKPOINT_FILE) != 0 ||
            file_exists(path_in(folder->path, FF_CHECKPOINT_FILE).text))
            FF_TRY(add_name(claims, folder->wanted.items[i], error));
    for (size_t i = 0; i < folder->ours.count; i++) {
        bool there;
        FF_TRY(is_there(folder, folder->ours.items[i], &there, error));
        if (there)
            FF_TRY(add_name(claims, folder->ours.items[i], error));
    }
    return FF_OK;
}

/* The ledger is written over, not emptied first, so that no moment finds it without the usual names. */
static ff_status write_ledger(const ff_folder *folder, ff_error *error)
{
    FILE *ledger = folder->ledger;
    bool written = fcntl(fileno(ledger), F_SETFL, 0) == 0; /* no longer appending */
    rewind(ledger);
    for (size_t i = 0; i < folder->ours.count; i++)
        fprintf(ledger, "%s\n", folder->ours.items[i]);
    written = written && fflush(ledger) == 0 && ftruncate(fileno(ledger), ftell(ledger)) == 0;
    return written ? FF_OK : file_failure("write in", folder->path, error);
}

ff_status folder_claim(ff_folder *folder, ff_error *error)
{
    ff_result_names claims = {0};
    ff_status status = list_claims(folder, &claims, error);
    forget_names(&folder->ours);
    folder->ours = claims;
    FF_TRY(status);
    FF_TRY(write_ledger(folder, error));
    for (size_t i = 0; i < folder->wanted.count; i++)
        if (is_series(folder->wanted.items[i]))
            FF_TRY(file_make_folders(folder_of_series(folder, folder->wanted.items[i]).text, error));
    return FF_OK;
}

static ff_status sync_file_system(const char *path, ff_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ff_status status = descriptor >= 0 && syncfs(descriptor) == 0 ? FF_OK : file_failure("sync", path, error);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

static ff_status sync_series(const ff_folder *folder, const char *name, int64_t step, ff_error *error)
{
    series files;
    ff_status status = list_series(folder, name, "", &files, error);
    size_t first = files.found.count;
    while (first > 0 && files.found.items[first - 1] >= step)
        first--;
    bool many = files.found.count - first > MAX_SINGLE_SYNCS;
    for (size_t i = first; status == FF_OK && !many && i < files.found.count; i++)
        status = file_sync(path_in_series(folder, &files, i).text, error);
    free(files.found.items);
    FF_TRY(status);
    return (many ? sync_file_system : file_sync)(folder_of_series(folder, name).text, error);
}

ff_status folder_sync(const ff_folder *folder, int64_t step, ff_error *error)
{
    for (size_t i = 0; i < folder->wanted.count; i++) {
        const char *name = folder->wanted.items[i];
        FF_TRY(is_series(name) ? sync_series(folder, name, step, error)
                               : file_sync(path_in(folder->path, name).text, error));
    }
    FF_TRY(file_sync(path_in(folder->path, LEDGER_FILE).text, error));
    return file_sync(folder->path, error);
}
