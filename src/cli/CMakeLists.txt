add_executable(tintype command_line.cpp init.cpp main.cpp option_values.cpp project_options.cpp scene_commands.cpp shared_options.cpp
    test_commands.cpp)
target_link_libraries(tintype PRIVATE tintype_regress CLI11::CLI11)
target_compile_options(tintype PRIVATE ${plain_optimization})
target_link_options(tintype PRIVATE -Wl,--build-id)  # See build_id().
