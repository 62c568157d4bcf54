pkg_check_modules(UDUNITS REQUIRED IMPORTED_TARGET udunits)

add_library(ff_data STATIC
  bins.c gis.c timestamp.c outline_text.c polygons.c raster.c sheet.c sheet_layout.c sheet_number.c table.c table_time.c units.c)
target_link_libraries(ff_data PUBLIC ff_mesh PRIVATE PkgConfig::UDUNITS csv ${CMAKE_DL_LIBS})
