/* The sweep's keys against the deck as it is written, before any case changes it. */
#include "app/sweep/steps.h"

static const ff_node *find_named(const ff_node *node, const char *name)
{
    const ff_node *found = node_find(node, name);
    for (const ff_node *child = node->first; child && !found; child = child->next)
        found = find_named(child, name);
    return found;
}

static ff_status require_whole(const ff_node *root, const char *key, ff_error *error)
{
    if (strpbrk(key, ".[") || schema_find("", key))
        return FF_OK;
    const ff_node *meant = find_named(root, key);
    if (!meant && strcmp(key, "angle_of_attack") != 0)
        return FF_OK;
    return FF_FAIL(error, FF_BAD_INPUT, "'%.200s' is not a whole key; did you mean '%s'?", key,
                   meant ? node_path(meant).text : FACEFLUX_ANGLE_KEY);
}

static bool is_single_word(ff_deck *deck, const char *value)
{
    ff_node *node;
    return tree_parse(&deck->arena, value, strlen(value), (ff_place){.source = ""}, &node, &(ff_error){""}) ==
               FF_OK &&
           node->kind == FF_NODE_TEXT;
}

/* A number takes the place of the whole map, as with --set. But who varies one means to keep the rest. */
static ff_status require_no_loss(ff_deck *deck, const ff_study *study, int key, const ff_node *node,
                                 ff_error *error)
{
    const ff_node *raster = node_find(node, "raster"), *value = node_find(node, "value");
    if (!(raster || node_find(node, "patches")) || node->parent == deck->root)
        return FF_OK;
    const char *name = study->keys.items[key];
    ff_path other = value && value->kind == FF_NODE_TEXT ? path_format("%s.value, or ", name) : (ff_path){""};
    FF_EACH_POINT (point, *study_rows(study))
        if (is_single_word(deck, point->values[key]))
            return NODE_FAIL(node, error,
                             "a number in its place would drop its %s; %s %.300sone of `constants` that "
                             "you use in it",
                             raster ? "raster" : "patches",
                             point->is_goal && key == study_key_count(study) - 1 ? "adjust" : "vary",
                             other.text);
    return FF_OK;
}

/* The deck refuses a constant of --set that nothing uses, so a trial must not drop the last use of one. */
static ff_status keep_constants_in_use(ff_sweep *sweep, const ff_deck *deck, const ff_node *adjusted,
                                       ff_error *error)
{
    const ff_node *constants = node_find(deck->root, "constants");
    for (const ff_node *it = constants ? constants->first : NULL; it && adjusted->text; it = it->next)
        if (it->key && it->key_place.line == 0 && strstr(adjusted->text, it->key))
            return arena_print(&sweep->study.arena, &sweep->idle_term, error, " + 0 * (%s)", adjusted->text);
    return FF_OK;
}

static ff_status require_not_set(const ff_case_request *deck, const char *key, ff_error *error)
{
    for (int i = 0; i < deck->setting_count; i++)
        if (strncmp(deck->settings[i], key, strlen(key)) == 0 &&
            strchr("=.[", deck->settings[i][strlen(key)]))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "--set %.200s would change nothing, since %.200s is varied; leave it out",
                           deck->settings[i], key);
    return FF_OK;
}

static bool read_deck(const ff_case_request *request, ff_deck *deck)
{
    ff_error unheard;
    ff_status status = request->text ? deck_parse(deck, request->path, request->text, &unheard)
                                     : deck_read(deck, request->path, &unheard);
    for (int i = 0; i < request->setting_count && status == FF_OK; i++)
        status = tree_set(&deck->arena, deck->root, request->settings[i], &unheard);
    return status == FF_OK;
}

ff_status keys_check(ff_sweep *sweep, ff_error *error)
{
    const ff_study *study = &sweep->study;
    FF_SCOPED_BY(deck_destroy) ff_deck deck = {0};
    if (!read_deck(&sweep->request.deck, &deck))
        return FF_OK; /* loading it tells why */
    for (int key = 0; key < study_key_count(study); key++) {
        const char *name = study->keys.items[key];
        bool is_adjusted = study->column && key == study_key_count(study) - 1;
        ff_node *node;
        FF_TRY(is_adjusted ? FF_OK : require_not_set(&sweep->request.deck, name, error));
        FF_TRY(require_whole(deck.root, name, error));
        if (tree_find(deck.root, name, &node, &(ff_error){""}) != FF_OK)
            continue;
        FF_TRY(require_no_loss(&deck, study, key, node, error));
        FF_TRY(is_adjusted ? keep_constants_in_use(sweep, &deck, node, error) : FF_OK);
    }
    return FF_OK;
}
