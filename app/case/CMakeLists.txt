add_library(ff_case STATIC boundaries.c case.c extent.c file_kind.c mesh.c model.c monitors.c output.c
  patches.c raster.c region.c state.c stepping.c table.c together.c value.c)
target_link_libraries(ff_case PUBLIC ff_deck ff_solver ff_mesh ff_data)

add_library(ff_describe STATIC ../commands/check.c ../commands/init.c)
target_link_libraries(ff_describe PUBLIC ff_case)
