# Languages and flags for every target.
option(FACEFLUX_CUDA "Build the cuda back end if the CUDA Toolkit is found" ON)
option(FACEFLUX_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The GPUs of this machine that nvcc knows. With none to ask: code for 9.0, and PTX that the driver translates for
# any card from 8.0 on.
function(ff_choose_architectures)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
  string(REPLACE "." "" cards "${cards}")
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  set(chosen "")
  foreach(architecture IN LISTS known)
    if("\n${cards}" MATCHES "\n${architecture}\n")
      list(APPEND chosen ${architecture})
    endif()
  endforeach()
  if(NOT chosen)
    set(chosen 80-virtual 90-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${chosen}" CACHE STRING "GPU architectures to compile for")
endfunction()

# Caches CMAKE_CUDA_COMPILER, also if there is none that works.
function(ff_find_nvcc)
  if("$ENV{CUDACXX}" STREQUAL "")
    find_program(found nvcc PATHS /usr/local/cuda/bin NO_CACHE)
    set(ENV{CUDACXX} ${found})
  endif()
  separate_arguments(nvcc UNIX_COMMAND "$ENV{CUDACXX}")
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE about ERROR_QUIET)
  if(about MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
    include(CheckLanguage)
    check_language(CUDA)
  endif()
  if(NOT CMAKE_CUDA_COMPILER)
    message(NOTICE "There is no working nvcc of CUDA 12 or later, so this build runs on the CPU only.")
    set(CMAKE_CUDA_COMPILER NOTFOUND CACHE FILEPATH "CUDA compiler")
  endif()
endfunction()

set(FACEFLUX_HAS_CUDA OFF)
if(FACEFLUX_CUDA AND NOT DEFINED CMAKE_CUDA_COMPILER)
  ff_find_nvcc()
endif()
if(FACEFLUX_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
    ff_choose_architectures()
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  set(FACEFLUX_HAS_CUDA ON)
endif()
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/reduce/include)
add_compile_definitions(_GNU_SOURCE)

# A compiler that fuses a * b + c on its own rounds differently on each back end.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xcompiler=-ffp-contract=off,-Wall,-Wextra>")
if(FACEFLUX_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()
