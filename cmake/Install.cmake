# What `cmake --install` gives, and the Debian package that CPack makes of it. Installed files find each other by
# relative paths, so the prefix may be chosen at install time, or moved later.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/packaging)
set(shared ${CMAKE_INSTALL_DATADIR}/faceflux)

# The library goes on finding others from outside the system's folders, such as a cluster's HDF5.
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(faceflux faceflux_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(faceflux PROPERTIES INSTALL_RPATH $ORIGIN/${lib_from_bin})
install(TARGETS faceflux faceflux_library)
install(FILES app/include/faceflux.h TYPE INCLUDE)
if(TARGET faceflux_gis)
  install(TARGETS faceflux_gis DESTINATION ${CMAKE_INSTALL_LIBDIR}/faceflux)
endif()
install(DIRECTORY inputs/ DESTINATION ${shared}/inputs PATTERN out EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
configure_file(packaging/faceflux.1.in ${staged}/faceflux.1 @ONLY)
install(FILES ${staged}/faceflux.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME faceflux)

include(${CMAKE_CURRENT_LIST_DIR}/Python.cmake)

# The reduction library is static, so its users link what it needs. These go by name, which spares a project in C the C++
# and CUDA compilers, and one in C++ the C compiler.
set(FF_SYSTEM_LIBRARIES ${OpenMP_C_LIB_NAMES} m)
if(FACEFLUX_HAS_CUDA)
  list(APPEND FF_SYSTEM_LIBRARIES stdc++ dl rt pthread)
  set(FF_CUDA_FLAGS "-L\${cudalibdir} -lcudart_static ")
  get_filename_component(cuda_libraries ${CUDA_cudart_static_LIBRARY} DIRECTORY)
  set(FF_CUDA_VARIABLE "cudalibdir=${cuda_libraries}")
endif()
list(JOIN FF_SYSTEM_LIBRARIES " -l" FF_SYSTEM_FLAGS)
set_target_properties(ff_reduce PROPERTIES OUTPUT_NAME faceflux_reduce)
install(TARGETS ff_reduce)
install(DIRECTORY reduce/include/faceflux TYPE INCLUDE)

file(RELATIVE_PATH FF_INCLUDE_FROM_LIB ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/faceflux.pc.in ${staged}/faceflux.pc @ONLY)
configure_file(packaging/libfaceflux.pc.in ${staged}/libfaceflux.pc @ONLY)
install(FILES ${staged}/faceflux.pc ${staged}/libfaceflux.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/faceflux)
configure_package_config_file(packaging/faceflux-config.cmake.in ${staged}/faceflux-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(${staged}/faceflux-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${staged}/faceflux-config.cmake ${staged}/faceflux-config-version.cmake DESTINATION ${package_folder})

# dpkg-shlibdeps reads Depends from the program. The tools' needs are only recommended: ParaView is large.
file(READ scripts/packages.sh needs)
string(REGEX MATCHALL "(render|plot)_needs=\\([^)]*" tool_needs "${needs}")
string(REGEX MATCHALL " '[^ ']+" recommended "${tool_needs}")
list(TRANSFORM recommended REPLACE "^ '" "")
list(REMOVE_DUPLICATES recommended)
if(FACEFLUX_HAS_MPI)
  list(APPEND recommended mpi-default-bin)
endif()
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gmsh, bash-completion")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The faceflux authors")
set(CPACK_PACKAGE_DESCRIPTION "Solves gas flow, shallow water and scalar transport on unstructured meshes.
The package also holds a library of reproducible reductions, examples, the Python package, and tools that draw results.")
set(CPACK_STRIP_FILES ON)
include(CPack)
