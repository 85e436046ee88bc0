# Registers a folder of scenes with CTest: one test for each file, with its variants. See docs/testing.md.
#
#   tintype_add_tests(FOLDER [GOLDEN folder] [PREFIX text] [MATCH glob...] [OPTIONS option...])
#
# It runs the target `tintype` if there is one, else TINTYPE_EXECUTABLE, which is looked for on the PATH.
include_guard(GLOBAL)

function(tintype_add_tests folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "GOLDEN;PREFIX" "MATCH;OPTIONS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "tintype_add_tests: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    endif()
    if(NOT DEFINED arg_GOLDEN)
        set(arg_GOLDEN golden)
    endif()
    if(NOT DEFINED arg_MATCH)
        set(arg_MATCH *.json *.jsonc)
    endif()
    if(TARGET tintype)
        set(program tintype)
    else()
        find_program(TINTYPE_EXECUTABLE tintype REQUIRED)
        set(program "${TINTYPE_EXECUTABLE}")
    endif()

    get_filename_component(folder "${folder}" ABSOLUTE)
    get_filename_component(golden "${arg_GOLDEN}" ABSOLUTE)
    list(TRANSFORM arg_MATCH PREPEND "${folder}/")
    file(GLOB_RECURSE inputs RELATIVE "${folder}" CONFIGURE_DEPENDS ${arg_MATCH})
    list(FILTER inputs EXCLUDE REGEX "(^|/)[_.]|\\.camera\\.json$")  # As tintype does in a folder.
    if(inputs STREQUAL "")
        message(FATAL_ERROR "tintype_add_tests: no scenes in ${folder}")
    endif()

    foreach(input IN LISTS inputs)
        string(REGEX REPLACE "\\.[^./]*$" "" name "${arg_PREFIX}${input}")
        # Each has a results folder of its own, so that `ctest -j` is safe.
        add_test(NAME "${name}"
            COMMAND "${program}" test "${folder}/${input}" --root "${folder}" --golden "${golden}"
                    --out "${CMAKE_CURRENT_BINARY_DIR}/tintype-results/${name}" ${arg_OPTIONS}
            WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
        set_tests_properties("${name}" PROPERTIES LABELS tintype)
    endforeach()
endfunction()
