# ff_add_ranks_test(NAME COUNT PROGRAM ARGUMENT...)
function(ff_add_ranks_test name count program)
  # A failed check aborts, or the other ranks would wait for ever. The rest lets Open MPI run in any container.
  set(environment CMOCKA_TEST_ABORT=1 OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_btl=self,vader)
  # Open MPI leaks from plug-ins that it has unloaded by the exit, so no suppression can name them.
  list(APPEND environment LSAN_OPTIONS=detect_leaks=0)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${count} $<TARGET_FILE:${program}> ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endfunction()

add_subdirectory(deck)
add_subdirectory(results)
add_subdirectory(data)
add_subdirectory(library)
add_subdirectory(parts)
add_subdirectory(residual)
