cmake_minimum_required(VERSION 3.25)
project(tintype VERSION 0.4.0 LANGUAGES C CXX
    DESCRIPTION "Offline command-line renderer with image regression testing")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12 OR
   CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "tintype needs GCC 12 or Clang 16, and this compiler is version ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "")  # Each library chooses its level: see tintype_library().

option(CMAKE_UNITY_BUILD "Compile several sources as one, which makes a full build several times as fast" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "How many sources are compiled as one, or 0 for all of a library")
option(BUILD_TESTING "Build the tests" ON)
option(TINTYPE_SANITIZE "Build with sanitizers, and build the fuzzers. It needs Clang." OFF)

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt 9 CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenEXR 3 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(stb REQUIRED stb)
add_library(stb INTERFACE)  # Its headers alone: the library that Debian builds from them has other settings.
target_include_directories(stb SYSTEM INTERFACE ${stb_INCLUDE_DIRS})
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(tintype_options INTERFACE)
target_include_directories(tintype_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
# GCC 12 gives false alarms inside the standard library for the last two (its bugs 105329 and 80635).
target_compile_options(tintype_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -fno-math-errno
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
target_compile_definitions(tintype_options INTERFACE TINTYPE_VERSION="${PROJECT_VERSION}")
set(plain_optimization $<$<CONFIG:Release>:-O1>)
set(hot_optimization $<$<CONFIG:Release>:-O3>)
if(TINTYPE_SANITIZE)
    # The vptr check needs type information, which glslang is built without.
    target_compile_options(tintype_options INTERFACE -fsanitize=address,undefined,float-cast-overflow
                           -fno-sanitize=vptr -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only
                           -fno-pie)
    # At a fixed address, a run does not begin by relocating the checks' two million pointers.
    target_link_options(tintype_options INTERFACE -fsanitize=address,undefined -no-pie)
    # Optimising instrumented code takes several times as long as running the tests without.
    set(plain_optimization -O0)
    set(hot_optimization -Og)
endif()

# One folder of src/ as the static library tintype_NAME. Its HOT sources loop over pixels or vertices, and get -O3. The
# others gain nothing from more than -O1, which compiles much faster.
function(tintype_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GENERATED;HOT;PUBLIC;PRIVATE")
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS [a-z]*.cpp)
    list(REMOVE_ITEM sources ${arg_HOT})
    add_library(tintype_${name} STATIC ${sources} ${arg_GENERATED})
    target_compile_options(tintype_${name} PRIVATE ${plain_optimization})
    if(arg_HOT)
        add_library(tintype_${name}_hot OBJECT ${arg_HOT})
        target_compile_options(tintype_${name}_hot PRIVATE ${hot_optimization})
        target_link_libraries(tintype_${name}_hot PRIVATE tintype_options ${arg_PUBLIC} ${arg_PRIVATE})
        target_sources(tintype_${name} PRIVATE $<TARGET_OBJECTS:tintype_${name}_hot>)
    endif()
    target_link_libraries(tintype_${name} PUBLIC tintype_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

foreach(layer base image compare glsl scene world trace gl render batch regress cli)
    add_subdirectory(src/${layer})
endforeach()

include(src/cli/Package.cmake)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
