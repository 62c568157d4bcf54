/* A deck as a tree, in which every node knows where it was written. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "app/deck/arena.h"

typedef struct {
    const char *source; /* the file, or the whole --set argument */
    int line, column;   /* from 1; the line is 0 on the command line */
} ff_place;

typedef enum { FF_NODE_EMPTY, FF_NODE_TEXT, FF_NODE_LIST, FF_NODE_MAP } ff_node_kind;

typedef struct ff_node {
    ff_node_kind kind;
    const char *key;  /* NULL outside a map */
    const char *text; /* a map has one only where --set added keys to a single word */
    ff_place place, key_place;
    int count;
    bool is_default, is_path; /* the user did not write it; it names a file or a folder */
    uint32_t checksum;        /* of what was read from its file */
    struct ff_node *parent, *first, *last, *next;
} ff_node;

/* NULL if `map` is NULL, is no map or lacks the key. */
ff_node *node_find(const ff_node *map, const char *key);

/* Appends a child placed where its parent is: a text, or an empty node if `text` is NULL. */
ff_status node_add(ff_arena *arena, ff_node *parent, const char *key, const char *text, ff_node **child,
                   ff_error *error);
void node_append(ff_node *parent, ff_node *child);
void node_remove(ff_node *node);

/* Gives the node the other's value, and its children. */
void node_replace(ff_node *node, const ff_node *value);

/* The numbers count in single precision, since the last bits of a projection differ between machines. Returns
 * the node. */
ff_node *node_add_to_checksum(ff_node *node, const double *numbers, int64_t count);

/* Whether the node is this single word. */
bool node_is(const ff_node *node, const char *text);

/* The order of a map's keys does not count. */
bool node_equal(const ff_node *a, const ff_node *b);

bool node_from_command_line(const ff_node *node);

typedef struct {
    char text[768];
} ff_label;

/* "deck.yaml:14:3" */
ff_label place_label(ff_place place);

/* "initial.velocity[0]" */
ff_label node_path(const ff_node *node);

/* "deck.yaml:14:3: initial.velocity[0]" */
ff_label node_label(const ff_node *node);

/* Put before the message the place of the node's value, or of its key. */
void node_blame(const ff_node *node, ff_error *error);
void node_blame_key(const ff_node *node, ff_error *error);

#define NODE_FAIL(node, error, ...) (ff_error_set(error, __VA_ARGS__), node_blame(node, error), FF_BAD_INPUT)
#define KEY_FAIL(node, error, ...)                                                                           \
    (ff_error_set(error, __VA_ARGS__), node_blame_key(node, error), FF_BAD_INPUT)

/* As FF_TRY, for a call that does not know which node it works for. */
#define NODE_TRY(node, call, error)                                                                          \
    do {                                                                                                     \
        ff_status blamed_ = (call);                                                                          \
        if (blamed_ != FF_OK) {                                                                              \
            node_blame(node, error);                                                                         \
            return blamed_;                                                                                  \
        }                                                                                                    \
    } while (0)

/* Parses one YAML document. Aliases and merge keys are expanded, and a duplicate key is an error. */
ff_status tree_parse(ff_arena *arena, const char *text, size_t size, ff_place start, ff_node **root,
                     ff_error *error);

/* Applies KEY=VALUE: a dotted key and a YAML value. A null value removes the key. */
ff_status tree_set(ff_arena *arena, ff_node *root, const char *setting, ff_error *error);

/* The node at a dotted key, as tree_set reads that; an empty key gives the root. */
ff_status tree_find(const ff_node *root, const char *key, ff_node **found, ff_error *error);

/* As a YAML document. */
ff_status tree_print(const ff_node *node, bool on_one_line, FILE *stream, ff_error *error);
