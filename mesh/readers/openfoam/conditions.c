/* What a case's conditions on the velocity and the pressure say that its patches are. */
#include <regex.h>

#include "mesh/readers/openfoam/polymesh.h"

enum { MAX_PATTERN_BYTES = 200, MAX_ENTRIES = 2000 };

/* An entry for a patch's own name overrides one for its group, and that one for a pattern. */
typedef enum { UNMATCHED, BY_PATTERN, BY_GROUP, BY_NAME } match;

typedef struct {
    foam_word type;
    bool is_at_rest;
    match found;
} condition;

typedef struct {
    ff_text storage;
    condition *conditions; /* [patch] */
} field;

/* Whether the value that comes next is `uniform (0 0 0)`. */
static bool is_zero(foam_stream ahead, bool is_zero_inside)
{
    foam_word word;
    if (foam_read_word(&ahead, "a word", &word) != FF_OK)
        return false;
    if (foam_is(word, "$internalField"))
        return is_zero_inside;
    return foam_is(word, "uniform") && foam_take(&ahead, '(') &&
           ahead.scanner.at[strspn(ahead.scanner.at, "0.- \t")] == ')';
}

static ff_status read_condition(foam_stream *stream, bool is_zero_inside, condition *read)
{
    for (foam_word key;;) {
        FF_TRY(foam_next_key(stream, &key));
        if (!key.start)
            return FF_OK;
        if (foam_is(key, "value"))
            read->is_at_rest = is_zero(*stream, is_zero_inside);
        FF_TRY(foam_is(key, "type") ? foam_word_value(stream, &read->type) : foam_skip_value(stream));
    }
}

/* Counts, anchors, back references and nested repeats can take regcomp exponential time, so those match
 * nothing. */
static bool compile_pattern(foam_word key, regex_t *pattern)
{
    char text[MAX_PATTERN_BYTES + 1] = "";
    if (!key.is_quoted || key.length > MAX_PATTERN_BYTES)
        return false;
    memcpy(text, key.start, (size_t)key.length);
    for (int i = 0; i < key.length; i++)
        if (strchr("{\\^$", text[i]) || (i > 0 && strchr("*+?", text[i]) && strchr("*+?)", text[i - 1])))
            return false;
    return regcomp(pattern, text, REG_EXTENDED) == 0;
}

static bool is_in_group(const foam_patch *patch, foam_word name)
{
    const char *text = patch->groups.start;
    for (int i = 1; i + name.length < patch->groups.length; i++)
        if (strchr("( \t\n", text[i - 1]) && strchr(") \t\r\n", text[i + name.length]) &&
            memcmp(text + i, name.start, (size_t)name.length) == 0)
            return true;
    return false;
}

static void apply_condition(const polymesh *poly, foam_word key, condition read, condition *conditions)
{
    regex_t pattern;
    regmatch_t span;
    bool is_pattern = compile_pattern(key, &pattern);
    for (size_t i = 0; i < poly->patches.count; i++) {
        const foam_patch *patch = &poly->patches.items[i];
        bool fits = is_pattern && regexec(&pattern, patch->name, 1, &span, 0) == 0 && span.rm_so == 0 &&
                    !patch->name[span.rm_eo];
        read.found = foam_same(key, patch->word) ? BY_NAME
                     : is_in_group(patch, key)   ? BY_GROUP
                     : fits                      ? BY_PATTERN
                                                 : UNMATCHED;
        if (read.found != UNMATCHED && read.found >= conditions[i].found)
            conditions[i] = read;
    }
    if (is_pattern)
        regfree(&pattern);
}

/* Stops at the first fault, with what it has. */
static ff_status read_field(const polymesh *poly, foam_role role, field *into, ff_error *error)
{
    foam_stream stream;
    foam_word key;
    bool is_zero_inside = false;
    FF_TRY(foam_open_file(&poly->files[role], &into->storage, &stream, error));
    stream.skips_directives = true;
    for (;;) {
        FF_TRY(foam_next_key(&stream, &key));
        if (foam_is(key, "boundaryField") && foam_take(&stream, '{'))
            break;
        is_zero_inside |= foam_is(key, "internalField") && is_zero(stream, false);
        FF_TRY(foam_skip_value(&stream));
    }
    for (int entry = 0; entry < MAX_ENTRIES; entry++) {
        condition read = {0};
        FF_TRY(foam_next_key(&stream, &key));
        if (!key.start)
            break;
        FF_TRY(foam_take(&stream, '{') ? read_condition(&stream, is_zero_inside, &read)
                                       : foam_skip_value(&stream));
        apply_condition(poly, key, read, into->conditions);
    }
    return FF_OK;
}

static ff_boundary_kind kind_of(const foam_patch *patch, condition velocity, condition pressure)
{
    foam_word type = velocity.type;
    bool is_fixed = foam_has(type, "ixedValue");
    if (foam_is(type, "slip") && patch->kind != FF_KIND_SYMMETRY)
        return FF_KIND_SLIP_WALL;
    /* Whatever its physicalType, which OpenFOAM's solvers ignore. */
    if (foam_has(type, "reestream") && foam_is(patch->type, "patch"))
        return foam_is(type, "supersonicFreestream") ? FF_KIND_SUPERSONIC_INLET : FF_KIND_FARFIELD;
    if (patch->kind != FF_KIND_UNSTATED)
        return patch->kind;
    if (foam_is(type, "noSlip") || foam_has(type, "WallVelocity") ||
        (foam_is(type, "fixedValue") && velocity.is_at_rest))
        return FF_KIND_WALL;
    if (foam_has(type, "symmetry"))
        return FF_KIND_SYMMETRY;
    if (is_fixed || foam_has(type, "InletVelocity") || foam_is(type, "turbulentInlet"))
        return is_fixed && foam_is(pressure.type, "fixedValue") ? FF_KIND_SUPERSONIC_INLET : FF_KIND_INLET;
    /* A flow that is driven by pressure has the same types where it enters and where it leaves. */
    bool is_free = foam_is(type, "zeroGradient") || foam_is(type, "inletOutlet") ||
                   foam_is(type, "waveTransmissive") || foam_has(type, "OutletVelocity");
    bool may_enter = foam_has(pressure.type, "otalPressure") || strcasestr(patch->name, "inlet") ||
                     strcasestr(patch->name, "inflow");
    return is_free && !may_enter ? FF_KIND_OUTLET : FF_KIND_UNSTATED;
}

static void destroy_field(field *read)
{
    text_destroy(&read->storage);
    free(read->conditions);
}

ff_status foam_read_conditions(polymesh *poly)
{
    FF_SCOPED_BY(destroy_field) field velocity = {0};
    FF_SCOPED_BY(destroy_field) field pressure = {0};
    FF_TRY(FF_NEW(velocity.conditions, poly->patches.count, poly->error));
    FF_TRY(FF_NEW(pressure.conditions, poly->patches.count, poly->error));
    ff_error passed_over;
    for (foam_role role = FOAM_VELOCITY; role <= FOAM_PRESSURE; role++)
        if (poly->files[role].path)
            read_field(poly, role, role == FOAM_VELOCITY ? &velocity : &pressure, &passed_over);
    for (size_t i = 0; i < poly->patches.count; i++) {
        foam_patch *patch = &poly->patches.items[i];
        foam_word type = pressure.conditions[i].type;
        if (patch->role == PATCH_PLAIN)
            patch->kind = kind_of(patch, velocity.conditions[i], pressure.conditions[i]);
        else if (patch->role == PATCH_CYCLIC &&
                 (foam_is(type, "fan") || foam_has(type, "Jump") || foam_has(type, "Baffle")))
            return FF_FAIL(poly->error, FF_BAD_INPUT,
                           "%s: '%.200s' has a jump in pressure, of the type %.*s, which is not supported; "
                           "make that `cyclic` to leave its faces open",
                           poly->files[FOAM_PRESSURE].path, patch->name, type.length, type.start);
    }
    return FF_OK;
}
