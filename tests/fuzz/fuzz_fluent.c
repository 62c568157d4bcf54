/* Fluent meshes and cases, through every step of making a mesh. */
#include "mesh/readers/mesh_file.h"
#include "tests/fuzz/mesh_checks.h"

static ff_status make(ff_text *text, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_parse("input", text, mesh, error));
    return mesh_finish_as_stated(mesh, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || data[0] != '(')
        return 0;
    ff_text text = fuzz_text(data, size);
    ff_mesh mesh = {0};
    ff_error error = {""};
    if (fuzz_accepted(make(&text, &mesh, &error), &error)) {
        fuzz_check_mesh(&mesh);
        int32_t in_zones = 0;
        for (int i = 0; i < mesh.zone_count; i++)
            in_zones += mesh.zones[i].count;
        REQUIRE(in_zones == mesh.cell_count);
    }
    mesh_destroy(&mesh);
    text_destroy(&text);
    return 0;
}
