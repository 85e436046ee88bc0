// A vertex and a fragment shader without a scene become a material. Their inputs are fed by what their names suggest.
#include "base/text.hpp"
#include "scene/common_names.hpp"
#include "scene/hosts/translations.hpp"
#include "scene/shader_source.hpp"

#include <algorithm>
#include <set>

namespace tintype {
namespace {

using glsl::Stage;

const std::map<std::string, Stage>& stage_extensions() {
    static const std::map<std::string, Stage> stages{
        {".vert", Stage::vertex},          {".vs", Stage::vertex},           {".tesc", Stage::tess_control},
        {".tcs", Stage::tess_control},     {".geom", Stage::geometry},       {".gs", Stage::geometry},
        {".tese", Stage::tess_evaluation}, {".tes", Stage::tess_evaluation}, {".frag", Stage::fragment},
        {".fs", Stage::fragment}};
    return stages;
}

// "x.vert.spv" and "x.vert.glsl" give "x.vert".
Path without_language(Path path) {
    const bool has_language = extension_of(path) == ".spv" || extension_of(path) == ".glsl";
    return has_language ? path.replace_extension() : path;
}

// The rows and columns of a type such as "vec3" or "mat4", or nothing for a struct or a sampler.
std::optional<glm::ivec2> shape_of(const std::string& type) {
    if (type == "float" || type == "int" || type == "uint") return glm::ivec2(1);
    if (type.size() != 4 || type[3] < '2' || type[3] > '4') return std::nullopt;
    if (type.starts_with("vec")) return glm::ivec2(type[3] - '0', 1);
    return type.starts_with("mat") ? std::optional(glm::ivec2(type[3] - '0')) : std::nullopt;
}

// Names are read together: without a view matrix, "model" holds both, and a program that has no model matrix lights in
// eye space.
void reconcile(Json& uniforms) {
    const auto has = [&](const char* source) {
        return std::ranges::count(*uniforms.object(), Json(source), &Json::Member::value) > 0;
    };
    const auto replace = [&](const char* source, const char* other) {
        for (auto& [name, value] : *uniforms.object())
            if (value == Json(source)) value = other;
    };
    if (has("@projection") && !has("@view") && !has("@model_view") && !has("@view_projection"))
        replace("@model", "@model_view");
    if (has("@projection") && !has("@model") && !has("@model_view")) replace("@view", "@model_view");
    if (has("@model_view")) {
        replace("@light_position", "@light_eye_position");
        replace("@light_direction", "@light_eye_direction");
    } else if (has("@model")) {
        replace("@normal_matrix", "@world_normal_matrix");
    }
}

class PairTranslator {
public:
    explicit PairTranslator(HostInput& input) : input_(input) {}

    Json material() {
        const std::map<Stage, Path> stages = stages_beside(input_.path);
        if (!stages.contains(Stage::fragment))
            throw bad_file(input_.path, "a vertex shader needs a fragment shader with the same stem beside it",
                           "for files with other names, write a scene: see docs/shaders.md");
        Json result = Json::Object{{"type", "glsl"}};
        for (const auto& [stage, path] : stages) {
            result.set(stage_name(stage), path.string());
            const std::vector<glsl::Declaration> declarations = declarations_in(path, stage, input_.files);
            std::set<std::string> blocks;
            for (const glsl::Declaration& found : declarations) {
                // SPIR-V's push constants are translated to structs.
                if (found.is_block && (found.type == "uniform" || found.name.starts_with("tintype_")))
                    blocks.insert(found.name);
                if (stage == Stage::vertex && found.is_input()) add_attribute(found);
                if ((found.has("uniform") || blocks.contains(found.owner)) && !found.is_initialised) {
                    add_uniform(found);
                    for (glsl::Declaration member : declarations) {
                        if (member.owner != found.type || blocks.contains(member.owner) ||
                            member.owner.starts_with("tintype_"))
                            continue;
                        member.name = found.name + '.' + member.name;
                        add_uniform(member);
                    }
                }
            }
        }
        // A vertex shader that makes its own vertices nearly always makes one triangle that fills the image.
        if (makes_its_vertices(stages.at(Stage::vertex))) {
            result.set("vertex_count", 3);
            result.set("double_sided", true);
        }
        reconcile(uniforms_);
        result.set("attributes", attributes_);
        result.set("uniforms", uniforms_);
        result.set("textures", textures_);
        result.set("unfed", "warn");
        return result;
    }

private:
    bool makes_its_vertices(const Path& vertex) const {
        const std::string text = read_shader({{.file = {vertex}}}, {}, input_.files).body.text();
        return std::ranges::none_of(declarations_in(vertex, Stage::vertex, input_.files),
                                    &glsl::Declaration::is_input) &&
               !glsl::has_word(text, "gl_Vertex") && !glsl::has_word(text, "ftransform");
    }

    void add_attribute(const glsl::Declaration& input) {
        const glsl::Tokens layout(input.layout);
        std::string source = likely_attribute_source(input.name);
        if (source.empty() && layout[2] == "location" && layout[4] == "0") source = "position";
        const bool is_instanced = lowercase(input.name).find("instance") != std::string::npos;
        const bool suits = source == "instance_matrix" ? input.type == "mat4"
                           : source == "joints"
                               ? input.type.ends_with("vec4")
                               : input.type.starts_with("vec") && is_instanced == (source == "instance_color");
        if (!source.empty() && suits) attributes_.set(input.name, source);
    }

    void add_uniform(const glsl::Declaration& uniform) {
        if (const std::optional<glm::ivec2> shape = shape_of(uniform.type)) {
            const std::string source = likely_uniform_source(uniform.name, shape->x, shape->y);
            if (!source.empty() && !uniform.name.starts_with("u_light_")) uniforms_.set(uniform.name, source);
            if (const auto value = likely_lighting_constant(uniform.name);
                value && source.empty() && shape->y == 1 && uniform.type != "int")
                uniforms_.set(uniform.name, shape->x == 1 ? Json(*value) : Json::Array(shape->x, Json(*value)));
        }
        const bool is_flat = uniform.type == "sampler2D" || uniform.type == "texture2D";
        if ((!is_flat && uniform.type != "samplerCube") || textures_.find(uniform.name) != nullptr) return;
        const std::string of_model = likely_texture_source(uniform.name);
        if (is_flat && !input_.has_more_images() && !of_model.empty() &&
            (!input_.model.empty() || of_model != "@material.color")) {
            textures_.set(uniform.name, of_model);
        } else if (is_flat && !input_.has_more_images() && !input_.model.empty() && textures_.object()->empty()) {
            textures_.set(uniform.name, "@material.color");
        } else {
            Json& texture = textures_.set(uniform.name, input_.next_image({1024, 512}).texture);
            texture.set("filter", "trilinear");
            texture.set("wrap", "repeat");
        }
    }

    HostInput& input_;
    Json attributes_ = Json::Object{};
    Json uniforms_ = Json::Object{};
    Json textures_ = Json::Object{};
};

}  // namespace

Stage stage_of_file(const Path& path) {
    const auto found = stage_extensions().find(extension_of(without_language(path)));
    return found == stage_extensions().end() ? Stage::fragment : found->second;
}

std::map<Stage, Path> stages_beside(const Path& vertex_shader) {
    std::map<Stage, Path> stages{{Stage::vertex, vertex_shader}};
    const Path plain = without_language(vertex_shader);
    const std::string language = plain == vertex_shader ? "" : vertex_shader.extension().string();
    for (const auto& [extension, stage] : stage_extensions())
        if (const Path other = Path(plain).replace_extension(extension) += language; file_exists(other))
            stages.try_emplace(stage, other);
    return stages;
}

Json translate_shader_pair(HostInput& input) {
    Json object = Json::Object{{"name", "model"}};
    if (input.model.empty()) {
        object.set("mesh", "sphere");
    } else {
        object.set("model", input.model.string());
        object.set("fit", 1);  // So that the light suits it.
    }
    object.set("material", PairTranslator(input).material());
    Json scene = Json::Object{{"objects", Json::Array{object}}};
    if (input.scene.find("lights") == nullptr)
        scene.set("lights", Json::Array{Json::Object{{"type", "point"}, {"position", Json::Array{1, 3, 3}}}});
    return scene;
}

}  // namespace tintype
