add_subdirectory(gis)
add_subdirectory(data)
add_subdirectory(text)
add_subdirectory(deck)
add_subdirectory(case)
add_subdirectory(results)
include(bench/reduce.cmake)

add_library(ff_app STATIC
  bench/cases.c bench/flood_cases.c bench/steady_cases.c bench/timing.c
  commands/bench.c commands/bench_floods.c commands/bench_steady.c
  commands/check.c commands/compare.c commands/description.c
  commands/description_json.c commands/init.c commands/init_guess.c commands/relative_path.c
  commands/verify.c
  run/amend.c run/fields_get.c run/fields_set.c
  run/changes.c run/console.c run/convergence.c run/cooling.c run/delivery.c run/flood_map.c run/flood_spread.c run/wetting.c
  run/deck_copy.c run/flusher.c run/maps.c run/queue.c run/recorder.c run/report.c
  run/run.c run/schedule.c run/simulation.c run/trend.c run/writer.c
  sweep/attempt.c sweep/case_table.c sweep/chart.c sweep/columns.c sweep/journal.c sweep/keys.c sweep/line.c
  sweep/old_results.c sweep/plot.c
  sweep/search.c sweep/stamp.c sweep/study.c sweep/survey.c sweep/sweep.c sweep/table.c sweep/target.c sweep/values.c)
target_link_libraries(ff_app PUBLIC ff_bench_reduce ff_results ff_case ff_solver Threads::Threads)

add_library(faceflux_library SHARED library/commands.c library/entry.c library/settings.c library/simulation.c
  library/sweep.c)
add_library(faceflux::faceflux ALIAS faceflux_library)
target_link_libraries(faceflux_library PRIVATE ff_app)
target_include_directories(faceflux_library INTERFACE include)
target_compile_definitions(faceflux_library PRIVATE
  FF_BACKENDS="$<$<BOOL:${FACEFLUX_HAS_CUDA}>:cuda >cpu reference" FF_HAS_MPI=$<BOOL:${FACEFLUX_HAS_MPI}>)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map)
target_link_options(faceflux_library PRIVATE LINKER:--version-script=${exports})
set_target_properties(faceflux_library PROPERTIES OUTPUT_NAME faceflux LINK_DEPENDS ${exports}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TARGET faceflux_gis)
  add_dependencies(faceflux_library faceflux_gis)
endif()

# Beside the library, the program has only what reads its words.
set(words mesh/list.c mesh/text/number.cpp mesh/text/suggest.c reduce/status.c)
list(TRANSFORM words PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(faceflux cli/arguments.c cli/commands.c cli/main.c cli/signals.c cli/terminal.c ${words})
target_link_libraries(faceflux PRIVATE faceflux_library OpenMP::OpenMP_C)
set_target_properties(faceflux PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_RPATH $ORIGIN)
