tintype_library(scene
    SOURCES camera.cpp color_text.cpp effect.cpp fog.cpp geometry.cpp light.cpp material.cpp model_choice.cpp
            object.cpp scene.cpp shape.cpp texture.cpp track.cpp user_shader.cpp
            format/animation.cpp format/bare_input.cpp format/document.cpp format/form_text.cpp format/patch.cpp
            format/read_scene.cpp format/reader.cpp format/reference.cpp format/schema.cpp
            hosts/shadertoy_export.cpp
    PUBLIC tintype_base)
