#include "glsl/flat_uniforms.hpp"

#include "glsl/integer_expression.hpp"
#include "glsl/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace tintype::glsl {
namespace {

struct Uniform {
    std::size_t token;  // Of the word "uniform".
    std::string_view type;
    std::string_view name;
    std::string brackets;  // Of an array.
    std::int64_t components;
};

int components_of(std::string_view type) {
    const auto digit = [&](std::size_t from_end) { return type[type.size() - from_end] - '0'; };
    if (type.starts_with("mat")) return digit(1) * digit(type.size() == 4 ? 1 : 3);
    return type.find("vec") != std::string_view::npos ? digit(1) : 1;
}

// Those that are declared alone, are used, and have a type that a varying may have.
std::vector<Uniform> movable_uniforms(const Tokens& tokens) {
    std::map<std::string_view, int> uses;
    for (std::size_t i = 0; i < tokens.size(); ++i) ++uses[tokens[i]];
    std::vector<Uniform> uniforms;
    for (std::size_t i = 0; i < tokens.size(); i = tokens.after(i)) {
        const std::string_view type = tokens[i + 1], name = tokens[i + 2];
        if (tokens[i] != "uniform" || !is_basic_type(type) || type[0] == 'b' || uses[name] < 2) continue;
        const std::size_t end = tokens[i + 3] == "[" ? tokens.after(i + 3) : i + 3;
        std::vector<std::string_view> size;
        for (std::size_t k = i + 4; k + 1 < end; ++k) size.push_back(tokens[k]);
        const std::optional<std::int64_t> count =
            size.empty() ? 1 : evaluate_integer(size, [](std::string_view) { return std::nullopt; });
        if (count && tokens[end] == ";")
            uniforms.push_back({i, type, name, tokens.joined(i + 3, end), *count * components_of(type)});
    }
    return uniforms;
}

}  // namespace

void pass_uniforms_as_varyings(Text& vertex, Text& fragment, int components) {
    const Tokens tokens(fragment.text());
    std::vector<Uniform> uniforms = movable_uniforms(tokens);
    std::ranges::stable_sort(uniforms, {}, &Uniform::components);

    std::string declarations, copies;
    std::set<std::string_view> moved;
    for (const auto& [token, type, name, brackets, size] : uniforms) {
        if (size > components) break;
        components -= int(size);
        moved.insert(name);
        if (!has_word(vertex.text(), name)) declarations += fmt::format("uniform {} {}{};\n", type, name, brackets);
        declarations += fmt::format("flat out {} flat_{}{};\n", type, name, brackets);
        copies += fmt::format("flat_{0} = {0};\n", name);
    }
    vertex.rewrite(replace_word(vertex.text(), "main", "transform_vertex"));
    vertex.append(declarations + "void main() {\ntransform_vertex();\n" + copies + "}");

    std::string edited;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const bool is_declaration = tokens[i] == "uniform" && moved.contains(tokens[i + 2]);
        if (!is_declaration && !moved.contains(tokens[i])) continue;
        edited.append(fragment.text(), copied, tokens.start(i) - copied).append(is_declaration ? "flat in" : "flat_");
        copied = is_declaration ? tokens.end(i) : tokens.start(i);
    }
    fragment.rewrite(edited.append(fragment.text(), copied));
}

}  // namespace tintype::glsl
