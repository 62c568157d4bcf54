/* Values and regions hold values and regions in turn. This descends through them. */
#include <math.h>
#include <string.h>

#include "app/case/extent.h"
#include "app/case/regions.h"
#include "app/deck/limits.h"

/* A NaN is neither inside nor outside. */
static ff_status evaluate_condition(const ff_value *value, const ff_points *points, double time, double *out,
                                    ff_error *error)
{
    const ff_value *condition = value->context;
    FF_TRY(condition->evaluate(condition, points, time, out, error));
    for (int32_t i = 0; i < points->count; i++)
        if (isnan(out[i]))
            return FF_FAIL(error, FF_BAD_INPUT, "%s: not a number at %s", value->origin,
                           place_text(points->at[i], 3).text);
    return FF_OK;
}

static ff_verdict judge_condition(const ff_value *value, const ff_bounds *box, double time)
{
    const ff_value *condition = value->context;
    return condition->judge ? condition->judge(condition, box, time) : FF_IN_DOUBT;
}

static ff_status read_condition(ff_case *loaded, ff_node *node, unsigned allowed, ff_value **made,
                                ff_error *error)
{
    const ff_value *condition;
    if (value_form_of_file(node))
        return NODE_FAIL(node, error, "to read a file, write {polygons: %.100s}", node->text);
    ff_status status = value_read(loaded, node, allowed, &condition, error);
    if (status == FF_BAD_INPUT && node->kind == FF_NODE_TEXT &&
        mesh_find_group(loaded->mesh.zones, loaded->mesh.zone_count, node->text) >= 0)
        return NODE_FAIL(node, error, "for the mesh's zone, write {zone: %.100s}", node->text);
    FF_TRY(status);
    FF_TRY(value_make(loaded, node, evaluate_condition, (void *)condition, made, error));
    (*made)->judge = judge_condition;
    (*made)->varies_in_time = condition->varies_in_time;
    (*made)->pulses = condition->pulses;
    return FF_OK;
}

ff_status region_read(ff_case *loaded, ff_node *node, unsigned allowed, const ff_value **region,
                      ff_error *error)
{
    ff_value *made;
    FF_TRY(node->kind == FF_NODE_MAP ? region_read_named(loaded, node, &made, error)
                                     : read_condition(loaded, node, allowed, &made, error));
    *region = made;
    return FF_OK;
}

static ff_status read_patch(ff_case *loaded, ff_node *node, unsigned allowed, ff_patch *made, ff_error *error)
{
    ff_section section;
    ff_node *change;
    FF_TRY(section_open(&loaded->storage->deck, node, "PATCH", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(section_one_of(&section, (const char *[]){"set", "add", NULL}, true, &change, error));
    made->adds = strcmp(change->key, "add") == 0;
    ff_node *where = section_find(&section, "where");
    FF_TRY(region_read(loaded, where, allowed, &made->where, error));
    FF_TRY(value_read(loaded, change, allowed, &made->amount, error));

    bool holds = true;
    if (!(allowed & FF_IN_TIME)) /* a value of cells, then */
        FF_TRY(region_holds_a_cell(loaded, made->where, &holds, error));
    return holds ? FF_OK : case_warn(loaded, where, error, "no cell's centre is inside this region");
}

static ff_status read_patches(const ff_section *section, ff_case *loaded, unsigned allowed,
                              const ff_value **value, ff_error *error)
{
    const ff_node *list = section_find(section, "patches");
    if (list->kind != FF_NODE_LIST)
        return deck_expected(list, "a list, as [{where: REGION, set: VALUE}]", error);
    if (list->count > FF_DECK_MAX_KEYS)
        return NODE_FAIL(list, error, "more than %d patches; put the outlines in one file", FF_DECK_MAX_KEYS);
    ff_patch *patches;
    int count = 0;
    FF_TRY(ARENA_NEW(case_arena(loaded), patches, list->count, error));
    for (ff_node *item = list->first; item; item = item->next)
        FF_TRY(read_patch(loaded, item, allowed, &patches[count++], error));
    return value_with_patches(loaded, section->node, patches, count, value, error);
}

/* A misspelt key is named before a missing one. */
static ff_status open_form(ff_case *loaded, ff_node *node, ff_section *section, ff_error *error)
{
    static const char *const forms[] = {"table", "raster", "value", "attribute", NULL};
    ff_node *form;
    FF_TRY(section_open(&loaded->storage->deck, node, "VALUE", section, error));
    FF_TRY(section_one_of(section, forms, false, &form, error));
    if (!form && node->text) { /* --set added keys to a formula */
        FF_TRY(section_default(section, "value", node->text, error));
        form = section_find(section, "value");
    }
    for (ff_node *entry = node->first; entry && !form; entry = entry->next)
        if (!schema_find("VALUE", entry->key))
            FF_TRY(section_check(section, error));
    FF_TRY(section_one_of(section, forms, true, &form, error));
    section->type = form->key;
    return section_check(section, error);
}

static ff_status read_form(const ff_section *section, ff_case *loaded, unsigned allowed,
                           const ff_value **value, ff_error *error)
{
    ff_node *form = section_find(section, section->type);
    if (strcmp(section->type, "value") == 0)
        return value_read(loaded, form, allowed, value, error);
    if (strcmp(section->type, "raster") == 0) {
        FF_TRY(value_read_stack(section, loaded, allowed, value, error));
        return *value ? FF_OK : value_read_raster(section, "raster", loaded, value, error);
    }
    if (strcmp(section->type, "attribute") == 0)
        return value_read_attribute(section, loaded, value, error);
    if (!(allowed & FF_IN_TIME))
        return KEY_FAIL(form, error,
                        "a table varies in time, which only the values of boundaries and sources may");
    return value_read_table(section, loaded, value, error);
}

/* The pixels begin at the corner of any raster, and else at the mesh's. */
static ff_status read_resolution(const ff_section *section, ff_case *loaded, const ff_value **value,
                                 ff_error *error)
{
    if (value_quantity(section->node) != &ff_inputs[FF_INPUT_BED])
        return KEY_FAIL(section_find(section, "resolution"), error,
                        "only a bed has a resolution; Manning's n is sampled on the bed's pixels");
    ff_value *made;
    FF_TRY(ARENA_NEW(case_arena(loaded), made, 1, error));
    *made = **value;
    *value = made;
    ff_extent extent = case_extent(loaded);
    if (made->grain.step[0] == 0)
        made->grain = (ff_grain){{extent.low[0], extent.low[1]}, {0, 0}};
    FF_TRY(section_number(section, "resolution", made->grain.step, error));
    made->grain.step[1] = made->grain.step[0];
    made->narrowest = 0;
    return FF_OK;
}

/* What was given without the map that says what it is. */
static ff_status refuse_bare_data(const ff_node *node, unsigned allowed, ff_error *error)
{
    const char *form = value_form_of_file(node);
    if (form && strcmp(form, "polygons") != 0)
        return NODE_FAIL(node, error, "to read a file, write {%s: %.100s}", form, node->text);
    if (allowed & FF_IN_TIME && node->kind == FF_NODE_LIST && node->first &&
        node->first->kind == FF_NODE_LIST)
        return NODE_FAIL(node, error, "write rows in time as {table: [[t, value], ...]}");
    return FF_OK;
}

ff_status value_read(ff_case *loaded, ff_node *node, unsigned allowed, const ff_value **value,
                     ff_error *error)
{
    if (node_is(node, "mesh") && value_quantity(node) == &ff_inputs[FF_INPUT_BED])
        return value_read_mesh_height(loaded, node, value, error);
    FF_TRY(refuse_bare_data(node, allowed, error));
    if (node->kind != FF_NODE_MAP)
        return value_read_formula(loaded, node, allowed, value, error);
    ff_section section;
    FF_TRY(open_form(loaded, node, &section, error));
    FF_TRY(read_form(&section, loaded, allowed, value, error));
    FF_TRY(section_find(&section, "patches") ? read_patches(&section, loaded, allowed, value, error) : FF_OK);
    return section_find(&section, "resolution") ? read_resolution(&section, loaded, value, error) : FF_OK;
}

static ff_status read_vector(ff_case *loaded, ff_node *list, unsigned allowed, const ff_value **components,
                             ff_error *error)
{
    FF_TRY(deck_vector(&loaded->storage->deck, list, loaded->mesh.dimension, error));
    ff_node *item = list->first;
    for (int axis = 0; axis < loaded->mesh.dimension; axis++, item = item->next)
        FF_TRY(value_read(loaded, item, allowed, &components[axis], error));
    return FF_OK;
}

ff_status prescribed_read(const ff_section *section, ff_case *loaded, unsigned allowed, ff_prescribed *given,
                          ff_error *error)
{
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        const ff_input_info *info = &ff_inputs[input];
        ff_node *node =
            section->inputs & FF_BIT(input) && info->name ? section_find(section, info->name) : NULL;
        if (!node)
            continue;
        FF_TRY((info->vector ? read_vector : value_read)(loaded, node, allowed, &given->of[input], error));
        FF_TRY(value_check_table(given->of[input], info->sign, error));
    }
    return FF_OK;
}
