pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)
find_package(ZLIB REQUIRED)

add_library(ff_deck STATIC arena.c deck.c formula.c formula_bounds.c formula_pulses.c formula_syntax.c interval.c
  keys.c names.c parse.c parser.cpp path.c print.c schema.c section.c set.c tree.c)
target_link_libraries(ff_deck PUBLIC ff_text ff_solver ff_mesh PRIVATE PkgConfig::YAML PkgConfig::MUPARSER ZLIB::ZLIB)
