# What `cmake --install build` installs, and the Debian package that `cpack --config build/CPackConfig.cmake` makes.
include(GNUInstallDirs)

install(TARGETS tintype)
install(FILES docs/tintype.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES scripts/tintype.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME tintype)

# The program prints the schema, so the two cannot disagree.
set(schema ${PROJECT_BINARY_DIR}/scene.schema.json)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:tintype>\" schema OUTPUT_FILE \"${schema}\"
                              COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${schema} src/cli/TintypeTests.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/tintype)

# Laid out as in the checkout, so the manual's links to scenes and pictures hold.
file(GLOB top_pages ${PROJECT_SOURCE_DIR}/*.md)
install(FILES ${top_pages} TYPE DOC)
install(DIRECTORY docs golden scenes TYPE DOC PATTERN tintype.1 EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The tintype developers")
set(CPACK_PACKAGE_DESCRIPTION "tintype draws JSON scenes, 3D models and GLSL shaders to images with no GPU or
display, and tests the images against goldens.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# EGL, its driver and Embree are opened at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1-mesa-dri, ${embree_package}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, git")
include(CPack)
