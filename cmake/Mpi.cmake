# Sets FACEFLUX_HAS_MPI, and with it the targets MPI::MPI_C and METIS::METIS.
option(FACEFLUX_MPI "Build for several ranks if MPI and METIS are found" ON)

set(FACEFLUX_HAS_MPI OFF)
if(FACEFLUX_MPI)
  find_package(MPI COMPONENTS C)
  find_path(METIS_INCLUDE_DIR metis.h)
  find_library(METIS_LIBRARY metis)
  if(MPI_C_FOUND AND METIS_INCLUDE_DIR AND METIS_LIBRARY)
    set(FACEFLUX_HAS_MPI ON)
    add_library(METIS::METIS UNKNOWN IMPORTED)
    set_target_properties(METIS::METIS PROPERTIES IMPORTED_LOCATION ${METIS_LIBRARY}
                                                  INTERFACE_INCLUDE_DIRECTORIES ${METIS_INCLUDE_DIR})
  else()
    message(STATUS "MPI or METIS is missing, so faceflux will run as one process only")
  endif()
endif()
