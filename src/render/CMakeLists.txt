tintype_library(render
    HOT bake/lightmap_baker.cpp bake/texel_light.cpp
        core/readback.cpp
        effects/backdrop.cpp effects/color_effects.cpp
        frame_loop/accumulator.cpp frame_loop/ground_shadow.cpp
        geometry/small_triangles.cpp
        passes/fragment_list.cpp
        rays/fragments.cpp
    PUBLIC tintype_trace tintype_gl)
# Otherwise GCC does not vectorise loops that compare floats.
target_compile_options(tintype_render_hot PRIVATE -fno-trapping-math)
