find_package(assimp CONFIG REQUIRED)
find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)

tintype_library(world
    SOURCES adjacency.cpp coarse_mesh.cpp ineffective_settings.cpp lightmap_layout.cpp snapshot_builder.cpp scatter.cpp scene_size.cpp
            assets.cpp blank_reasons.cpp model.cpp model_pose.cpp shapes.cpp tangents.cpp terrain.cpp
            viewpoint.cpp world.cpp
            import/gltf.cpp import/gltf_accessor.cpp import/gltf_animation.cpp import/gltf_draco.cpp
            import/gltf_file.cpp import/gltf_material.cpp import/gltf_mesh.cpp import/import.cpp
            import/model_files.cpp import/classic_material.cpp import/plain_model.cpp import/polygons.cpp
            import/text_scanner.cpp import/mtl.cpp import/obj.cpp import/obj_file.cpp import/ply.cpp
            import/ply_file.cpp import/stl.cpp import/assimp.cpp import/assimp_animation.cpp import/assimp_file.cpp
            import/assimp_material.cpp import/three_mf.cpp import/zip_archive.cpp
    HOT framing.cpp mesh.cpp environment/brdf_table.cpp environment/prefilter.cpp environment/studio.cpp
        environment/light_sources.cpp
        import/point_tree.cpp import/tidy.cpp
    PUBLIC tintype_scene tintype_image
    PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer PkgConfig::minizip pugixml::pugixml)
