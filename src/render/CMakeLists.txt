tintype_library(render
    SOURCES combinations.cpp prefetch.cpp renderer.cpp
            bake/lightmap_baker.cpp
            core/drawable.cpp core/mesh_cache.cpp core/program_cache.cpp core/render_context.cpp core/render_scene.cpp
            core/shader_contract.cpp core/shader_options.cpp core/view.cpp
            drawables/built_in_drawable.cpp drawables/glsl_drawable.cpp drawables/lightmap_binder.cpp
            drawables/scene_builder.cpp
            effects/blurs.cpp effects/chain.cpp effects/cube_lut.cpp effects/effect_context.cpp effects/glsl_effect.cpp
            effects/screen_effects.cpp effects/shadertoy.cpp
            film/image_renderer.cpp film/motion_vectors.cpp film/panorama.cpp film/pass_plan.cpp film/sample_loop.cpp
            film/sub_view.cpp film/tiles.cpp
            geometry/motion.cpp geometry/particles.cpp geometry/variants.cpp
            lighting/environment.cpp lighting/fog.cpp lighting/lights.cpp
            materials/material_shader.cpp
            passes/aov_pass.cpp passes/deferred.cpp passes/frame.cpp passes/refraction.cpp passes/scene_lighting.cpp
            passes/sky_background.cpp passes/transparency.cpp
            pipeline/built_in_uniforms.cpp pipeline/compute.cpp pipeline/default_vertex.cpp pipeline/source.cpp
            pipeline/user_geometry.cpp pipeline/user_inputs.cpp pipeline/user_program.cpp pipeline/user_textures.cpp
            shadows/light_shadows.cpp shadows/map_fitting.cpp shadows/masks.cpp shadows/sky_casters.cpp
            shadows/sky_coverage.cpp shadows/sky_shadows.cpp
            textures/maps.cpp textures/texture_loader.cpp
    HOT core/readback.cpp
        effects/backdrop.cpp effects/color_effects.cpp
        film/accumulator.cpp
        passes/fragment_list.cpp
    PUBLIC tintype_world tintype_gl)
