add_library(ff_mesh STATIC
  encoding.c list.c number.c scanner.c suggest.c tag_map.c text.c
  arrays.c box.c gmsh.c gmsh_assemble.c gmsh_elements.c pixels.c read.c su2.c
  faces.c geometry.c locate.c measure.c mesh.c node_index.c numbering.c order.c orient.c periodic.c quality.c
  refine.c shape.c
  blocks.c parcel.c piece.c scatter.c selection.c trim.c)
target_link_libraries(ff_mesh PUBLIC ff_reduce)

if(FACEFLUX_HAS_MPI)
  target_sources(ff_mesh PRIVATE exchange_mpi.c partition_metis.c ranks_mpi.c)
  target_link_libraries(ff_mesh PRIVATE MPI::MPI_C METIS::METIS)
else()
  target_sources(ff_mesh PRIVATE exchange_single.c partition_single.c ranks_single.c)
endif()
