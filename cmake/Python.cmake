# Installs the Python package and its tools, or under pip adds to the wheel what the package needs of the build.
# Install.cmake includes this after the library.
set(FACEFLUX_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where Python finds the package, under the prefix")

# Writes layout.json, by which the package in that folder of the prefix finds the rest.
function(ff_install_layout package)
  get_target_property(soversion faceflux_library SOVERSION)
  set(program ${CMAKE_INSTALL_BINDIR}/faceflux)
  set(library ${CMAKE_INSTALL_LIBDIR}/libfaceflux.so.${soversion})
  set(include ${CMAKE_INSTALL_INCLUDEDIR})
  set(inputs ${shared}/inputs)
  set(layout "{}")
  set(prefix ${CMAKE_INSTALL_PREFIX})
  cmake_path(ABSOLUTE_PATH package BASE_DIRECTORY ${prefix} NORMALIZE OUTPUT_VARIABLE home)
  foreach(part program library include inputs)
    cmake_path(ABSOLUTE_PATH ${part} BASE_DIRECTORY ${prefix})
    cmake_path(RELATIVE_PATH ${part} BASE_DIRECTORY ${home})
    string(JSON layout SET ${layout} ${part} "\"${${part}}\"")
  endforeach()
  file(WRITE ${staged}/layout.json "${layout}\n")
  install(FILES ${staged}/layout.json DESTINATION ${package})
endfunction()

# Installs into `folder` a relative link to `target`. Both are under the prefix.
function(ff_install_link name folder target)
  set(from ${folder})
  cmake_path(ABSOLUTE_PATH from BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(ABSOLUTE_PATH target BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH target BASE_DIRECTORY ${from})
  file(MAKE_DIRECTORY ${staged}/links)
  file(CREATE_LINK ${target} ${staged}/links/${name} SYMBOLIC)
  install(FILES ${staged}/links/${name} DESTINATION ${folder})
endfunction()

install(DIRECTORY examples DESTINATION ${shared} PATTERN out EXCLUDE PATTERN __pycache__ EXCLUDE)

if(SKBUILD)
  # pyproject.toml makes the prefix a folder of the package.
  ff_install_layout(..)
  install(CODE "set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}\")
                set(soname $<TARGET_SONAME_FILE_NAME:faceflux_library>)")
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/Wheel.cmake)
else()
  # The tools keep the layout of the source tree, and get links where a shell and Python look.
  install(DIRECTORY python DESTINATION ${shared} PATTERN __pycache__ EXCLUDE)
  ff_install_layout(${shared}/python/faceflux)
  ff_install_link(faceflux ${FACEFLUX_PYTHON_DIR} ${shared}/python/faceflux)
  install(FILES scripts/packages.sh DESTINATION ${shared}/scripts)
  foreach(tool render plot)
    install(PROGRAMS scripts/${tool} DESTINATION ${shared}/scripts)
    ff_install_link(faceflux-${tool} ${CMAKE_INSTALL_BINDIR} ${shared}/scripts/${tool})
  endforeach()
endif()
