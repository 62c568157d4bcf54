# These see only faceflux.h.
foreach(name steps changes water hosts)
  ff_add_test(test_library_${name} SOURCES test_${name}.c support.c LIBRARIES faceflux_library Threads::Threads m)
endforeach()
if(FACEFLUX_HAS_MPI)
  add_executable(library_ranks test_ranks.c support.c)
  target_link_libraries(library_ranks PRIVATE faceflux_library MPI::MPI_C PkgConfig::CMOCKA m)
  ff_add_ranks_test(test_library_ranks 3 library_ranks)
endif()
