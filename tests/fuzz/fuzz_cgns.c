/* The nodes of a CGNS file as the library's process sends them, through every step of making a mesh. */
#include "mesh/readers/cgns/tree.h"
#include "tests/fuzz/mesh_checks.h"

static ff_status make(FILE *stream, size_t size, ff_mesh *mesh, ff_error *error)
{
    FF_SCOPED_BY(cgns_tree_destroy) cgns_tree tree = {.source = "input"};
    FF_TRY(mesh_begin(mesh, tree.source, error));
    FF_TRY(cgns_tree_receive(stream, size, &tree, error));
    FF_TRY(cgns_tree_to_mesh(&tree, mesh, error));
    return mesh_finish_as_stated(mesh, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *stream = size ? fmemopen((void *)data, size, "r") : NULL;
    ff_mesh mesh = {0};
    ff_error error = {""};
    if (!stream)
        return 0;
    if (fuzz_accepted(make(stream, size, &mesh, &error), &error))
        fuzz_check_mesh(&mesh);
    mesh_destroy(&mesh);
    fclose(stream);
    return 0;
}
