add_library(ff_mesh_test_support STATIC support.c)
target_link_libraries(ff_mesh_test_support PUBLIC ff_mesh PkgConfig::CMOCKA)

foreach(topic box real_meshes)
  ff_add_test(mesh_${topic} SOURCES test_${topic}.c LIBRARIES ff_mesh_test_support)
endforeach()
