tintype_library(render
    SOURCES sample_loop.cpp combinations.cpp aov_pass.cpp drawable.cpp image_renderer.cpp frame.cpp motion_pose.cpp
            panorama.cpp pass_plan.cpp
            prefetch.cpp shader_options.cpp renderer.cpp render_scene.cpp tiles.cpp transparency.cpp view.cpp workshop.cpp
            geometry/mesh_cache.cpp geometry/particles.cpp geometry/variants.cpp
            materials/built_in.cpp materials/image_textures.cpp materials/maps.cpp materials/refraction.cpp
            materials/material_shader.cpp
            lighting/bake.cpp lighting/deferred.cpp lighting/environment.cpp lighting/fog.cpp lighting/scene_lighting.cpp
            lighting/lightmap_fitter.cpp lighting/lights.cpp lighting/sky.cpp
            shadows/light_shadows.cpp shadows/map_fitting.cpp shadows/masks.cpp shadows/sky_casters.cpp
            shadows/sky_coverage.cpp shadows/sky_shadows.cpp
            effects/blurs.cpp effects/chain.cpp effects/color_table.cpp effects/effect_context.cpp
            effects/screen_effects.cpp
            user/compute.cpp user/default_vertex.cpp user/program_material.cpp user/built_in_uniforms.cpp user/shadertoy.cpp
            user/source.cpp user/user_effect.cpp user/user_geometry.cpp user/user_inputs.cpp
            user/user_program.cpp user/user_textures.cpp
    HOT accumulate.cpp fragment_list.cpp effects/backdrop.cpp effects/color_effects.cpp
    PUBLIC tintype_world tintype_gl)
