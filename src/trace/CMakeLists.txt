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

pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
add_library(highway INTERFACE)
target_link_libraries(highway INTERFACE PkgConfig::highway)
# Embree takes 8 rays at a time, and a struct cannot hold the vectors of SVE or RVV. That leaves AVX2, Neon and plain C++.
target_compile_definitions(highway INTERFACE
    "HWY_DISABLED_TARGETS=(~(HWY_AVX2|HWY_NEON|HWY_EMU128|HWY_SCALAR))")
if(TINTYPE_SANITIZE)
    target_compile_definitions(highway INTERFACE HWY_COMPILE_ONLY_SCALAR)  # Instrumented lanes take minutes to compile.
endif()
target_compile_options(highway INTERFACE -fno-strict-aliasing)

tintype_library(trace
    HOT bright_edges.cpp bvh.cpp emitters.cpp enclosure.cpp environment.cpp light_tree.cpp path_plan.cpp photon_map.cpp
        radiance_cache.cpp scene.cpp scene_surfaces.cpp surface_views.cpp texture.cpp
        wide/denoiser.cpp wide/film.cpp
    PUBLIC tintype_world
    PRIVATE embree highway)
set_source_files_properties(wide/denoiser.cpp wide/film.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${TINTYPE_SANITIZE}>>>:-O2>)
target_compile_options(tintype_trace_hot PRIVATE -fno-trapping-math)
