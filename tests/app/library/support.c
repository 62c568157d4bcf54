#include "tests/app/library/support.h"

#include <ftw.h>
#include <unistd.h>

const char tube[] =
    "mesh: {box: {cells: [100, 2], to: [1, 0.02]}}\n"
    "model: {name: euler}\n"
    "initial: {density: 'if(x < 0.5, 1, 0.125)', pressure: 'if(x < 0.5, 1, 0.1)', velocity: [0, 0]}\n"
    "boundaries: {default: slip_wall}\n"
    "time: {end: 0.2}\n"
    "output: {every: 25}\n";
const char duct[] = "mesh: {box: {cells: [24, 4], to: [3, 0.5], shape: triangle}}\n"
                    "model: {name: euler}\n"
                    "initial: {mach: 0.4, pressure: 9e4, temperature: 290}\n"
                    "boundaries:\n"
                    "  xmin: {type: inlet, total_pressure: 1e5, total_temperature: 300}\n"
                    "  xmax: {type: outlet, pressure: 9e4}\n"
                    "  default: slip_wall\n"
                    "time: {end: 0.01}\n"
                    "output: {every: 10}\n";
const char basin[] = "mesh: {box: {cells: [40, 4], to: [40, 4]}}\n"
                     "model: {name: shallow_water, bed: 0.01 * x, manning: 0.1}\n"
                     "initial: {level: -1}\n"
                     "boundaries: {xmin: {type: level, level: -1}, default: wall}\n"
                     "time: {end: 2000}\n"
                     "output: {every: 0}\n";

faceflux_error error;

faceflux_options options_for(const char *deck, const char *output, const char *const *settings)
{
    faceflux_options options = {.text = deck, .output = output, .settings = settings, .threads = 1};
    while (settings && settings[options.setting_count])
        options.setting_count++;
    return options;
}

faceflux_simulation *make(const char *deck, const char *output, const char *const *settings)
{
    faceflux_simulation *simulation;
    faceflux_options options = options_for(deck, output, settings);
    assert_ok(faceflux_create(NULL, &options, &simulation, &error));
    return simulation;
}

faceflux_status set(faceflux_simulation *simulation, const char *setting)
{
    return faceflux_set(simulation, 1, &setting, &error);
}

faceflux_array field_of(faceflux_simulation *simulation, const char *name)
{
    faceflux_array field;
    assert_ok(faceflux_get_field(simulation, name, &field, &error));
    return field;
}

void assert_same_field(faceflux_simulation *a, faceflux_simulation *b, const char *name)
{
    faceflux_array ours = field_of(a, name), theirs = field_of(b, name);
    assert_true(ours.rows > 0 && ours.rows == theirs.rows);
    assert_memory_equal(ours.values, theirs.values, (size_t)(ours.rows * ours.width) * sizeof(double));
}

void assert_same_history(const faceflux_simulation *a, const faceflux_simulation *b)
{
    const faceflux_info *ours = faceflux_describe(a), *theirs = faceflux_describe(b);
    assert_int_equal(ours->row_count, theirs->row_count);
    assert_memory_equal(ours->history, theirs->history,
                        (size_t)(ours->row_count * ours->column_count) * sizeof(double));
}

void assert_same_results(const char *a, const char *b)
{
    assert_ok(faceflux_compare(a, b, FACEFLUX_SAME_BITS, stdout, &error));
}

int enter_folder(void **state)
{
    char *folder = strdup(P_tmpdir "/faceflux-library-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int leave_folder(void **state)
{
    int status = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status;
}
