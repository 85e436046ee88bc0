# Only the layers that parse tell the fuzzers what they reach, since that slows both the build and the tests.
foreach(part base image image_hot glsl glsl_hot scene world world_hot regress)
    target_compile_options(tintype_${part} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

function(fuzz_target name library)
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
    set_target_properties(${name}_fuzzer PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${name}_fuzzer PRIVATE tintype_${library})
    target_compile_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

fuzz_target(scene scene)
fuzz_target(model world)
target_link_libraries(model_fuzzer PRIVATE zip)
fuzz_target(image image)
fuzz_target(glsl glsl)
fuzz_target(results regress)
