# Included by scripts/sanitize. Every model's kernels come from the same source, and instrumenting them all takes
# many minutes, so only those of 2D Euler for the reference and for portable lanes are.
function(ff_spare_kernels)
  get_property(targets DIRECTORY solver PROPERTY BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "^ff_kernels_")
  list(FILTER targets EXCLUDE REGEX "^ff_kernels_euler_2_(host|portable)$")
  foreach(target IN LISTS targets)
    target_compile_options(${target} PRIVATE -fno-sanitize=all -g0 -Og)
  endforeach()
endfunction()
cmake_language(DEFER CALL ff_spare_kernels)
