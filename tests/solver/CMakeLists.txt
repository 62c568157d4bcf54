# ff_add_physics_test(TOPIC DIMENSION): a test of the physics headers, on plain doubles.
function(ff_add_physics_test topic dimension)
  set(name solver_${topic}_${dimension}d)
  ff_add_test(${name} SOURCES test_${topic}.c LIBRARIES ff_mesh_test_support)
  target_compile_definitions(${name} PRIVATE FF_DIMENSION=${dimension} "FF_LANES_HEADER=\"solver/numeric/lanes_scalar.h\"")
endfunction()

ff_add_physics_test(fluxes 2)
ff_add_physics_test(fluxes 3)
ff_add_physics_test(functions 2)
ff_add_physics_test(limiters 2)
ff_add_physics_test(spalart_allmaras 2)
ff_add_test(solver_single SOURCES test_single.cpp)
target_compile_definitions(solver_single PRIVATE FF_SINGLE FF_DIMENSION=2
  "FF_LANES_HEADER=\"solver/numeric/lanes_single_scalar.h\"")

if(FACEFLUX_HAS_CUDA)
  ff_add_test(solver_quick_functions SOURCES quick_functions.cu LIBRARIES CUDA::cudart_static)
endif()
ff_add_test(solver_stencil SOURCES test_stencil.c LIBRARIES ff_solver ff_mesh_test_support)
ff_add_test(solver_team SOURCES test_team.c LIBRARIES ff_solver ff_mesh_test_support)
ff_add_test(solver_size SOURCES test_size.c LIBRARIES ff_solver ff_mesh_test_support)
