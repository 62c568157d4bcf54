/* faceflux: a finite-volume solver whose results have the same bits on GPU and CPU. The manual's page for
 * this header is library.md.
 *
 * The library prints nothing, never exits and catches no signal. Simulations are independent of each other,
 * and each may be used by one thread at a time. */
#ifndef FACEFLUX_H
#define FACEFLUX_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These are also the program's exit statuses. */
typedef enum {
    FACEFLUX_OK = 0,
    FACEFLUX_NOT_MET = 1, /* a steady run did not converge, or results differ */
    FACEFLUX_BAD_INPUT = 2,
    FACEFLUX_BROKE_DOWN = 3,
    FACEFLUX_SYSTEM_FAILED = 4, /* disk, memory or GPU */
    FACEFLUX_STOPPED = 128      /* plus the number that the options' `signal` gave */
} faceflux_status;

/* Of any status but FACEFLUX_OK: the place, the cause and the way out. A call may be given NULL for it. */
typedef struct {
    char message[2048];
} faceflux_error;

typedef enum {
    FACEFLUX_NOTE,
    FACEFLUX_WARNING,
    FACEFLUX_PROGRESS /* at most five a second, each in place of the last */
} faceflux_message_kind;

typedef enum { FACEFLUX_KEEP, FACEFLUX_OVERWRITE, FACEFLUX_RESUME } faceflux_old_results;

/* All zeros, or NULL, gives the defaults. The library copies what it keeps. */
typedef struct {
    /* The deck itself, in YAML. The deck's path then only names it, and says where its relative paths start.
     */
    const char *text;
    const char *const *settings; /* each is KEY=VALUE, as for --set */
    int setting_count;

    const char *backend; /* "auto", "cuda", "cpu" or "reference" */
    int threads;         /* 0 for as many as help */

    const char *output;               /* the folder for the results */
    faceflux_old_results old_results; /* that are there; to keep them is to refuse the run */

    /* The address of an MPI_Comm. All its ranks then make each call together. */
    const void *communicator;

    /* Gets each line that the program would print, on the calling thread of the first rank. */
    void (*listener)(void *context, faceflux_message_kind kind, const char *line);

    /* Is asked before anything is written, and then between batches of steps. It gives 0 to go on, or else a
     * signal's number, from 1 to 127. */
    int (*signal)(void *context);
    void *context;
} faceflux_options;

typedef struct {
    const char *version;  /* "0.1.0" */
    const char *backends; /* "cuda cpu reference" */
    bool has_mpi;
    int results_format;
} faceflux_build;

const faceflux_build *faceflux_this_build(void);

/* A simulation. */

typedef struct faceflux_simulation faceflux_simulation;

/* Writes nothing unless the options name an `output`. After a failure the simulation is NULL. */
faceflux_status faceflux_create(const char *deck, const faceflux_options *options,
                                faceflux_simulation **simulation, faceflux_error *error);

/* Saves, if there is anything new to save, and releases the simulation whatever happens. It may be NULL. */
faceflux_status faceflux_close(faceflux_simulation *simulation, faceflux_error *error);

/* Completes the output folder with a frame of the present state, a checkpoint, the maps and the summary. */
faceflux_status faceflux_save(faceflux_simulation *simulation, faceflux_error *error);

/* Takes that many steps, or fewer if the deck's end or convergence comes first. It is refused at that end.
 * After any of these three has broken down or been stopped, the state is the last good one. */
faceflux_status faceflux_step(faceflux_simulation *simulation, int64_t steps, faceflux_error *error);

/* Steps to exactly that time, which becomes `time.end` if it is later. */
faceflux_status faceflux_advance_to(faceflux_simulation *simulation, double time, faceflux_error *error);

/* Steps to the deck's end or to convergence, and saves. */
faceflux_status faceflux_advance_to_end(faceflux_simulation *simulation, faceflux_error *error);

/* What it points to lasts until the next call that does not take a constant simulation. */
typedef struct {
    const char *model, *backend, *device;
    const char *output; /* an absolute path, or NULL */
    int dimension;
    int64_t mesh_cells;
    int64_t cells;               /* this rank's, for which a field has values */
    const int32_t *cell_numbers; /* theirs in the mesh file, ascending; NULL if they are all of them */
    int64_t step;
    double time;
    bool is_over, is_converged;

    int field_count; /* that the model has */
    const char *const *field_names;
    int boundary_count;
    const char *const *boundary_names;

    /* As history.csv, from the first step or from the one that was resumed. */
    int column_count;
    const char *const *column_names;
    int64_t row_count;
    const double *history; /* [row][column] */
} faceflux_info;

const faceflux_info *faceflux_describe(const faceflux_simulation *simulation);

/* The simulation's own memory, which lasts until its next call. */
typedef struct {
    const double *values; /* [row][width] */
    int64_t rows;
    int width; /* 3 for a vector, also in 2D; else 1 */
} faceflux_array;

/* Any field of the model, "cell_center" or "cell_volume", in the mesh file's order. */
faceflux_status faceflux_get_field(faceflux_simulation *simulation, const char *name, faceflux_array *field,
                                   faceflux_error *error);

/* On this rank's faces of a gas's boundary: a field of the surfaces, "face_center", "face_normal",
 * "face_area" or "face_cell". */
faceflux_status faceflux_get_surface(faceflux_simulation *simulation, const char *boundary, const char *name,
                                     faceflux_array *field, faceflux_error *error);

/* Replaces these fields of the state at once, and keeps the others. A gas takes density, pressure,
 * temperature and velocity; water depth, level and velocity; transport concentration. An array may have one
 * row for all cells, and in 2D a vector may have a width of 2. A refusal changes nothing. */
faceflux_status faceflux_set_fields(faceflux_simulation *simulation, int count, const char *const *names,
                                    const faceflux_array *fields, faceflux_error *error);

/* A part of the deck as it runs, with its defaults, in YAML. The key is dotted, or empty for the whole. The
 * text lasts until the next call. */
faceflux_status faceflux_get(faceflux_simulation *simulation, const char *key, const char **value,
                             faceflux_error *error);

/* Changes the deck from this step on, as --resume with --set would. Each setting is KEY=VALUE. A refusal
 * changes nothing. */
faceflux_status faceflux_set(faceflux_simulation *simulation, int count, const char *const *settings,
                             faceflux_error *error);

/* The same for one number, with all its bits. */
faceflux_status faceflux_set_number(faceflux_simulation *simulation, const char *key, double value,
                                    faceflux_error *error);

/* The program's commands. Each writes to `report` what the program prints on its standard output. */

typedef enum { FACEFLUX_TEXT, FACEFLUX_JSON } faceflux_format;

/* As a tolerance. */
#define FACEFLUX_SAME_BITS (-1.0)

/* Without an `output`, into the deck's `output.directory`. The folder's path goes into `folder`, which may be
 * NULL, as soon as it is known. */
faceflux_status faceflux_run(const char *deck, const faceflux_options *options, char folder[4096],
                             faceflux_error *error);

#define FACEFLUX_ANGLE_KEY "initial.angle_of_attack"

/* The cases of a sweep are all combinations of those that are given. See studies.md. */
typedef struct {
    const char *const *variations; /* each is KEY=VALUES, as for --vary */
    int variation_count;
    const char *table;  /* the path of a table of cases, or NULL */
    const char *target; /* COLUMN=VALUES, or NULL */
    const char *adjust; /* the key that is to meet the target; NULL for FACEFLUX_ANGLE_KEY */
    double tolerance;   /* on the target; 0 for the default */
    bool cold;          /* no case starts from another */
} faceflux_study;

/* The folder is as for faceflux_run. If cases have failed, so does this, after the others have run. */
faceflux_status faceflux_sweep(const char *deck, const faceflux_study *study, const faceflux_options *options,
                               char folder[4096], faceflux_error *error);

faceflux_status faceflux_check(const char *deck_or_mesh, const faceflux_options *options,
                               faceflux_format format, FILE *report, faceflux_error *error);

/* `model` may be NULL. */
faceflux_status faceflux_init(const char *mesh, const char *model, const faceflux_options *options,
                              FILE *report, faceflux_error *error);

/* `steps` is negative for no limit. */
faceflux_status faceflux_verify(const char *deck, const faceflux_options *options, int64_t steps,
                                double tolerance, FILE *report, faceflux_error *error);

faceflux_status faceflux_compare(const char *first, const char *second, double tolerance, FILE *report,
                                 faceflux_error *error);

/* `name` may be NULL for all. The floods are timed as processes of `program`, which is a path of faceflux. */
faceflux_status faceflux_bench(const char *name, const char *program, const faceflux_options *options,
                               faceflux_format format, FILE *report, faceflux_error *error);

/* For a program with no MPI of its own. If a launcher started it as one of several with the same `command`,
 * whose words end with NULL, this starts MPI and gives a communicator for the options; and else NULL. */
faceflux_status faceflux_join_ranks(char *const *command, const void **communicator, int *rank,
                                    faceflux_error *error);
void faceflux_leave_ranks(const void *communicator);

#ifdef __cplusplus
}
#endif

#endif
