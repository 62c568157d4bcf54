/* A deck, read and checked: its mesh, its problem, when to stop and what to write. */
#pragma once

#include "app/data/raster.h"
#include "app/deck/deck.h"
#include "solver/solver.h"

typedef struct ff_case ff_case;

/* An initial state that a program gives, in place of the deck's. */
typedef struct {
    ff_input_set inputs;        /* that make it up; 0 for none */
    double *of[FF_INPUT_COUNT]; /* [cell of the whole mesh]; NULL where the deck's value stays */
} ff_given_start;

typedef struct {
    const char *path;
    const char *text;   /* the deck, in place of that file's; or NULL */
    const char *folder; /* that stands for the working folder; or NULL */
    int setting_count;
    const char *const *settings; /* KEY=VALUE, from --set */
    const char *output;          /* from --output, or NULL */
    const char *backend;         /* that will run it, to refuse early what cannot fit; or NULL */
    const ff_ranks *ranks;       /* that load it together, each its part of the mesh; or NULL */
    bool resuming;               /* so that `initial.from` may have gone */
    bool one_height_a_cell;      /* even if the terrain is finer */
    const ff_case *lender;       /* whose mesh it borrows, if it would make the same; or NULL */
    ff_given_start start;        /* borrowed */
} ff_case_request;

typedef struct {
    double end;             /* INFINITY if not given */
    int64_t steps;          /* INT64_MAX if not given */
    double tolerance;       /* steady: on the residuals; 0 if not given */
    double force_tolerance; /* steady: on the change of the force coefficients; 0 if not given */
    double covered;         /* where a table ends that the run must not outlast; or INFINITY */
    const char *uncovered;  /* the message for a run that gets there */
} ff_stop;

typedef enum { FF_MAP_GEOTIFF, FF_MAP_ASC } ff_map_format;

/* Rasters of the last state, for a GIS. */
typedef struct {
    int field_count;   /* 0 for no maps */
    const int *fields; /* rows of the model's fields: scalars, each among the problem's fields */
    double cell_size;
    ff_map_format format;
    const ff_gis *gis; /* NULL unless the deck names a map */
    ff_crs crs;
    double offset[2];         /* of the terrain, and so of the mesh, from that system */
    const ff_raster *terrain; /* mesh.raster, whose corner the maps share; or NULL */
    ff_grain grain;           /* else the pixels of terrain below the cell; or all 0 */
} ff_maps;

typedef struct {
    const char *directory;
    int64_t every;   /* 0: only the first and last frames, unless there is an interval */
    double interval; /* 0 if not given */
    bool single_precision;
    double checkpoint_seconds;
    ff_maps maps;
} ff_output;

typedef struct ff_case_storage ff_case_storage;

struct ff_case {
    const char *title;
    const ff_deck *deck; /* as run: with its defaults filled in, and absolute paths */
    ff_mesh mesh;
    bool borrows_mesh, one_height_a_cell;
    ff_problem problem;
    const char *initial_from; /* the results folder whose last state starts this run, or NULL */
    ff_stop stop;
    ff_output output;
    int warning_count; /* the deck's and the mesh's */
    const char *const *warnings;
    FF_LIST(const char *) inputs; /* how each table and map was read, in words */
    ff_case_storage *storage;
};

/* `loaded` starts zeroed and must not be moved; case_destroy is safe after a failure. Writes nothing. */
ff_status case_load(const ff_case_request *request, ff_case *loaded, ff_error *error);
void case_destroy(ff_case *loaded);

/* So that a borrower may outlive its lender. */
void case_hand_over_mesh(ff_case *lender, ff_case *borrower);

/* Puts the number of KEY=NUMBER in the place of the one that a boundary has at that key, if nothing else in
 * the case depends on it. `was` is then the old text, and otherwise NULL, and nothing has changed. */
ff_status case_renew_constant(ff_case *loaded, const char *setting, const ff_node **node, const char **was,
                              ff_error *error);

typedef enum { FF_FILE_DECK, FF_FILE_MESH, FF_FILE_RASTER } ff_file_kind;

/* By how the file starts, or else by its suffix; a deck if neither tells. Refuses the files of other
 * programs with what to do about them, and leaves any other fault to the reader. */
ff_status case_file_kind(const char *path, ff_file_kind *kind, ff_error *error);

/* As case_load for a mesh or a raster alone: fills only the mesh, the warnings and a raster's bed. */
ff_status case_load_mesh(const char *path, ff_file_kind kind, ff_case *loaded, ff_error *error);
