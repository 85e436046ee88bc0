find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)

tintype_library(world
    SOURCES adjacency.cpp lightmap_layout.cpp poser.cpp scatter.cpp
            assets.cpp blank_reasons.cpp model.cpp model_pose.cpp shapes.cpp tangents.cpp terrain.cpp
            viewpoint.cpp world.cpp
            import/gltf.cpp import/gltf_accessor.cpp import/gltf_animation.cpp import/gltf_draco.cpp
            import/gltf_file.cpp import/gltf_material.cpp import/gltf_mesh.cpp import/import.cpp
            import/model_files.cpp import/tidy.cpp
    HOT framing.cpp mesh.cpp environment/brdf_table.cpp environment/prefilter.cpp environment/studio.cpp
        environment/light_sources.cpp
    PUBLIC tintype_scene tintype_image
    PRIVATE draco::draco meshoptimizer::meshoptimizer)
