find_path(CGNS_INCLUDE_DIR cgns_io.h REQUIRED)
find_library(CGNS_LIBRARY cgns REQUIRED)

target_sources(ff_mesh PRIVATE cells.c cgns.c direct.c holes.c interfaces.c join.c load.c names.c patches.c
  periods.c points.c sections.c send.c skin.c tree.c vertex_lists.c)
target_include_directories(ff_mesh SYSTEM PUBLIC ${CGNS_INCLUDE_DIR})
target_link_libraries(ff_mesh PUBLIC ${CGNS_LIBRARY})

file(STRINGS ${CGNS_INCLUDE_DIR}/cgns_io.h untyped_read REGEX "cgio_read_all_data *\\(")
if(untyped_read)
  target_compile_definitions(ff_mesh PRIVATE CGNS_HAS_UNTYPED_READ)
endif()
