# Each model's header in models/, and its dimensions.
set(FF_MODELS "gas/euler 2 3" "gas/navier_stokes 2 3" "spalart_allmaras/spalart_allmaras 2 3" "sst/sst 2 3"
  "water/shallow_water 2" "subgrid/subgrid_water 2" "transport/transport 2 3")

set(FACEFLUX_KERNELS "." CACHE STRING
  "For quick builds: only kernels whose MODEL_DIMENSION_TARGET matches, such as euler_2")

add_library(ff_solver STATIC
  backends/cpu/backend.c backends/cpu/team.c backends/host/host.c backends/reference/backend.c linear/coarsening.c
  linear/colouring.c linear/graph.c linear/hierarchy.c linear/jacobian.c linear/multigrid.c linear/pairing.c
  linear/passes.c models/catalog.c models/gas/free_stream.c models/gas/sealed_rooms.c models/transport/sealed_rooms.c
  models/water/hooks.c models/water/lowland.c models/water/open_boundaries.c models/water/sea.c models/water/terrain.c
  models/water/valleys.c monitors/average.c monitors/budget.c monitors/error.c monitors/flux.c monitors/force.c
  monitors/integral.c monitors/monitors.c monitors/probe.c monitors/residual.c monitors/surface.c
  physics/declaration.c problem/flooding.c problem/outcome.c problem/pits.c problem/problem.c problem/sample.c problem/sample_cells.c
  problem/sealed_rooms.c problem/slabs.c problem/wind_axes.c size.c solver.c space/cells.c space/eddy_data.c
  space/face_data.c
  space/forcing.c space/halo.c space/neighbourhood.c space/order.c space/residual.c space/shapes.c space/space.c space/staging.c
  space/stencil.c space/tile_cutter.c space/tile_data.c space/tile_methods.c space/tiling.c time/anderson.c time/bdf2.c time/breakdown.c
  time/continuation.c time/explicit.c time/implicit.c time/integrator.c time/iteration.c time/last_change.c
  time/look_ahead.c time/record.c time/stability.c time/stepper.c
  ${CMAKE_CURRENT_BINARY_DIR}/kernels.c)
target_sources(ff_solver PRIVATE frames.c given_fields.c monitors/line.c monitors/links.c monitors/time_average.c problem/barrels.c
  problem/corners.c space/corners.c
  problem/footprint_flood.c problem/subgrid_outlets.c problem/subgrid_throats.c problem/subgrid_choice.c problem/subgrid_regions.c problem/subgrid_basins.c problem/subgrid_cutoffs.c problem/subgrid_dams.c
  problem/subgrid_obstacles.c problem/footprint.c problem/subgrid.c problem/subgrid_faces.c problem/subgrid_gaps.c
  problem/subgrid_points.c problem/subgrid_tables.c space/floods.c space/staggered.c space/dry_tiles.c
  space/tile_pattern.c time/multirate.c problem/grading.c)
target_sources(ff_solver PRIVATE monitors/sums.c space/forcing_boundaries.c space/forcing_sources.c)
target_link_libraries(ff_solver PUBLIC ff_mesh ff_reduce)
set_source_files_properties(models/gas/free_stream.c PROPERTIES
  COMPILE_DEFINITIONS "FF_DIMENSION=3;FF_LANES_HEADER=\"solver/numeric/lanes_scalar.h\"")
set_source_files_properties(space/staggered.c models/water/open_boundaries.c models/water/sea.c
  problem/subgrid_basins.c problem/subgrid_cutoffs.c problem/subgrid_dams.c problem/subgrid_obstacles.c
  problem/subgrid.c problem/subgrid_faces.c problem/subgrid_gaps.c problem/subgrid_points.c problem/subgrid_tables.c PROPERTIES
  COMPILE_DEFINITIONS "FF_DIMENSION=2;FF_LANES_HEADER=\"solver/numeric/lanes_scalar.h\"")

# Compiles `source` for every model and dimension, on the lanes of solver/numeric/lanes_LANES.h, with any further flags.
function(ff_add_kernels target source lanes)
  foreach(row IN LISTS FF_MODELS)
    string(REPLACE " " ";" dimensions ${row})
    list(POP_FRONT dimensions header)
    cmake_path(GET header FILENAME model)
    cmake_path(REPLACE_FILENAME header implicit.h OUTPUT_VARIABLE implicit)
    if(target MATCHES "_implicit$" AND NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/models/${implicit})
      continue()
    endif()
    foreach(dimension IN LISTS dimensions)
      set(name ff_kernels_${model}_${dimension}_${target})
      if(NOT name MATCHES "${FACEFLUX_KERNELS}")
        continue()
      endif()
      add_library(${name} OBJECT ${source})
      target_compile_definitions(${name} PRIVATE FF_KERNELS=${name} FF_DIMENSION=${dimension}
        "FF_MODEL_HEADER=\"solver/models/${header}.h\"" "FF_LANES_HEADER=\"solver/numeric/lanes_${lanes}.h\""
        "FF_IMPLICIT_HEADER=\"solver/models/${implicit}\"")
      target_compile_options(${name} PRIVATE ${ARGN})
      target_link_libraries(${name} PRIVATE OpenMP::OpenMP_C)
      if(target MATCHES "_single$")
        target_compile_definitions(${name} PRIVATE FF_SINGLE)
      endif()
      # Tools that read the compile commands see each kind of kernel file once for each model, not for each width.
      if(dimension GREATER 2 OR target MATCHES "^avx")
        set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
      endif()
      target_sources(ff_solver PRIVATE $<TARGET_OBJECTS:${name}>)
      string(APPEND FF_KERNEL_DECLARATIONS "const ff_kernels *${name}(void);\n")
      string(APPEND FF_KERNEL_ROWS "    {\"${model}\", ${dimension}, \"${target}\", ${name}},\n")
    endforeach()
  endforeach()
  set(FF_KERNEL_DECLARATIONS "${FF_KERNEL_DECLARATIONS}" PARENT_SCOPE)
  set(FF_KERNEL_ROWS "${FF_KERNEL_ROWS}" PARENT_SCOPE)
endfunction()

# GCC interleaves independent chains of arithmetic only when asked to, and keeps large structs in memory.
set(interleave "$<$<C_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure;--param=sra-max-scalarization-size-Ospeed=4096>")
# The kernels' C, read as C++. Where GCC 12 vectorises a double's round trip through a float, it drops the rounding.
set(as_cxx -fopenmp -fno-tree-vectorize -Wno-missing-field-initializers "$<$<CXX_COMPILER_ID:Clang>:-Wno-c99-designator>")
ff_add_kernels(host backends/reference/kernels.c scalar)
ff_add_kernels(host_single backends/reference/kernels_single.cpp single_scalar "${as_cxx}")
ff_add_kernels(host_implicit backends/reference/implicit.c scalar)
ff_add_kernels(portable backends/cpu/kernels.c portable)
ff_add_kernels(portable_single backends/cpu/kernels_single.cpp single_vector "${as_cxx}")
ff_add_kernels(portable_implicit backends/cpu/implicit.c portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  target_sources(ff_solver PRIVATE backends/cpu/targets_x86.c)
  ff_add_kernels(avx2 backends/cpu/kernels.c avx2 -mavx2 "${interleave}")
  ff_add_kernels(avx2_single backends/cpu/kernels_single.cpp single_vector -mavx2 -mfma "${as_cxx}" "${interleave}")
  ff_add_kernels(avx2_implicit backends/cpu/implicit.c avx2 -mavx2)
  ff_add_kernels(avx512 backends/cpu/kernels.c avx512 -mavx512f -mavx512dq -mavx512vl "${interleave}")
  # GCC 12 takes the undefined halves in its own intrinsics for faults of ours.
  ff_add_kernels(avx512_single backends/cpu/kernels_single.cpp single_vector -mavx512f -mavx512dq -mavx512vl
    "${as_cxx}" "${interleave}" "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
  ff_add_kernels(avx512_implicit backends/cpu/implicit.c avx512 -mavx512f -mavx512dq -mavx512vl)
else()
  target_sources(ff_solver PRIVATE backends/cpu/targets_portable.c)
endif()
if(FACEFLUX_HAS_CUDA)
  target_sources(ff_solver PRIVATE backends/cuda/backend.c backends/cuda/shape.c backends/cuda/end_step.cu
    backends/cuda/even_rows.cu backends/cuda/halo_buffer.cu)
  target_link_libraries(ff_solver PUBLIC CUDA::cudart_static)
  ff_add_kernels(cuda backends/cuda/kernels.cu scalar)
  ff_add_kernels(cuda_single backends/cuda/kernels.cu single_scalar)
  ff_add_kernels(cuda_implicit backends/cuda/implicit.cu scalar)
else()
  target_sources(ff_solver PRIVATE backends/cuda/absent.c)
endif()
configure_file(kernels/kernels.c.in kernels.c @ONLY)
