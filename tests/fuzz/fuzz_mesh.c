/* Gmsh and SU2 files, through every step of making a mesh. */
#include "mesh/readers/mesh_file.h"
#include "tests/fuzz/mesh_checks.h"

static ff_status make(ff_text *text, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_parse("input", text, mesh, error));
    FF_TRY(mesh_refine(mesh, mesh->cell_count < 20 && text->size % 3 == 0, error));
    FF_TRY(mesh_find_faces(mesh, error));
    if (mesh->boundary_count >= 2 && text->size % 2 == 0)
        FF_TRY(mesh_join_periodic(mesh, mesh->boundaries[0].name, mesh->boundaries[1].name, error));
    return mesh_measure(mesh, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ff_text text = fuzz_text(data, size);
    ff_mesh mesh = {0};
    ff_error error = {""};
    if (fuzz_accepted(make(&text, &mesh, &error), &error))
        fuzz_check_mesh(&mesh);
    mesh_destroy(&mesh);
    text_destroy(&text);
    return 0;
}
