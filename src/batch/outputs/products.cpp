#include "batch/outputs/products.hpp"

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

using Kind = Product::Kind;

template <class Pixel>
ImageF widened(const Raster<Pixel>& data, const auto& value_of) {
    ImageF image(data.width(), data.height());
    std::ranges::transform(data.pixels(), image.pixels().begin(),
                           [&](Pixel pixel) { return glm::vec4(glm::vec3(value_of(pixel)), 1); });
    return image;
}

ImageF data_image(Kind kind, const Aovs& data, const SceneSnapshot& snapshot) {
    if (kind == Kind::depth) return widened(data.depth, std::identity());
    if (kind == Kind::normal) return widened(data.normal, std::identity());
    return widened(data.instance, [&](int instance) { return object_id(snapshot, instance); });
}

const char* data_ending(Kind kind) {
    return kind == Kind::depth ? "depth.exr" : kind == Kind::normal ? "normal.exr" : "id.exr";
}

}  // namespace

std::optional<Product::Kind> picture_kind(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return Kind::png;
    if (extension == ".jpg" || extension == ".jpeg") return Kind::jpeg;
    if (extension == ".exr") return Kind::exr;
    return std::nullopt;
}

std::vector<Product> products_at(const Path& picture, const DataKinds& data) {
    std::vector<Product> products{{picture_kind(picture).value_or(Kind::png), picture}};
    for (const Kind kind : data) products.push_back({kind, Path(picture).replace_extension(data_ending(kind))});
    if (!data.empty()) products.push_back({Kind::camera, Path(picture).replace_extension("camera.json")});
    return products;
}

RenderRequest request_for(const std::vector<Product>& products) {
    const bool is_linear = products[0].kind == Kind::exr;
    return {.encoded = !is_linear, .linear = is_linear, .data = products.size() > 1};
}

std::string encode_product(const Product& product, const Rendering& rendering, const World& world,
                           const std::string& note) {
    const Phase phase("encode");
    switch (product.kind) {
    case Kind::png: return encode_png(rendering.encoded, note);
    case Kind::jpeg: return encode_jpeg(rendering.encoded, note);
    case Kind::exr: return encode_exr(rendering.linear, 4, note);
    case Kind::camera: return camera_file(world, note);
    default:
        return encode_exr(data_image(product.kind, rendering.data, world.snapshot()),
                          product.kind == Kind::normal ? 3 : 1, note);
    }
}

AnyImage product_image(const Product& product, const Rendering& rendering, const World& world) {
    if (product.kind == Kind::png || product.kind == Kind::jpeg) return rendering.encoded.clone();
    if (product.kind == Kind::exr) return rendering.linear.clone();
    return data_image(product.kind, rendering.data, world.snapshot());
}

std::optional<std::string> note_in(const Product& product, std::string_view bytes) {
    if (product.kind == Kind::png) return png_note(bytes);
    return product.kind == Kind::jpeg ? jpeg_note(bytes) : exr_note(bytes);
}

bool is_stored_with(const Product& product, const std::string& note) {
    if (!file_exists(product.path)) return false;
    const std::string bytes = read_file(product.path, limits::asset_bytes);
    return product.kind == Kind::camera ? camera_file_has_note(bytes, note) : note_in(product, bytes) == note;
}

std::string non_finite_text(const Rendering& rendering) {
    return fmt::format("NaN or infinity in {}, first at pixel ({}, {})",
                       counted(rendering.non_finite_samples, "sample"), rendering.first_non_finite.x,
                       rendering.first_non_finite.y);
}

}  // namespace tintype
