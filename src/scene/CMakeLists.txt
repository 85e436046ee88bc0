tintype_library(scene
    SOURCES camera.cpp effect.cpp fog.cpp light.cpp material.cpp object.cpp scene.cpp shape.cpp texture.cpp
            color_text.cpp document.cpp form_text.cpp patch.cpp read_scene.cpp reader.cpp reference.cpp schema.cpp
    PUBLIC tintype_base)
