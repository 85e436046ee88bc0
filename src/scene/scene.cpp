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

// Whether rendering one frame first runs compute shaders or Shadertoy buffers for every earlier frame.
bool simulates_earlier_frames(const Scene& scene) {
    return !scene.compute.empty() || std::ranges::any_of(scene.effects, [](const Effect& effect) {
        const auto* shadertoy = std::get_if<Shadertoy>(&effect.type);
        return shadertoy != nullptr &&
               std::ranges::any_of(shadertoy->buffers.passes, [](const auto& pass) { return pass.has_value(); });
    });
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
          "For editors; see `tintype schema`.");
    f.add("version", {form::Number{{.min = 1, .max = scene_format_version}, true, [](double) {}}, scene_format_version},
          "The version of the scene format.")
        .fixed();
    f.add("extends", {form::File{[](const FileRef&) {}}},
          "A scene that this one patches (RFC 7386): objects merge, arrays replace, and `null` removes.");
    f.add("variants", {form::Map{changes}},
          "Name → pointer → value, where `null` removes. Each is one more job, `NAME@variant`.");
}

}  // namespace

void ImageSettings::describe(Fields& f) {
    f.add("width", slot::integer(width, {.min = 1, .max = limits::image_side}), "In pixels.");
    f.add("height", slot::integer(height, {.min = 1, .max = limits::image_side}), "In pixels.");
    f.add("samples", slot::integer(samples, {.min = 1, .max = 4096}),
          "Renders that are averaged. 1 samples each pixel's centre alone.");
    f.add("encoding", slot::word(encoding, {"srgb", "none"}),
          "`none` converts no colour, texture or output, like a classic OpenGL window.");
    f.add("dither", slot::flag(dither), "Adds noise of less than one level, which hides bands.");
    f.rule("width", [this] {
        if (std::int64_t{width} * height <= limits::image_pixels) return std::string();
        return fmt::format("{}x{} is past the limit of {} pixels", width, height, limits::image_pixels);
    });
}

void ImageBackground::describe(Fields& f) {
    f.add("file", slot::file(file), "The image.").required();
    f.add("fit", slot::word(fit, {"cover", "stretch"}), "`cover` keeps its proportions and crops it.");
}

void ExpectedPixel::describe(Fields& f) {
    f.keep_location(location);
    f.add("pixel", slot::vector(pixel, {.min = 0, .max = limits::image_side}), "From the top left.").required();
    f.add("color", slot::color_with_alpha(color), "What the image must hold there.").required();
    f.add("within", slot::number(within, {.min = 0, .max = 255}),
          "The error allowed in each channel, in 8-bit levels.");
}

void TestSettings::describe(Fields& f) {
    const auto rectangle = [](glm::ivec4& item) { return slot::vector(item, {.min = 0, .max = 1e6}); };
    f.keep_location(location);
    f.add("tolerance", slot::number(tolerance, {.min = 0, .max = 1000}),
          "1 is the tolerant rule, 0 is exact, and 2 is twice as lenient. Without it, the rule is strict where the "
          "golden was made with the same driver, tintype and kind of CPU.");
    f.add("ignore", slot::list(ignore, rectangle), "Rectangles `[x, y, width, height]` that are not compared.");
    f.add("expect", slot::records("expected pixel", expect), "Pixels with a known colour, whatever the golden holds.");
    f.add("allow_blank", slot::flag(allow_blank),
          "Lets an image of one colour, or of the background alone, be a golden.");
}

int Scene::frame_at(double seconds) const {
    return int(std::clamp(std::floor(seconds * fps + 1e-6), 0.0, 1e9));
}

void Scene::describe(Fields& f) {
    const auto effect = [](Effect& item) { return slot::typed("effect", item); };
    f.keep_location(location);
    f.add("image", slot::record("image", image), "Size and quality.").fixed();
    f.add("time", slot::number(time, {.min = -1e9, .max = 1e9}), "In seconds. Nothing reads a clock.").fixed();
    f.add("fps", slot::number(fps, {.min = 1e-3, .max = 1e4}),
          "Frames a second: for `--frames`, and for shaders that are stepped.")
        .fixed();
    f.add("seed", slot::integer(seed, {.min = 0, .max = std::numeric_limits<int>::max()}),
          "Chooses other sample positions.")
        .fixed();
    f.add("background", background_slot(background),
          "A colour or image is never fogged or tone-mapped: it goes in after `tonemap`, or else before all effects.")
        .hint_for_file(R"(write {"type": "image", "file": FILE})");
    f.add("camera", slot::typed("camera", camera, true), "By default it frames the scene.");
    f.add("environment", slot::record("environment", environment),
          "Light from far away. With neither this nor `lights`, the built-in studio lights the scene.");
    f.add("lights", lights_slot(lights), "Any number of lights.");
    f.add("lighting", slot::word(lighting, {"auto", "forward", "deferred"}), "The same picture at different costs.");
    f.add("materials", slot::map(materials, material_slot), "Materials that objects refer to by name.");
    f.add("objects", slot::records("object", objects), "What is drawn.");
    f.add("fog", slot::typed("fog", fog, true), "Mixes surfaces with a colour by distance, in linear light.");
    f.add("effects", slot::list(effects, effect), "They run in this order, on the averaged image.");
    f.add("animation", slot::records("track", animation), "Values that change with `time`.").fixed();
    f.add("compute", slot::map(compute, [](Compute& item) { return slot::record("compute", item); }),
          "Your own compute shaders, whose results are `\"@compute:NAME\"`.");
    f.add("test", slot::record("test", test), "Settings for `tintype test`.").fixed();
    describe_document_keys(f);
    f.forbid(
        "background", [this] { return background.as<EnvironmentBackground>() != nullptr && !environment && lights; },
        "the scene has no environment to show", R"(add "environment": {} for the built-in studio)");
    f.rule("lights", [this] {
        return lights && lights->size() > limits::lights
                   ? fmt::format("more lights than the limit of {}", limits::lights)
                   : "";
    });
    f.rule(
        "time",
        [this] {
            return simulates_earlier_frames(*this) && frame_at(time + camera.shutter / 2) > limits::simulated_frames
                       ? fmt::format("the shaders would be stepped through more frames than the limit of {}",
                                     limits::simulated_frames)
                       : "";
        },
        R"(compute shaders and Shadertoy buffers run once for each frame from 0; lower "time" or "fps")");
    f.rule("compute", [this] {
        std::int64_t bytes = 0;
        for (const auto& [name, shader] : compute)
            bytes += std::int64_t{shader.size.x} * shader.size.y * 16 + std::int64_t{shader.count} * shader.floats * 4;
        return bytes > limits::compute_bytes
                   ? fmt::format("the results are larger than the limit of {} MiB", limits::compute_bytes >> 20)
                   : "";
    });
}

}  // namespace tintype
