#include "base/text.hpp"
#include "glsl/scan.hpp"
#include "glsl/text.hpp"
#include "render/core/shader_contract.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

namespace tintype {
namespace {

std::vector<std::string> identifiers_in(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    std::vector<std::string> words = split(text, ' ');
    std::erase_if(words, [](const std::string& word) { return word.empty() || std::isdigit(word[0]) != 0; });
    return words;
}

// Throws if a shader tests a macro, defines a flag or includes a generated file that is not listed. The GLSL compiler
// would take a misspelt macro for one that is not defined.
void check_shader_contract(const FileData& shader) {
    int number = 0;
    const auto require = [&](std::span<const ContractEntry> entries, const std::string& name) {
        if (!is_listed(entries, name))
            throw std::logic_error(fmt::format("{}:{}: {} is not in shader_contract.hpp", shader.name, number, name));
    };
    for (const std::string& line : split(glsl::without_comments(shader.bytes), '\n')) {
        ++number;
        const std::vector<std::string> words = glsl::directive_words(line);
        if (words.size() < 2) continue;
        const std::string& directive = words[0];
        if (directive == "include" && words[1].starts_with(generated_folder))
            require(generated_files, words[1].substr(generated_folder.size()));
        const bool is_flag = directive == "define" && words.size() == 2 && !words[1].ends_with(')');
        if (directive == "undef" || is_flag) require(shader_macros, words[1]);
        if (!directive.starts_with("if") && directive != "elif") continue;
        for (const std::string& name : identifiers_in(line))
            if (name != directive && name != "defined") require(shader_macros, name);
    }
}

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
