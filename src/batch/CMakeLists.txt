tintype_library(batch
    PUBLIC tintype_render)
