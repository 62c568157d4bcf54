add_library(ff_mesh_test_support STATIC support.c)
target_link_libraries(ff_mesh_test_support PUBLIC ff_mesh PkgConfig::CMOCKA)

foreach(topic box cells gmsh_formats large_files number partition read real_meshes text wall_distance)
  ff_add_test(mesh_${topic} SOURCES test_${topic}.c LIBRARIES ff_mesh_test_support)
endforeach()
ff_add_test(mesh_fluent_cells SOURCES test_fluent_cells.c fluent_files.c LIBRARIES ff_mesh_test_support)
ff_add_test(mesh_fluent_syntax SOURCES test_fluent_syntax.c fluent_files.c LIBRARIES ff_mesh_test_support)
ff_add_test(mesh_fluent_zones SOURCES test_fluent_zones.c fluent_files.c LIBRARIES ff_mesh_test_support)

set(samples ${CMAKE_CURRENT_BINARY_DIR}/gmsh_samples)
add_test(NAME mesh_gmsh_samples COMMAND sh -c [[exec "${FACEFLUX_PYTHON:-/usr/bin/python3}" "$0" "$1"]]
  ${CMAKE_CURRENT_SOURCE_DIR}/gmsh_samples.py ${samples})
set_tests_properties(mesh_gmsh_samples PROPERTIES FIXTURES_SETUP gmsh_samples)
set_tests_properties(mesh_gmsh_formats PROPERTIES FIXTURES_REQUIRED gmsh_samples)
target_compile_definitions(mesh_gmsh_formats PRIVATE GMSH_SAMPLES="${samples}")

foreach(topic cases files layers)
  ff_add_test(mesh_openfoam_${topic} SOURCES test_openfoam_${topic}.c openfoam_case.c LIBRARIES ff_mesh_test_support)
endforeach()

foreach(topic blocks elements files)
  ff_add_test(mesh_cgns_${topic} SOURCES test_cgns_${topic}.c cgns_writer.c LIBRARIES ff_mesh_test_support)
endforeach()
