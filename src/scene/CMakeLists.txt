tintype_library(scene
    SOURCES animation.cpp bare_input.cpp camera.cpp color_text.cpp document.cpp effect.cpp fog.cpp form_text.cpp
            geometry.cpp light.cpp material.cpp model_choice.cpp object.cpp patch.cpp read_scene.cpp reader.cpp
            reference.cpp scene.cpp schema.cpp shadertoy_export.cpp shape.cpp texture.cpp track.cpp user_shader.cpp
    PUBLIC tintype_base)
