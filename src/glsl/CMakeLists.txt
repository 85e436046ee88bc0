# The binary carries its shaders, so it stands alone.
file(GLOB_RECURSE shader_names RELATIVE ${PROJECT_SOURCE_DIR}/shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set(embedded_files "")
foreach(name IN LISTS shader_names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/${name})
    file(READ ${PROJECT_SOURCE_DIR}/shaders/${name} text)
    string(APPEND embedded_files "        {\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
configure_file(built_in_shaders.cpp.in built_in_shaders.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/built_in_shaders.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Debian builds these as static libraries only. The linker resolves them in this order.
set(vulkan_libraries "")
foreach(name IN ITEMS glslang glslang-default-resource-limits SPIRV MachineIndependent GenericCodeGen OGLCompiler OSDependent
                      SPIRV-Tools-opt SPIRV-Tools spirv-cross-glsl spirv-cross-core)
    find_library(${name}_library ${name})
    if(${name}_library)
        list(APPEND vulkan_libraries ${${name}_library})
    elseif(NOT name MATCHES "^(MachineIndependent|GenericCodeGen|OGLCompiler|OSDependent)$")  # Merged in glslang 14.
        message(FATAL_ERROR "The library ${name} is missing")
    endif()
endforeach()
# glslang and SPIRV-Cross each bring their own copy of SPIR-V's header.
set_source_files_properties(spirv.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

tintype_library(glsl
    GENERATED ${CMAKE_CURRENT_BINARY_DIR}/built_in_shaders.cpp
    HOT macros.cpp tokens.cpp
    PUBLIC tintype_base
    PRIVATE ${vulkan_libraries})
