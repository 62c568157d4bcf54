find_package(ZLIB REQUIRED)

add_library(ff_case STATIC
  baffles.c boundaries.c calendar.c case.c circulation.c conditions.c extent.c file_kind.c layers.c mesh.c mesh_cells.c mesh_job.c
  mesh_doubts.c mesh_part.c model.c monitors.c notes.c output.c patches.c places.c raster.c rating.c region.c reynolds.c
  slow_gas.c sources.c stack.c stack_times.c state.c stepping.c table.c value.c value_reader.c)
target_sources(ff_case PRIVATE gates.c given_start.c lines.c links.c local_steps.c precision.c region_parts.c region_search.c
  regions.c renew.c strong_sources.c structures.c thin_cells.c water.c weirs.c)
target_link_libraries(ff_case PUBLIC ff_deck ff_solver ff_mesh ff_data PRIVATE ZLIB::ZLIB)
