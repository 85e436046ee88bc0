# Embree is opened at run time, so only its headers are needed.
find_path(EMBREE_INCLUDE_DIR NAMES embree4/rtcore.h embree3/rtcore.h REQUIRED)
if(EXISTS ${EMBREE_INCLUDE_DIR}/embree4/rtcore.h)
    set(embree_version 4)
else()
    set(embree_version 3)
endif()
set(embree_package libembree${embree_version}-${embree_version} PARENT_SCOPE)
add_library(embree INTERFACE)
target_include_directories(embree SYSTEM INTERFACE ${EMBREE_INCLUDE_DIR})
target_link_libraries(embree INTERFACE ${CMAKE_DL_LIBS})
target_compile_definitions(embree INTERFACE TINTYPE_EMBREE_VERSION=${embree_version})

# The first twelve sources make one unit, so the compiler can inline what a path calls.
tintype_library(trace
    HOT bsdf.cpp bvh.cpp environment.cpp film.cpp integrator.cpp light.cpp light_tree.cpp material.cpp microfacet.cpp
        scene.cpp scene_surfaces.cpp texture.cpp
        caustics.cpp denoiser.cpp photon_map.cpp surface_views.cpp
    PUBLIC tintype_world
    PRIVATE embree)
# Paths are scalar code with many small functions, which GCC otherwise stops inlining.
target_compile_options(tintype_trace_hot PRIVATE -fno-trapping-math -fno-tree-slp-vectorize
    $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=300>)
