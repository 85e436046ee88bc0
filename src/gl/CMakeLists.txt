find_program(GLAD glad REQUIRED)
set(glad_folder ${CMAKE_CURRENT_BINARY_DIR}/glad)
set(glad_extensions
    EGL_EXT_device_base,EGL_EXT_device_enumeration,EGL_EXT_device_query,EGL_EXT_platform_base,EGL_EXT_platform_device,EGL_MESA_platform_surfaceless)
add_custom_command(OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/src/egl.c
    COMMAND ${GLAD} --quiet --reproducible --out-path ${glad_folder} --api gl:compatibility=4.5,egl=1.5
            --extensions ${glad_extensions} c --loader > ${CMAKE_CURRENT_BINARY_DIR}/glad.log 2>&1
    COMMENT "Generating the OpenGL loader")
add_library(glad STATIC ${glad_folder}/src/gl.c ${glad_folder}/src/egl.c)
set_target_properties(glad PROPERTIES UNITY_BUILD OFF)
target_include_directories(glad SYSTEM PUBLIC ${glad_folder}/include)
target_compile_definitions(glad PUBLIC EGL_NO_X11)
target_compile_options(glad PRIVATE -O1)
target_link_libraries(glad PRIVATE ${CMAKE_DL_LIBS})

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

tintype_library(gl
    SOURCES context.cpp device.cpp fixed_function.cpp glsl_scan.cpp glsl_text.cpp program.cpp
            reflection.cpp resources.cpp shader_log.cpp uniforms.cpp
            ${CMAKE_CURRENT_BINARY_DIR}/built_in_shaders.cpp
    PUBLIC tintype_image
    PRIVATE glad)
