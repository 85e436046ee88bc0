#include "scene/scene.hpp"

#include "base/limits.hpp"
#include "base/slots.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

Slot background_slot(Background& target) {
    const decltype(Background::type)::value_type* variant = nullptr;
    const form::Typed typed{"background",
                            slot::types_in(
                                variant, [&target]() -> auto& { return target.type.emplace(); }),
                            false};
    const Slot color = slot::color(target.color);
    return slot::either({color, {typed}}, color.default_value);
}

Slot lights_slot(std::optional<std::vector<Light>>& target) {
    return {form::List{.append = [&target] { return slot::typed("light", target->emplace_back()); },
                       .begin = [&target] { target.emplace(); }}};
}

// These keys act on the JSON before it is read (see format/document.cpp). They are declared for the schema and the
// reference.
void describe_document_keys(Fields& f) {
    const auto changes = [](const std::string&) -> Slot {
        const auto value = [](const std::string&) -> Slot {
            return {form::Anything{"any value", [](const Json&, const SourceLocation&) {}}};
        };
        return {form::Map{value}};
    };
    f.add("$schema", {form::Text{[](const std::string&, const SourceLocation&) {}}},
          "The location of the JSON Schema, for editors. See `tintype schema`.");
    f.add("version", {form::Number{{.min = 1, .max = scene_format_version}, true, [](double) {}}, scene_format_version},
          "The version of the scene format.")
        .fixed();
    f.add("extends", {form::File{[](const FileRef&) {}}},
          "A base scene that this one patches (RFC 7386): objects merge, arrays replace, and `null` removes.");
    f.add("variants", {form::Map{changes}},
          "Named variations of the scene. Each maps pointers to new values, where `null` removes, and is one more job, "
          "`NAME@variant`.");
}

}  // namespace

void ImageSettings::describe(Fields& f) {
    f.add("width", slot::integer(width, {.min = 1, .max = limits::image_side}), "The image's width, in pixels.");
    f.add("height", slot::integer(height, {.min = 1, .max = limits::image_side}), "The image's height, in pixels.");
    const form::Number count{{.min = 1, .max = 4096}, true, [this](double value) {
                                 std::tie(samples, states_samples) = std::pair(int(value), true);
                             }};
    f.add(
        "samples", {count, samples},
        "The number of samples that are averaged in each pixel. 1 samples only the pixel's centre, and is the default "
        "where `passes` draw the image. With `trace`, the default is 8. With an aperture, a shutter or a light that "
        "casts a soft shadow, it is 63.");
    f.add("encoding", slot::word(encoding, {"srgb", "none"}),
          "The colour encoding. `none` turns off all sRGB conversion of colours, textures and output, like a classic "
          "OpenGL window.");
    f.add("dither", slot::flag(dither), "Whether to add noise of less than one 8-bit level, which hides banding.");
    f.rule("width", [this] {
        if (std::int64_t{width} * height <= limits::image_pixels) return std::string();
        return fmt::format("{}x{} is past the limit of {} pixels", width, height, limits::image_pixels);
    });
}

void ImageBackground::describe(Fields& f) {
    f.add("file", slot::file(file), "The image file.").required();
    f.add("fit", slot::word(fit, {"cover", "stretch"}),
          "How the image fills the frame. `cover` keeps its aspect ratio and crops it, and `stretch` distorts it.");
}

bool Scene::has_bright_field() const {
    constexpr float studio_walls = 0.5F;
    if (!environment || !environment->is_studio()) return false;
    if (background.type) return ground && background.as<TransparentBackground>() != nullptr;
    return std::min({background.color.r, background.color.g, background.color.b}) > studio_walls;
}

bool Scene::needs_many_samples() const {
    const auto has_lens = [](const UserPass& pass) { return pass.camera && pass.camera->aperture > 0; };
    // Rays sample a light themselves.
    return camera.aperture > 0 || camera.shutter > 0 || std::ranges::any_of(pipeline.passes, has_lens) ||
           (!trace && lights && std::ranges::any_of(*lights, &Light::has_soft_shadow));
}

int Scene::frame_at(double seconds) const {
    return int(std::clamp(std::floor(seconds * fps + 1e-6), 0.0, 1e9));
}

void Scene::describe(Fields& f) {
    const auto effect = [](Effect& item) { return slot::typed("effect", item); };
    f.keep_location(location);
    f.add("image", slot::record("image", image), "The output image's size and quality.").fixed();
    f.add("time", slot::number(time, {.min = -1e9, .max = 1e9}),
          "The time at which the scene is rendered, in seconds. The real clock is never used.")
        .fixed();
    f.add("fps", slot::number(fps, {.min = 1e-3, .max = 1e4}),
          "Frames per second, for `--frames` and for stepping passes, compute shaders and Shadertoy buffers.")
        .fixed();
    f.add("seed", slot::integer(seed, {.min = 0, .max = std::numeric_limits<int>::max()}),
          "The seed for the sample positions within each pixel, and for traced paths.")
        .fixed();
    f.add("background", background_slot(background),
          "What is seen behind the objects. A colour or image is never fogged or tone-mapped: it is composited after "
          "`tonemap`, or before all effects if there is none.")
        .hint_for_file(R"(write {"type": "image", "file": FILE})");
    f.add("ground", slot::flag(ground),
          "Puts a soft contact shadow beneath the objects, at the height of their lowest point. It fades to nothing "
          "before the image's edge.");
    f.add("camera", slot::typed("camera", camera, true), "The camera. By default it frames the whole scene.");
    f.add("environment", slot::record("environment", environment),
          "Image-based lighting from far away. With neither this nor `lights`, the built-in studio lights the scene.");
    f.add("lights", lights_slot(lights), "The scene's lights.");
    f.add("lighting", slot::word(lighting, {"auto", "forward", "deferred"}),
          "Chooses forward or deferred shading. The image is the same, and only the speed differs.");
    f.add("trace", slot::flag_or_record("trace", trace),
          "Traces the light with rays: all lights cast exact shadows, light bounces, emission lights the scene, and "
          "reflections and refractions are true. See [Traced light](tracing.md).")
        .fixed();
    f.add("materials", slot::map(materials, material_slot), "Materials that objects refer to by name.");
    f.add("objects", slot::records("object", objects), "The objects to draw.");
    f.add("fog", slot::typed("fog", fog, true),
          "Fog, which blends surfaces toward a colour by distance, in linear light.");
    f.add("effects", slot::list(effects, effect),
          "Post-processing effects. They run in this order, after the samples are averaged.");
    f.add("animation", slot::records("track", animation), "Keyframe tracks that change the scene's values with `time`.")
        .fixed();
    f.add("compute", slot::map(compute, [](Compute& item) { return slot::record("compute", item); }),
          "Your own compute shaders. Refer to a result as `\"@compute:NAME\"`.");
    pipeline.describe(f);
    f.add("uniforms", settings_slot(uniforms, "any value"),
          "Values for every shader of yours that declares these uniforms, in place of its own. `--uniform` sets them.");
    f.add("test", slot::record("test", test), "Settings for `tintype test`.").fixed();
    describe_document_keys(f);
    f.forbid(
        "background", [this] { return background.as<EnvironmentBackground>() != nullptr && !environment && lights; },
        "the scene has no environment to show", R"(add "environment": {} for the built-in studio)");
    f.forbid(
        "ground", [this] { return ground && camera.is_panorama(); }, "a panorama has no edge for the shadow to fade at",
        "use a plane with a shadow_catcher material");
    f.forbid(
        "trace", [this] { return trace && environment && environment->baked; },
        "the scene's light is baked already, so it would be traced twice", "trace the scene from which it was baked");
    f.rule("lights", [this] {
        return lights && lights->size() > limits::lights
                   ? fmt::format("more lights than the limit of {}", limits::lights)
                   : "";
    });
    const auto refuse_past_limit = [](double bytes) {
        return bytes > limits::pipeline_bytes
                   ? fmt::format("the targets and buffers are larger than the limit of {} MiB",
                                 limits::pipeline_bytes >> 20)
                   : "";
    };
    f.rule("compute", [=, this] {
        double bytes = 0;
        for (const auto& [name, shader] : compute)
            bytes += 16.0 * shader.size.x * shader.size.y + 4.0 * shader.count * shader.floats;
        return refuse_past_limit(bytes);
    });
    f.rule("buffers", [=, this] { return pipeline.targets.empty() ? refuse_past_limit(pipeline.bytes({1, 1})) : ""; });
    f.rule("targets",
           [=, this] { return pipeline.targets.empty() ? "" : refuse_past_limit(pipeline.bytes(image.size())); });
}

}  // namespace tintype
