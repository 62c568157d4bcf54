#include "app/sweep/stamp.h"

#include "app/results/checkpoint.h"
#include "app/results/checksum.h"
#include "app/text/json.h"

static int64_t add_text(int64_t sum, const char *text)
{
    return checksum_add(sum, text, strlen(text) + 1);
}

/* Numbers and formulas count by what they come to with the deck's constants. */
static int64_t sum_of_text(const ff_deck *deck, const char *text)
{
    ff_arena arena = {0};
    ff_formula formula = {0};
    bool is_formula = text_to_number(text, &formula.constant) ||
                      formula_compile(&arena, text, deck->constants, FF_IN_SPACE | FF_IN_TIME, &formula,
                                      &(ff_error){""}) == FF_OK;
    int64_t sum = add_text(0, !is_formula         ? text
                              : formula.variables ? formula.text
                                                  : number_text(formula.constant).text);
    for (int i = 0; is_formula && formula.variables && i < deck->constants.count; i++)
        if (strstr(formula.text, deck->constants.items[i].name))
            sum = add_text(sum, number_text(deck->constants.items[i].value).text);
    arena_destroy(&arena);
    return sum;
}

/* A file counts by what was read from it, so it may be moved. The order of a map's keys does not count. */
static int64_t sum_of(const ff_deck *deck, const ff_node *node)
{
    int64_t sum = node->checksum;
    if (node->kind == FF_NODE_TEXT && !(node->is_path && node->checksum))
        sum += node->is_path ? add_text(0, basename(node->text)) : sum_of_text(deck, node->text);
    int index = 0;
    for (const ff_node *child = node->first; child; child = child->next, index++)
        sum += add_text(sum_of(deck, child), child->key ? child->key : number_text(index).text);
    return sum & UINT32_MAX;
}

static bool is_among(const char *key, const char *keys)
{
    return strstr(keys, path_format(" %s ", key).text) != NULL;
}

ff_status stamp_create(const ff_case *loaded, ff_mesh_identity mesh, json_t **stamp, ff_error *error)
{
    const ff_deck *deck = loaded->deck;
    ff_checkpoint start = {0};
    ff_status status = loaded->initial_from
                           ? checkpoint_describe(loaded->initial_from, loaded->mesh.part.ranks, &start, error)
                           : FF_OK;
    checkpoint_destroy(&start);
    FF_TRY(status);
    if (!(*stamp = json_pack("{sI}", "mesh", (json_int_t)mesh.checksum)))
        return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the sweep's cases");
    for (const ff_node *section = deck->root->first; section; section = section->next)
        for (const ff_node *node = section->first; node && strcmp(section->key, "constants") != 0;
             node = node->next)
            if (!is_among(node_path(node).text, " output.directory output.checkpoint_seconds mesh.file "))
                json_object_set_new(*stamp, node_path(node).text, json_integer(sum_of(deck, node)));
    if (loaded->initial_from)
        json_object_set_new(*stamp, "initial.from", json_integer(start.checksum));
    return FF_OK;
}

int64_t stamp_sum(const json_t *stamp, const char *sections)
{
    const char *key;
    json_t *value;
    int64_t sum = 0;
    json_object_foreach ((json_t *)stamp, key, value)
        if (!sections || is_among(path_format("%.*s", (int)strcspn(key, "."), key).text, sections))
            sum += add_text(json_integer_value(value), key);
    return sum;
}

static const char *first_difference(const json_t *one, const json_t *other)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)one, key, value) {
        const json_t *theirs = json_object_get(other, key);
        bool is_limit = is_among(key, theirs ? " time.end time.steps time.steady " : " time.end time.steps ");
        if (!is_limit && !json_equal(value, theirs))
            return key;
    }
    return NULL;
}

const char *stamp_difference(const json_t *old, const json_t *now)
{
    const char *key = first_difference(now, old);
    return key ? key : first_difference(old, now);
}
