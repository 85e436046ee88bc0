find_package(assimp CONFIG REQUIRED)
find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

tintype_library(world
    SOURCES assets.cpp blank_reasons.cpp ineffective_settings.cpp scene_size.cpp snapshot_builder.cpp viewpoint.cpp
            world.cpp
            import/import.cpp
            import/3mf/layers.cpp import/3mf/package.cpp import/3mf/properties.cpp import/3mf/slicer.cpp
            import/3mf/three_mf.cpp
            import/assimp/animation.cpp import/assimp/assimp.cpp import/assimp/collada.cpp import/assimp/file.cpp
            import/assimp/material.cpp
            import/common/import_helpers.cpp import/common/model_files.cpp import/common/phong_material.cpp
            import/common/polygons.cpp import/common/text_scanner.cpp import/common/two_sided_faces.cpp
            import/common/zip_archive.cpp
            import/fbx/animation.cpp import/fbx/ascii.cpp import/fbx/binary.cpp import/fbx/curve.cpp import/fbx/fbx.cpp
            import/fbx/geometry.cpp import/fbx/material.cpp import/fbx/objects.cpp import/fbx/record.cpp import/fbx/rig.cpp
            import/gltf/accessor.cpp import/gltf/animation.cpp import/gltf/draco.cpp import/gltf/file.cpp
            import/gltf/gltf.cpp import/gltf/lights_and_cameras.cpp import/gltf/material.cpp import/gltf/mesh.cpp
            import/gltf/pointer_animation.cpp
            import/obj/mtl.cpp import/obj/obj.cpp import/obj/obj_file.cpp
            import/off/off.cpp
            import/ply/ply.cpp import/ply/ply_file.cpp
            import/stl/stl.cpp
            mesh/adjacency.cpp mesh/deformation.cpp mesh/lightmap_layout.cpp mesh/scatter.cpp mesh/shapes.cpp
            mesh/tangents.cpp mesh/terrain.cpp
            model/facts.cpp model/model.cpp model/model_pose.cpp model/parts.cpp
            ineffective_options.cpp
    HOT framing.cpp strays.cpp
        environment/brdf_table.cpp environment/light_sources.cpp environment/prefilter.cpp environment/studio.cpp
        import/common/kd_tree.cpp import/common/sanitize.cpp
        mesh/mesh.cpp
        model/model_bounds.cpp
    PUBLIC tintype_scene tintype_image
    PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer PkgConfig::deflate PkgConfig::zip pugixml::pugixml)
