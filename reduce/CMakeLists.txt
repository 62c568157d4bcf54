add_library(ff_reduce STATIC
  argmin.c by_id.c context.c dense.c layout.c memory.c plan.c segment_plan.c short_plan.c status.c
  host/cpu.c host/cpu_dense.c host/memory.c host/reference.c host/sort.c)
target_include_directories(ff_reduce PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(ff_reduce PUBLIC OpenMP::OpenMP_C m)
add_library(faceflux::reduce ALIAS ff_reduce)

if(FACEFLUX_HAS_CUDA)
  target_sources(ff_reduce PRIVATE
    cuda/argmin.cu cuda/backend.cu cuda/dense.cu cuda/dense_tiles.cu cuda/exact.cu cuda/fold.cu
    cuda/segments.cu cuda/sort.cu cuda/thrust.cu)
  # The static runtime looks for the driver only when asked, so a program starts without one.
  target_link_libraries(ff_reduce PUBLIC CUDA::cudart_static)
else()
  target_sources(ff_reduce PRIVATE cuda/absent.c)
endif()
