find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)

add_library(ff_results STATIC
  checkpoint.c checksum.c csv.c difference.c files.c folder.c format_1.c frame.c frame_form.c hdf.c history.c identity.c
  index.c index_entry.c mesh_file.c mesh_rows.c remap.c share.c share_lists.c summary.c surface_file.c surfaces.c
  topology.c)
target_link_libraries(ff_results PUBLIC ff_deck ff_mesh ff_text PRIVATE HDF5::HDF5 ZLIB::ZLIB csv)
target_compile_definitions(ff_results PUBLIC FF_VERSION="${PROJECT_VERSION}")
