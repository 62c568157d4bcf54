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
  commands/arguments.c commands/check.c commands/commands.c commands/compare.c commands/description.c
  commands/description_json.c commands/init.c commands/init_guess.c commands/relative_path.c
  commands/verify.c
  run/changes.c run/console.c run/convergence.c run/cooling.c run/flood_map.c run/flood_spread.c run/wetting.c
  run/deck_copy.c run/flusher.c run/maps.c run/queue.c run/recorder.c run/report.c
  run/run.c run/schedule.c run/signals.c run/simulation.c run/writer.c)
target_link_libraries(ff_app PUBLIC ff_bench_reduce ff_results ff_case ff_solver Threads::Threads)
target_compile_definitions(ff_app PRIVATE FF_BACKENDS="$<$<BOOL:${FACEFLUX_HAS_CUDA}>:cuda >cpu reference"
  FF_MPI="$<IF:$<BOOL:${FACEFLUX_HAS_MPI}>,yes,no>")

add_executable(faceflux main.c)
target_link_libraries(faceflux PRIVATE ff_app)
set_target_properties(faceflux PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TARGET faceflux_gis)
  add_dependencies(faceflux faceflux_gis)
endif()
