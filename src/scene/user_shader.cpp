#include "scene/user_shader.hpp"

#include "base/slots.hpp"
#include "base/text.hpp"

namespace tintype {
namespace {

Slot settings_slot(std::vector<Setting>& target, std::string_view summary) {
    return {form::Map{[&target, summary](const std::string& key) -> Slot {
        return {form::Anything{summary, [&target, key](const Json& value, const SourceLocation& location) {
                                   target.push_back({key, value, location});
                               }}};
    }}};
}

Slot folders_slot(std::vector<Path>& target) {
    return slot::list(target, [](Path& item) -> Slot {
        return {form::File{[&item](const FileRef& folder) { item = folder.path; }, true}};
    });
}

Slot version_slot(std::string& target) {
    const form::Number number{
        {.min = 100, .max = 460}, true, [&target](double value) { target = std::to_string(int(value)); }};
    return slot::either({{number}, slot::text(target)});
}

Slot pass_slot(std::optional<ShadertoyPass>& target) {
    const form::File file{[&target](FileRef path) {
        target = ShadertoyPass{.file = path, .location = {path.origin, path.pointer}};
    }};
    return slot::either({{file}, slot::record("pass", target)});
}

bool is_glsl_version(const std::string& text) {
    const std::vector<std::string> words = split(text, ' ');
    return words[0].size() == 3 && words[0].find_first_not_of("0123456789") == std::string::npos &&
           (words.size() == 1 ||
            (words.size() == 2 && (words[1] == "es" || words[1] == "core" || words[1] == "compatibility")));
}

}  // namespace

void ShaderInputs::describe(Fields& f) {
    f.keep_location(location);
    f.add("uniforms", settings_slot(uniforms, "any value"),
          "Values for uniforms, by their OpenGL names: numbers, arrays, colours, or `\"@name\"` for a built-in value.");
    f.add("textures", slot::map(textures, texture_slot), "Textures, by the names of their sampler uniforms.");
    f.add("defines", settings_slot(defines, "a number, a string or true"),
          "Preprocessor macros that are defined before the shader's source.")
        .fixed();
    f.add("include_paths", folders_slot(include_paths),
          "Folders to search for an `#include`, after the including file's own folder.");
}

void ShaderInputs::describe_program(Fields& f) {
    describe(f);
    f.add("glsl_version", version_slot(glsl_version),
          "The GLSL version for files without `#version`, such as 330 or `\"300 es\"`.")
        .fixed();
    f.add("color_space", slot::word(color_space, {"display", "linear"}),
          "With `display`, the PNG holds exactly what the shader writes. With `linear`, the shader reads and writes "
          "linear light.");
    f.forbid(
        "glsl_version", [this] { return !glsl_version.empty() && !is_glsl_version(glsl_version); },
        R"(expected a version such as 330, "150 compatibility" or "300 es")");
}

void GlslMaterial::describe(Fields& f) {
    const form::Flag blends{[this](bool on) { blend = on ? UserBlend::alpha : UserBlend::none; }};
    f.add("vertex", slot::file(vertex),
          "The vertex shader. Without it, a default one supplies the inputs that the next stage declares.");
    f.add("tess_control", slot::file(tess_control), "A tessellation control shader.");
    f.add("tess_evaluation", slot::file(tess_evaluation), "A tessellation evaluation shader.");
    f.add("geometry", slot::file(geometry),
          "A geometry shader. It receives the type of primitive that it declares, including those with adjacency.");
    f.add("fragment", slot::file(fragment), "The fragment shader.").required();
    f.add("attributes", settings_slot(attributes, "a string"),
          "The source of each vertex attribute: `position`, `normal`, `uv`, `uv1`, `color`, `tangent` or "
          "`\"@compute:NAME\"`.");
    f.add("buffers", settings_slot(buffers, "a string"),
          "The source of each shader storage block, as `\"@compute:NAME\"`.");
    inputs.describe_program(f);
    f.add("blend", slot::either({{blends}, slot::word(blend, {"none", "alpha", "premultiplied", "additive"})}, false),
          "The blend mode. Without it, the shader's alpha is ignored. `true` means `alpha`.");
    f.add("primitive", slot::word(primitive, {"mesh", "points", "lines"}),
          "`points` draws the mesh's vertices, and `lines` its edges, instead of its faces.");
    f.add("patch_vertices", slot::integer(patch_vertices, {.min = 1, .max = 32}),
          "The number of vertices in a tessellation patch. 4 joins the two triangles of each grid cell into a quad.")
        .fixed();
    f.add("vertex_count", slot::integer(vertex_count, {.min = 1, .max = 1e8}),
          "Draws this many vertices in order, instead of the mesh's.")
        .fixed();
    f.add("ambient", slot::color(ambient), "Sets `gl_FrontMaterial.ambient`. Defaults to `color`.");
    f.add("specular", slot::color(specular), "Sets `gl_FrontMaterial.specular`.");
    f.add("emissive", slot::color(emissive), "Sets `gl_FrontMaterial.emission`.");
    f.add("shininess", slot::number(shininess, {.min = 0, .max = 128}), "Sets `gl_FrontMaterial.shininess`.");
    f.forbid(
        "tess_control", [this] { return !tess_control.empty() && tess_evaluation.empty(); },
        R"(it needs "tess_evaluation" too)");
}

void Hooks::describe(Fields& f) {
    f.add("vertex", slot::file(vertex),
          "A GLSL file that defines `void vertex(inout Vertex v)`, which works in the mesh's own space.");
    f.add("surface", slot::file(surface),
          "A GLSL file that defines `void surface(inout Surface s)`, which works in world space.");
    inputs.describe(f);
    f.add("reach", slot::number(reach, not_negative),
          "The farthest that `vertex` moves a vertex, in metres. Automatic framing leaves room for it.");
}

void GlslEffect::describe(Fields& f) {
    f.add("fragment", slot::file(fragment), "The fragment shader.").required();
    inputs.describe_program(f);
}

void ShadertoyPass::describe(Fields& f) {
    const auto channel = [](OptionalTexture& item) { return slot::either({texture_slot(item), {form::Nothing{}}}); };
    f.keep_location(location);
    f.add("file", slot::file(file), "The file with the pass's source.");
    f.add("code", slot::text(code), "The pass's source as a string, used instead of `file`.");
    f.add("channels", slot::list(channels, channel),
          "The inputs `iChannel0` to `iChannel3`: textures, `\"@scene\"`, or the buffers `\"@a\"` to `\"@d\"`.");
    f.forbid(
        "file", [this] { return file.empty() == code.empty(); }, R"(a pass takes either "file" or "code")");
    f.forbid(
        "channels", [this] { return channels.size() > 4; }, "there are only four channels");
}

void ShadertoyBuffers::describe(Fields& f) {
    constexpr std::array keys{"a", "b", "c", "d"};
    for (std::size_t i = 0; i < keys.size(); ++i)
        f.add(keys[i], pass_slot(passes[i]),
              "A pass that renders to a floating-point buffer. The buffers run in order from `a` to `d`.");
}

void Shadertoy::describe(Fields& f) {
    f.add("image", pass_slot(image), "The Image pass, whose output is shown.").required();
    f.add("buffers", slot::record("buffers", buffers),
          "The buffer passes. They run once for each frame from 0 through the frame at `time`.");
    f.add("common", pass_slot(common), "Source code that is prepended to every pass.");
    inputs.describe_program(f);
    f.forbid(
        "common", [this] { return common && !common->channels.empty(); }, "the common text has no channels");
}

void Compute::describe(Fields& f) {
    f.add("shader", slot::file(shader),
          "The compute shader. It runs once for each frame from 0 through the frame at `time`.")
        .required();
    f.add("size", slot::vector(size, {.min = 0, .max = 8192}),
          "The size of the texture that the shader fills through its one `image2D`. Give this or `count`.")
        .fixed();
    f.add("count", slot::integer(count, {.min = 0, .max = 1 << 22}),
          "The number of elements in the buffer that the shader fills through its one storage block. Give this or "
          "`size`.")
        .fixed();
    f.add("floats", slot::integer(floats, {.min = 1, .max = 64}),
          "The number of floats in each element of the buffer. A vertex attribute uses the first four.")
        .fixed();
    inputs.describe_program(f);
    f.forbid(
        "size", [this] { return (size.x > 0 && size.y > 0) == (count > 0); },
        R"(a compute shader takes either "size" or "count")");
}

}  // namespace tintype
