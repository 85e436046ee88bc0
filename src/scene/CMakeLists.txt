tintype_library(scene
    SOURCES camera.cpp color_text.cpp common_names.cpp effect.cpp fog.cpp geometry.cpp light.cpp material.cpp
            material_maps.cpp material_patch.cpp model_choice.cpp object.cpp pass_state.cpp pipeline.cpp scene.cpp shader_inputs.cpp
            shader_source.cpp shape.cpp test_settings.cpp texture.cpp track.cpp shader_dependencies.cpp user_code.cpp
            user_shader.cpp
            format/animation.cpp format/apply_patch.cpp format/bare_input.cpp format/document.cpp format/form_text.cpp
            format/patch.cpp format/read_scene.cpp format/reader.cpp format/reference.cpp format/schema.cpp
            hosts/arithmetic.cpp hosts/fragment_shader.cpp hosts/gl_transition.cpp hosts/host.cpp hosts/isf.cpp
            hosts/libretro.cpp hosts/libretro_preset.cpp hosts/shader_pair.cpp hosts/shadertoy.cpp
            hosts/shadertoy_export.cpp
    PUBLIC tintype_glsl)
