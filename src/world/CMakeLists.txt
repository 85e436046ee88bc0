find_package(assimp CONFIG REQUIRED)
find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

tintype_library(world
    HOT framing.cpp strays.cpp
        environment/brdf_table.cpp environment/light_sources.cpp environment/prefilter.cpp environment/studio.cpp
        import/common/kd_tree.cpp import/common/sanitize.cpp
        mesh/mesh.cpp
        model/model_bounds.cpp
    PUBLIC tintype_scene tintype_image
    PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer PkgConfig::deflate PkgConfig::zip pugixml::pugixml)
