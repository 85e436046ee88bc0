// RetroArch's gl driver keeps every picture in the corner of a texture whose sides are powers of two, with the top row
// at v = 0. Shaders depend on that, so it is reproduced.
#include "base/limits.hpp"
#include "base/text.hpp"
#include "glsl/text.hpp"
#include "scene/hosts/libretro_preset.hpp"
#include "scene/hosts/translations.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <sstream>

namespace tintype {
namespace {

constexpr int most_passes = 64;
constexpr glm::ivec2 card_size{320, 240};

// A picture in the corner of a target.
struct Surface {
    std::string target;
    glm::ivec2 size;
    glm::ivec2 texture_size;
    glm::ivec2 largest;  // The size that it would have if the input filled its texture.
};

glm::ivec2 powers_of_two(glm::ivec2 size) {
    return {std::bit_ceil(unsigned(size.x)), std::bit_ceil(unsigned(size.y))};
}

Json quad_buffer(glm::dvec2 size, bool is_flipped = false) {
    const double low = is_flipped ? size.y : 0, high = size.y - low;
    return Json::Object{{"floats", Json::Array{0, low, size.x, low, 0, high, size.x, high}}};
}

Json quad_draw() {
    return Json::Object{{"vertices", 4}, {"primitive", "triangle_strip"}};
}

// The lines that declare parameters are read even inside comments and skipped branches. As in RetroArch, the preset
// sets only a name's first declaration, and the last one counts.
void add_parameters(std::string_view text, const LibretroPreset& preset, std::map<std::string, double>& parameters) {
    for (const std::string& line : split(text, '\n')) {
        std::istringstream words(line);
        std::string directive, kind, name;
        if (!(words >> directive >> kind >> name) || directive != "#pragma" || kind != "parameter") continue;
        const std::size_t close = line.find('"', std::min(line.find('"'), line.size()) + 1);
        if (close == std::string::npos) continue;
        const double own = std::strtod(line.c_str() + close + 1, nullptr);
        parameters.insert_or_assign(name, parameters.contains(name) ? own : preset.number(name, own));
    }
}

class LibretroTranslator {
public:
    explicit LibretroTranslator(HostInput& input) : input_(input), viewport_(input.image_size()) {
        if (extension_of(input.path) == ".glslp") {
            preset_ = {input.path, input.files};
        } else {
            preset_.set("shaders", "1");
            preset_.set("shader0", input.path);
        }
        const double count = preset_.number("shaders", 0);
        if (count < 1 || count > most_passes)
            throw preset_.error("shaders", fmt::format("expected from 1 to {} shaders", most_passes));
        for (int i = 0; i < int(count); ++i) {
            shaders_.push_back(preset_.file(key("shader", i)));
            if (extension_of(shaders_.back()) == ".slang" || extension_of(shaders_.back()) == ".cg")
                throw preset_.error(key("shader", i), "only GLSL shaders can run, as in RetroArch's gl driver");
            add_parameters(without_byte_order_mark(input.files.read(shaders_.back()).bytes), preset_, parameters_);
            if (const std::string alias = preset_.text(key("alias", i)); glsl::is_identifier(alias))
                defines_ += "#define " + alias + "_ALIAS\n";
        }
    }

    Json scene() {
        add_input();
        const int count = int(shaders_.size());
        for (int i = 0; i < count; ++i)
            if (i + 1 < count || is_scaled(i)) add_surface(i);
        const double feedback = preset_.number("feedback_pass", -1);
        if (feedback >= 0 && feedback + 1 < double(surfaces_.size())) feedback_ = surfaces_.at(int(feedback) + 1);
        for (int i = 0; i < count; ++i) passes_.push_back(shader_pass(i));
        if (is_scaled(count - 1)) add_stock_pass();
        if (reads_feedback_) add_feedback_copy();
        // Shaders treat frame 0 as special, and feedback needs time to settle.
        return Json::Object{{"time", 1}, {"targets", targets_}, {"buffers", buffers_}, {"passes", passes_}};
    }

private:
    static std::string key(const char* name, int pass) { return name + std::to_string(pass); }

    bool is_scaled(int pass) const {
        return preset_.has(key("scale_type", pass)) || preset_.has(key("scale_type_x", pass)) ||
               preset_.has(key("scale_type_y", pass));
    }

    const char* wrap_of(const std::string& wrap_key) const {
        const std::string mode = preset_.text(wrap_key);
        return mode == "clamp_to_edge"     ? "clamp"
               : mode == "repeat"          ? "repeat"
               : mode == "mirrored_repeat" ? "mirror"
                                           : "border";
    }

    // A target is sampled, by every pass, as the pass that follows it asks.
    void add_target(const Surface& surface, const char* format, int reader) {
        targets_.set(surface.target,
                     Json::Object{{"size", size_json(surface.texture_size)},
                                  {"format", format},
                                  {"top_down", true},
                                  {"filter", preset_.flag(key("filter_linear", reader), false) ? "linear" : "nearest"},
                                  {"wrap", wrap_of(key("wrap_mode", reader))},
                                  {"mips", preset_.flag(key("mipmap_input", reader), false)}});
        surfaces_.push_back(surface);
    }

    void add_input() {
        auto [texture, size] = input_.next_image(card_size);
        texture.set("flip", false);
        texture.set("filter", "nearest");
        const glm::ivec2 padded = powers_of_two(glm::ivec2(std::max({size.x, size.y, 256})));
        add_target({"input", size, padded, padded}, "rgba8", 0);
        passes_.emplace_back(Json::Object{
            {"name", "input"},
            {"fragment",
             code_part("#version 130\nuniform sampler2D picture; out vec4 color;\n"
                       "void main() { color = vec4(texelFetch(picture, ivec2(gl_FragCoord), 0).rgb, 1); }")},
            {"textures", Json::Object{{"picture", texture}}},
            {"outputs", Json::Array{"input"}},
            {"viewport", Json::Array{0, 0, size.x, size.y}},
            {"once", true}});
    }

    void add_surface(int pass) {
        Surface surface = surfaces_.back();
        surface.target = key("pass", pass);
        for (const int axis : {0, 1}) {
            const auto for_axis = [&](const std::string& name) {
                const std::string both = key(name.c_str(), pass);
                return preset_.has(both) ? both : key((name + (axis == 0 ? "_x" : "_y")).c_str(), pass);
            };
            const std::string type = preset_.text(for_axis("scale_type"), "source");
            const auto scale = float(is_scaled(pass) ? preset_.number(for_axis("scale"), 1) : 1);
            if (type != "source" && type != "viewport" && type != "absolute")
                throw preset_.error(for_axis("scale_type"), "unknown type " + in_quotes(type),
                                    suggest(type, {"source", "viewport", "absolute"}));
            for (int* side : {&surface.size[axis], &surface.largest[axis]}) {
                const float scaled = scale * float(type == "source" ? *side : type == "viewport" ? viewport_[axis] : 1);
                *side = int(std::clamp<float>(scaled, 1, limits::texture_side));
            }
        }
        surface.texture_size = powers_of_two(surface.largest);
        add_target(surface,
                   preset_.flag(key("float_framebuffer", pass), false)  ? "rgba32f"
                   : preset_.flag(key("srgb_framebuffer", pass), false) ? "srgb8_alpha8"
                                                                        : "rgba8",
                   pass + 1);
    }

    // The pictures that a pass can read, by the prefixes of their uniforms.
    std::map<std::string, Surface> sources_of(int pass) const {
        std::map<std::string, Surface> sources{
            {"", surfaces_.at(pass)}, {"Orig", surfaces_[0]}, {"Prev", surfaces_[0]}};
        for (int i = 1; i <= 6; ++i)
            sources.emplace(key("Prev", i), surfaces_[0]);  // The input has always been the same.
        if (feedback_) sources.emplace("Feedback", Surface{"feedback", feedback_->size, feedback_->texture_size, {}});
        if (pass > 0) sources.emplace(key("PassPrev", pass + 1), surfaces_[0]);
        for (int i = 0; i < pass; ++i)
            for (const std::string& prefix :
                 {key("Pass", i + 1), key("PassPrev", pass - i), preset_.text(key("alias", i))})
                sources.emplace(prefix, surfaces_.at(i + 1));
        return sources;
    }

    std::optional<Json> lookup_texture(const std::string& name) const {
        if (std::ranges::count(split(preset_.text("textures"), ';'), name) == 0) return std::nullopt;
        const bool is_linear = preset_.flag(name + "_linear", true);
        return Json::Object{{"file", preset_.file(name).string()},
                            {"flip", false},
                            {"filter", !is_linear                              ? "nearest"
                                       : preset_.flag(name + "_mipmap", false) ? "trilinear"
                                                                               : "linear"},
                            {"wrap", wrap_of(name + "_wrap_mode")},
                            {"border_color", Json::Array{0, 0, 0, 0}}};
    }

    // RetroArch sets a uniform only if it has the type that it expects. Others stay zero.
    std::optional<Json> uniform_value(const glsl::Declaration& uniform, const std::string& name, int pass) const {
        const std::string& type = uniform.type;
        if (parameters_.contains(uniform.name) && (type == "float" || type == "bool"))
            return parameters_.at(uniform.name);
        if (name == "MVPMatrix" && type == "mat4")
            return Json::Array{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, 0, -1, -1, 0, 1};
        if (name == "FrameDirection" && type == "int") return 1;
        if (const int period = int(std::clamp(preset_.number(key("frame_count_mod", pass), 0), 0.0, 1e9));
            name == "FrameCount" && type == "int")
            return period > 0 ? fmt::format("@frame % {}", period) : "@frame";
        if (type != "vec2") return std::nullopt;
        if (name == "OutputSize")
            return size_json(pass + 1 < std::ssize(surfaces_) ? surfaces_[pass + 1].size : viewport_);
        for (const auto& [prefix, surface] : sources_of(pass)) {
            if (name == prefix + "TextureSize") return size_json(surface.texture_size);
            if (name == prefix + "InputSize") return size_json(surface.size);
        }
        return std::nullopt;
    }

    // A sampler that nothing sets reads unit 0, which holds the pass's own source.
    Json sampler_value(const std::string& declared, const std::string& name, int pass) {
        if (std::optional<Json> lookup = lookup_texture(declared)) return *lookup;
        for (const auto& [prefix, surface] : sources_of(pass)) {
            if (name != prefix + "Texture") continue;
            reads_feedback_ = reads_feedback_ || surface.target == "feedback";
            return '@' + surface.target;
        }
        return '@' + surfaces_.at(pass).target;
    }

    std::optional<Json> attribute_value(const std::string& name, int pass) {
        const auto from_buffer = [&](const std::string& buffer, Json contents) {
            buffers_.set(buffer, std::move(contents));
            return Json::Object{{"buffer", '@' + buffer}, {"type", "vec2"}};
        };
        if (name == "Color") return Json::Array{1, 1, 1, 1};
        if (name == "VertexCoord" && pass + 1 == std::ssize(surfaces_))
            return from_buffer("flipped_quad", quad_buffer({1, 1}, true));
        if (name == "VertexCoord" || name == "LUTTexCoord") return from_buffer("quad", quad_buffer({1, 1}));
        for (const auto& [prefix, surface] : sources_of(pass))
            if (name == prefix + "TexCoord")
                return from_buffer(surface.target + "_uv",
                                   quad_buffer(glm::dvec2(surface.size) / glm::dvec2(surface.texture_size)));
        return std::nullopt;
    }

    Json shader_pass(int pass) {
        Json result = Json::Object{{"name", key("pass", pass)}, {"draw", quad_draw()}};
        Json attributes = Json::Object{}, uniforms = Json::Object{}, textures = Json::Object{};
        for (const glsl::Stage stage : {glsl::Stage::vertex, glsl::Stage::fragment}) {
            const std::string defines =
                fmt::format("#define {}\n#define PARAMETER_UNIFORM\n{}", uppercase(stage_name(stage)), defines_);
            result.set(stage_name(stage), Json::Array{code_part(defines), shaders_[pass].string()});
            for (const glsl::Declaration& found : declarations_in(shaders_[pass], stage, input_.files, defines)) {
                const std::string name =
                    found.name.substr(found.name.starts_with("ruby") ? 4 : 0);  // The oldest names.
                if (found.has("uniform") && found.type == "sampler2D")
                    textures.set(found.name, sampler_value(found.name, name, pass));
                else if (const auto value = found.has("uniform") ? uniform_value(found, name, pass) : std::nullopt)
                    uniforms.set(found.name, *value);
                else if (const auto source = stage == glsl::Stage::vertex && found.is_input()
                                                 ? attribute_value(name, pass)
                                                 : std::nullopt)
                    attributes.set(found.name, *source);
            }
        }
        for (auto& [name, value] : Json::Object{{"glsl_version", Json::Array{110, 120, 130}},
                                                {"attributes", attributes},
                                                {"uniforms", uniforms},
                                                {"textures", textures},
                                                {"unfed", "zero"},
                                                {"unused", "ignore"}})
            result.set(name, value);
        if (pass + 1 == std::ssize(surfaces_)) return for_window(std::move(result));
        const Surface& output = surfaces_[pass + 1];
        result.set("outputs", Json::Array{output.target});
        result.set("viewport", Json::Array{0, 0, output.size.x, output.size.y});
        return result;
    }

    // A window is opaque.
    static Json for_window(Json pass) {
        pass.set("as_window", true);
        pass.set("clear", Json::Array{0, 0, 0, 1});
        pass.set("state", Json::Object{{"color_mask", "rgb"}});
        return pass;
    }

    // After a last pass that has a scale, RetroArch stretches its result over the window.
    void add_stock_pass() {
        const int pass = int(shaders_.size());
        passes_.push_back(for_window(Json::Object{
            {"name", "window"},
            {"draw", quad_draw()},
            {"vertex", code_part("#version 130\nin vec2 corner, at; out vec2 uv;\n"
                                 "void main() { uv = at; gl_Position = vec4(2.0 * corner - 1.0, 0, 1); }")},
            {"fragment", Json(*copy_pass(surfaces_.back().target).find("fragment"))},
            {"attributes", Json::Object{{"corner", *attribute_value("VertexCoord", pass)},
                                        {"at", *attribute_value("TexCoord", pass)}}},
            {"textures", Json::Object{{"source", '@' + surfaces_.back().target}}}}));
    }

    void add_feedback_copy() {
        targets_.set("feedback", Json(*targets_.find(feedback_->target)));
        Json copy = copy_pass(feedback_->target);
        copy.set("name", "feedback");
        copy.set("outputs", Json::Array{"feedback"});
        passes_.push_back(std::move(copy));
    }

    HostInput& input_;
    glm::ivec2 viewport_;
    LibretroPreset preset_;
    std::vector<Path> shaders_;
    std::map<std::string, double> parameters_;
    std::string defines_;
    std::vector<Surface> surfaces_;  // The input, and then the output of each pass that does not draw the window.
    std::optional<Surface> feedback_;
    bool reads_feedback_ = false;
    Json targets_ = Json::Object{};
    Json buffers_ = Json::Object{};
    Json::Array passes_;
};

}  // namespace

bool is_libretro_shader(const Path& path, std::string_view text) {
    if (extension_of(path) == ".glslp") return true;
    std::string conditions;
    for (const std::string& line : split(glsl::without_comments(text), '\n'))
        if (const auto words = glsl::directive_words(line); !words.empty() && words[0].find("if") <= 2)
            conditions += line + '\n';
    return glsl::has_word(conditions, "VERTEX") && glsl::has_word(conditions, "FRAGMENT") &&
           glsl::has_word(text, "gl_Position");
}

Json translate_libretro(HostInput& input) {
    return LibretroTranslator(input).scene();
}

}  // namespace tintype
