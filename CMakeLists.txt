cmake_minimum_required(VERSION 3.22)
project(faceflux VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Finite-volume solver for unstructured meshes with the same bits on GPU and CPU")

include(cmake/Compilers.cmake)
include(cmake/Mpi.cmake)
include(CTest)

add_subdirectory(reduce)
add_subdirectory(mesh)
add_subdirectory(solver)
add_subdirectory(app)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
