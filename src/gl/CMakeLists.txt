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

tintype_library(gl
    PUBLIC tintype_image tintype_glsl
    PRIVATE glad)
