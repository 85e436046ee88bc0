// A fragment shader that is given alone becomes the scene's first effect. Buffers that it draws become passes.
#include "base/text.hpp"
#include "scene/hosts/translations.hpp"
#include "scene/shader_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace tintype {
namespace {

// GLSL Sandbox's surface is one unit high, and centred.
constexpr const char* sandbox_vertex = R"(attribute vec4 tintype_a_position;
uniform vec2 tintype_resolution;
varying vec2 surfacePosition;
void main() {
    gl_Position = tintype_a_position;
    surfacePosition = 0.5 * vec2(tintype_a_position) * tintype_resolution / tintype_resolution.y;
})";

// Images repeat in all these hosts.
Json repeating(Json texture, bool with_mips) {
    texture.set("wrap", "repeat");
    if (with_mips) texture.set("filter", "trilinear");
    return texture;
}

Json shadertoy_effect(HostInput& input, const std::string& code) {
    Json::Array channels;
    for (std::size_t i = 0; i < 4; ++i) {
        if (!glsl::has_word(code, fmt::format("iChannel{}", i))) continue;
        channels.resize(i);
        channels.push_back(repeating(input.next_image(input.image_size()).texture, true));
    }
    return Json::Object{{"type", "shadertoy"},
                        {"image", channels.empty()
                                      ? Json(input.path.string())
                                      : Json::Object{{"file", input.path.string()}, {"channels", channels}}}};
}

// The N of a name such as u_buffer2.
std::optional<int> number_after(const std::string& name, std::string_view prefix) {
    const std::string digits = name.substr(std::min(prefix.size(), name.size()));
    if (!name.starts_with(prefix) || digits.empty() || digits.size() > 3 ||
        digits.find_first_not_of("0123456789") != std::string::npos)
        return std::nullopt;
    return std::stoi(digits);
}

class FragmentTranslator {
public:
    FragmentTranslator(HostInput& input, std::string_view text, const std::string& code)
        : input_(input), text_(text), declarations_(declarations_in(input.path, glsl::Stage::fragment, input.files)) {
        // A buffer's own branch may declare more.
        for (const glsl::Declaration& found : glsl::find_declarations(code))
            if (!declares(declarations_, found.name)) declarations_.push_back(found);
        std::erase_if(declarations_, [](const glsl::Declaration& found) {
            return found.is_initialised || !(found.has("uniform") || found.is_input());
        });
        std::ranges::stable_sort(declarations_, {}, [](const glsl::Declaration& found) {
            return number_after(found.name, "u_tex").value_or(1000);
        });
    }

    void add_to(Json& scene) {
        for (const glsl::Declaration& found : declarations_)
            if (found.type == "sampler2D") add_sampler(found.name);
        for (const glsl::Declaration& found : declarations_)
            if (found.has("uniform")) add_uniform(found);

        Json::Array passes;
        for (const auto& [order, buffer] : buffers_) {
            Json& pass = passes.emplace_back(shader_keys());
            pass.set("name", buffer.target);
            pass.set("defines", Json::Object{{buffer.macro, true}});
            pass.set("outputs", Json::Array{buffer.target});
        }
        Json main = shader_keys();
        if (targets_.find("backbuffer") != nullptr || declares(declarations_, "surfacePosition")) {
            // Sandbox draws to a texture of 8 bits, which the next frame may read.
            targets_.set("backbuffer", Json::Object{{"format", "rgba8"}, {"filter", "nearest"}});
            if (declares(declarations_, "surfacePosition")) main.set("vertex", code_part(sandbox_vertex));
            main.set("outputs", Json::Array{"backbuffer"});
            passes.push_back(std::exchange(main, copy_pass("backbuffer")));
        }
        if (!passes.empty()) {
            scene.set("targets", targets_);
            scene.set("passes", passes);
        }
        main.object()->insert(main.object()->begin(), {"type", "glsl"});
        scene.set("effects", Json::Array{main});
    }

private:
    struct Buffer {
        std::string target;
        std::string macro;
    };

    Json shader_keys() const {
        Json keys = Json::Object{{"fragment", input_.path.string()}};
        if (!uniforms_.object()->empty()) keys.set("uniforms", uniforms_);
        if (!textures_.object()->empty()) keys.set("textures", textures_);
        return keys;
    }

    // With objects or a picture behind it, a shader's one sampler reads those, as in any effect.
    bool has_something_to_filter() const {
        const Json* objects = input_.scene.find("objects");
        const Json* background = input_.scene.find("background");
        return (objects != nullptr && *objects != Json(Json::Array{})) || input_.scene.find("passes") != nullptr ||
               (background != nullptr && (background->object() != nullptr || *background == Json("environment")));
    }

    // glslViewer takes a buffer's size from a comment after its declaration: "// 256x256", or a scale as "// 0.5".
    Json buffer_target(const std::string& name) const {
        for (const std::string& line : split(text_, '\n')) {
            const std::size_t comment = line.find("//");
            if (comment == std::string::npos || !glsl::has_word(line.substr(0, comment), "uniform") ||
                !glsl::has_word(line.substr(0, comment), name))
                continue;
            int width = 0, height = 0;
            double scale = 0;
            char more = 0;
            if (std::sscanf(line.c_str() + comment + 2, "%5dx%5d", &width, &height) == 2)
                return Json::Object{{"size", size_json({width, height})}};
            if (std::sscanf(line.c_str() + comment + 2, "%lf %c", &scale, &more) == 1)
                return Json::Object{{"scale", scale}};
        }
        return Json::Object{};
    }

    void add_sampler(const std::string& name) {
        const std::optional<int> single = number_after(name, "u_buffer"), twice = number_after(name, "u_doubleBuffer");
        const std::string macro = single  ? fmt::format("BUFFER_{}", *single)
                                  : twice ? fmt::format("DOUBLE_BUFFER_{}", *twice)
                                          : "";
        if (glsl::has_word(text_, macro)) {
            buffers_[{twice.has_value(), single ? *single : *twice}] = {name.substr(2), macro};
            targets_.set(name.substr(2), buffer_target(name));
            textures_.set(name, '@' + name.substr(2));
        } else if (name == "backbuffer" || name == "u_backbuffer") {
            targets_.set("backbuffer", {});
            textures_.set(name, "@backbuffer");
        } else if (input_.has_more_images() || !has_something_to_filter()) {
            textures_.set(name, repeating(input_.next_image(input_.image_size()).texture, false));
        }
    }

    void add_uniform(const glsl::Declaration& uniform) {
        const glm::dvec2 size = input_.image_size();
        const std::map<std::pair<std::string, std::string>, Json> known{
            {{"float", "time"}, "@time"},
            {{"vec2", "resolution"}, "@resolution"},
            {{"vec2", "mouse"}, Json::Array{0.5, 0.5}},
            {{"vec2", "surfaceSize"}, Json::Array{size.x / size.y, 1}},
            {{"float", "u_delta"}, "@time_delta"},
            {{"float", "u_pixelDensity"}, 1}};
        const std::string& name = uniform.name;
        constexpr std::string_view ending = "Resolution";
        const std::string sampler = name.ends_with(ending) ? name.substr(0, name.size() - ending.size()) : "";
        if (known.contains({uniform.type, name})) uniforms_.set(name, known.at({uniform.type, name}));
        if (textures_.find(sampler) != nullptr) uniforms_.set(name, "@size:" + sampler);
    }

    HostInput& input_;
    std::string_view text_;
    std::vector<glsl::Declaration> declarations_;
    std::map<std::pair<bool, int>, Buffer> buffers_;  // In glslViewer's order: plain ones, then double ones.
    Json targets_ = Json::Object{};
    Json uniforms_ = Json::Object{};
    Json textures_ = Json::Object{};
};

}  // namespace

Json translate_fragment_shader(HostInput& input) {
    const ShaderText text = read_shader({{.file = {input.path}}}, {}, input.files);
    const std::string& code = text.body.text();
    Json scene = Json::Object{{"image", input.fit_image_to_input()}};
    if (glsl::has_word(code, "mainImage") && !declares(glsl::find_declarations(code), "main"))
        scene.set("effects", Json::Array{shadertoy_effect(input, code)});
    else
        FragmentTranslator(input, input.files.read(input.path).bytes, code).add_to(scene);
    return scene;
}

}  // namespace tintype
