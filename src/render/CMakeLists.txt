tintype_library(render
    SOURCES camera_rig.cpp combinations.cpp data_images.cpp drawable.cpp exposure.cpp frame.cpp motion_pose.cpp
            panorama.cpp pass_plan.cpp
            prefetch.cpp recipe.cpp renderer.cpp stage.cpp tiles.cpp transparency.cpp view.cpp workshop.cpp
            geometry/mesh_buffers.cpp geometry/particles.cpp geometry/treatments.cpp
            materials/built_in.cpp materials/image_textures.cpp materials/maps.cpp materials/refraction.cpp
            materials/surfacing.cpp
            lighting/bake.cpp lighting/deferred.cpp lighting/environment.cpp lighting/fog.cpp lighting/light_rig.cpp
            lighting/lightmap_fitter.cpp lighting/lights.cpp lighting/sky.cpp
            shadows/light_shadows.cpp shadows/map_fitting.cpp shadows/masks.cpp shadows/sky_casters.cpp
            shadows/sky_coverage.cpp shadows/sky_shadows.cpp
            effects/blurs.cpp effects/chain.cpp effects/color_table.cpp effects/effect_context.cpp
            effects/screen_effects.cpp
            user/compute.cpp user/default_vertex.cpp user/program_material.cpp user/provided.cpp user/shadertoy.cpp
            user/source.cpp user/user_effect.cpp user/user_geometry.cpp user/user_inputs.cpp
            user/user_program.cpp user/user_textures.cpp
    HOT accumulate.cpp fragment_list.cpp effects/backdrop.cpp effects/color_effects.cpp
    PUBLIC tintype_world tintype_gl)
