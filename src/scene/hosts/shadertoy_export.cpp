#include "scene/hosts/shadertoy_export.hpp"

#include "base/json_view.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <map>

namespace tintype {
namespace {

const Json& shader_in(const Json& json) {
    const Json* wrapped =
        json.array() != nullptr && !json.array()->empty() ? &json.array()->front() : json.find("Shader");
    if (const Json* list = json.find("shaders")) return shader_in(*list);
    return wrapped != nullptr ? *wrapped : json;
}

class ExportReader {
public:
    explicit ExportReader(const Json& shader) : origin_(shader.origin()), passes_(JsonView(shader)["renderpass"]) {
        // Older exports do not name their buffers, so those get their letters in order.
        for (const JsonView& pass : passes_.items()) {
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
            if (type == "image") effect.set(type, read_pass(pass));
            if (type == "common") effect.set(type, Json::Object{{"code", pass["code"].string()}});
            if (type == "buffer")
                effect.find("buffers")->set(buffer_letters_.at(pass["outputs"][0]["id"].text()), read_pass(pass));
            if (type == "cubemap") pass["type"].fail("cubemap passes are not supported");
        }
        Json result = Json::Object{{"image", Json::Object{{"samples", 1}}}, {"effects", Json::Array{effect}}};
        result.set_all_origins(origin_);
        return result;
    }

private:
    Json read_pass(const JsonView& pass) const {
        Json::Array channels(4);  // An unset channel is black, as on Shadertoy.
        for (const JsonView& input : pass["inputs"].items()) {
            const auto channel = std::size_t(input["channel"].count());
            if (channel > 3) input["channel"].fail("there are only four channels");
            channels[channel] = read_input(input);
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

    Json read_input(const JsonView& input) const {
        const JsonView kind = input["ctype"] ? input["ctype"] : input["type"];
        const JsonView source = input["filepath"] ? input["filepath"] : input["src"];
        const JsonView sampler = input["sampler"];
        const std::string filter = sampler["filter"].string("mipmap");
        Json texture = Json::Object{{"filter", filter == "mipmap" ? "trilinear" : filter}};
        if (kind.string() != "cubemap") texture.set("wrap", sampler["wrap"].string("repeat"));

        if (kind.string() == "keyboard") return {};  // No key is ever down.
        if (kind.string() == "texture") {
            texture.set("file", local_file(source));
            texture.set("flip", !sampler["vflip"] || sampler["vflip"].text() == "true");
        } else if (kind.string() == "cubemap") {
            Json::Array faces;
            for (const char* suffix : {"", "_1", "_2", "_3", "_4", "_5"})
                faces.emplace_back(local_file(source, suffix));
            texture.set("type", "cube");
            texture.set("faces", std::move(faces));
        } else if (kind.string() == "buffer") {
            const auto letter = buffer_letters_.find(input["id"].text());
            if (letter == buffer_letters_.end()) return {};  // A buffer that no pass fills is black.
            texture.set("type", "reference");
            texture.set("name", '@' + letter->second);
        } else {
            kind.fail("channels of the kind " + in_quotes(kind.string()) + " are not supported");
        }
        return texture;
    }

    Origin origin_;
    JsonView passes_;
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
