/* The section `sources`. */
#include "app/case/regions.h"

static ff_status read_source(ff_case *loaded, ff_node *entry, ff_source *source, ff_error *error)
{
    const ff_choice *types = schema_find("sources.NAME", "type")->choices;
    ff_section section;
    int type;
    FF_TRY(section_open(&loaded->storage->deck, entry, "sources.NAME", &section, error));
    FF_TRY(section_type(&section, "type", NAMES_OF(types), "source type", &type, error));
    FF_TRY(section_check(&section, error));
    source->input = type == FF_SOURCE_RAIN ? FF_INPUT_RATE : FF_INPUT_DISCHARGE;
    ff_node *amount = section_find(&section, ff_inputs[source->input].name);
    FF_TRY(value_read(loaded, amount, FF_IN_SPACE | FF_IN_TIME, &source->value, error));
    FF_TRY(value_check_table(source->value, ff_inputs[source->input].sign, error));
    return region_read_watered(&section, loaded, loaded->problem.subgrid && type != FF_SOURCE_RAIN,
                               &source->where, error);
}

ff_status read_sources(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_node *entries;
    ff_source *sources;
    FF_TRY(section_typed_entries(top, "sources", &entries, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), sources, entries->count, error));
    loaded->problem.sources = sources;
    for (ff_node *entry = entries->first; entry; entry = entry->next)
        FF_TRY(read_source(loaded, entry, &sources[loaded->problem.source_count++], error));
    return FF_OK;
}
