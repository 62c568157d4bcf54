/* A tree as YAML that reads back as the same tree. */
#include <string.h>
#include <strings.h>

#include "app/deck/tree.h"
#include "app/text/json.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum { MOST_ON_A_LINE = 8 };

static bool can_go_unquoted(const char *text)
{
    size_t length = strlen(text);
    if (length == 0 || text[length - 1] == ' ' || strcasecmp(text, "null") == 0)
        return false;
    const char *start = text + (text[0] == '-');
    return strspn(start, LETTERS_AND_DIGITS "_/") > 0 &&
           strspn(start, LETTERS_AND_DIGITS "_/.+-*^<>= ") == strlen(start);
}

void tree_print_text(const char *text, FILE *stream)
{
    if (can_go_unquoted(text))
        fputs(text, stream);
    else
        json_write_string(stream, text);
}

static void print_inline(const ff_node *node, FILE *stream)
{
    if (node->kind == FF_NODE_EMPTY || node->kind == FF_NODE_TEXT) {
        if (node->text)
            tree_print_text(node->text, stream);
        else
            fputs("null", stream);
        return;
    }
    fputc(node->kind == FF_NODE_MAP ? '{' : '[', stream);
    for (ff_node *child = node->first; child; child = child->next) {
        if (child->key) {
            tree_print_text(child->key, stream);
            fputs(": ", stream);
        }
        print_inline(child, stream);
        fputs(child->next ? ", " : "", stream);
    }
    fputc(node->kind == FF_NODE_MAP ? '}' : ']', stream);
}

static int count_leaves(const ff_node *node)
{
    int leaves = node->count == 0;
    for (ff_node *child = node->first; child; child = child->next)
        leaves += count_leaves(child);
    return leaves;
}

static void print_block(const ff_node *node, int depth, FILE *stream)
{
    fprintf(stream, "%*s", 2 * depth, "");
    if (node->key)
        tree_print_text(node->key, stream);
    fputc(node->key ? ':' : '-', stream);
    if (node->count == 0 || (depth > 0 && count_leaves(node) <= MOST_ON_A_LINE)) {
        fputc(' ', stream);
        print_inline(node, stream);
        fputc('\n', stream);
        return;
    }
    fputc('\n', stream);
    for (ff_node *child = node->first; child; child = child->next)
        print_block(child, depth + 1, stream);
}

void tree_print_entry(const ff_node *entry, FILE *stream)
{
    print_block(entry, 0, stream);
}
