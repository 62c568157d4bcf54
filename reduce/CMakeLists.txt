add_library(ff_reduce STATIC status.c)
target_link_libraries(ff_reduce PUBLIC OpenMP::OpenMP_C m)
