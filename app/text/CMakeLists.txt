add_library(ff_text STATIC json.c)
target_link_libraries(ff_text PUBLIC m)
