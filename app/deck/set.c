/* --set KEY=VALUE */
#include <stdlib.h>
#include <string.h>

#include "app/deck/limits.h"
#include "app/deck/tree.h"
#include "mesh/text/suggest.h"

typedef struct {
    ff_arena *arena;
    ff_error *error;
    ff_place place;
    const char *rest; /* of the dotted key */
} walk;

static ff_status malformed(const walk *path)
{
    return FF_FAIL(path->error, FF_BAD_INPUT, "%s: write KEY=VALUE, as in --set time.end=0.5",
                   place_label(path->place).text);
}

/* A name may hold dots, so the longest one that the map already has wins. */
static ff_node *longest_match(const ff_node *map, const char *dotted)
{
    ff_node *best = NULL;
    for (ff_node *child = map->first; child; child = child->next) {
        size_t length = strlen(child->key);
        bool matches = strncmp(dotted, child->key, length) == 0 && strchr(".[", dotted[length]);
        if (matches && (!best || length > strlen(best->key)))
            best = child;
    }
    return best;
}

static ff_status enter_map(walk *path, ff_node *map, ff_node **child)
{
    map->kind = FF_NODE_MAP;
    *child = longest_match(map, path->rest);
    if (!*child) {
        int length = (int)strcspn(path->rest, ".[");
        const char *key;
        if (length == 0)
            return malformed(path);
        FF_TRY(arena_print(path->arena, &key, path->error, "%.*s", length, path->rest));
        FF_TRY(node_add(path->arena, map, key, NULL, child, path->error));
        (*child)->place = (*child)->key_place = path->place;
        (*child)->is_default = false;
    }
    path->rest += strlen((*child)->key);
    return FF_OK;
}

/* cells.0 or cells[0] */
static ff_status enter_list(walk *path, ff_node *list, ff_node **child)
{
    bool bracket = *path->rest == '[';
    const char *digits = path->rest + bracket;
    size_t length = strspn(digits, "0123456789");
    long index = strtol(digits, NULL, 10);
    if (length == 0 || index >= list->count || (bracket && digits[length] != ']'))
        return FF_FAIL(path->error, FF_BAD_INPUT,
                       "%s: '%.100s' is no item of this list of %d, counted from 0",
                       place_label(path->place).text, path->rest, list->count);
    for (*child = list->first; index > 0; index--)
        *child = (*child)->next;
    path->rest = digits + length + bracket;
    return FF_OK;
}

static ff_status find_target(walk *path, ff_node *root, ff_node **target)
{
    *target = root;
    for (int depth = 0; depth < FF_DECK_MAX_DEPTH; depth++) {
        ff_node *parent = *target;
        FF_TRY(parent->kind == FF_NODE_LIST ? enter_list(path, parent, target)
                                            : enter_map(path, parent, target));
        if (*path->rest == '\0')
            return FF_OK;
        if (!strchr(".[", *path->rest))
            break;
        path->rest += *path->rest == '.';
    }
    return malformed(path);
}

/* A key that was not there stays, empty, so that a misspelt one is still refused. */
ff_status tree_set(ff_arena *arena, ff_node *root, const char *setting, ff_error *error)
{
    walk path = {.arena = arena, .error = error};
    FF_TRY(arena_print(arena, &path.place.source, error, "--set %s", setting));
    const char *equals = strchr(setting, '=');
    if (!equals)
        return malformed(&path);
    if (!equals[1 + strspn(equals + 1,
                           " \t")]) /* YAML's null, but more often a shell variable that was never set */
        return FF_FAIL(error, FF_BAD_INPUT, "--set %.200s has no value; to remove the key, write =null",
                       setting);
    FF_TRY(arena_print(arena, &path.rest, error, "%.*s", (int)(equals - setting), setting));

    ff_node *value, *target;
    FF_TRY(tree_parse(arena, equals + 1, strlen(equals + 1), path.place, &value, error));
    FF_TRY(find_target(&path, root, &target));
    if (value->kind == FF_NODE_EMPTY && target->kind != FF_NODE_EMPTY)
        node_remove(target);
    else
        node_replace(target, value);
    return FF_OK;
}

static ff_status refuse_key(const ff_node *parent, const char *key, const char *rest, ff_error *error)
{
    FF_SCOPED const char **keys = NULL;
    int count = 0;
    FF_TRY(FF_NEW(keys, parent->count, error));
    for (const ff_node *child = parent->first; child && child->key; child = child->next)
        keys[count++] = child->key;
    char wrong[128];
    snprintf(wrong, sizeof wrong, "%.*s", (int)strcspn(rest, ".["), rest);
    ff_error_set(error, "the deck has no '%.200s'", key);
    if (count > 0)
        suggest_append(error, wrong, "there it has", keys, count, sizeof keys[0]);
    return FF_BAD_INPUT;
}

ff_status tree_find(const ff_node *root, const char *key, ff_node **found, ff_error *error)
{
    walk path = {.error = error, .place.source = key, .rest = key};
    for (*found = (ff_node *)root; *path.rest; path.rest += *path.rest == '.') {
        ff_node *parent = *found;
        if (parent->kind == FF_NODE_LIST)
            FF_TRY(enter_list(&path, parent, found));
        else if ((*found = longest_match(parent, path.rest)))
            path.rest += strlen((*found)->key);
        else
            return refuse_key(parent, key, path.rest, error);
    }
    return FF_OK;
}
