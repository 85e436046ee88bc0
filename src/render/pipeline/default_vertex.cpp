#include "render/pipeline/default_vertex.hpp"

#include "base/text.hpp"
#include "gl/glsl_scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

const std::map<std::string, std::string>& default_varyings() {
    static const std::map<std::string, std::string> values{
        {"position", "tintype_model * tintype_a_position"},
        {"normal", "vec4(normalize(tintype_world_normal_matrix * tintype_a_normal.xyz), 0.0)"},
        {"tangent", "vec4(normalize((tintype_model * vec4(tintype_a_tangent.xyz, 0.0)).xyz), tintype_a_tangent.w)"},
        {"uv", "tintype_a_uv"},
        {"uv1", "tintype_a_uv1"},
        {"color", "tintype_a_color"}};
    return values;
}

std::string meaning_of(const gl::Declaration& input, const std::vector<Setting>& attributes) {
    const auto setting = std::ranges::find(attributes, input.name, &Setting::key);
    if (setting != attributes.end()) return *setting->value.string();
    const std::string name = lowercase(input.name);
    if (input.type == "vec2") return "uv";
    for (const auto& [part, meaning] : {std::pair{"norm", "normal"},
                                        {"tang", "tangent"},
                                        {"col", "color"},
                                        {"pos", "position"},
                                        {"uv", "uv"},
                                        {"tex", "uv"}})
        if (name.find(part) != std::string::npos) return meaning;
    return {};
}

}  // namespace

bool is_mesh_attribute(const std::string& name) {
    return default_varyings().contains(name);
}

std::string default_vertex_shader(const std::string& version, const std::string& next_stage,
                                  const std::vector<Setting>& attributes) {
    const bool is_old = version < "130";
    std::string text =
        "uniform mat4 tintype_model, tintype_model_view_projection;\nuniform mat3 tintype_world_normal_matrix;\n";
    std::string body = "gl_Position = tintype_model_view_projection * tintype_a_position;\n";
    for (const auto& [name, value] : default_varyings())
        text += fmt::format("{} vec4 tintype_a_{};\n", is_old ? "attribute" : "in", name);

    // An input of unknown meaning is left out. If it is used, the linker's error names it.
    std::set<std::string> seen;
    for (const gl::Declaration& input : gl::find_declarations(next_stage)) {
        const std::string meaning = meaning_of(input, attributes);
        if (!(input.has("in") || input.has("varying")) || !input.type.starts_with("vec") ||
            !is_mesh_attribute(meaning) || !seen.insert(input.name).second)
            continue;
        const char* interpolation = input.has("flat") ? "flat" : input.has("noperspective") ? "noperspective" : "";
        text += fmt::format("{} {} {} {} {};\n", input.layout, interpolation, is_old ? "varying" : "out", input.type,
                            input.name);
        body += fmt::format("{} = {}({});\n", input.name, input.type, default_varyings().at(meaning));
    }
    if (gl::has_word(next_stage, "gl_TexCoord")) body += "gl_TexCoord[0] = tintype_a_uv;\n";
    if (gl::has_word(next_stage, "gl_Color")) body += "gl_FrontColor = gl_Color;\n";
    if (gl::has_word(next_stage, "gl_FogFragCoord"))
        body += "gl_FogFragCoord = -(gl_ModelViewMatrix * tintype_a_position).z;\n";
    return text + "void main() {\n" + body + "}";
}

}  // namespace tintype
