tintype_library(scene
    PUBLIC tintype_glsl)
