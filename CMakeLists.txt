cmake_minimum_required(VERSION 3.22)
include(cmake/Needs.cmake)
ff_require_compilers()
project(faceflux VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Finite-volume solver for unstructured meshes with the same bits on GPU and CPU")

ff_require_libraries()
include(cmake/Compilers.cmake)
include(cmake/Mpi.cmake)

add_subdirectory(reduce)
add_subdirectory(mesh)
add_subdirectory(solver)
add_subdirectory(app)

# A project that includes this one for the library gets neither its tests nor its package.
if(PROJECT_IS_TOP_LEVEL)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
  include(cmake/Install.cmake)
endif()
