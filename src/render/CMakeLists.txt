tintype_library(render
    SOURCES data_images.cpp frame.cpp recipe.cpp renderer.cpp stage.cpp tiles.cpp transparency.cpp
            view.cpp workshop.cpp
            effects/chain.cpp
            geometry/mesh_buffers.cpp
            lighting/environment.cpp lighting/fog.cpp lighting/lights.cpp lighting/sky.cpp
            materials/built_in.cpp materials/image_textures.cpp materials/maps.cpp materials/surfacing.cpp
    HOT accumulate.cpp effects/backdrop.cpp effects/color_effects.cpp
    PUBLIC tintype_world tintype_gl)
