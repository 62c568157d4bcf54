foreach(topic polygons raster table)
  ff_add_test(data_${topic} SOURCES test_${topic}.c LIBRARIES ff_data ff_mesh_test_support)
endforeach()
target_link_libraries(data_raster PRIVATE tiff)
