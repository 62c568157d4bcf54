option(FACEFLUX_GDAL "Build the module that reads and writes maps, if GDAL is found" ON)
if(FACEFLUX_GDAL)
  pkg_check_modules(GDAL IMPORTED_TARGET gdal>=3.4)
endif()
if(NOT (FACEFLUX_GDAL AND GDAL_FOUND))
  file(REMOVE ${PROJECT_BINARY_DIR}/libfaceflux_gis.so)
  return()
endif()

add_library(faceflux_gis MODULE bands.c confine.cpp crs.c module.c omissions.c outlines.c pixels.c raster.c text_grid.c
  ${PROJECT_SOURCE_DIR}/mesh/list.c ${PROJECT_SOURCE_DIR}/mesh/text/number.cpp ${PROJECT_SOURCE_DIR}/reduce/status.c)
target_link_libraries(faceflux_gis PRIVATE PkgConfig::GDAL OpenMP::OpenMP_C m)
set_target_properties(faceflux_gis PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
