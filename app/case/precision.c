/* Refuses single precision to a run whose answer floats would spoil. */
#include <float.h>
#include <math.h>

#include "app/case/steps.h"
#include "solver/problem/sample.h"

enum { SAMPLED_CELLS = 20000, SAMPLED_TIMES = 64, BATCH = 256 };

/* A wave of this share of the value that it rides on has an error of half a percent. */
static const double least_contrast = 3e-5;

/* Limiters and fluxes square these, and multiply two densities. */
static const double least_size = 1e-9, greatest_size = 1e15;

typedef struct {
    double greatest, negated_least;
} range;

/* Of each input, in the deck's start, materials and boundaries. */
typedef struct {
    range of[FF_INPUT_COUNT];
} survey;

static survey survey_empty(void)
{
    survey empty;
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        empty.of[input] = (range){-INFINITY, -INFINITY};
    return empty;
}

static range joined(range a, range b)
{
    return (range){fmax(a.greatest, b.greatest), fmax(a.negated_least, b.negated_least)};
}

static double size_of(range values)
{
    return fmax(fmax(values.greatest, values.negated_least), 0);
}

/* The spread over a size. What a formula's own round-off leaves counts as none. */
static double contrast_of(range values, double size)
{
    double spread = values.greatest + values.negated_least;
    return spread > 1e-12 * size_of(values) && size > 0 ? spread / size : 0;
}

/* Spread unevenly, so that no period hides between them. */
static double sampled_time(const ff_problem *problem, int index)
{
    if (index == 0)
        return 0;
    return isfinite(problem->end) ? problem->end * fmod(index * 0.6180339887, 1)
                                  : exp2(0.7 * (index - 0.6 * SAMPLED_TIMES));
}

/* A flawed value is reported when the solver samples it. */
static void survey_value(const ff_problem *problem, const ff_value *value, ff_places places, range *found)
{
    double out[BATCH];
    for (int32_t row = 0; value->table && row < value->table->count; row++)
        *found = joined(*found, (range){value->table->value[row], -value->table->value[row]});
    for (int index = 0; !value->table && index < (value->varies_in_time ? SAMPLED_TIMES : 1); index++) {
        if (sample_places(value, FF_ANY_SIGN, &places, sampled_time(problem, index), out, &(ff_error){""}) !=
            FF_OK)
            return;
        for (int32_t i = 0; i < places.count; i++)
            *found = joined(*found, (range){out[i], -out[i]});
    }
}

static void survey_given(const ff_problem *problem, const ff_prescribed *given, ff_places places, survey *all)
{
    survey own = survey_empty();
    for (int input = 0; input < FF_INPUT_COUNT && places.count > 0; input++)
        if (given->of[input])
            survey_value(problem, given->of[input], places, own.of + input);
    range density = own.of[FF_INPUT_DENSITY], temperature = own.of[FF_INPUT_TEMPERATURE];
    double r = problem->constants.gas_constant;
    if (density.greatest > 0 && temperature.greatest > 0)
        own.of[FF_INPUT_PRESSURE] = (range){r * density.greatest * temperature.greatest,
                                            -r * density.negated_least * temperature.negated_least};
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        all->of[input] = joined(all->of[input], own.of[input]);
}

/* The samples go by the cells' numbers, so all ranks together take those of one process. */
static void survey_cells(const ff_problem *problem, int32_t stride, survey *all)
{
    const ff_mesh *mesh = problem->mesh;
    int32_t cells[BATCH];
    for (int32_t cell = 0; cell < mesh->cell_count;) {
        ff_places places = {mesh, false, 0, cells};
        for (; cell < mesh->cell_count && places.count < BATCH; cell++)
            if (mesh_owns(mesh, cell) && mesh_cell_number(mesh, cell) % stride == 0)
                cells[places.count++] = cell;
        survey_given(problem, &problem->initial, places, all);
        survey_given(problem, &problem->materials, places, all);
    }
}

static void survey_boundaries(const ff_problem *problem, survey *all)
{
    const ff_mesh *mesh = problem->mesh;
    int32_t faces[BATCH];
    for (int b = 0; b < problem->boundary_count; b++)
        for (int32_t edge = 0; edge < mesh->boundary_face_count;) {
            ff_places places = {mesh, true, 0, faces};
            for (; edge < mesh->boundary_face_count && places.count < BATCH; edge++)
                if (problem->boundary_of_face[edge] == b &&
                    mesh_owns(mesh, mesh->face_cells[mesh->boundary_faces[edge]][0]))
                    faces[places.count++] = mesh->boundary_faces[edge];
            for (int c = 0; c < problem->boundaries[b].condition_count; c++)
                survey_given(problem, &problem->boundaries[b].conditions[c].given, places, all);
        }
}

static double length_of(const survey *all, int vector)
{
    const range *parts = all->of + vector;
    return speed_of((double[3]){size_of(parts[0]), size_of(parts[1]), size_of(parts[2])});
}

typedef struct {
    const char *name;
    double size, contrast;
} quantity;

typedef struct {
    quantity quantities[6];
    double dynamic; /* the pressure of a gas's motion, over the static one */
    double drive;   /* the differences of pressure that move a gas, over that pressure; else 1 */
} scales;

static quantity quantity_of(const char *name, range values)
{
    return (quantity){name, size_of(values), contrast_of(values, size_of(values))};
}

/* A body force moves a gas by the differences of its weight, if it has any. */
static scales scales_of(const ff_problem *problem, const survey *all, double extent)
{
    const range *of = all->of;
    quantity pressure = quantity_of("pressure", joined(of[FF_INPUT_PRESSURE], of[FF_INPUT_TOTAL_PRESSURE]));
    quantity density = quantity_of("density", of[FF_INPUT_DENSITY]);
    quantity temperature = quantity_of("temperature", of[FF_INPUT_TEMPERATURE]);
    double depth = of[FF_INPUT_LEVEL].greatest +
                   (problem->materials.of[FF_INPUT_BED] ? of[FF_INPUT_BED].negated_least : 0);
    scales found = {{pressure,
                     density,
                     temperature,
                     quantity_of("concentration", of[FF_INPUT_CONCENTRATION]),
                     {"depth", 0, quantity_of("", of[FF_INPUT_DEPTH]).contrast},
                     {"depth", 0, contrast_of(of[FF_INPUT_LEVEL], depth)}},
                    .drive = 1};
    double rt = fmax(problem->constants.gas_constant *
                         fmax(temperature.size, size_of(of[FF_INPUT_TOTAL_TEMPERATURE])),
                     density.size > 0 ? pressure.size / -of[FF_INPUT_DENSITY].negated_least : 0);
    if (!(rt > 0))
        return found;
    double uneven = fmax(density.contrast, temperature.contrast);
    double weight = length_of(all, FF_INPUT_BODY_FORCE) * extent / rt * (uneven > 0 ? uneven : 1);
    found.dynamic = 0.5 * fmax(pow(length_of(all, FF_INPUT_VELOCITY), 2) / rt,
                               problem->constants.gamma * pow(size_of(of[FF_INPUT_MACH]), 2));
    found.drive = fmax(fmax(pressure.contrast, found.dynamic), weight);
    return found;
}

#define USE_DOUBLE "; write numerics.precision: double"

static ff_status check_scales(const ff_node *node, const scales *found, ff_error *error)
{
    if (found->drive > 0 && found->drive < least_contrast)
        return NODE_FAIL(node, error,
                         "this gas is moved by only %.2g of its pressure, and single precision needs %g, or "
                         "a Mach number of 0.007" USE_DOUBLE,
                         found->drive, least_contrast);
    if (found->dynamic * least_contrast > 1)
        return NODE_FAIL(node, error,
                         "this gas is so fast that single precision would lose its heat beside its kinetic "
                         "energy" USE_DOUBLE);
    for (const quantity *it = found->quantities; it < found->quantities + FF_LENGTH(found->quantities);
         it++) {
        if (it->contrast > 0 && it->contrast < least_contrast)
            return NODE_FAIL(
                node, error,
                "the %s differs by only %.2g of itself, and single precision needs %g" USE_DOUBLE, it->name,
                it->contrast, least_contrast);
        if (it->size > greatest_size || (it->size > 0 && it->size < least_size))
            return NODE_FAIL(node, error,
                             "the %s reaches %.3g, and single precision takes %g to %g; choose other units, "
                             "or write numerics.precision: double",
                             it->name, it->size, least_size, greatest_size);
    }
    return FF_OK;
}

/* A residual sums each cell's round-off without its sign, and is a share of what crosses one section. The
 * test of the forces sums it with its sign. */
static ff_status check_tolerances(const ff_node *node, const ff_case *loaded, double drive, ff_error *error)
{
    double noise = FLT_EPSILON / (drive > 0 ? fmin(drive, 1) : 1);
    double across = pow(mesh_whole_cells(&loaded->mesh), 1.0 / loaded->mesh.dimension);
    const struct {
        const char *key;
        double asked, floor;
    } tests[] = {{"tolerance", loaded->stop.tolerance, 2 * across * noise},
                 {"forces", loaded->stop.force_tolerance, noise}};
    for (int i = 0; i < FF_LENGTH(tests); i++) {
        double least = pow(10, ceil(log10(tests[i].floor)));
        if (tests[i].asked > 0 && tests[i].asked < tests[i].floor)
            return NODE_FAIL(node, error,
                             "single precision keeps the residuals of this run above about %.1g, so it would "
                             "never meet `%s: %g`; write `%s: %g`, or numerics.precision: double",
                             tests[i].floor, tests[i].key, tests[i].asked, tests[i].key, least);
    }
    return FF_OK;
}

/* Collective. */
static ff_status find_scales(const ff_case *loaded, int32_t stride, scales *found, ff_error *error)
{
    survey all = survey_empty();
    survey_cells(&loaded->problem, stride, &all);
    survey_boundaries(&loaded->problem, &all);
    FF_TRY(collective_greatest(loaded->mesh.part.ranks, (double *)&all, sizeof all / sizeof(double), error));
    ff_extent box = case_extent(loaded);
    double widest = 0;
    for (int axis = 0; axis < loaded->mesh.dimension; axis++)
        widest = fmax(widest, box.high[axis] - box.low[axis]);
    *found = scales_of(&loaded->problem, &all, widest);
    return FF_OK;
}

ff_status check_precision(const ff_section *top, const ff_case *loaded, ff_error *error)
{
    const ff_problem *problem = &loaded->problem;
    if (problem->numerics.precision != FF_SINGLE_PRECISION)
        return FF_OK;
    const ff_node *node = node_find(section_find(top, "numerics"), "precision");
    if (problem->implicit)
        return NODE_FAIL(node, error, "implicit steps need double precision; for explicit ones write %s",
                         problem->steady ? "time.steady.method: explicit"
                                         : "numerics.integrator: rk2, and leave out time.dt");
    scales found;
    int32_t stride = mesh_whole_cells(problem->mesh) / SAMPLED_CELLS | 1;
    FF_TRY(find_scales(loaded, stride, &found, error));
    if (stride > 1 && check_scales(node, &found, &(ff_error){""}) != FF_OK) /* the samples may miss a peak */
        FF_TRY(find_scales(loaded, 1, &found, error));
    FF_TRY(check_scales(node, &found, error));
    return problem->steady ? check_tolerances(node, loaded, found.drive, error) : FF_OK;
}
