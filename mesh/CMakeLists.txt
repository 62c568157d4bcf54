add_library(ff_mesh STATIC
  arrays.c box.c encoding.c faces.c geometry.c list.c locate.c measure.c mesh.c node_index.c number.c
  numbering.c order.c orient.c periodic.c pixels.c refine.c shape.c suggest.c text.c)
target_link_libraries(ff_mesh PUBLIC ff_reduce)
