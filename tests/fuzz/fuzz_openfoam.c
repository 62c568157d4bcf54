/* The files of an OpenFOAM case, one after another in the order of their roles, through every step of making
 * a mesh. */
#include "mesh/readers/openfoam/polymesh.h"
#include "tests/fuzz/mesh_checks.h"

static const char separator[] = "\f\f";

static ff_status make(const foam_file *files, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_begin(mesh, "input", error));
    FF_TRY(foam_read_polymesh(files, mesh, error));
    return mesh_finish_as_stated(mesh, error);
}

static void check_mesh(const ff_mesh *mesh)
{
    fuzz_check_mesh(mesh);
    for (int i = 0; i < mesh->zone_count; i++)
        REQUIRE(mesh->zones[i].count > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ff_text texts[FOAM_FILE_COUNT];
    foam_file files[FOAM_FILE_COUNT];
    for (int role = 0; role < FOAM_FILE_COUNT; role++) {
        const uint8_t *end = memmem(data, size, separator, strlen(separator));
        size_t length = end ? (size_t)(end - data) : size, taken = end ? length + strlen(separator) : size;
        texts[role] = fuzz_text(data, length);
        files[role] = (foam_file){length > 0 || role <= FOAM_BOUNDARY ? "input" : NULL, &texts[role], length};
        data += taken;
        size -= taken;
    }
    ff_mesh mesh = {0};
    ff_error error = {""};
    if (fuzz_accepted(make(files, &mesh, &error), &error))
        check_mesh(&mesh);
    mesh_destroy(&mesh);
    for (int role = 0; role < FOAM_FILE_COUNT; role++)
        text_destroy(&texts[role]);
    return 0;
}
