# Runs when a wheel's files are installed. `folder` holds the library, whose file is `soname`.

# A wheel holds no links, and would hold the library twice. The linker takes this text for one.
file(REMOVE ${folder}/libfaceflux.so)
file(WRITE ${folder}/libfaceflux.so "INPUT(${soname})\n")

# libraries.json: the Debian package of each library that ours need, to name where the wheel finds one missing.
file(GLOB binaries ${folder}/${soname} ${folder}/faceflux/*.so)
execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C readelf --dynamic ${binaries} OUTPUT_VARIABLE needs ERROR_QUIET)
string(REPLACE "Shared library: [" "*/" needs "${needs}")
string(REGEX MATCHALL "\\*/[A-Za-z0-9_.+-]+" needs "${needs}")
execute_process(COMMAND dpkg-query --search ${needs} OUTPUT_VARIABLE found ERROR_QUIET)
string(REGEX MATCHALL "[^\n]+" found "${found}")
set(owners "{}")
foreach(line IN LISTS found)
  if(line MATCHES "^([a-z0-9.+-]+)(:[a-z0-9]+)?: .*/([^/]+)$")
    string(JSON owners SET "${owners}" ${CMAKE_MATCH_3} "\"${CMAKE_MATCH_1}\"")
  endif()
endforeach()
file(WRITE ${folder}/../../libraries.json "${owners}\n")
