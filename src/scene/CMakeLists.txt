tintype_library(scene
    SOURCES animation.cpp camera.cpp effect.cpp fog.cpp geometry.cpp light.cpp material.cpp model_choice.cpp object.cpp
            scene.cpp shape.cpp texture.cpp user_shader.cpp
            color_text.cpp document.cpp form_text.cpp patch.cpp read_scene.cpp reader.cpp reference.cpp schema.cpp
            shadertoy_export.cpp
    PUBLIC tintype_base)
