/* Choosing which of a case's meshes to read, and saying what else it has. */
#include "mesh/readers/openfoam/openfoam.h"

#include <sys/stat.h>

#include "mesh/readers/openfoam/folders.h"
#include "mesh/readers/openfoam/polymesh.h"

#define RECONSTRUCT "run reconstructParMesh, with -constant if the mesh was made with -overwrite"

bool openfoam_is_case(const char *path)
{
    foam_place place;
    return foam_locate(path, &place);
}

static bool is_same_folder(const char *first, const char *second)
{
    struct stat ours, theirs;
    return stat(first, &ours) == 0 && stat(second, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

/* Without -overwrite, snappyHexMesh and its kin write into time folders, and leave what they began with in
 * `constant`. */
static ff_status choose_time(foam_place *place, ff_mesh *mesh, ff_error *error)
{
    foam_path latest = foam_find_latest(place->root.text, place->region.text, "faces");
    foam_path moved = foam_find_latest(place->root.text, place->region.text, "points");
    if (*latest.text && place->is_whole_case) {
        if (*foam_find_file(place->mesh.text, "faces").text)
            FF_TRY(mesh_warn(mesh, error,
                             "the case's latest mesh is read, which is %s; for the first one, give %s",
                             latest.text, place->mesh.text));
        place->mesh = latest;
    } else if (*latest.text && !is_same_folder(latest.text, place->mesh.text)) {
        FF_TRY(
            mesh_warn(mesh, error, "the case has a later mesh, %s, which is not the one read", latest.text));
    }
    if (!*moved.text || strcmp(moved.text, latest.text) == 0)
        return FF_OK;
    if (place->is_whole_case)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: this case has moved points in %s, so it has several shapes. For the one before they "
            "moved, give %s; for the moved one, copy that folder and put those `points` in it",
            mesh->source, moved.text, place->mesh.text);
    return mesh_warn(mesh, error, "the case has moved points in %s, which are not read", moved.text);
}

static ff_status refuse_no_mesh(const char *path, const foam_place *place, ff_error *error)
{
    foam_path regions = foam_list_regions(place->root.text);
    if (*regions.text && place->is_whole_case)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: this OpenFOAM case has the regions %s, and only one can be read; give its "
                       "folder, constant/NAME/polyMesh",
                       path, regions.text);
    if (foam_count_decomposed(place->root.text, place->region.text) != 0)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: this OpenFOAM case is decomposed, with its mesh only in processor folders; " RECONSTRUCT,
            path);
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s: this OpenFOAM case has no mesh in %s; run blockMesh, or whatever else makes it", path,
                   place->mesh.text);
}

static foam_path find_field(const foam_place *place, const char *const *names)
{
    static const char *const folders[] = {"0", "0.orig", "0.org"};
    for (int i = 0; i < FF_LENGTH(folders); i++)
        for (const char *const *name = names; *name; name++) {
            foam_path path = foam_find_file(
                foam_join(foam_join(place->root.text, folders[i]).text, place->region.text).text, *name);
            if (*path.text)
                return path;
        }
    return (foam_path){""};
}

static ff_status read_files(const foam_place *place, ff_mesh *mesh, ff_error *error)
{
    static const char *const names[] = {[FOAM_FACES] = "faces",
                                        [FOAM_POINTS] = "points",
                                        [FOAM_OWNER] = "owner",
                                        [FOAM_NEIGHBOUR] = "neighbour",
                                        [FOAM_BOUNDARY] = "boundary",
                                        [FOAM_ZONES] = "cellZones",
                                        [FOAM_MODIFIERS] = "meshModifiers"};
    foam_path paths[FOAM_FILE_COUNT];
    foam_file files[FOAM_FILE_COUNT] = {0};
    for (int role = 0; role < FF_LENGTH(names); role++) {
        paths[role] = foam_find_file(place->mesh.text, names[role]);
        if (!*paths[role].text && role <= FOAM_BOUNDARY)
            return FF_FAIL(
                error, FF_BAD_INPUT,
                "%s: the file `%s` is missing; a polyMesh has points, faces, owner, neighbour and boundary",
                place->mesh.text, names[role]);
    }
    paths[FOAM_VELOCITY] = find_field(place, (const char *const[]){"U", "U.orig", NULL});
    paths[FOAM_PRESSURE] = find_field(place, (const char *const[]){"p_rgh", "p", "p.orig", NULL});
    for (int role = 0; role < FOAM_FILE_COUNT; role++) {
        struct stat facts;
        files[role].path = *paths[role].text ? paths[role].text : NULL;
        files[role].size = stat(paths[role].text, &facts) == 0 ? (size_t)facts.st_size : 0;
    }
    return foam_read_polymesh(files, mesh, error);
}

/* snappyHexMesh in parallel leaves its mesh in the processor folders, and the background mesh in the case's
 * own. */
static ff_status check_other_meshes(const foam_place *place, ff_mesh *mesh, ff_error *error)
{
    int64_t decomposed = foam_count_decomposed(place->root.text, place->region.text);
    if (decomposed > 0 && decomposed != mesh->cell_count && place->is_whole_case)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: this case is decomposed into a mesh of %lld cells, but its whole mesh has %d; " RECONSTRUCT
            ", or give %s to read that one",
            mesh->source, (long long)decomposed, mesh->cell_count, place->mesh.text);
    if (decomposed < 0 && place->is_whole_case)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: this case is also decomposed, and its parts do not say whether they are of this "
                       "mesh; " RECONSTRUCT ". Then give the mesh's own folder, such as %s",
                       mesh->source, place->mesh.text);
    if (decomposed != 0 && decomposed != mesh->cell_count)
        FF_TRY(mesh_warn(mesh, error,
                         "the case is also decomposed, perhaps into another mesh than this; to read that "
                         "one, " RECONSTRUCT));
    foam_path regions = foam_list_regions(place->root.text);
    if (!*regions.text || !place->is_whole_case)
        return FF_OK;
    return FF_FAIL(
        error, FF_BAD_INPUT,
        "%s: this case has the regions %.200s beside its own mesh, which may hold them all, solids too. "
        "Give the one to solve: constant/NAME/polyMesh, or %s",
        mesh->source, regions.text, place->mesh.text);
}

ff_status openfoam_read(const char *path, ff_mesh *mesh, ff_error *error)
{
    foam_place place;
    if (!foam_locate(path, &place))
        return FF_FAIL(error, FF_BAD_INPUT, "%s: this is not an OpenFOAM case", path);
    FF_TRY(choose_time(&place, mesh, error));
    if (!*foam_find_file(place.mesh.text, "faces").text && !*foam_find_file(place.mesh.text, "points").text)
        return refuse_no_mesh(path, &place, error);
    FF_TRY(read_files(&place, mesh, error));
    return check_other_meshes(&place, mesh, error);
}
