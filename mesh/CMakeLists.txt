find_package(wxWidgets 3 REQUIRED COMPONENTS base)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)

add_library(ff_mesh STATIC
  axisymmetry.c baffles.c bisection.c blocks.c boundaries.c box.c cell_list.c doubts.c face_tree.c face_tree_search.c faces.c geometry.c groups.c interpolate.c
  ghosts.c lattice.c list.c locate.c measure.c mesh.c
  node_index.c numbering.c order.c orient.c partition/scatter.c partition/serialise.c periodic.c pixels.c quality.c
  bricks.c grid_faces.c partition/partition.c point_tree.c ranks/collective.c ranks/route.c rotation.c
  readers/elements.c readers/face_list.c readers/face_mend.c readers/hanging.c readers/islands.c readers/records.c
  readers/gmsh.c readers/gmsh_assemble.c readers/gmsh_elements.c readers/gmsh_nodes.c readers/read.c readers/su2.c
  readers/tag_map.c refine.c rooms.c selection.c shape.c submesh.c submesh_trim.c text/decode.c text/encoding.cpp
  text/gzip.c text/number.cpp text/scanner.c text/suggest.c text/text.c wall_distance.c)
target_link_libraries(ff_mesh PUBLIC ff_reduce PRIVATE ${wxWidgets_LIBRARIES} HDF5::HDF5 ZLIB::ZLIB)
target_include_directories(ff_mesh SYSTEM PRIVATE ${wxWidgets_INCLUDE_DIRS})
set_source_files_properties(text/encoding.cpp PROPERTIES COMPILE_DEFINITIONS "${wxWidgets_DEFINITIONS}")
add_subdirectory(readers/cgns)
add_subdirectory(readers/fluent)
add_subdirectory(readers/openfoam)

if(FACEFLUX_HAS_MPI)
  target_sources(ff_mesh PRIVATE ranks/exchange_mpi.c partition/graph_metis.c ranks/ranks_mpi.c)
  target_link_libraries(ff_mesh PRIVATE MPI::MPI_C METIS::METIS)
else()
  target_sources(ff_mesh PRIVATE ranks/exchange_single.c partition/graph_single.c ranks/ranks_single.c)
endif()
