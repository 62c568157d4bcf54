add_library(ff_solver STATIC catalog.c)
target_link_libraries(ff_solver PUBLIC ff_reduce)
