/* Finding a Fluent file's sections, and checking their counts against its size. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "mesh/readers/fluent/file.h"

enum {
    SECTION_COMMENT = 0,
    SECTION_WRITER = 1,
    SECTION_DIMENSION = 2,
    SECTION_MACHINE = 4,
    SECTION_NODES = 10,
    SECTION_CELLS = 12,
    SECTION_FACES = 13,
    SECTION_PAIRS = 18,
    SECTION_SETTINGS = 37,
    SECTION_ZONE = 39,
    SECTION_ZONE_NAME = 45,
    SECTION_CELL_TREE = 58,
    SECTION_FACE_TREE = 59,
    SECTION_MESHER_SETTINGS = 60,
    SECTION_INTERFACE_PARENTS = 61,
    SECTION_INTERFACE_FACES = 62,
};

/* The first number of SECTION_MACHINE, read as hexadecimal, where the lowest byte comes first. */
enum { LITTLE_ENDIAN_MACHINE = 0x60 };

/* No node, face or cell takes less of a file. */
enum { LEAST_BYTES = 4 };

static ff_status read_dimension(fluent_file *file, const fluent_section *section)
{
    ff_scanner *scanner = &file->scanner;
    scanner_skip_spaces(scanner);
    int dimension = *scanner->at - '0';
    if ((dimension != 2 && dimension != 3) || text_is_digit(scanner->at[1]))
        return SCANNER_EXPECTED(scanner, "a dimension of 2 or 3");
    if (file->stated_dimension && file->stated_dimension != dimension)
        return SCANNER_FAIL(scanner, "the file states two different dimensions");
    file->stated_dimension = dimension;
    return fluent_close_list(scanner, section);
}

static ff_status read_machine(fluent_file *file, const fluent_section *section)
{
    int64_t fields[FLUENT_HEADER_FIELDS];
    FF_TRY(fluent_read_header(&file->scanner, fields));
    file->is_swapped = (fields[0] == LITTLE_ENDIAN_MACHINE) != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    return fluent_close_list(&file->scanner, section);
}

/* Where these words end in the section that has just been passed, or NULL. */
static const char *find_words(const fluent_file *file, const fluent_section *section, const char *words)
{
    const char *found =
        memmem(section->place, (size_t)(file->scanner.at - section->place), words, strlen(words));
    return found ? found + strlen(words) : NULL;
}

static ff_status read_settings(fluent_file *file, const fluent_section *section)
{
    FF_TRY(fluent_close_list(&file->scanner, section));
    file->states_axisymmetry |=
        find_words(file, section, "(rp-axi? . #t)") || find_words(file, section, "(rp-axi? #t)");
    return FF_OK;
}

/* The format has no field for a unit. A mesher's note of one may be that of its input, so it is no ground
 * for scaling. */
static void note_unit(fluent_file *file, const fluent_section *section, const char *lead)
{
    const char *unit = find_words(file, section, lead);
    int length = 0;
    while (unit && length < FF_LENGTH(file->mesh->named_unit) - 1 && (unit[length] | ' ') >= 'a' &&
           (unit[length] | ' ') <= 'z')
        length++;
    if (length > 0 && strncasecmp(unit, "meters", length) != 0 && strncasecmp(unit, "metres", length) != 0)
        snprintf(file->mesh->named_unit, sizeof file->mesh->named_unit, "%.*s", length, unit);
}

static ff_status find_label(fluent_file *file, const fluent_section *section)
{
    ff_scanner *scanner = &file->scanner;
    scanner_skip_spaces(scanner);
    if (*scanner->at != '(')
        return SCANNER_EXPECTED(scanner, "the '(' before a zone's number, type and name");
    fluent_label label = {section->place, .header = ++scanner->at};
    FF_TRY(fluent_close_list(scanner, section));
    label.settings = scanner->at - 1;
    FF_TRY(fluent_close_list(scanner, section));
    label.end = scanner->at;
    return FF_APPEND(file->labels, label, file->error);
}

/* The header's range is at `range_at`, which is 1 where a zone's number comes first. */
static ff_status find_block(fluent_file *file, const fluent_section *section, int range_at,
                            fluent_block *block)
{
    ff_scanner *scanner = &file->scanner;
    int64_t fields[FLUENT_HEADER_FIELDS];
    FF_TRY(fluent_read_header(scanner, fields));
    int64_t first = fields[range_at], last = fields[range_at + 1];
    *block = (fluent_block){*section, first, .zone_number = fields[0], .type = fields[3], .form = fields[4]};
    FF_TRY(fluent_find_body(scanner, &block->section));
    if (last == FLUENT_UNSTATED || (last != 0 && last < first - 1))
        return FLUENT_FAIL_AT(scanner, section->place,
                              "the header must have a first and a last number, in that order");
    block->count = last == 0 ? 0 : last - (first ? first : 1) + 1;
    bool is_declaration = range_at == 1 && block->zone_number == 0;
    if (first == 0 && block->count > 0 && !is_declaration)
        return FLUENT_FAIL_AT(scanner, section->place, "the header counts from 0, and Fluent files from 1");
    if (block->count > (int64_t)scanner->text->size / LEAST_BYTES || last > INT32_MAX)
        return FLUENT_FAIL_AT(scanner, section->place,
                              "the header counts up to %" PRId64 " (hexadecimal %" PRIx64
                              "), which a file of %zu bytes cannot hold: it is truncated or damaged",
                              last, last, scanner->text->size);
    return FF_OK;
}

static bool has_values(const fluent_section *section)
{
    const char *at = section->body;
    while (at < section->end && text_is_space(*at))
        at++;
    return at < section->end;
}

static ff_status add_block(fluent_file *file, const fluent_block *block, fluent_blocks *blocks)
{
    const fluent_section *section = &block->section;
    if (section->index != SECTION_CELLS && block->count > (section->end - section->body + 1) / LEAST_BYTES)
        return FLUENT_FAIL_AT(&file->scanner, section->place,
                              "the header counts %" PRId64
                              " entries, which the section's %td bytes cannot hold",
                              block->count, section->end - section->body);
    return block->count ? FF_APPEND(*blocks, *block, file->error) : FF_OK;
}

static ff_status find_entities(fluent_file *file, const fluent_section *section, fluent_numbering *numbering)
{
    fluent_block block;
    FF_TRY(find_block(file, section, 1, &block));
    bool is_bare = !has_values(&block.section);
    if (is_bare && block.zone_number == 0)
        return numbering->declared = block.count, FF_OK;
    bool is_virtual = is_bare && block.type == 0 && section->index == SECTION_NODES;
    return is_virtual ? FF_OK : add_block(file, &block, &numbering->blocks);
}

static ff_status find_links(fluent_file *file, const fluent_section *section, fluent_blocks *blocks)
{
    fluent_block block;
    FF_TRY(find_block(file, section, 0, &block));
    return add_block(file, &block, blocks);
}

static ff_status find_interface(fluent_file *file, fluent_section *section)
{
    int64_t fields[FLUENT_HEADER_FIELDS];
    FF_TRY(fluent_read_header(&file->scanner, fields));
    FF_TRY(fluent_find_body(&file->scanner, section));
    file->interface_place = has_values(section) ? section->place : file->interface_place;
    return FF_OK;
}

static ff_status find_text_section(fluent_file *file, fluent_section *section)
{
    switch (section->index) {
    case SECTION_COMMENT:
    case SECTION_WRITER:
        FF_TRY(fluent_skip_comment(&file->scanner, section));
        file->is_from_openfoam |= find_words(file, section, "FOAM to Fluent Mesh File") != NULL;
        note_unit(file, section, "\"Units: ");
        return FF_OK;
    case SECTION_MESHER_SETTINGS:
        FF_TRY(fluent_close_list(&file->scanner, section));
        note_unit(file, section, "length-unit \"");
        return FF_OK;
    case SECTION_DIMENSION:
        return read_dimension(file, section);
    case SECTION_MACHINE:
        return read_machine(file, section);
    case SECTION_SETTINGS:
        return read_settings(file, section);
    case SECTION_ZONE:
    case SECTION_ZONE_NAME:
        return find_label(file, section);
    default:
        return fluent_skip_section(&file->scanner, section);
    }
}

static ff_status find_section(fluent_file *file)
{
    fluent_section section;
    FF_TRY(fluent_open_section(&file->scanner, &section));
    switch (section.index) {
    case SECTION_NODES:
        return find_entities(file, &section, &file->nodes);
    case SECTION_FACES:
        return find_entities(file, &section, &file->faces);
    case SECTION_CELLS:
        return find_entities(file, &section, &file->cells);
    case SECTION_PAIRS:
        return find_links(file, &section, &file->pairs);
    case SECTION_CELL_TREE:
        return find_links(file, &section, &file->cell_trees);
    case SECTION_FACE_TREE:
        return find_links(file, &section, &file->face_trees);
    case SECTION_INTERFACE_PARENTS:
    case SECTION_INTERFACE_FACES:
        return find_interface(file, &section);
    default:
        return section.encoding ? fluent_skip_section(&file->scanner, &section)
                                : find_text_section(file, &section);
    }
}

static int compare_blocks(const void *a, const void *b)
{
    const fluent_block *one = a, *other = b;
    if (one->first != other->first)
        return one->first < other->first ? -1 : 1;
    return (one->section.place > other->section.place) - (one->section.place < other->section.place);
}

static ff_status order_blocks(fluent_file *file, fluent_numbering *numbering, const char *advice)
{
    fluent_blocks *blocks = &numbering->blocks;
    if (blocks->count == 0)
        return SCANNER_FAIL(&file->scanner, "the file ends without a zone of %ss: it is truncated, or %s",
                            numbering->noun, advice);
    qsort(blocks->items, blocks->count, sizeof *blocks->items, compare_blocks);
    int64_t last = 0;
    for (fluent_block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        if (block->first <= last)
            return FLUENT_FAIL_AT(&file->scanner, block->section.place,
                                  "%s %" PRIx64 " (hexadecimal) is in this section and in another",
                                  numbering->noun, block->first);
        last = block->first + block->count - 1;
        block->offset = numbering->total;
        numbering->total += block->count;
        numbering->gapless = last == numbering->total ? last : numbering->gapless;
        if (numbering->total > (int64_t)file->scanner.text->size / LEAST_BYTES)
            return FLUENT_FAIL_AT(&file->scanner, block->section.place,
                                  "the headers count more %ss than the file can hold", numbering->noun);
    }
    if (numbering->declared == 0 || numbering->declared == last || numbering->declared == numbering->total)
        return FF_OK;
    return mesh_warn(file->mesh, file->error,
                     "the file declares %" PRId64 " %ss, but its zones have %" PRId64, numbering->declared,
                     numbering->noun, numbering->total);
}

ff_status fluent_find_sections(fluent_file *file)
{
    ff_scanner *scanner = &file->scanner;
    /* Between sections, a byte-order mark, DOS's end-of-file mark and a spare ')' mean nothing. */
    while (scanner->at += strspn(scanner->at, " \t\n\v\f\r\xef\xbb\xbf\x1a)"),
           scanner_bytes_left(scanner) > 0)
        FF_TRY(find_section(file));
    FF_TRY(order_blocks(file, &file->nodes, "is no Fluent mesh or case (a .dat file holds no mesh)"));
    FF_TRY(
        order_blocks(file, &file->faces, "lists its cells by their nodes, which Fluent's format does not"));
    return order_blocks(file, &file->cells, "is a surface mesh, whose volume has yet to be meshed");
}

const fluent_block *fluent_find_block(const fluent_numbering *numbering, int64_t number)
{
    const fluent_block *block = numbering->blocks.items;
    for (size_t count = numbering->blocks.count; count > 1; count -= count / 2)
        block += block[count / 2].first <= number ? count / 2 : 0;
    return number >= block->first && number - block->first < block->count ? block : NULL;
}

ff_status fluent_search_index(ff_scanner *scanner, const fluent_numbering *numbering, int64_t number,
                              int32_t *index)
{
    const fluent_block *block = fluent_find_block(numbering, number);
    if (!block)
        return SCANNER_FAIL(scanner,
                            "no zone has %s %" PRIx64 " (hexadecimal): the file is damaged or truncated",
                            numbering->noun, number);
    *index = (int32_t)(block->offset + number - block->first);
    return FF_OK;
}
