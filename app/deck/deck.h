/* A deck's tree and constants, and its single items read as numbers, names and paths. */
#pragma once

#include "app/deck/formula.h"
#include "app/deck/names.h"
#include "app/deck/schema.h"
#include "app/deck/tree.h"
#include "app/gis/gis.h"

/* Starts zeroed; deck_destroy is safe after any failure. */
typedef struct {
    ff_arena arena;
    const char *path;
    const char *text;   /* as written */
    const char *folder; /* that stands for the working folder; or NULL */
    ff_node *root;
    ff_constant_list constants;
    int formula_count;     /* of those that vary */
    size_t bytes_added;    /* to them, by writing out the constants that vary */
    const ff_model *model; /* once known, it decides which keys apply */
    ff_paths files;        /* that it reads, with links followed */
} ff_deck;

ff_status deck_read(ff_deck *deck, const char *path, ff_error *error);

/* The same from memory. The path need not exist. */
ff_status deck_parse(ff_deck *deck, const char *path, const char *written, ff_error *error);
void deck_destroy(ff_deck *deck);

/* Evaluates the entries of `constants`, a map. */
ff_status deck_define_constants(ff_deck *deck, const ff_node *constants, ff_error *error);

/* The message for a node of the wrong kind: "expected a list, but found a map". */
ff_status deck_expected(const ff_node *node, const char *wanted, ff_error *error);

ff_status deck_text(const ff_node *node, const char *wanted, const char **text, ff_error *error);
ff_status deck_formula(ff_deck *deck, const ff_node *node, unsigned allowed, ff_formula *formula,
                       ff_error *error);
ff_status deck_number(ff_deck *deck, const ff_node *node, double *number, ff_error *error);
ff_status deck_boolean(const ff_node *node, bool *truth, ff_error *error);

/* `noun` says what is chosen: "flux". */
ff_status deck_choice(const ff_node *node, ff_names names, const char *noun, int *index, ff_error *error);

/* Checks that the node is a list with an item for each axis, and in 2D perhaps a third that is 0. */
ff_status deck_vector(ff_deck *deck, const ff_node *node, int dimension, ff_error *error);

/* Reads a first `~` as a shell would, which does not do it after the = of an option. */
ff_status deck_expand_home(ff_deck *deck, const char *written, const char **path, ff_error *error);

/* An existing path, relative to the deck or, on the command line, to the working folder. The node is left
 * holding the absolute path. */
ff_status deck_path(ff_deck *deck, ff_node *node, const char **path, ff_error *error);
