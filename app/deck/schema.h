/* Every key of a deck. The solver's catalog adds the names of inputs, boundary types, fluxes and fields. */
#pragma once

#include "solver/models/catalog.h"

typedef enum {
    FF_KEY_SECTION, /* a map with rows of its own */
    FF_KEY_NAMED,   /* a map whose keys the user chooses */
    FF_KEY_TEXT,
    FF_KEY_PATH,
    FF_KEY_NUMBER,
    FF_KEY_INTEGER,
    FF_KEY_BOOLEAN,
    FF_KEY_CHOICE,
    FF_KEY_NUMBERS,
    FF_KEY_INTEGERS,
    FF_KEY_NAMES,
    FF_KEY_LIST,
    FF_KEY_VALUE,
    FF_KEY_REGION,
    FF_KEY_LINE,
} ff_key_type;

/* All zeros allows any finite number. */
typedef struct {
    enum { FF_UNBOUNDED, FF_FROM, FF_ABOVE } start;
    double least;
    double most; /* 0 for no limit */
} ff_range;

typedef struct {
    const char *section; /* "" at the top; "monitors.NAME" under a name the user chooses */
    const char *name;
    const char *help;
    const char *only;     /* the types that take it; NULL for all */
    const char *fallback; /* the default, where it is a fixed word */
    ff_range range;
    const ff_choice *choices; /* NULL where they depend on the model */
    ff_key_type type;
    bool of_models; /* only those take it that list it among their keys */
    bool required;
    bool shorthand; /* a single word in place of the whole section is this key's value */
} ff_key;

/* Ends with a row whose name is NULL. */
extern const ff_key ff_keys[];

/* A key's choices are in the order of their enum: these, ff_shape, ff_monitor_type and ff_map_format. */
enum { FF_SOURCE_RAIN, FF_SOURCE_INFLOW };
enum { FF_STRUCTURE_WEIR, FF_STRUCTURE_CULVERT, FF_STRUCTURE_PUMP };
enum { FF_LAW_CONSTANT, FF_LAW_SUTHERLAND };

const ff_key *schema_find(const char *section, const char *name);

/* `model` and `type` may be NULL; while neither is known, every key applies. */
bool schema_applies(const ff_key *key, const ff_model *model, const char *type);

bool schema_in_range(const ff_key *key, double number);

typedef struct {
    char text[160];
} ff_phrase;

/* "a number above 1" */
ff_phrase schema_describe(const ff_key *key);
