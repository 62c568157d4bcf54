/* The file `boundary`: each patch's name, type and run of faces. */
#include <stdio.h>

#include "mesh/readers/openfoam/polymesh.h"

#define MAKE_CONFORMAL                                                                                       \
    "; mesh its sides alike, face for face, and make them `cyclic` or join them with stitchMesh"

/* Found by a part of the type's name. Some of these never have faces of their own. */
static const struct {
    const char *part, *cause;
    bool even_without_faces;
} refused_types[] = {
    {"rocessor", "where a decomposed case was cut; run reconstructParMesh, and give the case's folder",
     false},
    {"nonConformal", "a non-matching interface, which is not supported" MAKE_CONFORMAL, true},
    {"AMI", "a sliding or non-matching interface, which is not supported" MAKE_CONFORMAL, false},
    {"ACMI", "a sliding interface, which is not supported" MAKE_CONFORMAL, false},
    {"ggi", "a sliding or non-matching interface, which is not supported" MAKE_CONFORMAL, false},
    {"Ggi", "a sliding or non-matching interface, which is not supported" MAKE_CONFORMAL, false},
    {"ixingPlane", "a mixing plane, which is not supported; solve each blade row on a mesh of its own",
     false},
    {"regionCouple",
     "an interface to another region, which is not supported; make its type `wall` or `patch`", false},
    {"overset", "the edge of an overset mesh, which is not supported; make one mesh that fits the bodies",
     true},
    {"immersed", "an immersed boundary, which is not supported; make a mesh that fits the body", true},
};

static ff_status read_entry(foam_stream *stream, foam_word key, foam_patch *patch)
{
    foam_word *word = foam_is(key, "type")             ? &patch->type
                      : foam_is(key, "physicalType")   ? &patch->physical_type
                      : foam_is(key, "neighbourPatch") ? &patch->neighbour
                      : foam_is(key, "coupleGroup")    ? &patch->couple_group
                                                       : NULL;
    if (word)
        return foam_word_value(stream, word);
    int64_t *number = foam_is(key, "nFaces")      ? &patch->count
                      : foam_is(key, "startFace") ? &patch->start
                                                  : NULL;
    if (number) {
        FF_TRY(foam_integer(stream, "a whole number", number));
        if (*number < 0 || *number > INT32_MAX)
            return FOAM_FAIL(stream, "%.*s is %lld, outside 0 to %d", key.length, key.start,
                             (long long)*number, INT32_MAX);
        return foam_expect(stream, ';', "';'");
    }
    const char *start = stream->scanner.at;
    FF_TRY(foam_skip_value(stream));
    if (foam_is(key, "inGroups") && stream->scanner.at - start < INT16_MAX)
        patch->groups = (foam_word){start, (int)(stream->scanner.at - start), false};
    return FF_OK;
}

static ff_status read_patch(polymesh *poly, foam_patch *patch)
{
    foam_stream *stream = &poly->boundary;
    FF_TRY(foam_read_name(stream, "a patch's name", &patch->word, &patch->name));
    FF_TRY(foam_expect(stream, '{', "a patch's '{'"));
    for (foam_word key;;) {
        FF_TRY(foam_next_key(stream, &key));
        if (!key.start)
            break;
        FF_TRY(read_entry(stream, key, patch));
    }
    const char *missing = !patch->type.start ? "type"
                          : patch->count < 0 ? "nFaces"
                          : patch->start < 0 ? "startFace"
                                             : NULL;
    return missing ? PATCH_FAIL(poly, patch, "the patch '%s' has no %s", patch->name, missing) : FF_OK;
}

static ff_boundary_kind kind_of(foam_word type)
{
    if (foam_is(type, "symmetry") || foam_is(type, "symmetryPlane") || foam_is(type, "empty") ||
        foam_is(type, "wedge"))
        return FF_KIND_SYMMETRY;
    if (foam_has(type, "slip"))
        return FF_KIND_SLIP_WALL;
    if (foam_has(type, "wall") || foam_has(type, "Wall"))
        return FF_KIND_WALL;
    bool enters = foam_has(type, "inlet") || foam_has(type, "Inlet") || foam_is(type, "inflow");
    bool leaves = foam_has(type, "outlet") || foam_has(type, "Outlet") || foam_is(type, "outflow");
    if (enters != leaves)
        return leaves                         ? FF_KIND_OUTLET
               : foam_has(type, "supersonic") ? FF_KIND_SUPERSONIC_INLET
                                              : FF_KIND_INLET;
    return foam_has(type, "freestream") || foam_is(type, "farfield") ? FF_KIND_FARFIELD : FF_KIND_UNSTATED;
}

static ff_status classify(polymesh *poly, foam_patch *patch)
{
    foam_word type = patch->type;
    for (int i = 0; i < FF_LENGTH(refused_types); i++)
        if (foam_has(type, refused_types[i].part) &&
            (patch->count > 0 || refused_types[i].even_without_faces))
            return PATCH_FAIL(poly, patch, "the patch '%s' has the type %.*s: it is %s", patch->name,
                              type.length, type.start, refused_types[i].cause);
    patch->role = foam_is(type, "empty")                                   ? PATCH_EMPTY
                  : foam_is(type, "wedge")                                 ? PATCH_WEDGE
                  : foam_is(type, "cyclic") || foam_is(type, "cyclicSlip") ? PATCH_CYCLIC
                                                                           : PATCH_PLAIN;
    patch->kind = kind_of(foam_is(type, "patch") ? patch->physical_type : type);
    if (patch->count == 0 || patch->role != PATCH_PLAIN || foam_is(type, "patch"))
        return FF_OK;
    if (foam_has(type, "apped") && patch->kind != FF_KIND_WALL)
        return PATCH_FAIL(
            poly, patch,
            "the patch '%s' has the type %.*s: it takes its values from elsewhere in the flow, which is not "
            "supported; make its type `patch` and give its values in the deck, or make it `cyclic`",
            patch->name, type.length, type.start);
    if (foam_has(type, "apped"))
        return mesh_doubt(poly->mesh, FF_DOUBT_CONDITION, patch->name, poly->error,
                          "'%.200s' is a %.*s, which takes values from elsewhere in OpenFOAM; here it is a "
                          "wall with the deck's condition, and passes no heat to another region",
                          patch->name, type.length, type.start);
    if ((patch->neighbour.start && patch->kind == FF_KIND_UNSTATED) || foam_has(type, "yclic") ||
        *type.start == '$')
        return PATCH_FAIL(
            poly, patch,
            "the patch '%s' has the type %.*s, which is not supported; only `cyclic` patches can be coupled",
            patch->name, type.length, type.start);
    if (patch->kind != FF_KIND_UNSTATED)
        return FF_OK;
    return mesh_doubt(poly->mesh, FF_DOUBT_CONDITION, patch->name, poly->error,
                      "'%.200s' has the unknown type %.*s, and is read as an ordinary boundary", patch->name,
                      type.length, type.start);
}

static bool names_as_partner(const foam_patch *patch, const foam_patch *other)
{
    if (other == patch || other->role != PATCH_CYCLIC)
        return false;
    return patch->neighbour.start ? foam_same(patch->neighbour, other->word)
                                  : foam_same(patch->couple_group, other->couple_group);
}

static ff_status find_partner(polymesh *poly, foam_patch *patch)
{
    for (size_t i = 0; i < poly->patches.count; i++) {
        const foam_patch *other = &poly->patches.items[i];
        if (!names_as_partner(patch, other) || !names_as_partner(other, patch))
            continue;
        patch->partner = (int)i;
        if (other->count != patch->count)
            return PATCH_FAIL(
                poly, patch, "the cyclic patches '%s' and '%s' have %lld and %lld faces, and so do not match",
                patch->name, other->name, (long long)patch->count, (long long)other->count);
        return FF_OK;
    }
    foam_word wanted = patch->neighbour.start ? patch->neighbour : patch->couple_group;
    return PATCH_FAIL(
        poly, patch,
        "the cyclic patch '%s' is coupled to '%.*s', but no such cyclic patch is coupled to it in turn",
        patch->name, wanted.length, wanted.start);
}

/* Before OpenFOAM 2.0, and in foam-extend, one patch holds both sides. They get the names that
 * foamUpgradeCyclics gives. */
static ff_status split_halves(polymesh *poly, size_t index)
{
    foam_patch whole = poly->patches.items[index];
    if (whole.count % 2)
        return PATCH_FAIL(
            poly, &whole,
            "the cyclic patch '%s' has no neighbourPatch, and its %lld faces are not two halves", whole.name,
            (long long)whole.count);
    FF_TRY(FF_RESERVE(poly->patches, 1, poly->error));
    FF_SCOPED char *name = whole.name;
    size_t places[] = {index, poly->patches.count++}, room = strlen(name) + sizeof "_half0";
    for (int half = 0; half < 2; half++) {
        foam_patch *patch = &poly->patches.items[places[half]];
        *patch = whole;
        patch->name = NULL;
        patch->count /= 2;
        patch->start += half * patch->count;
        patch->partner = (int)places[1 - half];
    }
    for (int half = 0; half < 2; half++) {
        FF_TRY(FF_NEW(poly->patches.items[places[half]].name, room, poly->error));
        snprintf(poly->patches.items[places[half]].name, room, "%s_half%d", name, half);
    }
    return FF_OK;
}

static ff_status pair_cyclics(polymesh *poly)
{
    for (size_t i = 0, count = poly->patches.count; i < count; i++) {
        foam_patch *patch = &poly->patches.items[i];
        if (patch->role == PATCH_CYCLIC && patch->count > 0)
            FF_TRY(patch->neighbour.start || patch->couple_group.start ? find_partner(poly, patch)
                                                                       : split_halves(poly, i));
    }
    return FF_OK;
}

ff_status foam_read_patches(polymesh *poly)
{
    foam_stream *stream = &poly->boundary;
    int64_t count;
    FF_TRY(foam_open_file(&poly->files[FOAM_BOUNDARY], &poly->boundary_text, stream, poly->error));
    FF_TRY(foam_open_list(stream, 3, &count));
    while (foam_has_item(stream, count, poly->patches.count)) {
        if (poly->patches.count == MESH_MAX_GROUPS)
            return FOAM_FAIL(stream, "the patches are over the limit of %d", MESH_MAX_GROUPS);
        FF_TRY(FF_APPEND(poly->patches, ((foam_patch){.start = -1, .count = -1}), poly->error));
        FF_TRY(read_patch(poly, &poly->patches.items[poly->patches.count - 1]));
        FF_TRY(classify(poly, &poly->patches.items[poly->patches.count - 1]));
    }
    FF_TRY(foam_close_list(stream, count, poly->patches.count));
    FF_TRY(foam_close(stream));
    return pair_cyclics(poly);
}
