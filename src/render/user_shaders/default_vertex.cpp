#include "render/user_shaders/default_vertex.hpp"

#include "base/text.hpp"
#include "glsl/scan.hpp"

#include <fmt/core.h>

#include <set>

namespace tintype {
namespace {

const std::map<std::string, std::string>& default_varyings() {
    static const std::map<std::string, std::string> values{
        {"position", "tintype_model * tintype_a_position"},
        {"normal", "vec4(normalize(tintype_world_normal_matrix * tintype_a_normal.xyz), 0.0)"},
        {"tangent", "vec4(normalize((tintype_model * vec4(tintype_a_tangent.xyz, 0.0)).xyz), tintype_a_tangent.w)"},
        {"bitangent", "vec4(normalize((tintype_model * vec4(tintype_a_bitangent.xyz, 0.0)).xyz), 0.0)"},
        {"uv", "tintype_a_uv"},
        {"uv1", "tintype_a_uv1"},
        {"color", "tintype_a_color"}};
    return values;
}

std::string meaning_of(const glsl::Declaration& input, const std::map<std::string, AttributeSource>& attributes) {
    if (attributes.contains(input.name)) return attributes.at(input.name).of_mesh;
    const std::string name = lowercase(input.name);
    if (input.type == "vec2") return "uv";
    for (const auto& [part, meaning] : {std::pair{"bitan", "bitangent"},
                                        {"binorm", "bitangent"},
                                        {"norm", "normal"},
                                        {"tang", "tangent"},
                                        {"col", "color"},
                                        {"pos", "position"},
                                        {"uv", "uv"},
                                        {"tex", "uv"}})
        if (name.find(part) != std::string::npos) return meaning;
    return {};
}

}  // namespace

std::string default_vertex_shader(const std::string& version, const std::string& next_stage,
                                  const std::map<std::string, AttributeSource>& attributes) {
    const bool is_old = version < "130";
    std::string text =
        "uniform mat4 tintype_model, tintype_model_view_projection;\nuniform mat3 tintype_world_normal_matrix;\n";
    std::string body = "gl_Position = tintype_model_view_projection * tintype_a_position;\n";
    for (const auto& [name, value] : default_varyings())
        text += fmt::format("{} vec4 tintype_a_{};\n", is_old ? "attribute" : "in", name);

    // An input of unknown meaning is left out. If it is used, the linker's error names it.
    std::set<std::string> seen;
    for (const glsl::Declaration& input : glsl::find_declarations(next_stage)) {
        const std::string meaning = meaning_of(input, attributes);
        if (!input.is_input() || !input.type.starts_with("vec") || !default_varyings().contains(meaning) ||
            !seen.insert(input.name).second)
            continue;
        const char* interpolation = input.has("flat") ? "flat" : input.has("noperspective") ? "noperspective" : "";
        text += fmt::format("{} {} {} {} {};\n", input.layout, interpolation, is_old ? "varying" : "out", input.type,
                            input.name);
        body += fmt::format("{} = {}({});\n", input.name, input.type, default_varyings().at(meaning));
    }
    if (glsl::has_word(next_stage, "gl_TexCoord")) body += "gl_TexCoord[0] = tintype_a_uv;\n";
    if (glsl::has_word(next_stage, "gl_Color")) body += "gl_FrontColor = gl_Color;\n";
    if (glsl::has_word(next_stage, "gl_FogFragCoord"))
        body += "gl_FogFragCoord = -(gl_ModelViewMatrix * tintype_a_position).z;\n";
    return text + "void main() {\n" + body + "}";
}

}  // namespace tintype
