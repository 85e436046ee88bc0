#include "batch/outputs/output_targets.hpp"

#include "base/profile.hpp"
#include "base/text.hpp"
#include "batch/outputs/camera_file.hpp"
#include "image/exr.hpp"
#include "image/gif.hpp"
#include "image/jpeg.hpp"
#include "image/png.hpp"
#include "image/webp.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

using Kind = OutputTarget::Kind;

template <class Pixel>
ImageF to_rgba(const Raster<Pixel>& data) {
    ImageF image(data.width(), data.height());
    std::ranges::transform(data.pixels(), image.pixels().begin(),
                           [](Pixel pixel) { return glm::vec4(glm::vec3(pixel), 1); });
    return image;
}

// A shadow catcher has depth and normals, because light falls on it, but it is not a thing to label.
ImageF label_image(const Raster<std::int32_t>& instances, const SceneSnapshot& snapshot, const auto& value_of) {
    ImageF image(instances.width(), instances.height());
    for (std::size_t i = 0; i < image.count(); ++i) {
        const MeshInstance* instance = labelled_instance(snapshot, instances.data()[i]);
        image.data()[i] = {instance != nullptr ? glm::vec3(value_of(*instance, i)) : glm::vec3(0), 1};
    }
    return image;
}

ImageF aov_image(Kind kind, const Rendering& rendering, const SceneSnapshot& snapshot) {
    const Aovs& data = rendering.data;
    if (kind == Kind::depth) return to_rgba(data.depth);
    if (kind == Kind::normal) return to_rgba(data.normal);
    if (kind == Kind::part)
        return label_image(rendering.parts.instance, rendering.parts.snapshot,
                           [](const MeshInstance& instance, std::size_t) { return float(instance.part); });
    return label_image(data.instance, snapshot, [&](const MeshInstance& instance, std::size_t pixel) {
        if (kind == Kind::albedo) return data.albedo.data()[pixel];
        return glm::vec3(float(kind == Kind::id ? *instance.object->id : data.copy.data()[pixel]));
    });
}

}  // namespace

const std::vector<std::pair<std::string, OutputTarget::Kind>>& aov_names() {
    static const std::vector<std::pair<std::string, Kind>> names{
        {"depth", Kind::depth}, {"normal", Kind::normal},     {"id", Kind::id},
        {"part", Kind::part},   {"instance", Kind::instance}, {"albedo", Kind::albedo}};
    return names;
}

std::optional<OutputTarget::Kind> color_image_kind(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return Kind::png;
    if (extension == ".jpg" || extension == ".jpeg") return Kind::jpeg;
    if (extension == ".webp") return Kind::webp;
    if (extension == ".gif") return Kind::gif;
    if (extension == ".exr") return Kind::exr;
    return std::nullopt;
}

std::vector<OutputTarget> output_targets(const Path& color_path, const AovKinds& aovs) {
    std::vector<OutputTarget> targets{{color_image_kind(color_path).value_or(Kind::png), color_path}};
    for (const auto& [name, kind] : aov_names())
        if (std::ranges::count(aovs, kind) > 0)
            targets.push_back({kind, Path(color_path).replace_extension(name + ".exr")});
    if (!aovs.empty()) targets.push_back({Kind::camera, Path(color_path).replace_extension("camera.json")});
    return targets;
}

RenderRequest request_for(const std::vector<OutputTarget>& targets) {
    const bool is_linear = targets[0].kind == Kind::exr;
    const auto has = [&](Kind kind) { return std::ranges::count(targets, kind, &OutputTarget::kind) > 0; };
    return {.encoded = !is_linear,
            .linear = is_linear,
            .data = targets.size() > 1,
            .optional_data = {has(Kind::instance), has(Kind::albedo)},
            .parts = has(Kind::part)};
}

std::string encode_output(const OutputTarget& target, const Rendering& rendering, const World& world,
                          const std::string& note) {
    const ProfileScope phase("encode");
    switch (target.kind) {
    case Kind::png: return encode_png(rendering.encoded, note);
    case Kind::jpeg: return encode_jpeg(rendering.encoded, note);
    case Kind::webp: return encode_webp({encode_webp_frame(rendering.encoded)}, 0, note);
    case Kind::gif:
        return encode_gif(
            1, [&](std::size_t) { return rendering.encoded.clone(); }, 0, note);
    case Kind::exr: return encode_exr(rendering.linear, 4, note);
    case Kind::camera: return camera_file(world, rendering, note);
    default:
        return encode_exr(aov_image(target.kind, rendering, world.snapshot()),
                          target.kind == Kind::normal || target.kind == Kind::albedo ? 3 : 1, note);
    }
}

AnyImage output_image(const OutputTarget& target, const Rendering& rendering, const World& world) {
    if (target.kind == Kind::exr) return rendering.linear.clone();
    if (color_image_kind(target.path) == target.kind) return rendering.encoded.clone();
    return aov_image(target.kind, rendering, world.snapshot());
}

std::string non_finite_text(const Rendering& rendering) {
    return fmt::format("NaN or infinity in {}, first at pixel ({}, {})",
                       counted(rendering.non_finite_samples, "sample"), rendering.first_non_finite.x,
                       rendering.first_non_finite.y);
}

}  // namespace tintype
