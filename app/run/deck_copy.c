#include "app/run/deck_copy.h"

#include "app/deck/limits.h"

#define CHANGE_NOTE "# changed on resuming: "
#define TREND_NOTE "# started from initial.from, plus these shares of its lead over those runs: "

/* A program may change a value at every step, and the deck must still be short enough to read. */
enum { MOST_NOTES = 100 };

static ff_status print_deck(const void *subject, FILE *stream, ff_error *error)
{
    const ff_simulation *simulation = subject;
    const json_t *trend = json_object_get(simulation->checksums, FF_TREND_NOTE);
    if (trend) {
        fputs(TREND_NOTE, stream);
        json_dumpf(trend, stream, JSON_ENSURE_ASCII);
        fputc('\n', stream);
    }
    size_t count = json_array_size(simulation->changes);
    for (size_t i = count > MOST_NOTES ? count - MOST_NOTES : 0; i < count; i++) {
        fputs(CHANGE_NOTE, stream);
        json_dumpf(json_array_get(simulation->changes, i), stream, JSON_ENSURE_ASCII);
        fputc('\n', stream);
    }
    return tree_print(simulation->loaded->deck->root, false, stream, error);
}

/* Whether someone has typed comments into the folder's deck, which printing it anew would lose. */
static bool has_comments(const char *path)
{
    ff_text text = {0};
    bool found = false;
    if (file_exists(path) && text_load(path, FF_DECK_MAX_BYTES, &text, &(ff_error){0}) == FF_OK)
        for (const char *c = text.bytes; !found && (c = strchr(c, '#')); c++)
            found = (c == text.bytes || text_is_space(c[-1])) &&
                    strncmp(c, CHANGE_NOTE, strlen(CHANGE_NOTE)) != 0 &&
                    strncmp(c, TREND_NOTE, strlen(TREND_NOTE)) != 0;
    text_destroy(&text);
    return found;
}

ff_status deck_copy_write(const char *folder, const ff_simulation *simulation, ff_error *error)
{
    ff_path deck = path_in(folder, FF_DECK_FILE), aside;
    FF_TRY(has_comments(deck.text) ? file_set_aside(deck.text, &aside, error) : FF_OK);
    return file_print(deck.text, print_deck, simulation, error);
}

ff_status deck_copy_remove(const char *folder, ff_error *error)
{
    ff_path deck = path_in(folder, FF_DECK_FILE), aside;
    return has_comments(deck.text) ? file_set_aside(deck.text, &aside, error) : file_remove(deck.text, error);
}
