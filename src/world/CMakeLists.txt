find_package(assimp CONFIG REQUIRED)
find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)

tintype_library(world
    SOURCES assets.cpp blank_reasons.cpp ineffective_settings.cpp scene_size.cpp snapshot_builder.cpp viewpoint.cpp
            world.cpp
            import/import.cpp
            import/3mf/three_mf.cpp import/3mf/zip_archive.cpp
            import/assimp/animation.cpp import/assimp/assimp.cpp import/assimp/file.cpp import/assimp/material.cpp
            import/common/import_helpers.cpp import/common/model_files.cpp import/common/phong_material.cpp
            import/common/polygons.cpp import/common/text_scanner.cpp
            import/gltf/accessor.cpp import/gltf/animation.cpp import/gltf/draco.cpp import/gltf/file.cpp
            import/gltf/gltf.cpp import/gltf/material.cpp import/gltf/mesh.cpp
            import/obj/mtl.cpp import/obj/obj.cpp import/obj/obj_file.cpp
            import/ply/ply.cpp import/ply/ply_file.cpp
            import/stl/stl.cpp
            mesh/adjacency.cpp mesh/lightmap_layout.cpp mesh/scatter.cpp mesh/shapes.cpp
            mesh/tangents.cpp mesh/terrain.cpp
            model/model.cpp model/model_pose.cpp
    HOT framing.cpp
        environment/brdf_table.cpp environment/light_sources.cpp environment/prefilter.cpp environment/studio.cpp
        import/common/kd_tree.cpp import/common/sanitize.cpp
        mesh/mesh.cpp
    PUBLIC tintype_scene tintype_image
    PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer PkgConfig::minizip pugixml::pugixml)
