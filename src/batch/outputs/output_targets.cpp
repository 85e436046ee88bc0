#include "batch/outputs/output_targets.hpp"

#include "base/limits.hpp"
#include "base/profile.hpp"
#include "base/text.hpp"
#include "batch/outputs/camera_file.hpp"
#include "image/exr.hpp"
#include "image/jpeg.hpp"
#include "image/png.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

using Kind = OutputTarget::Kind;

template <class Pixel>
ImageF to_rgba(const Raster<Pixel>& data, const auto& value_of) {
    ImageF image(data.width(), data.height());
    std::ranges::transform(data.pixels(), image.pixels().begin(),
                           [&](Pixel pixel) { return glm::vec4(glm::vec3(value_of(pixel)), 1); });
    return image;
}

ImageF aov_image(Kind kind, const Aovs& data, const SceneSnapshot& snapshot) {
    if (kind == Kind::depth) return to_rgba(data.depth, std::identity());
    if (kind == Kind::normal) return to_rgba(data.normal, std::identity());
    return to_rgba(data.instance, [&](int instance) { return object_id(snapshot, instance); });
}

const char* aov_suffix(Kind kind) {
    return kind == Kind::depth ? "depth.exr" : kind == Kind::normal ? "normal.exr" : "id.exr";
}

}  // namespace

std::optional<OutputTarget::Kind> color_image_kind(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return Kind::png;
    if (extension == ".jpg" || extension == ".jpeg") return Kind::jpeg;
    if (extension == ".exr") return Kind::exr;
    return std::nullopt;
}

std::vector<OutputTarget> output_targets(const Path& color_path, const AovKinds& aovs) {
    std::vector<OutputTarget> targets{{color_image_kind(color_path).value_or(Kind::png), color_path}};
    for (const Kind kind : aovs) targets.push_back({kind, Path(color_path).replace_extension(aov_suffix(kind))});
    if (!aovs.empty()) targets.push_back({Kind::camera, Path(color_path).replace_extension("camera.json")});
    return targets;
}

RenderRequest request_for(const std::vector<OutputTarget>& targets) {
    const bool is_linear = targets[0].kind == Kind::exr;
    return {.encoded = !is_linear, .linear = is_linear, .data = targets.size() > 1};
}

std::string encode_output(const OutputTarget& target, const Rendering& rendering, const World& world,
                          const std::string& note) {
    const ProfileScope phase("encode");
    switch (target.kind) {
    case Kind::png: return encode_png(rendering.encoded, note);
    case Kind::jpeg: return encode_jpeg(rendering.encoded, note);
    case Kind::exr: return encode_exr(rendering.linear, 4, note);
    case Kind::camera: return camera_file(world, note);
    default:
        return encode_exr(aov_image(target.kind, rendering.data, world.snapshot()), target.kind == Kind::normal ? 3 : 1,
                          note);
    }
}

AnyImage output_image(const OutputTarget& target, const Rendering& rendering, const World& world) {
    if (target.kind == Kind::png || target.kind == Kind::jpeg) return rendering.encoded.clone();
    if (target.kind == Kind::exr) return rendering.linear.clone();
    return aov_image(target.kind, rendering.data, world.snapshot());
}

std::optional<std::string> read_note(const OutputTarget& target, std::string_view bytes) {
    if (target.kind == Kind::png) return png_note(bytes);
    return target.kind == Kind::jpeg ? jpeg_note(bytes) : exr_note(bytes);
}

bool is_up_to_date(const OutputTarget& target, const std::string& note) {
    if (!file_exists(target.path)) return false;
    const std::string bytes = read_file(target.path, limits::asset_bytes);
    return target.kind == Kind::camera ? camera_file_has_note(bytes, note) : read_note(target, bytes) == note;
}

std::string non_finite_text(const Rendering& rendering) {
    return fmt::format("NaN or infinity in {}, first at pixel ({}, {})",
                       counted(rendering.non_finite_samples, "sample"), rendering.first_non_finite.x,
                       rendering.first_non_finite.y);
}

}  // namespace tintype
