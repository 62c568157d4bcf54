#include "app/deck/deck.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/deck/limits.h"
#include "mesh/text/text.h"

/* YAML allows tabs on a line that is blank or only a comment, but libyaml does not. */
static void clear_idle_tabs(char *line)
{
    while (*line) {
        size_t indent = strspn(line, " \t");
        if (strchr("#\n", line[indent]))
            memset(line, ' ', indent);
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
}

static ff_status parse(ff_deck *deck, const char *path, ff_text text, ff_error *error)
{
    clear_idle_tabs(text.bytes);
    FF_TRY(arena_print(&deck->arena, &deck->text, error, "%s", text.bytes));
    FF_TRY(arena_print(&deck->arena, &deck->path, error, "%s", path));
    FF_TRY(tree_parse(&deck->arena, text.bytes, text.size, (ff_place){deck->path, 1, 1}, &deck->root, error));
    if (deck->root->kind != FF_NODE_MAP)
        return NODE_FAIL(deck->root, error,
                         "%s; a deck has the sections mesh, model, initial, boundaries and time, and "
                         "`faceflux init MESH` prints one",
                         deck->root->kind == FF_NODE_EMPTY ? "the file is empty" : "this is not a deck");
    return FF_OK;
}

ff_status deck_read(ff_deck *deck, const char *path, ff_error *error)
{
    FF_SCOPED_BY(text_destroy) ff_text text = {0};
    FF_TRY(text_load(path, FF_DECK_MAX_BYTES, &text, error));
    return parse(deck, path, text, error);
}

ff_status deck_parse(ff_deck *deck, const char *path, const char *written, ff_error *error)
{
    FF_SCOPED_BY(text_destroy) ff_text text = {0};
    if (strlen(written) > FF_DECK_MAX_BYTES)
        return FF_FAIL(error, FF_BAD_INPUT, "%.1500s: a deck has at most %d bytes; put long tables in files",
                       path, FF_DECK_MAX_BYTES);
    FF_TRY(text_copy_bytes(written, strlen(written), &text, error));
    FF_TRY(text_decode(path, &text, error));
    return parse(deck, path, text, error);
}

void deck_destroy(ff_deck *deck)
{
    for (size_t i = 0; i < deck->files.count; i++)
        free(deck->files.items[i]);
    free((void *)deck->files.items);
    arena_destroy(&deck->arena);
}

ff_status deck_define_constants(ff_deck *deck, const ff_node *constants, ff_error *error)
{
    if (constants->count > FF_DECK_MAX_CONSTANTS)
        return NODE_FAIL(constants, error, "more than %d constants", FF_DECK_MAX_CONSTANTS);
    FF_TRY(ARENA_NEW(&deck->arena, deck->constants.items, constants->count, error));
    for (ff_node *entry = constants->first; entry; entry = entry->next) {
        ff_formula formula;
        if (formula_check_name(entry->key, error) != FF_OK)
            return KEY_FAIL(entry, error, "%s", error->message);
        FF_TRY(deck_formula(deck, entry, FF_IN_SPACE | FF_IN_TIME, &formula, error));
        deck->constants.items[deck->constants.count++] = (ff_constant){.name = entry->key,
                                                                       .value = formula.constant,
                                                                       .variables = formula.variables,
                                                                       .text = formula.text};
    }
    return FF_OK;
}

ff_status deck_expected(const ff_node *node, const char *wanted, ff_error *error)
{
    if (node->kind == FF_NODE_TEXT)
        return NODE_FAIL(node, error, "expected %s, but found '%.80s'", wanted, node->text);
    if (node->kind == FF_NODE_MAP && node->text && node->first) /* --set gave keys to a word */
        return KEY_FAIL(node->first, error, "expected %s, which has no key '%s'", wanted, node->first->key);
    if (node->kind == FF_NODE_LIST)
        return NODE_FAIL(node, error, "expected %s, but found a list of %d", wanted, node->count);
    return NODE_FAIL(node, error, "expected %s, but found %s", wanted,
                     node->kind == FF_NODE_MAP ? "a map" : "nothing");
}

ff_status deck_text(const ff_node *node, const char *wanted, const char **text, ff_error *error)
{
    *text = node->text;
    if (node->kind == FF_NODE_TEXT && *node->text)
        return FF_OK;
    deck_expected(node, wanted, error);
    return FF_BAD_INPUT;
}

ff_status deck_formula(ff_deck *deck, const ff_node *node, unsigned allowed, ff_formula *formula,
                       ff_error *error)
{
    const char *text;
    FF_TRY(deck_text(node, "a number or a formula", &text, error));
    NODE_TRY(node, formula_compile(&deck->arena, text, deck->constants, allowed, formula, error), error);
    if (formula->variables && ++deck->formula_count > FF_DECK_MAX_FORMULAS)
        return NODE_FAIL(node, error, "more than %d formulas that vary", FF_DECK_MAX_FORMULAS);
    if (formula->variables && strlen(formula->text) > strlen(text))
        deck->bytes_added += strlen(formula->text) - strlen(text);
    if (deck->bytes_added > FF_DECK_MAX_ADDED_BYTES)
        return NODE_FAIL(node, error,
                         "written out, the constants that vary add more than %d characters to the deck",
                         FF_DECK_MAX_ADDED_BYTES);
    return FF_OK;
}

ff_status deck_number(ff_deck *deck, const ff_node *node, double *number, ff_error *error)
{
    ff_formula formula;
    FF_TRY(deck_formula(deck, node, 0, &formula, error));
    *number = formula.constant;
    return FF_OK;
}

ff_status deck_boolean(const ff_node *node, bool *truth, ff_error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (int i = 0; i < FF_LENGTH(words); i++)
        if (node->kind == FF_NODE_TEXT && strcasecmp(node->text, words[i]) == 0) {
            *truth = i % 2;
            return FF_OK;
        }
    deck_expected(node, "true or false", error);
    return FF_BAD_INPUT;
}

ff_status deck_choice(const ff_node *node, ff_names names, const char *noun, int *index, ff_error *error)
{
    const char *text;
    FF_TRY(deck_text(node, "a name", &text, error));
    *index = names_find(names, text);
    if (*index >= 0)
        return FF_OK;
    names_refuse(names, noun, text, error);
    node_blame(node, error);
    return FF_BAD_INPUT;
}

static bool has_bare_comma(const ff_node *item)
{
    return item->text && item->next->place.line == item->place.line &&
           item->next->place.column == item->place.column + (int)strlen(item->text) + 1;
}

/* As in [1,5, 0]: two whole numbers with only a comma between them, where the next comma has a space. */
static bool has_decimal_comma(const ff_node *list)
{
    const ff_node *whole = list->first, *fraction = whole->next;
    return has_bare_comma(whole) && fraction->text && !has_bare_comma(fraction) &&
           text_to_integer(whole->text, &(int64_t){0}) && text_is_digit(*fraction->text) &&
           !strchr(fraction->text, '.');
}

ff_status deck_vector(ff_deck *deck, const ff_node *node, int dimension, ff_error *error)
{
    if (node->kind != FF_NODE_LIST || node->count < dimension || node->count > 3)
        return deck_expected(node, dimension == 2 ? "[x, y] on this 2D mesh" : "[x, y, z] on this 3D mesh",
                             error);
    if (node->count == dimension)
        return FF_OK;
    if (has_decimal_comma(node))
        return NODE_FAIL(node, error,
                         "'%s,%s' would be two numbers: write a decimal point, or a space after the comma",
                         node->first->text, node->first->next->text);
    ff_formula third;
    FF_TRY(deck_formula(deck, node->last, FF_IN_SPACE | FF_IN_TIME, &third, error));
    if (third.variables || third.constant != 0)
        return NODE_FAIL(node->last, error, "the mesh is 2D: leave out the third component, or make it 0");
    return FF_OK;
}
