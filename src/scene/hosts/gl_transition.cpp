// GL Transitions, version 1: https://github.com/gl-transitions/gl-transitions
#include "base/text.hpp"
#include "glsl/text.hpp"
#include "scene/hosts/arithmetic.hpp"
#include "scene/hosts/translations.hpp"

#include <algorithm>

namespace tintype {
namespace {

// main() comes before the user's text, so that none of its macros can reach it.
constexpr const char* transition_prelude = R"(varying vec2 tintype_uv;
uniform sampler2D from, to;
vec4 getFromColor(vec2 uv) { return texture2D(from, uv); }
vec4 getToColor(vec2 uv) { return texture2D(to, uv); }
vec4 transition(vec2);
void main() { gl_FragColor = transition(tintype_uv); }
)";

// The text after "=" in a comment that follows the name on its line, as in `uniform vec2 size; // = vec2(1, 2)`.
std::optional<std::string> default_text(const std::string& line, const std::string& name) {
    const std::string code = glsl::without_comments(line);
    if (!glsl::has_word(code, "uniform") || !glsl::has_word(code, name)) return std::nullopt;
    const glsl::Tokens tokens(code);
    std::size_t i = 0;
    while (tokens[i] != name) ++i;
    const std::size_t comment = std::min(line.find("//", tokens.end(i)), line.find("/*", tokens.end(i)));
    const std::size_t equals = comment == std::string::npos ? comment : line.find_first_not_of(" \t", comment + 2);
    if (equals == std::string::npos || line[equals] != '=') return std::nullopt;
    const std::size_t end = std::min({line.find(';', equals), line.find("//", equals), line.find("*/", equals)});
    return line.substr(equals + 1, end - equals - 1);
}

std::optional<Json> default_value(const std::string& text, const std::string& type) {
    const auto flags = [](const std::string& name) -> std::optional<double> {
        return name == "true" ? std::optional(1.0) : name == "false" ? std::optional(0.0) : std::nullopt;
    };
    const glsl::Tokens tokens(text);
    Json::Array numbers;
    for (std::size_t i = tokens[0].find("vec") != std::string_view::npos ? 2 : 0; i < tokens.size(); ++i) {
        const std::size_t end = tokens.item_end(i);
        const std::optional<double> number = evaluate_arithmetic(tokens.joined(i, end), flags);
        if (!number) return std::nullopt;
        numbers.emplace_back(*number);
        i = end;
        if (tokens[end] != ",") break;
    }
    if (numbers.size() == 1 && type.find("vec") != std::string::npos)
        numbers.resize(type.back() - '0', Json(numbers[0]));
    return numbers.empty() ? std::nullopt : std::optional(numbers.size() == 1 ? numbers[0] : Json(numbers));
}

void add_default(const FileData& file, const glsl::Declaration& uniform, Json& uniforms) {
    int number = 0;
    for (const std::string& line : split(file.bytes, '\n')) {
        ++number;
        const std::optional<std::string> text = default_text(line, uniform.name);
        if (!text) continue;
        const std::optional<Json> value = default_value(*text, uniform.type);
        if (!value)
            throw bad_input({.where = {file.name, number},
                             .message = "cannot read the default of " + in_quotes(uniform.name),
                             .hint = "write it as // = 0.5, or as // = vec2(1.0, 0.0)"});
        uniforms.set(uniform.name, *value);
        return;
    }
}

}  // namespace

bool is_gl_transition(std::string_view text) {
    const std::vector<glsl::Declaration> declarations = glsl::find_declarations(glsl::without_comments(text));
    const auto is_transition = [](const glsl::Declaration& found) {
        return found.is_function && found.name == "transition" && found.type == "vec4";
    };
    // A transition that was ported from Shadertoy may keep a function named mainImage.
    const bool is_shadertoy = declares(declarations, "mainImage") && !glsl::has_word(text, "getFromColor");
    return std::ranges::any_of(declarations, is_transition) && !declares(declarations, "main") && !is_shadertoy;
}

Json translate_gl_transition(HostInput& input) {
    const Json image = input.fit_image_to_input();
    const glm::ivec2 size = input.image_size();
    const std::vector<glsl::Declaration> declarations = declarations_in(input.path, glsl::Stage::fragment, input.files);
    std::string prelude = transition_prelude;
    for (const std::string name : {"progress", "ratio"})
        if (!declares(declarations, name)) prelude += "uniform float " + name + ";\n";
    Json uniforms = Json::Object{{"progress", 0.5}, {"ratio", double(size.x) / size.y}};
    Json textures = Json::Object{};
    for (const char* name : {"from", "to"}) textures.set(name, input.next_image(size).texture);
    for (const glsl::Declaration& found : declarations) {
        if (found.has("uniform") && found.type == "sampler2D")
            textures.set(found.name, input.next_image(size).texture);
        else if (found.has("uniform"))
            add_default(input.files.read(input.path), found, uniforms);
    }
    const Json pass = Json::Object{{"name", "transition"},
                                   {"fragment", Json::Array{code_part(prelude), input.path.string()}},
                                   {"glsl_version", Json::Array{100, 120, "450 compatibility"}},
                                   {"uniforms", uniforms},
                                   {"textures", textures},
                                   {"unfed", "zero"},
                                   {"unused", "ignore"}};
    return Json::Object{{"image", image}, {"passes", Json::Array{pass}}};
}

}  // namespace tintype
