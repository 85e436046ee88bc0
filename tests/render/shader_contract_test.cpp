#include "glsl/scan.hpp"
#include "glsl/text.hpp"
#include "render/core/shader_contract.hpp"

#include <doctest/doctest.h>

namespace tintype {
namespace {

std::vector<FileData> all_shaders() {
    const Path folder = Path(TINTYPE_SOURCE_DIR) / "shaders";
    std::vector<FileData> shaders;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
        if (entry.is_regular_file())
            shaders.push_back(glsl::built_in_shader(entry.path().lexically_relative(folder)).value());
    return shaders;
}

TEST_CASE("the shaders use every name in the contract, and no other") {
    std::string text;
    for (const FileData& shader : all_shaders()) {
        CHECK_NOTHROW(check_shader_contract(shader));
        text += glsl::without_comments(shader.bytes);
    }
    for (const ContractEntry& macro : shader_macros)
        CHECK_MESSAGE(glsl::has_word(text, macro.name), std::string(macro.name));
    for (const ContractEntry& file : generated_files)
        CHECK(text.find(std::string(generated_folder).append(file.name) + '"') != std::string::npos);
}

TEST_CASE("a misspelt macro or generated file in a shader is an error") {
    for (const char* text : {"#ifdef ALPHA_BLNED", "#if defined(SHEEN) && !defined(SHEAN)", "  #elif WAEVS > 2",
                             "#define UNLITT", "#undef SHADOW", "#include \"generated/map\""})
        CHECK_THROWS_AS(check_shader_contract(FileData::of("a.glsl", text)), std::logic_error);
    CHECK_NOTHROW(check_shader_contract(FileData::of("a.glsl", "#if WAVES > 2 // TYPO\n#define STEP(x) x")));
}

TEST_CASE("global variables are declared in globals.glsl") {
    for (const FileData& shader : all_shaders()) {
        const bool may_declare = shader.name.ends_with("globals.glsl");
        for (const glsl::Declaration& declaration : glsl::find_declarations(glsl::without_comments(shader.bytes)))
            CHECK_MESSAGE((may_declare || !declaration.name.starts_with("g_")), declaration.name);
    }
}

}  // namespace
}  // namespace tintype
