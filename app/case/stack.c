/* Values from stacks of rasters. */
#include "app/case/stack.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/numeric/interpolation.h"

/* In mm or mm/h. Files that pack their values into integers leave this much below 0 where it is dry. */
static const double packing_error = 0.01;

static void release_stack(void *it)
{
    ff_stack *stack = it;
    if (stack->open_file)
        stack->gis->close_raster(&stack->open_file);
    table_destroy(&stack->table.series);
    free(stack->bands.bands);
    free(stack->raster.values);
    free(stack->before.values);
}

typedef struct {
    char text[600];
} frame_name;

static frame_name name_of(const ff_stack *stack, int32_t frame)
{
    frame_name name;
    if (stack->files)
        snprintf(name.text, sizeof name.text, "%s", stack->files[frame]);
    else
        snprintf(name.text, sizeof name.text, "band %d of %s", frame + 1, stack->table.path);
    return name;
}

static int64_t count_pixels(const ff_raster *raster)
{
    return (int64_t)raster->columns * raster->rows;
}

/* A coordinate system's unit of height says nothing of rain. */
static ff_status convert(ff_stack *stack, int32_t frame, ff_error *error)
{
    ff_raster *raster = &stack->raster;
    const char *unit = stack->asked.unit                                               ? stack->asked.unit
                       : *raster->unit && !sheet_is_word(raster->unit, " metre foot ") ? raster->unit
                                                                                       : NULL;
    ff_conversion own;
    FF_TRY(stack->asked.unit ? unit_convert(unit, "mm/h", &own, error) : FF_OK);
    if (unit_convert(unit, "mm/h", &own, error) != FF_OK)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "the values of %s are in '%.60s', which is no rate or depth of rain; say what they "
                       "are in with `unit`",
                       name_of(stack, frame).text, unit);
    stack->conversion = frame == 0 ? own : stack->conversion;
    if (own.is_depth != stack->conversion.is_depth ||
        (own.scale != stack->conversion.scale && !(*own.name && *stack->conversion.name)))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s and %s declare different kinds of unit, '%s' and '%s'; say what all are in with `unit`",
            name_of(stack, 0).text, name_of(stack, frame).text, stack->conversion.name, own.name);
    for (int64_t i = 0; i < count_pixels(raster); i++)
        raster->values[i] *= own.scale;
    return FF_OK;
}

/* What was held becomes `before`. */
static ff_status read_frame(ff_stack *stack, int32_t frame, ff_paths *files_read, ff_error *error)
{
    ff_map_request request = stack->request;
    const char *const own[] = {stack->files ? stack->files[frame] : stack->table.path, NULL};
    request.paths = own, request.files_read = files_read;
    if (!stack->files)
        request.band = frame + 1, request.kept = &stack->open_file;
    free(stack->before.values);
    stack->before = stack->raster, stack->raster = (ff_raster){0}, stack->held = -1;
    FF_TRY(stack->gis->read_raster(&request, &stack->raster, error));
    for (int axis = 0; axis < 2; axis++)
        stack->raster.corner[axis] += stack->offset[axis], stack->raster.low[axis] += stack->offset[axis],
            stack->raster.high[axis] += stack->offset[axis];
    FF_TRY(convert(stack, frame, error));
    stack->held = frame;
    return FF_OK;
}

static ff_status hold_frame(ff_stack *stack, int32_t frame, ff_error *error)
{
    ff_paths known_already = {0};
    ff_status status = FF_OK;
    if (stack->asked.is_cumulative && frame > 0 && stack->held != frame - 1)
        status = read_frame(stack, frame - 1, &known_already, error);
    if (status == FF_OK)
        status = read_frame(stack, frame, &known_already, error);
    for (size_t i = 0; i < known_already.count; i++)
        free(known_already.items[i]);
    free((void *)known_already.items);
    return status;
}

/* From what a frame holds to mm/h. */
static double rate_factor(const ff_stack *stack, int32_t frame)
{
    const double *ends = stack->table.series.times;
    return !stack->conversion.is_depth     ? 1
           : ends[frame + 1] > ends[frame] ? 3600 / (ends[frame + 1] - ends[frame])
                                           : 0;
}

static ff_status refuse_point(const ff_value *value, const double at[3], double amount, ff_error *error)
{
    const ff_stack *stack = value->context;
    bool is_own = !isnan(amount) || isnan(raster_sample(&stack->raster, at[0], at[1], false));
    frame_name name = name_of(stack, stack->held - !is_own);
    if (isnan(amount))
        return raster_refuse_point(value, is_own ? &stack->raster : &stack->before, name.text, at, error);
    return FF_FAIL(error, FF_BAD_INPUT, "%s: %s has negative rain, %g, at %s; %s", value->origin, name.text,
                   amount, place_text(at, 2).text,
                   stack->asked.is_cumulative ? "a sum so far must not fall"
                                              : "if a negative value marks gaps, give it as `nodata`");
}

static ff_status evaluate_stack(const ff_value *value, const ff_points *points, double time, double *out,
                                ff_error *error)
{
    ff_stack *stack = value->context;
    int32_t frame = times_passed(stack->jumps.time, stack->jumps.count, time) - 1;
    frame -= frame == stack->count && stack->table.after == FF_AFTER_HOLD;
    if (frame < 0 || frame == stack->count) {
        memset(out, 0, (size_t)points->count * sizeof *out);
        return FF_OK;
    }
    FF_TRY(stack->held == frame ? FF_OK : hold_frame(stack, frame, error));
    bool subtracts = stack->asked.is_cumulative && frame > 0;
#pragma omp parallel for if (points->count > FF_POINTS_WORTH_THREADS)
    for (int32_t i = 0; i < points->count; i++)
        out[i] = raster_sample(&stack->raster, points->at[i][0], points->at[i][1], false) -
                 (subtracts ? raster_sample(&stack->before, points->at[i][0], points->at[i][1], false) : 0);
    double factor = rate_factor(stack, frame);
    for (int32_t i = 0; i < points->count; i++) {
        if (!(out[i] > -packing_error))
            return refuse_point(value, points->at[i], out[i], error);
        out[i] = fmax(out[i], 0) * factor;
    }
    return FF_OK;
}

typedef struct {
    double most;      /* that falls in the frame */
    bool is_doubtful; /* it has gaps or negative rain, or covers other ground than the frame before */
    bool rises, falls;
} frame_survey;

static frame_survey survey_frame(const ff_stack *stack)
{
    const ff_raster *now = &stack->raster, *before = &stack->before;
    bool is_alike = stack->held > 0 && now->columns == before->columns && now->rows == before->rows &&
                    now->corner[0] == before->corner[0] && now->corner[1] == before->corner[1] &&
                    now->step[0] == before->step[0] && now->step[1] == before->step[1];
    frame_survey survey = {.is_doubtful = !is_alike, .falls = !is_alike && stack->held > 0};
    for (int64_t i = 0; i < count_pixels(now); i++) {
        double change = now->values[i] - (is_alike ? before->values[i] : 0),
               amount = stack->asked.is_cumulative ? change : now->values[i];
        survey.most = fmax(survey.most, amount);
        survey.is_doubtful |= !(amount > -packing_error);
        survey.rises |= is_alike && change > packing_error;
        survey.falls |= is_alike && change < -packing_error;
    }
    return survey;
}

/* Reads each frame once, for the checksum that guards a resumed run and for what would stop the run later. */
static ff_status survey_stack(ff_case *loaded, ff_stack *stack, ff_error *error)
{
    bool *needs_check;
    int32_t rises = 0, falls = 0; /* frames in which no pixel falls, and the others */
    FF_TRY(ARENA_NEW(case_arena(loaded), needs_check, stack->count + 1, error));
    FF_TRY(FF_NEW(stack->table.series.values, stack->count + 1, error));
    stack->jumps.needs_check = needs_check;
    for (int32_t frame = 0; frame < stack->count; frame++) {
        FF_TRY(read_frame(stack, frame, stack->request.files_read, error));
        node_add_to_checksum(
            node_add_to_checksum(stack->table.node, stack->raster.values, count_pixels(&stack->raster)),
            stack->raster.corner, 2);
        frame_survey survey = survey_frame(stack);
        stack->table.series.values[frame] = survey.most;
        needs_check[frame] = survey.is_doubtful;
        rises += survey.rises && !survey.falls, falls += survey.falls;
    }
    if (stack->asked.is_cumulative && !stack->conversion.is_depth)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "only rain in `mm` or `in` can be a sum so far; give `unit`, or remove `cumulative`");
    if (stack->conversion.is_depth && !stack->asked.says_if_cumulative && rises > 1 + 2 * falls &&
        isnan(stack->bands.bands ? stack->bands.bands->bounds[0] : NAN))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: these depths %s fall, so each could be the sum so far; give `cumulative: "
                       "true` or `false`",
                       stack->table.path, falls > 0 ? "seldom" : "never");
    return FF_OK;
}

/* The calendar takes it for a table of each frame's greatest rate. No depth falls after the last. */
static void join_calendar(ff_case *loaded, ff_stack *stack)
{
    ff_series *series = &stack->table.series;
    double most = 0;
    for (int32_t frame = 0; frame < stack->count; frame++)
        most = fmax(most, series->values[frame] *= rate_factor(stack, frame));
    bool goes_on = stack->table.after == FF_AFTER_HOLD ||
                   (stack->table.after == FF_AFTER_UNSAID && !stack->conversion.is_depth);
    series->values[stack->count] = goes_on ? series->values[stack->count - 1] : 0;
    snprintf(series->columns[1], sizeof series->columns[1], "%d frames in %s, of up to %.4g mm/h,",
             stack->count, *stack->conversion.name ? stack->conversion.name : "mm/h", most);
    stack->jumps.count = series->count, stack->jumps.time = series->times;
    stack->table.jumps = &stack->jumps;
    stack->table.next = loaded->storage->tables;
    loaded->storage->tables = &stack->table;
}

static ff_status refuse_keys_of_stacks(const ff_section *section, ff_error *error)
{
    static const char *const keys[] = {"stamps", "interval",  "after", "cumulative",
                                       "time",   "time_unit", "dates", "decimal"};
    for (int i = 0; i < FF_LENGTH(keys); i++)
        if (section_find(section, keys[i]))
            return KEY_FAIL(
                section_find(section, keys[i]), error,
                "this is for tables and for rain from several rasters in time, but here is one raster");
    return FF_OK;
}

static ff_status open_stack(const ff_section *section, ff_case *loaded, ff_stack *stack, ff_error *error)
{
    int64_t band = 0;
    stack->table = (ff_timetable){.node = section_find(section, "raster"), .after = FF_AFTER_UNSAID};
    FF_TRY(layer_request(section, "raster", loaded, &stack->request, stack->offset, error));
    FF_TRY(section_number(section, "nodata", &stack->request.nodata, error));
    FF_TRY(section_integer(section, "band", &band, error));
    FF_TRY(section_choice(section, "after", &stack->table.after, error));
    FF_TRY(read_table_request(section, &stack->asked, error));
    stack->request.band = (int)band;
    stack->request.least = -packing_error;
    stack->gis = loaded->output.maps.gis;
    return stack_list_frames(section, loaded, stack, error);
}

ff_status value_read_stack(const ff_section *section, ff_case *loaded, unsigned allowed,
                           const ff_value **value, ff_error *error)
{
    ff_node *node = section_find(section, "raster");
    bool is_list = node->kind == FF_NODE_LIST,
         is_typed = is_list && node->first && node->first->kind == FF_NODE_LIST;
    bool may_be = allowed & FF_IN_TIME && value_quantity(node) == &ff_inputs[FF_INPUT_RATE] &&
                  !section_find(section, "classes");
    *value = NULL;
    if (is_typed && !may_be)
        return NODE_FAIL(node, error, "only the `rate` of rain takes rasters in time, and without `classes`");
    if (!may_be || (is_list && !is_typed))
        return refuse_keys_of_stacks(section, error);
    const char *form = value_form_of_file(node);
    if (!is_typed && section_find(section, "band") && !(form && strcmp(form, "table") == 0))
        return refuse_keys_of_stacks(section, error);
    ff_stack *stack;
    ff_value *made;
    FF_TRY(ARENA_OWN(case_arena(loaded), stack, release_stack, error));
    FF_TRY(open_stack(section, loaded, stack, error));
    if (stack->count < 2)
        return refuse_keys_of_stacks(section, error);
    NODE_TRY(node, survey_stack(loaded, stack, error), error);
    FF_TRY(stack_find_intervals(section, stack, stack->table.series.values[0] == 0, error));
    join_calendar(loaded, stack);
    FF_TRY(value_make(loaded, section->node, evaluate_stack, stack, &made, error));
    made->jumps = &stack->jumps;
    *value = made;
    return FF_OK;
}
