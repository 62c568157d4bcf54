/* The section `structures`. */
#include "app/case/structures.h"

static ff_status open_structure(ff_case *loaded, ff_node *entry, ff_section *section, int *type,
                                ff_error *error)
{
    FF_TRY(check_column_name(entry, error));
    FF_TRY(section_open(&loaded->storage->deck, entry, "structures.NAME", section, error));
    FF_TRY(section_type(section, "type", NAMES_OF(schema_find(section->name, "type")->choices),
                        "structure type", type, error));
    return section_check(section, error);
}

ff_status read_weirs(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_node *entries;
    ff_monitor *weirs;
    FF_TRY(section_typed_entries(top, "structures", &entries, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), weirs, entries->count, error));
    loaded->problem.weirs = weirs;
    for (ff_node *entry = entries->first; entry; entry = entry->next) {
        ff_section section;
        int type;
        FF_TRY(open_structure(loaded, entry, &section, &type, error));
        if (type != FF_STRUCTURE_WEIR)
            continue;
        ff_monitor *monitor = weirs + loaded->problem.weir_count++;
        *monitor = (ff_monitor){.name = entry->key, .type = FF_MONITOR_LINE};
        FF_TRY(arena_print(case_arena(loaded), &monitor->origin, error, "%s", node_label(entry).text));
        FF_TRY(read_weir(&section, loaded, monitor, error));
    }
    return FF_OK;
}

ff_status read_links(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_node *entries;
    ff_structure *links;
    ff_link_end *ends;
    FF_TRY(section_typed_entries(top, "structures", &entries, error));
    int count = entries->count - loaded->problem.weir_count;
    if (count == 0)
        return FF_OK;
    FF_TRY(ARENA_NEW(case_arena(loaded), links, count, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), ends, 2 * count, error));
    loaded->problem.links = links;
    for (ff_node *entry = entries->first; entry; entry = entry->next) {
        ff_section section;
        int type;
        FF_TRY(open_structure(loaded, entry, &section, &type, error));
        if (type == FF_STRUCTURE_WEIR)
            continue;
        int64_t link = loaded->problem.link_count++;
        links[link].name = entry->key;
        FF_TRY(read_link(&section, loaded, links + link, ends + 2 * link, error));
    }
    return place_links(loaded, links, ends, error);
}
