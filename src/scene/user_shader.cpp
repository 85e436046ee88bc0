#include "scene/user_shader.hpp"

#include "base/slots.hpp"

namespace tintype {
namespace {

Slot pass_slot(std::optional<ShadertoyPass>& target) {
    const form::File file{[&target](FileRef path) {
        target = ShadertoyPass{{.file = path, .location = {path.origin, path.pointer}}};
    }};
    return slot::either({{file}, slot::record("Shadertoy pass", target)});
}

}  // namespace

void GlslMaterial::describe(Fields& f) {
    const form::Flag blends{[this](bool on) { blend = on ? UserBlend::alpha : UserBlend::none; }};
    describe_program(f).required();
    f.add("blend", slot::either({{blends}, slot::word(blend, {"none", "alpha", "premultiplied", "additive"})}, false),
          "The blend mode. Without it, the shader's alpha is ignored. `true` means `alpha`.");
    f.add("ambient", slot::color(ambient), "Sets `gl_FrontMaterial.ambient`. Defaults to `color`.");
    f.add("specular", slot::color(specular), "Sets `gl_FrontMaterial.specular`.");
    f.add("emissive", slot::color(emissive), "Sets `gl_FrontMaterial.emission`.");
    f.add("shininess", slot::number(shininess, {.min = 0, .max = 128}), "Sets `gl_FrontMaterial.shininess`.");
}

void Hooks::describe(Fields& f) {
    f.add("vertex", source_slot(vertex),
          "A GLSL file that defines `void vertex(inout Vertex v)`, which works in the mesh's own space.");
    f.add("surface", source_slot(surface),
          "A GLSL file that defines `void surface(inout Surface s)`, which works in world space.");
    inputs.describe(f);
    f.add("reach", slot::number(reach, not_negative),
          "The farthest that `vertex` moves a vertex, in metres. Automatic framing leaves room for it.");
}

void GlslEffect::describe(Fields& f) {
    f.add("fragment", source_slot(fragment), "The fragment shader.").required();
    inputs.describe_buffers(f);
    inputs.describe_program(f);
}

void ShadertoyPass::describe(Fields& f) {
    const auto channel = [](OptionalTexture& item) { return slot::either({texture_slot(item), {form::Nothing{}}}); };
    f.keep_location(location);
    f.add("file", slot::file(file), "The file with the pass's source.");
    f.add("code", slot::text(code), "The pass's source as a string, used instead of `file`.");
    f.add("channels", slot::list(channels, channel),
          "The inputs `iChannel0` to `iChannel3`: textures, `\"@scene\"`, the buffers `\"@a\"` to `\"@d\"`, or "
          "`\"@cube\"`.");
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
    f.add("buffers", slot::record("Shadertoy buffers", buffers),
          "The buffer passes. They run once for each frame from 0 through the frame at `time`.");
    f.add("cubemap", pass_slot(cubemap), "The Cubemap pass, with `mainCubemap`. It runs after the buffers.");
    f.add("common", pass_slot(common), "Source code that is prepended to every pass.");
    inputs.describe_program(f);
    f.forbid(
        "common", [this] { return common && !common->channels.empty(); }, "the common text has no channels");
}

void Compute::describe(Fields& f) {
    f.add("shader", source_slot(shader),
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
