pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# ff_add_test(NAME SOURCES file... LIBRARIES target...): one cmocka program. Exit status 77 is a skip.
function(ff_add_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${TEST_SOURCES})
  target_link_libraries(${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(reduce)
add_subdirectory(mesh)
add_subdirectory(solver)
add_subdirectory(app)
