// The Interactive Shader Format: https://github.com/mrRay/ISF_Spec
#include "base/json_view.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/hosts/arithmetic.hpp"
#include "scene/hosts/translations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tintype {
namespace {

constexpr const char* isf_prelude = R"(uniform int PASSINDEX, FRAMEINDEX;
uniform vec2 RENDERSIZE;
uniform float TIME, tintype_time_delta;
uniform vec4 DATE;
varying vec2 isf_FragNormCoord;
#define TIMEDELTA (FRAMEINDEX == 0 ? 0.0 : tintype_time_delta)
#define vv_FragNormCoord isf_FragNormCoord
#define IMG_SIZE(image) _##image##_imgSize
#define IMG_NORM_PIXEL(image, at) texture2D(image, at)
#define IMG_PIXEL(image, at) texture2D(image, (at) / IMG_SIZE(image))
#define IMG_THIS_NORM_PIXEL(image) texture2D(image, isf_FragNormCoord)
#define IMG_THIS_PIXEL(image) texture2D(image, isf_FragNormCoord)
)";

constexpr const char* isf_vertex_prelude = R"(attribute vec4 tintype_a_position;
#define vv_vertShaderInit isf_vertShaderInit
void isf_vertShaderInit() {
    gl_Position = tintype_a_position;
    isf_FragNormCoord = vec2(tintype_a_position) * 0.5 + 0.5;
}
)";

// Test signals for audio inputs: two tones, and a spectrum that falls off with a few peaks.
constexpr const char* wave_code = "0.5 + 0.25 * sin(19.0 * uv.x) + 0.1 * sin(83.0 * uv.x)";
constexpr const char* spectrum_code = "(0.5 + 0.3 * cos(31.0 * uv.x)) * exp(-2.0 * uv.x)";

// Where the JSON starts, in the first block comment. Only line comments and white space may come before that.
std::size_t header_start(std::string_view text) {
    constexpr const char* spaces = " \t\r\n";
    std::size_t at = text.find_first_not_of(spaces, text.size() - without_byte_order_mark(text).size());
    while (at != std::string_view::npos && text.substr(at).starts_with("//"))
        at = text.find_first_not_of(spaces, text.find_first_of("\r\n", at));
    if (at == std::string_view::npos || !text.substr(at).starts_with("/*")) return std::string_view::npos;
    at = text.find_first_not_of(spaces, at + 2);
    return at != std::string_view::npos && text[at] == '{' ? at : std::string_view::npos;
}

// All else is blanked, so that the JSON's errors have the file's own lines. So are commas before a closing bracket,
// which ISF's own tools accept.
Json parse_header(const FileData& file) {
    const std::size_t start = header_start(file.bytes);
    std::string text(file.bytes.substr(0, file.bytes.find("*/", start)));
    std::replace_if(
        text.begin(), text.begin() + std::ptrdiff_t(start), [](char c) { return c != '\n'; }, ' ');
    bool is_in_string = false;
    for (std::size_t i = start; i < text.size(); i += is_in_string && text[i] == '\\' ? 2 : 1) {
        if (text[i] == '"') is_in_string = !is_in_string;
        if (is_in_string && (text[i] == '\t' || text[i] == '\n' || text[i] == '\r')) text[i] = ' ';
        if (is_in_string || text[i] != ',') continue;
        const std::size_t next = text.find_first_not_of(" \t\r\n", i + 1);
        if (next != std::string::npos && (text[next] == ']' || text[next] == '}')) text[i] = ' ';
    }
    return parse_json({.name = file.name, .text = valid_utf8(text)});
}

// Files write numbers and flags as numbers, as true and false, and in quotes.
double loose_number(const JsonView& value, double otherwise = 0) {
    if (!value || value.text() == "null") return otherwise;
    const std::string text = lowercase(value.text());
    if (text == "true" || text == "yes") return 1;
    if (text == "false" || text == "no" || text.empty()) return 0;
    const std::optional<double> number = evaluate_arithmetic(text, [](const std::string&) { return std::nullopt; });
    if (!number) value.fail("expected a number");
    return *number;
}

class IsfTranslator {
public:
    explicit IsfTranslator(HostInput& input)
        : input_(input), header_(parse_header(input.files.read(input.path))), root_(header_),
          image_(input.fit_image_to_input()) {}

    Json scene() {
        std::vector<JsonView> inputs = root_["INPUTS"].items();
        // A filter's picture comes first, and then a transition's two.
        std::ranges::stable_sort(inputs, {}, [](const JsonView& item) {
            const std::string name = item["NAME"].string();
            return name == "inputImage" ? 0 : name == "startImage" ? 1 : name == "endImage" ? 2 : 3;
        });
        for (const JsonView& item : inputs) add_input(item);
        add_imported(root_["IMPORTED"]);

        std::vector<JsonView> passes = root_["PASSES"].items();
        for (const JsonView& pass : passes) add_target(pass);
        for (std::size_t i = 0; i < std::max<std::size_t>(passes.size(), 1); ++i)
            add_pass(i, i < passes.size() ? passes[i]["TARGET"].string("") : "");
        if (!passes.empty() && !passes.back()["TARGET"].string("").empty())
            passes_.push_back(copy_pass(passes.back()["TARGET"].string()));
        return Json::Object{{"image", image_}, {"targets", targets_}, {"passes", passes_}};
    }

private:
    // Returns false if the name is declared already.
    bool declare(const JsonView& where, const std::string& name, const char* type) {
        if (!glsl::is_identifier(name)) where.fail(in_quotes(name) + " is not a name that a variable can have");
        const bool is_new = declared_.insert(name).second;
        if (is_new) declarations_ += fmt::format("uniform {} {};\n", type, name);
        return is_new;
    }

    void declare_image(const JsonView& where, const std::string& name, const char* type = "sampler2D") {
        if (!declare(where, name, type)) return;
        declarations_ += fmt::format(
            "uniform vec2 _{0}_imgSize;\n#define _{0}_imgRect vec4(0.0, 0.0, _{0}_imgSize)\n#define _{0}_flip false\n",
            name);
    }

    void add_texture(const JsonView& where, const std::string& name, Json texture, const char* type = "sampler2D") {
        declare_image(where, name, type);
        textures_.set(name, std::move(texture));
        uniforms_.set('_' + name + "_imgSize", "@size:" + name);
    }

    void add_input(const JsonView& item) {
        const std::string name = item["NAME"].string(), type = item["TYPE"].string();
        const JsonView fallback = item["DEFAULT"];
        const auto add = [&](const char* glsl_type, const Json& value) {
            declare(item["NAME"], name, glsl_type);
            uniforms_.set(name, value);
        };
        const auto vector = [&](Json::Array numbers) {
            for (std::size_t i = 0; i < numbers.size() && fallback.text().starts_with('[') && i < fallback.size(); ++i)
                numbers[i] = loose_number(fallback[i]);
            return numbers;
        };
        if (type == "float")
            add("float", loose_number(fallback, (loose_number(item["MIN"]) + loose_number(item["MAX"], 1)) / 2));
        else if (type == "long")
            add("int", std::trunc(loose_number(
                           fallback, loose_number(item["VALUES"].size() > 0 ? item["VALUES"][0] : item["MIN"]))));
        else if (type == "bool" || type == "event")
            add("bool", type == "bool" && loose_number(fallback) != 0 ? 1 : 0);
        else if (type == "point2D")
            add("vec2", fallback ? vector({0, 0}) : Json::Array{0, 0});
        else if (type == "color")
            add("vec4", fallback ? vector({0, 0, 0, 1}) : Json::Array{0, 0, 0, 1});
        else if (type == "image" || type == "cube")
            add_texture(item["NAME"], name, input_.next_image(input_.image_size()).texture,
                        type == "cube" ? "samplerCube" : "sampler2D");
        else if (type == "audio" || type == "audioFFT")
            add_audio(item, name, type == "audio" ? wave_code : spectrum_code);
        else
            item["TYPE"].fail(
                "unknown type of input " + in_quotes(type),
                suggest(type, {"event", "bool", "long", "float", "point2D", "color", "image", "audio", "audioFFT"}));
    }

    void add_audio(const JsonView& item, const std::string& name, const char* signal) {
        const int samples = int(std::clamp<double>(loose_number(item["MAX"], 256), 1, limits::texture_side));
        add_texture(item["NAME"], name, '@' + name);
        targets_.set(name, Json::Object{{"size", size_json({samples, 1})}});
        passes_.emplace_back(Json::Object{
            {"fragment",
             code_part(fmt::format("varying vec2 uv;\nvoid main() {{ gl_FragColor = vec4(vec3({}), 1.0); }}", signal))},
            {"outputs", Json::Array{name}},
            {"once", true}});
    }

    // Version 1 has a list, in which each image has its name.
    void add_imported(const JsonView& imported) {
        const bool is_list = imported && imported.text().starts_with('[');
        const std::vector<std::string> names = is_list ? std::vector<std::string>(imported.size()) : imported.keys();
        for (std::size_t i = 0; i < names.size(); ++i) {
            const JsonView item = is_list ? imported[i] : imported[names[i]];
            const std::string name = is_list ? item["NAME"].string() : names[i];
            const auto file = [&](const JsonView& path) {
                const Path found = input_.path.parent_path() / replace_all(path.string(), "\\", "/");
                if (!file_exists(found)) path.fail("cannot find " + in_quotes(found.string()));
                return found.string();
            };
            if (item["TYPE"].string("") != "cube") {
                add_texture(item, name,
                            Json::Object{{"file", file(item["PATH"])}, {"filter", "linear"}, {"wrap", "clamp"}});
                continue;
            }
            Json::Array faces;
            for (const JsonView& path : item["PATH"].items()) faces.emplace_back(file(path));
            add_texture(item, name, Json::Object{{"type", "cube"}, {"faces", faces}}, "samplerCube");
        }
    }

    int side_of(const JsonView& formula, int otherwise) const {
        if (!formula) return otherwise;
        const auto value_of = [&](const std::string& name) -> std::optional<double> {
            if (name == "WIDTH" || name == "HEIGHT") return input_.image_size()[name == "WIDTH" ? 0 : 1];
            const Json* value = uniforms_.find(name);
            return value != nullptr && value->number() != nullptr
                       ? std::optional(input_.given_number(name).value_or(*value->number()))
                       : std::nullopt;
        };
        const std::optional<double> side = evaluate_arithmetic(formula.text(), value_of);
        if (!side)
            formula.fail("cannot work out this size",
                         "it may use $WIDTH, $HEIGHT, the inputs, arithmetic, floor, ceil, round, min and max");
        return int(std::clamp(*side, 1.0, 1e9));
    }

    void add_target(const JsonView& pass) {
        const std::string name = pass["TARGET"].string("");
        if (name.empty() || targets_.find(name) != nullptr) return;
        // Version 1 lists the persistent buffers, by name alone or with their settings.
        const JsonView listed = root_["PERSISTENT_BUFFERS"];
        const bool has_settings = listed && listed.text().starts_with('{') && listed[name];
        const auto setting = [&](const char* key) {
            return has_settings && !pass[key] ? listed[name][key] : pass[key];
        };
        const bool is_listed = listed && listed.text().find(in_quotes(name)) != std::string::npos;
        if (is_listed || loose_number(pass["PERSISTENT"]) > 0 || loose_number(pass["persistent"]) > 0)
            textures_.set(name, '@' + name);

        const glm::ivec2 size(side_of(setting("WIDTH"), input_.image_size().x),
                              side_of(setting("HEIGHT"), input_.image_size().y));
        declare_image(pass["TARGET"], name);
        uniforms_.set('_' + name + "_imgSize", size_json(size));
        targets_.set(name, Json::Object{{"size", size_json(size)},
                                        {"format", loose_number(setting("FLOAT")) > 0 ? "rgba32f" : "rgba8"}});
    }

    // A target that is not persistent is black until a pass has drawn it.
    void add_pass(std::size_t index, const std::string& target) {
        const Json prelude = code_part(isf_prelude + declarations_);
        Json vertex = code_part("void main() { isf_vertShaderInit(); }");
        for (const char* extension : {".vs", ".vert"})
            if (const Path own = Path(input_.path).replace_extension(extension); file_exists(own))
                vertex = own.string();
        Json uniforms = uniforms_;
        for (auto& [name, value] : Json::Object{{"PASSINDEX", index},
                                                {"FRAMEINDEX", "@frame"},
                                                {"RENDERSIZE", "@resolution"},
                                                {"TIME", "@time"},
                                                {"DATE", Json::Array{2000, 1, 1, "@time"}}})
            uniforms.set(name, value);
        Json& pass =
            passes_.emplace_back(Json::Object{{"name", fmt::format("pass{}", index)},
                                              {"vertex", Json::Array{prelude, code_part(isf_vertex_prelude), vertex}},
                                              {"fragment", Json::Array{prelude, input_.path.string()}},
                                              {"glsl_version", Json::Array{120, "450 compatibility"}},
                                              {"uniforms", uniforms},
                                              {"textures", textures_},
                                              {"unfed", "zero"},
                                              {"clear", 0}});
        if (target.empty()) return;
        pass.set("outputs", Json::Array{target});
        textures_.set(target, '@' + target);
    }

    HostInput& input_;
    Json header_;
    JsonView root_;
    Json image_;
    std::set<std::string> declared_;
    std::string declarations_;
    Json uniforms_ = Json::Object{};
    Json textures_ = Json::Object{};
    Json targets_ = Json::Object{};
    Json::Array passes_;
};

}  // namespace

bool is_isf(std::string_view text) {
    return header_start(text) != std::string_view::npos;
}

Json translate_isf(HostInput& input) {
    return IsfTranslator(input).scene();
}

}  // namespace tintype
