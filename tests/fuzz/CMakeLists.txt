# A project of its own, because every library must be built with Clang's instrumentation. See scripts/fuzz.
cmake_minimum_required(VERSION 3.25)
project(tintype_fuzz LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(BUILD_TESTING OFF CACHE BOOL "")
set(TINTYPE_SANITIZE ON CACHE BOOL "")
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link> -gline-tables-only)
add_subdirectory(../.. tintype EXCLUDE_FROM_ALL)

function(fuzz_target name library)
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
    set_target_properties(${name}_fuzzer PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${name}_fuzzer PRIVATE tintype_${library})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

fuzz_target(scene scene)
fuzz_target(model world)
target_link_libraries(model_fuzzer PRIVATE zip)
fuzz_target(image image)
fuzz_target(glsl glsl)
fuzz_target(results regress)
