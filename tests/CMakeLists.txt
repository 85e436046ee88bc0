find_package(doctest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(unit_tests main.cpp ${unit_sources})
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# It draws millions of samples.
set_source_files_properties(trace/samplers_test.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE TINTYPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE tintype_regress doctest::doctest rapidcheck highway)
# The tests that draw stand apart, so that the others can run with leak detection, which the driver would trip.
add_test(NAME units COMMAND unit_tests --source-file-exclude=*/tiles_test.cpp,*/steps_test.cpp)
add_test(NAME drawing COMMAND unit_tests --source-file=*/tiles_test.cpp,*/steps_test.cpp)

# These drive the program as a user does, and check its images against formulas and ray casts in NumPy.
foreach(suite cli render)
    add_test(NAME ${suite}
        COMMAND ${TEST_PYTHON} -B -m pytest --quiet --numprocesses auto --maxprocesses 8 ${suite}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${suite} PROPERTIES ENVIRONMENT TINTYPE=$<TARGET_FILE:tintype>)
endforeach()

add_test(NAME goldens
    COMMAND tintype test --out ${PROJECT_BINARY_DIR}/test-results
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# Mesa saves the text of each program that the goldens use, for the test after them.
set(captured ${PROJECT_BINARY_DIR}/captured-programs)
add_test(NAME clear_programs COMMAND sh -c [[rm -rf "$0" && mkdir "$0"]] ${captured})
set_tests_properties(clear_programs PROPERTIES FIXTURES_SETUP empty_folder)
set_tests_properties(goldens PROPERTIES ENVIRONMENT "TINTYPE_GL_DEBUG=1;MESA_SHADER_CAPTURE_PATH=${captured}"
    FIXTURES_REQUIRED empty_folder FIXTURES_SETUP captured_programs)
add_test(NAME programs COMMAND ${TEST_PYTHON} -B -m pytest --quiet programs WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(programs PROPERTIES ENVIRONMENT "TINTYPE=$<TARGET_FILE:tintype>;CAPTURED_PROGRAMS=${captured}"
    FIXTURES_REQUIRED captured_programs)

if(TINTYPE_SANITIZE)
    add_subdirectory(fuzz)
endif()
