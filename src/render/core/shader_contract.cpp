#include "render/core/shader_contract.hpp"

#include "base/text.hpp"
#include "glsl/text.hpp"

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

}  // namespace

void check_shader_contract(const FileData& shader) {
    int number = 0;
    const auto require = [&](std::span<const ContractEntry> entries, const std::string& name) {
        if (!is_listed(entries, name))
            throw std::logic_error(
                fmt::format("internal error: {}:{}: {} is not in shader_contract.hpp", shader.name, number, name));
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

}  // namespace tintype
