#include "scene/hosts/shadertoy_export.hpp"

#include "base/json_view.hpp"
#include "base/text.hpp"
#include "glsl/text.hpp"
#include "glsl/tokens.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace tintype {
namespace {

const Json& shader_in(const Json& json) {
    const Json* wrapped =
        json.array() != nullptr && !json.array()->empty() ? &json.array()->front() : json.find("Shader");
    if (const Json* list = json.find("shaders")) return shader_in(*list);
    return wrapped != nullptr ? *wrapped : json;
}

// The ids of the site's grey images, which it loads as textures of one channel.
constexpr std::array<std::string_view, 4> one_channel_textures{"Xdf3zn", "4sf3Rn", "4dXGzn", "4sf3Rr"};
constexpr std::array<std::string_view, 2> cubemap_pass_ids{"4dX3Rr", "41"};  // From the site, and from its API.
// No key is ever down, and no sound is playing.
constexpr std::array<std::string_view, 4> silent_kinds{"keyboard", "music", "musicstream", "mic"};

class ExportReader {
public:
    explicit ExportReader(const Json& shader) : origin_(shader.origin()), passes_(JsonView(shader)["renderpass"]) {
        // Older exports do not name their buffers, so those get their letters in order.
        for (const JsonView& pass : passes_.items()) {
            if (pass["type"].string() == "cubemap") has_cubemap_pass_ = true;
            if (pass["type"].string() != "buffer") continue;
            const std::string name = lowercase(pass["name"].string(""));
            const bool is_named = name.starts_with("buf") && name.back() >= 'a' && name.back() <= 'd';
            if (buffer_letters_.size() == 4) pass.fail("there are more than four buffers");
            buffer_letters_.emplace(pass["outputs"][0]["id"].text(),
                                    std::string(1, is_named ? name.back() : char('a' + buffer_letters_.size())));
        }
    }

    Json scene() const {
        Json effect = Json::Object{{"type", "shadertoy"}, {"buffers", Json::Object{}}};
        for (const JsonView& pass : passes_.items()) {
            const std::string type = pass["type"].string();
            if (type == "image" || type == "cubemap") effect.set(type, read_pass(pass));
            if (type == "common") effect.set(type, Json::Object{{"code", pass["code"].string()}});
            if (type == "buffer")
                effect.find("buffers")->set(buffer_letters_.at(pass["outputs"][0]["id"].text()), read_pass(pass));
        }
        Json result = Json::Object{{"image", Json::Object{{"samples", 1}}}, {"effects", Json::Array{effect}}};
        result.set_all_origins(origin_);
        return result;
    }

private:
    Json read_pass(const JsonView& pass) const {
        std::string code = pass["code"].string();
        for (const JsonView& other : passes_.items())
            if (other["type"].string() == "common") code += '\n' + other["code"].string();
        code = glsl::without_comments(code);
        Json::Array channels(4);  // An unset channel is black, as on Shadertoy.
        for (const JsonView& input : pass["inputs"].items()) {
            const auto channel = std::size_t(input["channel"].count());
            if (channel > 3) input["channel"].fail("there are only four channels");
            // A shader may ask for a channel's size without reading it. One that it never names needs no file.
            const std::string name = "iChannel" + std::to_string(channel);
            if (glsl::has_word(code, name) || glsl::has_word(code, "iChannelResolution") ||
                code.find("##") != std::string::npos)
                channels[channel] = read_input(input, glsl::has_word(code, name));
        }
        return Json::Object{{"code", pass["code"].string()}, {"channels", std::move(channels)}};
    }

    // Only the URL's file name is used, so an export cannot read outside its folder.
    std::string local_file(const JsonView& source, const std::string& suffix = {}) const {
        const Path url(source.string());
        const std::string name = url.stem().string() + suffix + url.extension().string();
        for (const char* folder : {"", "media/", "media/a/", "presets/"})
            if (file_exists(origin_.source->folder / (folder + name))) return folder + name;
        source.fail("cannot find " + in_quotes(name),
                    "tintype never opens the network: save that file beside this one");
    }

    Json read_input(const JsonView& input, bool is_read) const {
        const JsonView kind = input["ctype"] ? input["ctype"] : input["type"];
        const JsonView source = input["filepath"] ? input["filepath"] : input["src"];
        const JsonView sampler = input["sampler"];
        const std::string filter = sampler["filter"].string("mipmap");
        const std::string id = input["id"] ? input["id"].text() : "";
        const auto is_on = [&](const char* key) { return sampler[key] && sampler[key].text() == "true"; };
        Json texture = Json::Object{{"filter", filter == "mipmap" ? "trilinear" : filter}};
        if (kind.string() != "cubemap") texture.set("wrap", sampler["wrap"].string("repeat"));

        if (kind.string() == "texture") {
            texture.set("file", local_file(source));
            texture.set("flip", !sampler["vflip"] || is_on("vflip"));
            if (is_on("srgb")) texture.set("srgb", true);
            if (std::ranges::count(one_channel_textures, id) > 0) texture.set("swizzle", "r001");
        } else if (kind.string() == "cubemap" && std::ranges::count(cubemap_pass_ids, id) > 0) {
            if (!has_cubemap_pass_) kind.fail("this channel reads the Cubemap pass, which the export lacks");
            texture.set("type", "reference");
            texture.set("name", "@cube");
        } else if (kind.string() == "cubemap") {
            Json::Array faces;
            for (const char* suffix : {"", "_1", "_2", "_3", "_4", "_5"})
                faces.emplace_back(local_file(source, suffix));
            if (is_on("vflip")) std::swap(faces[2], faces[3]);  // The whole cube is turned upside down.
            texture.set("type", "cube");
            texture.set("faces", std::move(faces));
            texture.set("flip", is_on("vflip"));
        } else if (kind.string() == "volume") {
            texture.set("type", "volume");
            texture.set("file", local_file(source));
        } else if (kind.string() == "buffer") {
            const auto letter = buffer_letters_.find(id);
            if (letter == buffer_letters_.end()) return {};  // A buffer that no pass fills is black.
            texture.set("type", "reference");
            texture.set("name", '@' + letter->second);
        } else if (!is_read || std::ranges::count(silent_kinds, kind.string()) > 0) {
            return {};
        } else {
            kind.fail("channels of the kind " + in_quotes(kind.string()) + " are not supported",
                      R"(save a frame as an image, and change the channel's type to "texture")");
        }
        return texture;
    }

    Origin origin_;
    JsonView passes_;
    bool has_cubemap_pass_ = false;
    std::map<std::string, std::string> buffer_letters_;  // By the id of the buffer's output.
};

}  // namespace

bool is_shadertoy_export(const Json& json) {
    return shader_in(json).find("renderpass") != nullptr;
}

Json scene_of_shadertoy_export(const Json& json) {
    const Json* list = json.array() != nullptr ? &json : json.find("shaders");
    if (list != nullptr && list->array() != nullptr && list->array()->size() > 1)
        JsonView(*list).fail("the export holds several shaders", "save each in a file of its own");
    return ExportReader(shader_in(json)).scene();
}

}  // namespace tintype
