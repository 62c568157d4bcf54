#include "app/commands/description.h"

#include <math.h>

#include "app/case/extent.h"
#include "mesh/shape.h"
#include "mesh/text/text.h"

enum { WORST_CELLS_SHOWN = 3 };

/* A name from a file must not steer the terminal. */
static void print_name(FILE *out, const char *before, const char *name)
{
    fputs(before, out);
    for (; *name; name++)
        fputc((unsigned char)*name < ' ' || *name == '\x7f' ? '?' : *name, out);
}

static void print_mesh(const ff_description *facts)
{
    const ff_mesh *mesh = facts->mesh;
    const ff_quality *quality = &facts->quality;
    const char *separator = " (";
    print_name(facts->out, "mesh        ", mesh->source);
    fprintf(facts->out, "\n  %dD%s, %d cells", mesh->dimension,
            mesh->axisymmetric ? ", axisymmetric about x" : "", mesh->cell_count);
    for (int shape = 0; shape < FF_SHAPE_COUNT; shape++)
        if (quality->shape_counts[shape] > 0) {
            fprintf(facts->out, "%s%s: %d", separator, mesh_shapes[shape].name, quality->shape_counts[shape]);
            separator = ", ";
        }
    fprintf(facts->out, "), %d faces, %d nodes\n  spans %s\n  %s %.10g, in cells of %.3g to %.3g\n",
            mesh->face_count, mesh->node_count, extent_text(mesh).text,
            mesh->dimension == 2 && !mesh->axisymmetric ? "area" : "volume", quality->volume,
            quality->least_volume, quality->greatest_volume);
    for (int i = 0; i < mesh->stated_side_count; i += 2) {
        print_name(facts->out, "  periodic by the file: ", mesh->stated_sides[i].name);
        print_name(facts->out, " and ", mesh->stated_sides[i + 1].name);
        fputc('\n', facts->out);
    }
    if (mesh->rotation.angle != 0)
        fprintf(facts->out, "  a sector of %.9g degrees about the line through %s along %s\n",
                mesh->rotation.angle * 180 / M_PI, place_text(mesh->rotation.center, 3).text,
                place_text(mesh->rotation.axis, 3).text);
}

static void print_quality(const ff_description *facts)
{
    fputs("quality\n", facts->out);
    for (int i = 0; i < FF_MEASURE_COUNT; i++) {
        const ff_quality_measure *measure = &facts->quality.measures[i];
        int shown = measure->poor_count > 0 ? WORST_CELLS_SHOWN : 1;
        fprintf(facts->out, "  %s: mean %.3g; %d cells above %g\n", measure->name, measure->mean,
                measure->poor_count, measure->poor_above);
        for (int rank = 0; rank < measure->worst_count && rank < shown; rank++) {
            const ff_worst_cell *worst = &measure->worst[rank];
            fprintf(facts->out, "    %s %.3g in cell %d at %s\n", rank ? "then " : "worst", worst->value,
                    worst->cell, place_text(worst->place, facts->mesh->dimension).text);
        }
    }
}

static void print_conditions(const ff_description *facts, const ff_boundary *boundary)
{
    for (int i = 0; i < boundary->condition_count; i++) {
        const ff_condition *condition = &boundary->conditions[i];
        fprintf(facts->out, ", %s%s", i ? "then " : "", facts->model->boundary_types[condition->type].name);
        if (isfinite(condition->until))
            fprintf(facts->out, " until t = %g", condition->until);
    }
}

static void print_outflow(const ff_description *facts, const ff_outflow_survey *survey)
{
    if (survey->slopes > 0)
        fprintf(facts->out, "\n    %d at normal depth, for a slope of %.3g", survey->slopes,
                survey->least_slope);
    if (survey->slopes > 0 && survey->greatest_slope > 1.01 * survey->least_slope)
        fprintf(facts->out, " to %.3g", survey->greatest_slope);
    if (survey->brinks > 0)
        fprintf(facts->out, "\n    %d over a brink, since no valley clearly falls towards them",
                survey->brinks);
    if (survey->rises > 0)
        fprintf(facts->out, "\n    %d closed, since the ground rises to them from a lower way out",
                survey->rises);
    if (survey->seas > 0)
        fprintf(facts->out, "\n    %d into the still water of `initial`", survey->seas);
}

static void print_groups(const ff_description *facts)
{
    fputs(facts->boundary_count ? "boundaries\n" : "boundaries  none\n", facts->out);
    for (int i = 0; i < facts->boundary_count; i++) {
        print_name(facts->out, "  ", facts->boundaries[i].name);
        fprintf(facts->out, ": %d faces", facts->boundaries[i].count);
        if (facts->model)
            print_conditions(facts, &facts->loaded->problem.boundaries[i]);
        print_outflow(facts, &facts->outflows[i]);
        fputc('\n', facts->out);
    }
    for (int i = 0; i < facts->mesh->interior_group_count; i++) {
        print_name(facts->out, i ? "  " : "inside the mesh, open\n  ", facts->mesh->interior_groups[i].name);
        fprintf(facts->out, ": %d faces\n", facts->mesh->interior_groups[i].count);
    }
    for (int i = 0; i < facts->mesh->zone_count; i++) {
        print_name(facts->out, i ? "  " : "zones\n  ", facts->mesh->zones[i].name);
        fprintf(facts->out, ": %d cells\n", facts->mesh->zones[i].count);
    }
}

static void print_scheme(const ff_description *facts)
{
    const ff_problem *problem = &facts->loaded->problem;
    const ff_numerics *numerics = &problem->numerics;
    fprintf(facts->out, "model       %s", facts->model->name);
    if (problem->constants.sutherland)
        fputs(", viscosity by Sutherland's law", facts->out);
    if (problem->constants.sutherland && problem->constants.viscosity != 1)
        fprintf(facts->out, ", %.10g times that of air", problem->constants.viscosity);
    else if (!problem->constants.sutherland && problem->constants.viscosity > 0)
        fprintf(facts->out, ", viscosity %.10g", problem->constants.viscosity);
    fprintf(facts->out, "\nnumerics    order %d, flux %s", numerics->order,
            facts->model->fluxes[numerics->flux].name);
    if (numerics->order > 1)
        fprintf(facts->out, ", limiter %s", ff_limiters[numerics->limiter].name);
    if (problem->implicit && problem->steady) {
        fputs(", implicit\n", facts->out);
        return;
    }
    fprintf(facts->out, ", integrator %s%s%s, %s %g\n", ff_integrators[numerics->integrator].name,
            problem->multirate ? " with local steps" : "",
            numerics->precision == FF_SINGLE_PRECISION ? ", single precision" : "",
            problem->fixed_dt > 0 ? "dt" : "cfl", problem->fixed_dt > 0 ? problem->fixed_dt : numerics->cfl);
}

static void print_stop(FILE *out, const ff_stop *stop, bool steady)
{
    const char *separator = "";
    fprintf(out, "time        %suntil ", steady ? "steady, " : "");
    const struct {
        const char *what;
        double limit;
        bool given;
    } limits[] = {{"t =", stop->end, isfinite(stop->end)},
                  {"the residuals fall to", stop->tolerance, stop->tolerance > 0},
                  {"the forces settle to", stop->force_tolerance, stop->force_tolerance > 0},
                  {"step", (double)stop->steps, stop->steps != INT64_MAX}};
    for (int i = 0; i < FF_LENGTH(limits); i++)
        if (limits[i].given) {
            fprintf(out, "%s%s %.15g", separator, limits[i].what, limits[i].limit);
            separator = " or ";
        }
    fputc('\n', out);
}

static void print_output(const ff_description *facts)
{
    const ff_problem *problem = &facts->loaded->problem;
    const ff_output *output = &facts->loaded->output;
    print_name(facts->out, "output      ", output->directory);
    for (int i = 0; i < problem->field_count; i++)
        fprintf(facts->out, "%s%s", i ? ", " : ": ", facts->model->fields[problem->fields[i]].name);
    if (output->interval > 0)
        fprintf(facts->out, ", every %g of time\n", output->interval);
    else if (output->every > 1)
        fprintf(facts->out, ", every %lld steps\n", (long long)output->every);
    else
        fputs(output->every ? ", at every step\n" : ", at the start and the end\n", facts->out);
    for (int i = 0; i < problem->monitor_count; i++)
        print_name(facts->out, i ? ", " : "monitors    ", problem->monitors[i].name);
    fputs(problem->monitor_count ? "\n" : "", facts->out);
}

void description_print(const ff_description *facts)
{
    const ff_case *loaded = facts->loaded;
    if (facts->model) {
        print_name(facts->out, "title       ", loaded->title);
        fputc('\n', facts->out);
    }
    print_mesh(facts);
    print_quality(facts);
    print_groups(facts);
    if (facts->has_terrain)
        fprintf(facts->out,
                "terrain     pits hold %.7g m3 before they spill, on %.3g%% of the area, up to %.3g m deep\n",
                facts->pits.volume, 100 * facts->pits.area / facts->quality.volume, facts->pits.depth);
    for (size_t i = 0; i < loaded->inputs.count; i++) {
        print_name(facts->out, i ? "  " : "inputs\n  ", loaded->inputs.items[i]);
        fputc('\n', facts->out);
    }
    if (facts->model) {
        print_scheme(facts);
        print_stop(facts->out, &loaded->stop, loaded->problem.steady);
        print_output(facts);
    }
    for (int i = 0; i < loaded->warning_count; i++) {
        print_name(facts->out, "warning: ", loaded->warnings[i]);
        fputc('\n', facts->out);
    }
}
