#include "scene/hosts/host.hpp"

#include "base/limits.hpp"
#include "glsl/preprocess.hpp"
#include "glsl/spirv.hpp"
#include "scene/scene.hpp"

#include <algorithm>

namespace tintype {
namespace {

// A value of the wrong type is left for the scene's reader to report.
std::optional<int> image_side(const Json& scene, const char* key) {
    const Json* image = scene.find("image");
    const Json* side = image != nullptr ? image->find(key) : nullptr;
    if (side == nullptr || side->number() == nullptr) return std::nullopt;
    return int(std::clamp<double>(*side->number(), 1, limits::image_side));
}

}  // namespace

glm::ivec2 HostInput::image_size() const {
    const glm::ivec2 otherwise = fitted_size_.value_or(ImageSettings().size());
    return {image_side(scene, "width").value_or(otherwise.x), image_side(scene, "height").value_or(otherwise.y)};
}

Json HostInput::fit_image_to_input() {
    if (!images_.empty()) fitted_size_ = images_[0].size;
    if (!fitted_size_ || image_side(scene, "width") || image_side(scene, "height")) {
        fitted_size_.reset();
        return Json::Object{};
    }
    return Json::Object{{"width", fitted_size_->x}, {"height", fitted_size_->y}};
}

std::optional<double> HostInput::given_number(const std::string& name) const {
    const Json* uniforms = scene.find("uniforms");
    const Json* value = uniforms != nullptr ? uniforms->find(name) : nullptr;
    if (value != nullptr && value->boolean() != nullptr) return *value->boolean() ? 1 : 0;
    return value != nullptr && value->number() != nullptr ? std::optional(*value->number()) : std::nullopt;
}

HostInput::Image HostInput::next_image(glm::ivec2 card_size) {
    const std::size_t index = taken_++;
    if (index < images_.size())
        return {Json::Object{{"file", images_[index].path.string()}, {"filter", "linear"}, {"wrap", "clamp"}},
                images_[index].size};
    card_size = glm::min(card_size, limits::texture_side);
    return {Json::Object{{"type", "test_card"}, {"number", index + 1}, {"size", size_json(card_size)}}, card_size};
}

std::vector<glsl::Declaration> declarations_in(const Path& path, glsl::Stage stage, Inputs& files,
                                               const std::string& defines) {
    const ShaderSource source =
        defines.empty() ? ShaderSource{{.file = {path}}} : ShaderSource{{.code = defines}, {.file = {path}}};
    const ShaderText text = read_shader(source, {}, files);
    if (text.spirv) {
        const glsl::Translation translation =
            glsl::translate_spirv(glsl::read_spirv(text.spirv->bytes, text.name), stage, {}, text.name);
        std::vector<glsl::Declaration> declarations = glsl::find_declarations(translation.glsl);
        for (glsl::Declaration& declaration : declarations)
            if (translation.aliases.contains(declaration.name) && declaration.type.find("sampler") != std::string::npos)
                declaration.name = translation.aliases.at(declaration.name).name;
        return declarations;
    }
    try {
        return glsl::find_declarations(glsl::preprocess(text.body, text.version.empty() ? "110" : text.version).text());
    } catch (const Failure&) {
        return glsl::find_declarations(text.body.text());
    }
}

bool declares(const std::vector<glsl::Declaration>& declarations, const std::string& name) {
    return std::ranges::any_of(
        declarations, [&](const glsl::Declaration& found) { return found.name == name && !found.is_member(); });
}

Json code_part(std::string code) {
    return Json::Object{{"code", std::move(code)}};
}

Json size_json(glm::ivec2 size) {
    return Json::Array{size.x, size.y};
}

Json copy_pass(const std::string& target) {
    return Json::Object{{"fragment", code_part("#version 130\nin vec2 uv; uniform sampler2D source; out vec4 color;\n"
                                               "void main() { color = texture(source, uv); }")},
                        {"textures", Json::Object{{"source", '@' + target}}}};
}

}  // namespace tintype
